// Command unlisted fits the weights with which readings of unlisted words are ranked, and prints them as pipeline/unlisted/prior.json.
//
//	go run ./bench/unlisted DATA PROJECTS... > prior.json
//
// Each of PROJECTS is a folder that bench/fill.py has filled with --keep, from the sparse tables of DATA/field.
// On standard error, each table is scored with weights that were fitted without its language.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/loglinear"
	"github.com/flexion/flexion/pipeline/unlisted"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// table holds the options for one table's unlisted forms.
type table struct {
	name, language string
	forms          []string
	options        []unlisted.Options
	truth          map[[3]string]bool // by lemma, form and tags
}

func load(data, dir string) table {
	t := table{name: strings.TrimSuffix(filepath.Base(dir), ".sparse"), truth: map[[3]string]bool{}}
	t.language, _, _ = strings.Cut(t.name, ".")
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(data, "field", t.name+".unlisted.tsv"))))) {
		row := [3]string(strings.Split(strings.TrimSpace(line), "\t"))
		t.truth[row] = true
		if !slices.Contains(t.forms, row[1]) {
			t.forms = append(t.forms, row[1])
		}
	}
	p, m := must(project.Read(dir)), must(project.LoadModel(dir))
	defer m.Free()
	g := guess.New(m, p, guess.Options{Corpus: must(project.Texts(dir, p))})
	t.options = must(g.OptionsFor(context.Background(), g.Unlisted(p), t.forms))
	return t
}

// fit starts from nothing, and leaves out a language.
func fit(tables []table, without string) (w unlisted.Weights) {
	var choices []loglinear.Choice
	for _, t := range tables {
		for i := 0; i < len(t.forms) && t.language != without; i++ {
			choices = append(choices, t.options[i].Choice(func(lemma, tags string) bool { return t.truth[[3]string{lemma, t.forms[i], tags}] }))
		}
	}
	const firmness = 3
	loglinear.Fit(w[:], choices, firmness)
	return w
}

// score returns, in percent, how often the first reading is right, how often one of five is, and the calibration error.
func (t table) score(w unlisted.Weights) (scores [3]float64) {
	var excess [10]float64 // of confidence, in each tenth of its range
	each := 100 / float64(len(t.forms))
	for i, form := range t.forms {
		readings := append(t.options[i].Readings(w), lexicon.Reading{})
		at := slices.IndexFunc(readings, func(r lexicon.Reading) bool { return t.truth[[3]string{r.Lemma, form, r.Tags}] })
		bin := &excess[int(10*readings[0].Confidence)]
		if *bin += each * readings[0].Confidence; at == 0 {
			scores[0] += each
			*bin -= each
		}
		if 0 <= at && at < 5 {
			scores[1] += each
		}
	}
	for _, points := range excess {
		scores[2] += math.Abs(points)
	}
	return scores
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: unlisted DATA PROJECTS...")
	}
	var groups [][]table
	for _, projects := range os.Args[2:] {
		var tables []table
		for _, dir := range must(filepath.Glob(filepath.Join(projects, "field", "*.sparse"))) {
			tables = append(tables, load(os.Args[1], dir))
		}
		groups = append(groups, tables)
	}
	all, weights := slices.Concat(groups...), map[string]unlisted.Weights{}
	const format = "%-24s first %.1f  among five %.1f  calibration error %.1f\n"
	for i, tables := range groups {
		var mean [3]float64
		for _, t := range tables {
			if _, fitted := weights[t.language]; !fitted {
				weights[t.language] = fit(all, t.language)
			}
			scores := t.score(weights[t.language])
			fmt.Fprintf(os.Stderr, format, t.name, scores[0], scores[1], scores[2])
			for k := range mean {
				mean[k] += scores[k] / float64(len(tables))
			}
		}
		fmt.Fprintf(os.Stderr, format, "mean of "+os.Args[2+i], mean[0], mean[1], mean[2])
	}
	fmt.Println(string(must(json.MarshalIndent(fit(all, "").Named(), "", "  "))))
}
