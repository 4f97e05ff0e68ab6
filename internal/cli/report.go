package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/pipeline/report"
)

var reportCommand = command{
	name:    "report",
	summary: "Turn an experiment's runs into tables, tests and plots",
	usage:   "DIR [flags]",
	examples: `flexion report runs/tiny
flexion report runs/grid --format latex --split test --baseline rules > tables.tex
flexion report runs/grid --format html > report.html`,
	setUp: setUpReport,
}

func setUpReport(flags *pflag.FlagSet) action {
	var o report.Options
	format := flags.String("format", "text", "text, markdown, latex, csv or html")
	layout := flags.String("layout", "datasets", "datasets for a row each, or summary for averages, with variants named ROW/COLUMN laid out so")
	metric := flags.String("metric", "accuracy", "accuracy or edit-distance")
	split := flags.String("split", "both", "dev, test or both")
	flags.StringVar(&o.Baseline, "baseline", "", "the variant that p-values are against (default: the grid's)")
	plotDir := flags.String("plots", "", "folder for the plots as SVG and PDF (default with --format html: DIR/plots)")
	window := flags.IntSlice("slope-window", []int{10, 30}, "the part of training, in percent, in which multi-task runs' slopes are drawn")
	filter := filterFlags(flags)

	return func(_ context.Context, s Streams, args []string) error {
		if len(args) != 1 {
			return usagef("give one DIR, the --out of an experiment")
		}
		if err := cmp.Or(oneOf("format", *format, "text", "markdown", "latex", "csv", "html"), oneOf("layout", *layout, "datasets", "summary"),
			oneOf("metric", *metric, "accuracy", "edit-distance"), oneOf("split", *split, "dev", "test", "both")); err != nil {
			return err
		}
		if w := *window; len(w) != 2 || w[0] < 0 || w[0] >= w[1] || w[1] > 100 {
			return usagef("--slope-window needs two rising percentages, as 20,30")
		}
		o.Window = [2]int(*window)
		if o.Summary, o.Distance = *layout == "summary", *metric == "edit-distance"; *split != "both" {
			o.Splits = []string{*split}
		}
		r, err := report.New(grid.Folder(args[0]), *filter, o)
		if err != nil {
			return err
		}
		var plots []report.Plot
		if *format == "html" || *plotDir != "" {
			if plots, err = r.Plots(); err != nil {
				return err
			}
		}
		text, err := map[string]func() ([]byte, error){
			"text": r.Text, "markdown": r.Markdown, "latex": r.LaTeX, "csv": r.CSV, "html": func() ([]byte, error) { return r.HTML(plots) },
		}[*format]()
		if err != nil {
			return err
		}
		if _, err := s.Out.Write(text); err != nil {
			return err
		}
		const listed = 10
		if s.note(r.Problems[:min(len(r.Problems), listed)]...); len(r.Problems) > listed {
			s.note(fmt.Sprintf("and %d more runs without a result", len(r.Problems)-listed))
		}
		return savePlots(s, plots, cmp.Or(*plotDir, filepath.Join(args[0], "plots")))
	}
}

func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usagef("--%s must be one of %v, not %q", flag, choices, value)
}

func savePlots(s Streams, plots []report.Plot, dir string) error {
	for _, plot := range plots {
		path := filepath.Join(dir, plot.Name)
		if err := cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(path+".svg", plot.SVG, 0o666), os.WriteFile(path+".pdf", plot.PDF, 0o666)); err != nil {
			return err
		}
		s.note("wrote " + path + ".svg and .pdf")
	}
	return nil
}
