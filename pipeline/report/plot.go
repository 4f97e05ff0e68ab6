package report

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Okabe and Ito's colours, which stay apart for colour-blind readers.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x00, 0x00, 0xff},
}

func lineStyle(variant int) draw.LineStyle {
	style := draw.LineStyle{Color: palette[variant%len(palette)], Width: 1.3}
	if round := vg.Length(variant / len(palette)); round > 0 {
		style.Dashes = []vg.Length{2 * round, 2}
	}
	return style
}

var sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}

const legendLine = 14 // points

// render draws the figure as SVG or PDF.
func (f *figure) render(extension string) ([]byte, error) {
	columns := min(len(f.panels), 4)
	rows := (len(f.panels) + columns - 1) / columns
	width := vg.Length(max(190*columns, 380))
	panelHeight := min(width/vg.Length(columns)*0.75, 240)
	labels := text.Style{Color: color.Black, Font: sans, Handler: plot.DefaultTextHandler, YAlign: text.YCenter}
	entries, legendHeight := f.legend(labels, width)
	height := vg.Length(rows)*panelHeight + legendHeight

	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if extension == ".pdf" {
		canvas = vgpdf.New(width, height)
	}
	whole := draw.New(canvas)
	for variant, at := range entries {
		if y := height - at.Y; at.Y > 0 {
			whole.StrokeLine2(lineStyle(variant), at.X, y, at.X+16, y)
			whole.FillText(labels, vg.Point{X: at.X + 20, Y: y}, f.variants[variant])
		}
	}
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadTop: legendHeight, PadX: 10, PadY: 10, PadRight: 6, PadLeft: 2, PadBottom: 2}
	for i, p := range f.panels {
		chart := f.chart(p)
		if i%columns == 0 {
			chart.Y.Label.Text = f.yLabel
		}
		chart.Draw(tiles.At(whole, i%columns, i/columns))
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

// legend places the entry of each variant that is drawn, from the top left.
func (f *figure) legend(labels text.Style, width vg.Length) (entries []vg.Point, height vg.Length) {
	const margin = 4
	entries = make([]vg.Point, len(f.variants))
	at := vg.Point{X: margin, Y: legendLine / 2}
	for i, variant := range f.variants {
		if !slices.ContainsFunc(f.panels, func(p panel) bool { return p.shows(i) }) {
			continue
		}
		length := labels.Width(variant) + 34
		if at.X > margin && at.X+length > width {
			at = vg.Point{X: margin, Y: at.Y + legendLine}
		}
		entries[i] = at
		at.X += length
	}
	return entries, at.Y + legendLine
}

func (f *figure) chart(p panel) *plot.Plot {
	chart := plot.New()
	chart.Title.Text = p.title
	chart.Title.TextStyle.Font = font.From(sans, 10)
	chart.X.Label.Text = f.xLabel
	lines := plotter.NewGrid()
	lines.Vertical.Color = color.Gray{0xe8}
	lines.Horizontal.Color = color.Gray{0xe8}
	chart.Add(lines)
	for variant, c := range p.lines {
		if c.hasSpread() {
			chart.Add(band(c, variant))
		}
	}
	for variant, c := range p.lines {
		points := c.line(func(values []float64) float64 { return stat.Mean(values, nil) })
		if len(points) == 0 {
			continue
		}
		style := lineStyle(variant)
		chart.Add(&plotter.Line{XYs: points, LineStyle: style})
		if len(points) <= 12 {
			chart.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 2, Shape: draw.CircleGlyph{}}})
		}
	}
	for axis, logarithmic := range map[*plot.Axis]bool{&chart.X: f.logX, &chart.Y: f.logY} {
		axis.Label.TextStyle.Font = sans
		axis.Tick.Label.Font = font.From(sans, 8)
		axis.Tick.Length = 3
		axis.Tick.Marker = plot.TickerFunc(linearTicks)
		if axis == &chart.X {
			axis.Tick.Marker = plot.TickerFunc(wholeTicks)
		}
		if logarithmic {
			axis.Scale = plot.LogScale{}
			axis.Tick.Marker = plot.TickerFunc(logTicks)
			axis.Min = axis.Min / 1.1
			axis.Max = axis.Max * 1.1
		}
	}
	if p.violins != nil {
		addViolins(chart, p.violins)
	}
	return chart
}

// band is the area from a curve's lowest seed to its highest.
func band(c curve, variant int) *plotter.Polygon {
	highest := c.line(floats.Max)
	slices.Reverse(highest)
	const opacity = 0x30
	solid := palette[variant%len(palette)]
	return &plotter.Polygon{XYs: []plotter.XYs{append(c.line(floats.Min), highest...)}, Color: color.NRGBA{solid.R, solid.G, solid.B, opacity}}
}

// wholeTicks is linearTicks for what is counted, as epochs are.
func wholeTicks(low, high float64) []plot.Tick {
	return slices.DeleteFunc(linearTicks(low, high), func(t plot.Tick) bool { return math.Abs(t.Value-math.Round(t.Value)) > 1e-9 })
}

func tick(value float64) plot.Tick {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
	return plot.Tick{Value: value, Label: strconv.FormatFloat(rounded, 'f', -1, 64)}
}

// linearTicks marks about five round numbers.
func linearTicks(low, high float64) (ticks []plot.Tick) {
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	steps := []float64{unit, 2 * unit, 5 * unit, 10 * unit}
	step := steps[max(0, slices.IndexFunc(steps, func(step float64) bool { return (high-low)/step <= 6.01 }))]
	for i := math.Ceil(low / step); i*step <= high && len(ticks) < 8; i++ {
		ticks = append(ticks, tick(i*step+0))
	}
	return ticks
}

// logTicks marks the powers of ten and, over a short range, their doubles and halves.
func logTicks(low, high float64) (ticks []plot.Tick) {
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
		for _, factor := range []float64{1, 2, 5} {
			if value := factor * math.Pow(10, power); low <= value && value <= high && (factor == 1 || high < 300*low) {
				ticks = append(ticks, tick(value))
			}
		}
	}
	if len(ticks) < 2 {
		return linearTicks(low, high)
	}
	return ticks
}
