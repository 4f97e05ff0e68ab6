package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// dataTables has one, of each dataset's lookups and of the rows of its first finished run at the largest size.
func (r *Report) dataTables() []table {
	lookups := slices.Sorted(maps.Keys(r.plan.Lookups))
	splits := []string{"train", "dev", "test"}
	t := table{Caption: r.plan.Title + ": the data.", Corner: "dataset", Groups: []group{{"rows", splits}}}
	for _, name := range lookups {
		t.Groups = append(t.Groups, group{"", []string{name}})
	}
	for _, dataset := range r.plan.Datasets {
		line := row{Name: dataset}
		for _, split := range splits {
			line.Cells = append(line.Cells, cell{Text: r.rowsOf(dataset, split)})
		}
		for _, name := range lookups {
			line.Cells = append(line.Cells, cell{Text: cmp.Or(r.plan.Lookups[name][dataset], unscored)})
		}
		t.Rows = append(t.Rows, line)
	}
	return []table{t}
}

func (r *Report) rowsOf(dataset, split string) string {
	for _, variant := range r.plan.Variants {
		for _, run := range r.runs[key{dataset, variant, r.largestSize()}] {
			if run.result != nil && run.Files.Languages == nil && run.result.Data[split].Rows > 0 {
				return fmt.Sprint(run.result.Data[split].Rows)
			}
		}
	}
	return unscored
}
