package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/dataset"
)

var checkCommand = command{
	name:    "check",
	summary: "Count what a dataset holds, and list its likely mistakes; fail if any would harm a model",
	usage:   "TRAIN [DEV] [TEST] [flags]",
	examples: `flexion data check fin.trn fin.dev fin.tst
flexion data check verbs.xlsx --sheet Verbs`,
	setUp: setUpCheck,
}

func setUpCheck(flags *pflag.FlagSet) action {
	var options flexion.ReadOptions
	readFlags(flags, &options)
	_ = flags.MarkHidden("skip-bad") // A check always reads on.

	return func(_ context.Context, s Streams, args []string) error {
		if len(args) == 0 || slices.Contains(args, "") {
			return usagef("give the training file, then any others")
		}
		var sources []dataset.Source
		for _, path := range args {
			sources = append(sources, dataset.Source{Name: path})
		}
		options.SkipBad = true
		tables, err := dataset.ReadTables(sources, datasetOptions(options))
		if err != nil {
			return err
		}
		return printCheck(s, tables)
	}
}

func printCheck(s Streams, tables []*dataset.Table) error {
	var contents [][]string
	for _, table := range tables {
		s.notes(table.Notes)
		contents = append(contents, describeTable(table))
	}
	out := bufio.NewWriter(s.Out)
	counts := map[dataset.Flaw]int{}
	for _, finding := range dataset.Audit(tables...) {
		counts[finding.Flaw]++
		fmt.Fprintln(out, finding.Note.Word(asFlag))
	}
	var totals [][]string
	harmful := 0
	for _, flaw := range dataset.Flaws {
		serious := "no"
		if flaw.Weight == dataset.Harmful {
			serious = "yes"
			harmful += counts[flaw]
		}
		totals = append(totals, []string{flaw.Name, fmt.Sprint(counts[flaw]), serious})
	}
	err := cmp.Or(
		printTable(out, []string{"file", "columns", "rows", "lemmas", "bundles", "characters"}, contents),
		printTable(out, []string{"finding", "count", "serious"}, totals),
		out.Flush(),
	)
	if err == nil && harmful > 0 {
		return fmt.Errorf("%d of the findings are serious", harmful)
	}
	return err
}

func describeTable(t *dataset.Table) []string {
	lemmas := map[string]bool{}
	bundles := map[string]bool{}
	characters := map[string]bool{}
	for _, row := range t.Rows {
		lemmas[row.Lemma] = true
		bundles[row.Tags] = true
		for _, c := range append(strings.Split(row.Lemma, ""), t.Layout.Symbols(row.Form)...) {
			characters[c] = true
		}
	}
	delete(bundles, "")
	cells := []string{t.Name, t.Layout.String()}
	for _, count := range []int{len(t.Rows), len(lemmas), len(bundles), len(characters)} {
		cells = append(cells, fmt.Sprint(count))
	}
	return cells
}
