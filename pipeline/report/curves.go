package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/plotter"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/grid"
)

// figure is a panel for each dataset, with a line for each variant.
type figure struct {
	name, title string // of its files, and on the page
	xLabel      string
	yLabel      string
	logX, logY  bool
	variants    []string
	panels      []panel
}

type panel struct {
	title   string
	lines   []curve     // by variant; some may be empty
	violins [][]float64 // likewise, in place of lines
}

// curve has the values of each seed at some places.
type curve []point

type point struct {
	x      float64
	values []float64
}

// line returns the points that some summary of the seeds gives.
func (c curve) line(summarise func([]float64) float64) (line plotter.XYs) {
	for _, p := range c {
		line = append(line, plotter.XY{X: p.x, Y: summarise(p.values)})
	}
	return line
}

func (c curve) hasSpread() bool { return len(c) > 1 && len(c[0].values) > 1 }

func (f *figure) isBanded() bool {
	return slices.ContainsFunc(f.panels, func(p panel) bool { return slices.ContainsFunc(p.lines, curve.hasSpread) })
}

// shows reports whether the panel draws anything of a variant.
func (p panel) shows(variant int) bool {
	return p.lines != nil && len(p.lines[variant]) > 0 || p.violins != nil && len(p.violins[variant]) > 0
}

// add keeps a panel if it has a line to draw.
func (f *figure) add(title string, line func(variant string) curve) {
	p := panel{title: title}
	for _, variant := range f.variants {
		p.lines = append(p.lines, line(variant))
	}
	if slices.ContainsFunc(p.lines, func(l curve) bool { return len(l) > 1 }) {
		f.panels = append(f.panels, p)
	}
}

// figures returns those that there is something to draw for.
func (r *Report) figures() ([]*figure, error) {
	split, variants := r.Splits[len(r.Splits)-1], r.plan.Variants
	loss := &figure{name: "training-loss", title: "Training loss", xLabel: "epoch", yLabel: "loss", logY: true, variants: variants}
	dev := &figure{name: "training-dev", title: "Dev accuracy during training", xLabel: "epoch", yLabel: "dev accuracy", variants: variants}
	secondary := &figure{name: "secondary-loss", title: "Secondary task's loss", xLabel: "epoch", yLabel: "loss", logY: true, variants: variants}
	slopes := &figure{name: "secondary-slopes", title: r.slopesTitle(), xLabel: "stalled epochs", yLabel: "slope of the secondary loss", variants: variants}
	learning := &figure{
		name:     "learning-curves",
		title:    "Learning curves",
		xLabel:   "training rows",
		yLabel:   split + " " + r.Metric.String(),
		logX:     true,
		variants: variants,
	}
	if len(r.plan.Datasets) > 1 {
		learning.add("average", func(variant string) curve { return r.learningCurve(variant, r.plan.Datasets, split) })
	}
	for _, dataset := range r.plan.Datasets {
		histories, err := r.histories(dataset)
		if err != nil {
			return nil, err
		}
		for f, column := range map[*figure]string{loss: record.LossColumn, secondary: record.SecondaryColumn} {
			f.add(dataset, func(variant string) curve {
				return slices.DeleteFunc(epochCurve(histories[variant], column), func(p point) bool { return slices.Min(p.values) <= 0 })
			})
		}
		slopes.addViolins(dataset, func(variant string) []float64 { return stalledSlopes(histories[variant], r.Window) })
		dev.add(dataset, func(variant string) curve { return epochCurve(histories[variant], record.AccuracyColumn) })
		learning.add(dataset, func(variant string) curve { return r.learningCurve(variant, []string{dataset}, split) })
	}
	return slices.DeleteFunc([]*figure{learning, loss, dev, secondary, slopes}, func(f *figure) bool { return len(f.panels) == 0 }), nil
}

// histories returns the columns of each run's metrics at the largest size, for the variants whose runs are all done.
func (r *Report) histories(dataset string) (map[string][]map[string][]float64, error) {
	histories := map[string][]map[string][]float64{}
	for _, variant := range r.plan.Variants {
		runs := r.runs[key{dataset, variant, r.largestSize()}]
		if slices.ContainsFunc(runs, func(run run) bool { return run.state != grid.Done }) {
			continue
		}
		for _, run := range runs {
			columns, err := record.ReadColumns(r.folder.Path(run.Run, record.MetricsName))
			if err != nil {
				return nil, err
			}
			histories[variant] = append(histories[variant], columns)
		}
	}
	return histories, nil
}

// epochCurve ends where the first seed did.
func epochCurve(histories []map[string][]float64, column string) (points curve) {
	if len(histories) == 0 {
		return nil
	}
	for i, epoch := range histories[0][record.EpochColumn] {
		p := point{x: epoch}
		for _, history := range histories {
			if i >= len(history[column]) {
				return points
			}
			p.values = append(p.values, history[column][i])
		}
		if sum := floats.Sum(p.values); !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			points = append(points, p)
		}
	}
	return points
}

func (r *Report) learningCurve(variant string, datasets []string, split string) (points curve) {
	for _, size := range r.plan.Sizes {
		s := r.average(system{name: variant}, datasets, size, split)
		if s.mark != "" {
			continue
		}
		rows := 0.0
		for _, dataset := range datasets {
			first := r.runs[key{dataset, variant, size}][0]
			own := first.result.Data["train"].Rows - first.result.Data["helpers"].Rows
			rows += float64(own) / float64(len(first.Datasets())*len(datasets))
		}
		points = append(points, point{max(rows, 1), s.values})
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	return points
}
