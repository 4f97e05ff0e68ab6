package report

import (
	"fmt"
	"slices"

	"github.com/flexion/flexion/pipeline/eval"
)

// detail is what the items of one cell and split show.
type detail struct {
	key
	split string
	all   eval.Part
	parts eval.Breakdown
	p     float64
	hasP  bool
}

// details leaves out what is not done, and results from before format 3.
func (r *Report) details() (details []detail) {
	for k := range r.eachKey {
		for _, split := range r.Splits {
			seeds := r.outcomes(k, split)
			if seeds == nil {
				continue
			}
			d := detail{key: k, split: split}
			d.all, d.parts = eval.Break(seeds...)
			d.p, d.hasP = r.significance(system{name: k.variant}, []string{k.dataset}, k.size, split)
			details = append(details, d)
		}
	}
	return details
}

// detailTables has one for each split.
func (r *Report) detailTables() (tables []table) {
	details := r.details()
	hasP := slices.ContainsFunc(details, func(d detail) bool { return d.hasP })
	for _, split := range r.Splits {
		t := table{
			Caption: fmt.Sprintf("%s: %s accuracy (%%), with its 95%% interval, and by what training had of each row. Their numbers are in brackets.", r.plan.Title, split),
			Corner:  "dataset, variant",
			Groups:  []group{{"", []string{"accuracy", "interval"}}},
		}
		if hasP {
			t.Caption += " p is from a paired test over the rows, against " + r.Baseline + "."
			t.Groups[0].Splits = append(t.Groups[0].Splits, "p")
		}
		t.Groups[0].Splits = append(t.Groups[0].Splits, eval.PartNames...)
		for _, d := range details {
			if d.split == split {
				t.Rows = append(t.Rows, row{Name: r.place(d.key) + ", " + d.variant, Cells: d.cells(hasP)})
			}
		}
		if t.Rows != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

func (d detail) cells(withP bool) []cell {
	cells := []cell{{Text: fmt.Sprintf("%.2f", d.all.Accuracy)}, {Text: fmt.Sprintf("%.1f to %.1f", d.all.Low, d.all.High)}}
	if withP {
		cells = append(cells, pCell(d.p, d.hasP))
	}
	for _, part := range d.parts.Parts() {
		text := unscored
		if part.Rows > 0 {
			text = fmt.Sprintf("%.2f (%d)", part.Accuracy, part.Rows)
		}
		cells = append(cells, cell{Text: text})
	}
	return cells
}
