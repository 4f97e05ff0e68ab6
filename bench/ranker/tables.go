package main

import (
	"bytes"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// list has a row for each table: its name, its language's family, its files, those of its truth, and its texts.
//
//go:embed tables.tsv
var list string

// mostWords keeps the large tables to the size of a fieldworker's.
const mostWords = 150

func hearAll(ctx context.Context, data, work string) []sitting {
	rows := strings.Split(strings.TrimSpace(list), "\n")[1:]
	heard := make([][]sitting, len(rows))
	var hearing sync.WaitGroup
	turns := make(chan struct{}, 2)
	for i, row := range rows {
		turns <- struct{}{}
		hearing.Go(func() {
			heard[i] = hear(ctx, data, work, strings.Split(row, "\t"))
			<-turns
		})
	}
	hearing.Wait()
	return slices.Concat(heard...)
}

// read takes some files as one.
func read(data, paths string) *lexicon.Project {
	var content []byte
	for path := range strings.FieldsSeq(paths) {
		content = append(content, must(os.ReadFile(filepath.Join(data, path)))...)
	}
	if first, _, _ := bytes.Cut(content, []byte("\n")); bytes.Count(first, []byte("\t")) == 1 && !bytes.Contains(content, []byte("\n\t")) {
		content = content[bytes.IndexByte(content, '\t'):] // Without a gap, forms that have no lemmas would be taken for those.
	}
	source := must(importer.ReadFrom("table", bytes.NewReader(content), lexicon.ReadOptions{})).Source
	source.Table.Words = source.Table.Words[:min(len(source.Table.Words), mostWords)]
	source.Table.Index()
	return must((&lexicon.Project{}).Merge(source)).Project
}

func trained(ctx context.Context, p *lexicon.Project, dir string) *model.Model {
	if path := filepath.Join(dir, saved.ModelName); !files.Exists(path) {
		m := must(guess.Train(ctx, p, guess.Training{Trainer: train.Run, Seed: 1, Work: guess.Work{Threads: 1}}))
		defer m.Free()
		check(os.MkdirAll(dir, 0o777))
		check(files.Write(path, must(m.Content())))
	}
	return must(model.Load(dir, "cpu"))
}

func hear(ctx context.Context, data, work string, row []string) (sittings []sitting) {
	name, dir := row[0], filepath.Join(work, row[0])
	p, truth := read(data, row[2]), read(data, row[3])
	m := trained(ctx, p, dir)
	defer m.Free()
	networks := recall(m.Networks(ctx, model.Options{Threads: 1}), filepath.Join(dir, "answers"))
	defer networks.save()
	for _, path := range append([]string{""}, row[4:]...) {
		var options guess.Options
		kind := "none"
		if path != "" {
			options.Corpus = must(texts.ReadPaths(filepath.Join(data, path)))
			kind = strings.Split(filepath.Base(path), ".")[1]
		}
		if len(row) == 4 {
			kind = "others"
		}
		g := guess.New(m, p, options)
		targets, answers := gapsOf(g, p, truth)
		trials := must(g.Others.Try(targets, networks, func(t evidence.Target) []string { return answers[t] }))
		const usual = 300 // gaps, as which each table counts
		for i := range trials {
			trials[i].Weight = usual / float64(len(trials)) * 3 / float64(len(row)-3)
		}
		sittings = append(sittings, sitting{name, row[1], kind, trials})
	}
	return sittings
}

// gapsOf returns those whose forms the truth has. Its words are in the same order.
func gapsOf(g *guess.Guesser, p, truth *lexicon.Project) (targets []evidence.Target, answers map[evidence.Target][]string) {
	answers = map[evidence.Target][]string{}
	tags, trueTags := p.Tags(), truth.Tags()
	for row, word := range p.Words {
		target := g.Target(p, tags, word)
		for _, cell := range truth.Words[row].Cells {
			target.Tags = trueTags[cell.Column]
			if cell.Kind == lexicon.Attested && g.Knows(target.Tags) && g.Others.Attested(target) == nil {
				targets = append(targets, target)
				answers[target] = cell.Forms()
			}
		}
	}
	return targets, answers
}
