package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
)

var splitCommand = command{
	name:    "split",
	summary: "Split a file into train, dev and test, with no lemma in two of them",
	usage:   "FILE --out DIR [flags]",
	examples: `flexion data split verbs.tsv --out verbs
flexion data split verbs.tsv --out verbs --shares 90,10,0
flexion data split verbs.tsv --out verbs --folds 5`,
	setUp: setUpSplit,
}

func setUpSplit(flags *pflag.FlagSet) action {
	out := flags.String("out", "", "folder for train.tsv, dev.tsv and test.tsv (.csv from a CSV file)")
	shares := flags.IntSlice("shares", []int{80, 10, 10}, "shares of the rows for train, dev and test; 0 leaves one out")
	folds := flags.Int("folds", 0, "in place of shares, write this many pairs of files, fold-1.train.tsv and fold-1.test.tsv and so on")
	seed := seedFlag(flags)
	read := tableFlags(flags)

	return func(_ context.Context, s Streams, args []string) error {
		if *out == "" {
			return usagef("give --out DIR")
		}
		if len(*shares) != 3 || slices.Min(*shares) < 0 || slices.Max(*shares) == 0 {
			return usagef("--shares needs three numbers, as 80,10,10")
		}
		if flags.Changed("folds") && (*folds < 2 || *folds > 100 || flags.Changed("shares")) {
			return usagef("--folds must be from 2 to 100, and takes no --shares")
		}
		table, err := read(s, args)
		if err != nil {
			return err
		} else if *folds > 0 {
			return writeFolds(s, *out, table, *folds, *seed)
		}
		var names []string
		var wanted []float64
		for i, share := range *shares {
			if share > 0 {
				names = append(names, splitNames[i])
				wanted = append(wanted, float64(share))
			}
		}
		parts, err := table.Split(wanted, *seed)
		if err != nil {
			return err
		}
		return writeSplits(s, *out, names, parts)
	}
}

var splitNames = []string{"train", "dev", "test"}

func writeFolds(s Streams, dir string, table *dataset.Table, folds int, seed uint64) error {
	var names []string
	var parts []*dataset.Table
	for fold := 1; fold <= folds; fold++ {
		rest, held, err := table.HoldOut(fold, folds, seed)
		if err != nil {
			return err
		}
		names = append(names, fmt.Sprintf("fold-%d.train", fold), fmt.Sprintf("fold-%d.test", fold))
		parts = append(parts, rest, held)
	}
	return writeSplits(s, dir, names, parts)
}

func writeSplits(s Streams, dir string, names []string, parts []*dataset.Table) error {
	contents := map[string]files.Content{}
	var rows [][]string
	for i, part := range parts {
		name := names[i] + ".tsv"
		if part.Style.Separator != '\t' {
			name = names[i] + ".csv"
		}
		contents[name] = part.Write
		rows = append(rows, []string{filepath.Join(dir, name), fmt.Sprint(len(part.Rows))})
	}
	if err := files.WriteNew(dir, contents); err != nil {
		return err
	}
	return printTable(s.Out, []string{"file", "rows"}, rows)
}
