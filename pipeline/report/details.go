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
	test
}

// details leaves out what is not done, and results that do not record their rows.
func (r *Report) details() (details []detail) {
	bySplit := map[string][]test{}
	for k := range r.eachKey {
		for _, split := range r.Splits {
			sample, found := r.sample(k, split)
			if !found {
				continue
			}
			made := r.test(system{name: k.variant}, []string{k.dataset}, k.size, split)
			details = append(details, detail{k, split, sample.All(), sample.Break(), made})
			bySplit[split] = append(bySplit[split], made)
		}
	}
	adjust(bySplit)
	return details
}

// detailTables has one for each split.
func (r *Report) detailTables() (tables []table) {
	details := r.details()
	hasP := slices.ContainsFunc(details, func(d detail) bool { return d.test != test{} })
	for _, split := range r.Splits {
		t := table{
			Caption: fmt.Sprintf("%s: %s accuracy (%%), with its 95%% interval over lemmas and any seeds, and by what training had of each row. Their numbers are in brackets.", r.plan.Title, split),
			Corner:  "dataset, variant",
			Groups:  []group{{"", []string{"accuracy", "interval"}}},
		}
		if hasP {
			t.Caption += " p is against " + r.Baseline + ", and allows for lemmas, seeds and the number of comparisons."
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
		cells = append(cells, d.cell())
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
