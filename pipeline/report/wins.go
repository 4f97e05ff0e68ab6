package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// winTables has one for each section at the largest size that has the baseline and a rival.
func (r *Report) winTables() (tables []table) {
	for _, s := range r.sections() {
		rivals := slices.DeleteFunc(slices.Clone(s.systems), func(sys system) bool { return !r.isRival(sys) })
		if s.size == r.largestSize() && len(rivals) > 0 && slices.Contains(s.systems, system{name: r.Baseline}) {
			tables = append(tables, r.winTable(s, rivals))
		}
	}
	return tables
}

// isRival is true of the other variants or, if they are named ROW/COLUMN, of those in the baseline's row.
func (r *Report) isRival(sys system) bool {
	own, _, _ := strings.Cut(sys.name, "/")
	baselines, _, hasRows := strings.Cut(r.Baseline, "/")
	return sys.published == nil && sys.name != r.Baseline && (!hasRows || own == baselines)
}

func (r *Report) winTable(s section, rivals []system) table {
	t := table{Caption: fmt.Sprintf("%s: the lead in %s over %s, and the number of datasets won and lost.", r.plan.Title, r.Metric, r.Baseline), Corner: "dataset"}
	for _, dataset := range s.datasets {
		t.Rows = append(t.Rows, row{Name: dataset})
	}
	t.Rows = append(t.Rows, row{Name: "won", Rule: true}, row{Name: "lost"})
	addColumn := func(name string, systems []system) {
		t.Groups = append(t.Groups, group{name, r.Splits})
		for _, split := range r.Splits {
			for i, c := range r.leads(s, systems, split) {
				t.Rows[i].Cells = append(t.Rows[i].Cells, c)
			}
		}
	}
	for i, rival := range rivals {
		addColumn(rival.name, rivals[i:i+1])
	}
	if len(rivals) > 1 {
		addColumn("the best of them", rivals)
	}
	return t
}

// leads returns the best lead among some systems on each dataset, then the counts of those above and below 0.
func (r *Report) leads(s section, systems []system, split string) (cells []cell) {
	const rounding = 1e-9
	won, lost := 0, 0
	for _, dataset := range s.datasets {
		baseline := r.score(system{name: r.Baseline}, dataset, s.size, split)
		lead, mark := math.Inf(-1), baseline.mark
		for _, sys := range systems {
			own := r.score(sys, dataset, s.size, split)
			mark = cmp.Or(mark, own.mark)
			lead = max(lead, r.Metric.sign()*(own.mean()-baseline.mean()))
		}
		switch {
		case mark != "":
			cells = append(cells, cellOf(score{mark: mark}, ""))
			continue
		case lead > rounding:
			won++
		case lead < -rounding:
			lost++
		default:
			lead = 0
		}
		cells = append(cells, cell{Text: fmt.Sprintf("%+.2f", lead)})
	}
	return append(cells, cell{Text: fmt.Sprint(won)}, cell{Text: fmt.Sprint(lost)})
}
