package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"github.com/flexion/flexion/pipeline/eval"
	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/pipeline/sheet"
)

// CSV writes a row for each figure of all the tables, for programs to read.
func (r *Report) CSV() ([]byte, error) {
	rows := r.scoreRows
	switch r.Layout {
	case Details:
		rows = r.detailRows
	case Trials:
		rows = r.trialRows
	case Wins, Slopes, Data:
		rows = r.cellRows
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows())
	return out.Bytes(), err
}

func (k key) cells() []string {
	return []string{grid.SizeName(k.size), sheet.Inert(k.dataset), sheet.Inert(k.variant)}
}

// cellRows has a row for each cell of the layout's tables.
func (r *Report) cellRows() [][]string {
	rows := [][]string{{"table", "dataset", "group", "column", "value"}}
	for number, t := range r.tables(nil) {
		for _, row := range t.Rows {
			cells := row.Cells
			for _, g := range t.Groups {
				for _, column := range g.Splits {
					value := strings.TrimPrefix(cells[0].Text, "+")
					if _, err := strconv.ParseFloat(value, 64); err != nil {
						value = sheet.Inert(cells[0].Text)
					}
					rows = append(rows, []string{strconv.Itoa(number + 1), sheet.Inert(row.Name), sheet.Inert(g.Name), sheet.Inert(column), value})
					cells = cells[1:]
				}
			}
		}
	}
	return rows
}

func (r *Report) detailRows() [][]string {
	rows := [][]string{{"size", "dataset", "variant", "split", "part", "rows", "accuracy", "low", "high", "p"}}
	for _, d := range r.details() {
		add := func(name string, part eval.Part, p string) {
			if part.Rows > 0 {
				rows = append(rows, append(d.key.cells(), d.split, name, strconv.Itoa(part.Rows), number(part.Accuracy), number(part.Low), number(part.High), p))
			}
		}
		p := ""
		if d.p != nil {
			p = number(*d.p)
		}
		add("all", d.all, p)
		for i, part := range d.parts.Parts() {
			add(eval.PartNames[i], part, "")
		}
	}
	return rows
}

func (r *Report) trialRows() [][]string {
	rows := [][]string{{"size", "dataset", "variant", "trial", "dev_accuracy", "dev_edit_distance", "chosen"}}
	for k := range r.eachKey {
		for _, t := range r.trials[k] {
			rows = append(rows, append(k.cells(), t.name, number(t.accuracy.mean()), number(t.distance.mean()), strconv.FormatBool(t.chosen)))
		}
	}
	return rows
}

func (r *Report) scoreRows() [][]string {
	rows := [][]string{{"size", "dataset", "variant", "split", strings.ReplaceAll(r.Metric.String(), " ", "_"), "deviation", "seeds", "datasets", "p", "status"}}
	written := map[[4]string]bool{} // Sections can overlap.
	for _, s := range r.sections() {
		size := grid.SizeName(s.size)
		tests := r.tests(s)
		for i, sys := range s.systems {
			for _, split := range r.splitsOf(sys) {
				add := func(name string, figure score, datasets int, p string) {
					status := strings.Replace(figure.mark, unscored, "unscored", 1)
					cells := []string{size, sheet.Inert(name), sheet.Inert(sys.name), split, "", "", "", strconv.Itoa(datasets), p, status}
					if figure.mark == "" {
						cells[4] = number(figure.mean())
						cells[5] = number(figure.deviation())
						cells[6] = strconv.Itoa(len(figure.values))
						cells[9] = "done"
					}
					rows = append(rows, cells)
				}
				for _, dataset := range s.datasets {
					if k := [4]string{size, dataset, sys.name, split}; !written[k] && r.Layout != Summary {
						written[k] = true
						add(dataset, r.score(sys, dataset, s.size, split), 1, "")
					}
				}
				text := ""
				if p := tests[split][i].p; p != nil {
					text = number(*p)
				}
				if len(s.datasets) > 1 || r.Layout == Summary {
					add("average", r.average(sys, s.datasets, s.size, split), len(s.datasets), text)
				}
			}
		}
	}
	return rows
}

func number(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}
