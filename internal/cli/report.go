package cli

import (
	"context"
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
	format := choiceFlag(flags, "format", "text, markdown, latex, csv or html; json for the layouts runs and items", "text", "markdown", "latex", "csv", "html", "json")
	layouts := []string{
		report.ByDataset: "datasets", report.Summary: "summary", report.Details: "details", report.Trials: "trials", report.Wins: "wins",
		report.Slopes: "slopes", report.Data: "data", report.All: "all", report.Runs: "runs", report.Items: "items",
	}
	layout := choiceFlag(flags, "layout", "datasets for a row each; summary for averages, with variants named ROW/COLUMN laid out so; "+
		"wins for leads over the baseline; slopes for their variances; data for sizes and lookups; all for those five; "+
		"details for intervals, tests over items, and seen and unseen lemmas and tags; trials for the sweeps' dev scores; "+
		"runs or items for a row each, as csv or json", layouts...)
	metrics := []string{
		report.Accuracy: "accuracy", report.Distance: "edit-distance", report.TokenAccuracy: "token-accuracy", report.SymbolErrorRate: "symbol-error-rate",
	}
	metric := choiceFlag(flags, "metric", "accuracy, edit-distance, token-accuracy or symbol-error-rate", metrics...)
	split := choiceFlag(flags, "split", "dev, test or both", "both", "dev", "test")
	flags.StringVar(&o.Baseline, "baseline", "", "the variant that p-values are against (default: the grid's)")
	plotDir := flags.String("plots", "", "folder for the plots as SVG and PDF (default with --format html: DIR/plots)")
	window := flags.IntSlice("slope-window", slices.Clone(report.EarlyTraining[:]), "the part of training, in percent, in which multi-task runs' slopes are drawn")
	filter := filterFlags(flags)

	return func(_ context.Context, s Streams, args []string) error {
		if len(args) != 1 {
			return usagef("give one DIR, the --out of an experiment")
		}
		if w := *window; len(w) != 2 || w[0] < 0 || w[0] >= w[1] || w[1] > 100 {
			return usagef("--slope-window needs two rising percentages, as 20,30")
		}
		o.Window = [2]int(*window)
		o.Layout = report.Layout(slices.Index(layouts, *layout))
		o.Metric = report.Metric(slices.Index(metrics, *metric))
		asRecords := o.Layout == report.Runs || o.Layout == report.Items
		switch {
		case o.Metric != report.Accuracy && o.Layout == report.Details:
			return usagef("--layout details is of accuracy alone")
		case asRecords && (anyChanged(flags, "metric", "plots", "baseline") || flags.Changed("format") && *format != "csv" && *format != "json"):
			return usagef("--layout %s is written as csv or json, and takes no --metric, --plots or --baseline", *layout)
		case !asRecords && *format == "json":
			return usagef("--format json needs --layout runs or items")
		case o.Layout == report.All && *format == "csv":
			return usagef("--format csv takes one layout, not all")
		}
		if *split != "both" {
			o.Splits = []string{*split}
		}
		r, err := report.New(grid.Folder(args[0]), *filter, o)
		if err != nil {
			return err
		}
		if asRecords {
			return r.WriteRecords(s.Out, *format == "json")
		}
		return printReport(s, r, *format, *plotDir)
	}
}

func printReport(s Streams, r *report.Report, format, plotDir string) (err error) {
	var plots []report.Plot
	if format == "html" || plotDir != "" {
		plots, err = r.Plots()
		if err != nil {
			return err
		}
	}
	writers := map[string]func() ([]byte, error){
		"text":     r.Text,
		"markdown": r.Markdown,
		"latex":    func() ([]byte, error) { return r.LaTeX() },
		"csv":      r.CSV,
		"html":     func() ([]byte, error) { return r.HTML(plots) },
	}
	text, err := writers[format]()
	if err != nil {
		return err
	}
	if _, err := s.Out.Write(text); err != nil {
		return err
	}
	if r.IsEmpty() {
		s.say("no finished run has what that --layout shows")
	}
	const listed = 10
	for _, problem := range r.Problems[:min(len(r.Problems), listed)] {
		s.say("%s", problem)
	}
	if len(r.Problems) > listed {
		s.say("and %d more runs without a result", len(r.Problems)-listed)
	}
	plotDir, err = r.SavePlots(plots, plotDir)
	if err != nil {
		return err
	}
	for _, plot := range plots {
		s.say("wrote %s.svg and .pdf", filepath.Join(plotDir, plot.Name))
	}
	return nil
}
