package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/grid"
)

// EarlyTraining is the usual window of slopes, in percent.
var EarlyTraining = [2]int{10, 30}

func (r *Report) slopesTitle() string {
	return fmt.Sprintf("Secondary slopes where inflection stalls (%d–%d%% of training)", r.Window[0], r.Window[1])
}

// stalledSlopes returns the secondary loss's change from the epoch before, at each epoch in the
// window at which the inflection loss did not fall (Bingel and Søgaard 2017).
func stalledSlopes(histories []map[string][]float64, window [2]int) (slopes []float64) {
	for _, history := range histories {
		main := history[record.LossColumn]
		secondary := history[record.SecondaryColumn]
		for i := 1; i < len(secondary) && len(main) == len(secondary); i++ {
			inside := window[0]*len(main) <= 100*(i+1) && 100*(i+1) <= window[1]*len(main)
			if slope := secondary[i] - secondary[i-1]; inside && main[i] >= main[i-1] && !math.IsNaN(slope) && !math.IsInf(slope, 0) {
				slopes = append(slopes, slope)
			}
		}
	}
	return slopes
}

// slopeTables has a column for each variant that learns two tasks at once.
func (r *Report) slopeTables() []table {
	t := table{Caption: r.slopesTitle() + ": how many there are, and their variance.", Corner: "dataset"}
	for _, variant := range r.plan.Variants {
		isMultiTask := func(run grid.Run) bool {
			return run.Variant == variant && run.Flags.Has("aux") && run.Config().Setup == config.MultiTask
		}
		if slices.ContainsFunc(r.plan.Runs, isMultiTask) {
			t.Groups = append(t.Groups, group{variant, []string{"epochs", "variance"}})
		}
	}
	if t.Groups == nil {
		return nil
	}
	for _, dataset := range r.plan.Datasets {
		histories, _ := r.histories(dataset) // What cannot be read has no figure.
		line := row{Name: dataset}
		for _, g := range t.Groups {
			cells := []cell{{Text: unscored}, {Text: unscored}}
			slopes := stalledSlopes(histories[g.Name], r.Window)
			if histories[g.Name] != nil {
				cells[0].Text = fmt.Sprint(len(slopes))
			}
			if len(slopes) > 1 {
				cells[1].Text = fmt.Sprintf("%.2e", stat.Variance(slopes, nil))
			}
			line.Cells = append(line.Cells, cells...)
		}
		t.Rows = append(t.Rows, line)
	}
	return []table{t}
}

// addViolins keeps a panel if any variant has values.
func (f *figure) addViolins(title string, values func(variant string) []float64) {
	p := panel{title: title}
	for _, variant := range f.variants {
		p.violins = append(p.violins, values(variant))
	}
	if len(slices.Concat(p.violins...)) > 0 {
		f.panels = append(f.panels, p)
	}
}

// addViolins draws each variant's values side by side, over their count.
func addViolins(chart *plot.Plot, violins [][]float64) {
	var ticks plot.ConstantTicks
	for variant, values := range violins {
		if len(values) == 0 {
			continue
		}
		x, style := float64(len(ticks)), lineStyle(variant)
		ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprint(len(values))})
		values = slices.Sorted(slices.Values(values))
		if outline := violin(x, values); outline != nil {
			c := palette[variant%len(palette)]
			pale := func(v uint8) uint8 { return 0xff - (0xff-v)/4 }
			chart.Add(&plotter.Polygon{XYs: []plotter.XYs{outline}, LineStyle: style, Color: color.RGBA{pale(c.R), pale(c.G), pale(c.B), 0xff}})
		}
		var points plotter.XYs
		for _, y := range values {
			points = append(points, plotter.XY{X: x, Y: y})
		}
		median := (values[len(values)/2] + values[(len(values)-1)/2]) / 2
		chart.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 1, Shape: draw.CircleGlyph{}}},
			&plotter.Line{XYs: plotter.XYs{{X: x - 0.15, Y: median}, {X: x + 0.15, Y: median}}, LineStyle: style})
	}
	zero := plotter.XYs{{X: -0.5}, {X: float64(len(ticks)) - 0.5}}
	chart.Add(&plotter.Line{XYs: zero, LineStyle: draw.LineStyle{Color: color.Gray{0x60}, Width: 0.5}})
	chart.X.Tick.Marker = ticks
}

// violin outlines a Gaussian kernel estimate of sorted values' density, with Scott's bandwidth.
// Too few values have none.
func violin(x float64, values []float64) plotter.XYs {
	const points, halfWidth = 48, 0.42
	low, high := values[0], values[len(values)-1]
	if len(values) < 3 || low == high {
		return nil
	}
	bandwidth := stat.StdDev(values, nil) * math.Pow(float64(len(values)), -0.2)
	low = low - 2*bandwidth
	high = high + 2*bandwidth
	height := func(i int) float64 { return low + (high-low)*float64(i)/(points-1) }
	density := make([]float64, points)
	for i := range density {
		for _, value := range values {
			z := (height(i) - value) / bandwidth
			density[i] += math.Exp(-z * z / 2)
		}
	}
	outline := make(plotter.XYs, 2*points)
	scale := halfWidth / slices.Max(density)
	for i, d := range density {
		outline[i] = plotter.XY{X: x - d*scale, Y: height(i)}
		outline[2*points-1-i] = plotter.XY{X: x + d*scale, Y: height(i)}
	}
	return outline
}
