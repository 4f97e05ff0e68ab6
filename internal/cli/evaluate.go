package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/eval"
)

var evaluateCommand = command{
	name:    "evaluate",
	summary: "Score predictions: accuracy and mean edit distance",
	usage:   "GOLD PREDICTED | [RATED] SCORED --ratings COLUMN [flags]",
	examples: `flexion evaluate fin.tst runs/fin/test.tsv
flexion evaluate fin.dev fin.out --train fin.trn --against other.out
flexion evaluate fin.dev fin.out --normalize nfc --json
flexion score --model runs/eng wugs.tsv > scored.tsv && flexion evaluate scored.tsv --ratings rating`,
	setUp: setUpEvaluate,
}

func setUpEvaluate(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print JSON instead of a table")
	var options flexion.EvaluateOptions
	flags.StringVar(&options.Train, "train", "", "the training file, to break the scores down by seen and unseen lemmas and tags")
	flags.StringVar(&options.Against, "against", "", "another file of predictions, for a paired test over the lemmas; it does not allow for seeds")
	flags.StringSliceVar(&options.Normalize, "normalize", nil, "change all forms before comparing them: "+strings.Join(eval.Normalisations(), ", "))
	ratings := flags.String("ratings", "", "the heading or number of a column of ratings, to correlate with the scores in the last column")
	readFlags(flags, &options.Read)

	return func(_ context.Context, s Streams, args []string) error {
		if flags.Changed("ratings") {
			if len(args) < 1 || len(args) > 2 || anyChanged(flags, "train", "against", "normalize", "columns", "sheet", "literal", "skip-bad", "skip", "forms", "role") {
				return usagef("--ratings takes one file or two, and no flag but --json")
			}
			return printCorrelation(s, args[0], args[len(args)-1], *ratings, *asJSON)
		}
		if len(args) != 2 {
			return usagef("give two files, GOLD and PREDICTED")
		}
		options.Note = s.note
		e, err := flexion.EvaluateFilesWith(args[0], args[1], options)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(s.Out).Encode(e)
		}
		return printEvaluation(s.Out, e)
	}
}

func printCorrelation(s Streams, rated, scored, column string, asJSON bool) error {
	c, err := flexion.Correlate(rated, scored, column, s.note)
	if err != nil {
		return err
	} else if asJSON {
		return json.NewEncoder(s.Out).Encode(c)
	}
	row := []string{fmt.Sprint(c.Rows), fmt.Sprintf("%.3f", c.Spearman), fmt.Sprintf("%.3f", c.Pearson)}
	return printTable(s.Out, []string{"rows", "Spearman's ρ", "Pearson's r"}, [][]string{row})
}

func printEvaluation(w io.Writer, e flexion.Evaluation) error {
	interval := func(low, high float64) string { return fmt.Sprintf("%.1f to %.1f", low, high) }
	header := []string{"rows", "accuracy", "edit distance", "95% interval"}
	row := []string{fmt.Sprint(e.Rows), fmt.Sprintf("%.2f", e.Accuracy), fmt.Sprintf("%.3f", e.EditDistance), interval(e.Low, e.High)}
	header = append(header, "symbol error rate")
	row = append(row, fmt.Sprintf("%.2f", e.SymbolErrorRate))
	if e.TokenAccuracy != nil {
		header = append(header, "accuracy by token")
		row = append(row, fmt.Sprintf("%.2f", *e.TokenAccuracy))
	}
	if lists := e.NBest; lists != nil {
		header = append(header, fmt.Sprint("in the best ", lists.Longest), "reciprocal rank")
		row = append(row, fmt.Sprintf("%.2f", lists.Listed), fmt.Sprintf("%.3f", lists.ReciprocalRank))
	}
	if other := e.Comparison; other != nil {
		header = append(header, "the other's accuracy", "p, for these two files")
		row = append(row, fmt.Sprintf("%.2f", other.Accuracy), fmt.Sprintf("%.3g", other.P))
	}
	if err := printTable(w, header, [][]string{row}); err != nil || e.Breakdown == nil {
		return err
	}
	var rows [][]string
	for i, part := range []flexion.Part{e.Breakdown.Both, e.Breakdown.Lemma, e.Breakdown.Tags, e.Breakdown.Neither} {
		rows = append(rows, []string{eval.PartNames[i], "0", "", ""})
		if part.Rows > 0 {
			copy(rows[i][1:], []string{fmt.Sprint(part.Rows), fmt.Sprintf("%.2f", part.Accuracy), interval(part.Low, part.High)})
		}
	}
	return printTable(w, []string{"in training", "rows", "accuracy", "95% interval"}, rows)
}
