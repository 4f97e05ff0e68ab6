package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/record"
)

var splitCommand = command{
	name:    "data split",
	summary: "Split a file into train, dev and test, with no lemma in two of them",
	usage:   "FILE --out DIR [flags]",
	examples: `flexion data split verbs.tsv --out verbs
flexion data split verbs.tsv --out verbs --shares 90,10,0`,
	setUp: setUpSplit,
}

func setUpSplit(flags *pflag.FlagSet) action {
	out := flags.String("out", "", "folder for train.tsv, dev.tsv and test.tsv (.csv from a CSV file)")
	shares := flags.IntSlice("shares", []int{80, 10, 10}, "shares of the rows for train, dev and test; 0 leaves one out")
	seed, read := seedFlag(flags), tableFlags(flags)

	return func(_ context.Context, s Streams, args []string) error {
		if *out == "" {
			return usagef("give --out DIR")
		} else if len(*shares) != 3 || slices.Min(*shares) < 0 || slices.Max(*shares) == 0 {
			return usagef("--shares needs three numbers, as 80,10,10")
		}
		table, err := read(s, args)
		if err != nil {
			return err
		}
		extension := ".tsv"
		if table.Separator != '\t' {
			extension = ".csv"
		}
		var names []string
		var wanted []float64
		for i, name := range []string{"train", "dev", "test"} {
			if share := (*shares)[i]; share > 0 {
				names, wanted = append(names, name+extension), append(wanted, float64(share))
			}
		}
		parts, err := table.Split(wanted, *seed)
		if err != nil {
			return err
		}
		files, rows := map[string]func(io.Writer) error{}, [][]string{}
		for i, part := range parts {
			files[names[i]] = part.Write
			share := math.Round(100 * float64(len(part.Rows)) / float64(len(table.Rows)))
			rows = append(rows, []string{filepath.Join(*out, names[i]), fmt.Sprint(len(part.Rows)), fmt.Sprint(share, "%")})
		}
		if err := writeNewFiles(*out, files); err != nil {
			return err
		}
		return printTable(s.Out, []string{"file", "rows", "share"}, rows)
	}
}

// writeNewFiles writes files into a folder, unless it has any of them already.
func writeNewFiles(dir string, files map[string]func(io.Writer) error) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if path := filepath.Join(dir, name); record.Exists(path) {
			return fmt.Errorf("%s: exists already; choose another --out", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range names {
		if err := data.WriteFile(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}
