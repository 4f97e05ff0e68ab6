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
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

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

func load(path, projects string) table {
	t := table{name: strings.TrimSuffix(filepath.Base(path), ".unlisted.tsv"), truth: map[[3]string]bool{}}
	t.language, _, _ = strings.Cut(t.name, ".")
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		row := [3]string(strings.Split(strings.TrimSpace(line), "\t"))
		t.truth[row] = true
		if !slices.Contains(t.forms, row[1]) {
			t.forms = append(t.forms, row[1])
		}
	}
	dir := filepath.Join(projects, "field", t.name+".sparse")
	p, m := must(project.Read(dir)), must(project.LoadModel(dir))
	defer m.Free()
	g := guess.New(m, p, guess.Options{Corpus: must(project.Texts(dir, p))})
	t.options = must(g.OptionsFor(context.Background(), g.Unlisted(p), t.forms))
	return t
}

// fit starts from nothing, and leaves out a language.
func fit(tables []table, without string) (w unlisted.Weights) {
	const firmness = 3
	each := func(visit func(unlisted.Options, unlisted.Truth)) {
		for _, t := range tables {
			for i := 0; i < len(t.forms) && t.language != without; i++ {
				visit(t.options[i], func(lemma, tags string) bool { return t.truth[[3]string{lemma, t.forms[i], tags}] })
			}
		}
	}
	var rankings, verdicts []loglinear.Choice
	each(func(o unlisted.Options, truth unlisted.Truth) { rankings = append(rankings, o.Ranking(truth)) })
	loglinear.Fit(w[:], rankings, firmness)
	each(func(o unlisted.Options, truth unlisted.Truth) { verdicts = append(verdicts, o.Verdicts(w, truth)...) })
	loglinear.Fit(w[:], verdicts, firmness) // The two have no feature in common.
	return w
}

// score holds percentages of the forms.
type score struct {
	first, amongFive float64
	excess           [10]float64 // of the first reading's confidence, in each tenth of its range
}

func (s score) String() string {
	return fmt.Sprintf("first %.1f  among five %.1f  calibration error %.1f", s.first, s.amongFive, floats.Norm(s.excess[:], 1))
}

// add scores a table, which counts for a share of the whole.
func (s *score) add(t table, w unlisted.Weights, share float64) {
	each := 100 * share / float64(len(t.forms))
	for i, form := range t.forms {
		readings := append(t.options[i].Readings(w, 5), lexicon.Reading{})
		at := slices.IndexFunc(readings, func(r lexicon.Reading) bool { return t.truth[[3]string{r.Lemma, form, r.Tags}] })
		bin := &s.excess[int(10*readings[0].Confidence)]
		if *bin += each * readings[0].Confidence; at == 0 {
			s.first += each
			*bin -= each
		}
		if at >= 0 {
			s.amongFive += each
		}
	}
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: unlisted DATA PROJECTS...")
	}
	var groups [][]table
	for _, projects := range os.Args[2:] {
		var tables []table
		for _, path := range must(filepath.Glob(filepath.Join(os.Args[1], "field", "*.unlisted.tsv"))) {
			tables = append(tables, load(path, projects))
		}
		groups = append(groups, tables)
	}
	all, weights := slices.Concat(groups...), map[string]unlisted.Weights{}
	for i, tables := range groups {
		var together score
		for _, t := range tables {
			if _, fitted := weights[t.language]; !fitted {
				weights[t.language] = fit(all, t.language)
			}
			var alone score
			alone.add(t, weights[t.language], 1)
			together.add(t, weights[t.language], 1/float64(len(tables)))
			fmt.Fprintf(os.Stderr, "%-24s %v\n", t.name, alone)
		}
		fmt.Fprintf(os.Stderr, "%-24s %v\n", "all of "+os.Args[2+i], together)
	}
	fmt.Println(string(must(json.MarshalIndent(fit(all, "").Named(), "", "  "))))
}
