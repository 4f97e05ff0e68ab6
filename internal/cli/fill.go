package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/dataset"
)

var fillCommand = command{
	name:    "fill",
	summary: "Guess the gaps of a paradigm table, a list or a dictionary",
	usage:   "SOURCE [--out FILE] [--save DIR] [flags]",
	examples: `flexion fill verbs.xlsx --out filled.xlsx --save verbs-model
flexion fill verbs.xlsx --out filled.xlsx --text stories.txt
flexion fill dictionary.lift --text stories.flextext --save words.flexion
flexion fill new-verbs.csv --out filled.csv --model verbs-model
flexion fill nouns.csv --out filled.csv --skip Spanish --list guesses.csv`,
	setUp: setUpFill,
}

func setUpFill(flags *pflag.FlagSet) action {
	var o flexion.FillOptions
	out := flags.String("out", "", "the filled table: .xlsx, .csv or .tsv")
	flags.BoolVar(&o.Overwrite, "overwrite", false, "replace --out and --list, if they are as fill wrote them")
	flags.StringVar(&o.Save, "save", "", "folder that keeps the project; a source is merged into it, and the guesses that change are marked")
	modelPath := flags.String("model", "", "guess at once with a saved model, and train nothing")
	flags.StringVar(&o.List, "list", "", "also list the guesses in this file, with their runners-up and grounds")
	accept := flags.Float64("accept", 0, "write guesses of at least this `percent` as plain forms, which then count as attested")
	textFlag(flags, &o.Texts)
	flags.IntVar(&o.Ask, "ask", 10, "how many cells to suggest asking a speaker next")
	flags.IntVar(&o.Folds, "folds", 0, "pairs of networks, each of which is tested on cells that it left out (default 2)")
	flags.BoolVar(&o.LemmasOnly, "lemmas-only", false, "guess from the lemma alone, not from its other cells")
	flags.IntVar(&o.Seed, "seed", 1, "random seed")
	flags.IntVar(&o.Threads, "threads", 0, "CPU threads (default: the cores available)")
	readFlags(flags, &o.Read)

	return func(ctx context.Context, s Streams, args []string) (err error) {
		switch {
		case len(args) != 1 || *out+o.Save == "":
			return usagef("give one SOURCE, and --out FILE or --save DIR")
		case o.Ask < 0 || flags.Changed("folds") && o.Folds < 1:
			return usagef("--ask cannot be negative, and --folds must be at least 1")
		case flags.Changed("accept") && (*accept <= 1 || *accept > 100):
			return usagef("--accept is a percentage, as 95")
		case *modelPath != "" && anyChanged(flags, "save", "folds", "seed"):
			return usagef("--model trains nothing, so it takes no --save, --folds or --seed")
		}
		o.Accept = *accept / 100
		if *modelPath != "" {
			o.Model, err = flexion.Load(*modelPath, "")
			if err != nil {
				return err
			}
			defer o.Model.Close()
		}
		return runFill(ctx, s, args[0], *out, o)
	}
}

func textFlag(flags *pflag.FlagSet, paths *[]string) {
	flags.StringArrayVar(paths, "text", nil, "a `file` of the language's texts, as evidence: running text, word counts, CoNLL-U, .flextext or Toolbox; it can be repeated")
}

func runFill(ctx context.Context, s Streams, input, output string, o flexion.FillOptions) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	progress := newProgress(s.Err)
	o.Note = func(note flexion.Note) {
		progress.close()
		s.note(note)
	}
	o.Progress = progress.timed("filling")
	filled, err := flexion.FillFile(ctx, input, output, o)
	progress.close()
	if err != nil {
		return err
	}
	return printFilled(s, filled, output, o)
}

func printFilled(s Streams, filled *flexion.Filled, output string, o flexion.FillOptions) error {
	var conflicts, columns, suspects, toAsk [][]string
	for _, conflict := range abridged(filled.Changes.Conflicts) {
		conflicts = append(conflicts, []string{conflict})
	}
	for _, c := range filled.Columns() {
		columns = append(columns, []string{c.Tags, fmt.Sprint(c.Guesses), fmt.Sprintf("%.0f%%", c.Accuracy)})
	}
	for _, c := range filled.Suspects {
		suspects = append(suspects, []string{rowOf(c.Place), c.Lemma, c.Tags, c.Form, c.Expected})
	}
	for _, g := range filled.ToAsk(o.Ask) {
		toAsk = append(toAsk, []string{rowOf(g.Place), g.Lemma, g.Tags, g.Form, dataset.Percent(g.Confidence)})
	}
	summary := [][]string{{"attested forms", fmt.Sprint(filled.Attested)}, {"gaps filled", fmt.Sprint(len(filled.Guesses))}}
	if seen := slices.DeleteFunc(slices.Clone(filled.Guesses), func(g flexion.Guess) bool { return g.Seen == 0 }); len(seen) > 0 {
		summary = append(summary, []string{"guesses seen in the texts", fmt.Sprint(len(seen))})
	}
	if changed := slices.DeleteFunc(slices.Clone(filled.Guesses), func(g flexion.Guess) bool { return g.Was == "" }); len(changed) > 0 {
		summary = append(summary, []string{"guesses that changed", fmt.Sprint(len(changed))})
	}
	if filled.Attested+len(filled.Guesses) > 0 {
		summary = append(summary,
			[]string{"cross-validated accuracy", fmt.Sprintf("%.1f%%", filled.Accuracy)},
			[]string{"the rule baseline's", fmt.Sprintf("%.1f%%", filled.RuleAccuracy)},
		)
	}
	summary = append(summary, []string{"saved in", cmp.Or(output, o.Save)})
	for _, table := range []struct {
		header []string
		rows   [][]string
	}{
		{[]string{"merged", "words"}, changeRows(filled.Changes)},
		{[]string{"to settle in the workbench"}, conflicts},
		{[]string{"hardest columns", "guesses", "expected right"}, columns[:min(len(columns), mostListed)]},
		{[]string{"row", "check", "tags", "attested", "expected"}, suspects},
		{[]string{"row", "ask next", "tags", "guess", "confidence"}, toAsk},
		{nil, summary},
	} {
		if len(table.rows) == 0 {
			continue
		}
		if err := printTable(s.Out, table.header, table.rows); err != nil {
			return err
		}
	}
	return nil
}

const mostListed = 20

func abridged(items []string) []string {
	if len(items) <= mostListed {
		return items
	}
	return append(items[:mostListed:mostListed], fmt.Sprint("and ", len(items)-mostListed, " more"))
}

func changeRows(c flexion.Changes) (rows [][]string) {
	for i, words := range [][]string{c.Added, c.Changed, c.Removed} {
		if words != nil {
			rows = append(rows, []string{[]string{"added", "changed", "removed"}[i], strings.Join(abridged(words), ", ")})
		}
	}
	return rows
}

// rowOf is empty for a cell that the file has no place for.
func rowOf(place flexion.Place) string {
	if place.Row < 0 {
		return ""
	}
	return fmt.Sprint(place.Row + 1)
}
