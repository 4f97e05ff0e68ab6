package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/grid"
)

// table is what each format draws.
type table struct {
	Caption string
	Corner  string // heads the rows' names
	Groups  []group
	Rows    []row
}

// group is a heading over a column for each of some splits.
type group struct {
	Name   string
	Splits []string
}

type row struct {
	Name  string
	Cells []cell
	Rule  bool // above it
	Test  bool // It holds p-values.
}

type cell struct {
	Text, Deviation string
	Best            string // the split in which it is its row's best, if any
	Absent          bool   // a run failed or is missing
}

// section is a set of datasets, and the systems that cover them all at one size. Averages over
// different datasets never stand side by side.
type section struct {
	size     int
	datasets []string
	systems  []system
}

func (r *Report) sections() (sections []section) {
	for _, size := range r.plan.Sizes {
		covered := func(variant string, datasets []string) []string {
			return slices.DeleteFunc(slices.Clone(datasets), func(dataset string) bool { return r.runs[key{dataset, variant, size}] == nil })
		}
		for _, variant := range r.plan.Variants {
			s := section{size: size, datasets: covered(variant, r.plan.Datasets)}
			if len(s.datasets) == 0 || slices.ContainsFunc(sections, func(o section) bool { return o.size == size && slices.Equal(o.datasets, s.datasets) }) {
				continue
			}
			for _, name := range r.plan.Variants {
				if len(covered(name, s.datasets)) == len(s.datasets) {
					s.systems = append(s.systems, system{name: name})
				}
			}
			for _, published := range r.plan.Published {
				sys := system{published.Name + " (published)", &published}
				if published.Scored {
					sys.name = published.Name
				}
				if size == r.largestSize() && len(r.splitsOf(sys)) > 0 && r.fits(published, s) {
					s.systems = append(s.systems, sys)
				}
			}
			sections = append(sections, s)
		}
	}
	return sections
}

// fits is false of the published figures for a variant that the section does not have.
func (r *Report) fits(published grid.Published, s section) bool {
	return !slices.Contains(r.plan.Variants, published.Name) || slices.Contains(s.systems, system{name: published.Name})
}

func (r *Report) largestSize() int {
	if slices.Contains(r.plan.Sizes, 0) {
		return 0
	}
	return slices.Max(r.plan.Sizes)
}

func (r *Report) splitsOf(sys system) []string {
	return slices.DeleteFunc(slices.Clone(r.Splits), func(split string) bool {
		return sys.published != nil && (r.Metric != Accuracy || sys.published.Accuracy[split] == nil)
	})
}

// tables returns those of the report's layout. marks says how a format shows each split's best score.
func (r *Report) tables(marks map[string]string) []table { return r.tablesOf(r.Layout, marks) }

func (r *Report) tablesOf(layout Layout, marks map[string]string) (tables []table) {
	switch layout {
	case Details:
		return r.detailTables()
	case Trials:
		return r.trialTables()
	case Wins:
		return r.winTables()
	case Slopes:
		return r.slopeTables()
	case Data:
		return r.dataTables()
	case All:
		for _, part := range []Layout{Data, Summary, ByDataset, Wins, Slopes} {
			tables = append(tables, r.tablesOf(part, marks)...)
		}
		return tables
	}
	for _, s := range r.sections() {
		layOut := r.byDataset
		if layout == Summary {
			layOut = r.summary
		}
		t := layOut(s)
		t.Caption = r.caption(s, t, layout, marks)
		tables = append(tables, t)
	}
	return tables
}

// IsEmpty reports whether the layout has no table.
func (r *Report) IsEmpty() bool { return r.Layout < Runs && r.tables(nil) == nil }

// repeats names what the spread of a cell is over.
func (r *Report) repeats() string {
	names := "seeds"
	if slices.ContainsFunc(r.plan.Runs, func(run grid.Run) bool { return run.Flags.Has("draw") }) {
		names += " and draws"
	}
	if r.plan.Runs[0].Flags.Has("fold") {
		names += " and folds"
	}
	return names
}

func (r *Report) caption(s section, t table, layout Layout, marks map[string]string) string {
	text := r.plan.Title + ": " + r.Metric.String()
	if r.Metric != Distance {
		text += " (%)"
	}
	if layout == Summary {
		text += fmt.Sprintf(", averaged over %d datasets", len(s.datasets))
	}
	if s.size > 0 {
		text += fmt.Sprintf(", with %d training rows", s.size)
	} else if len(r.plan.Sizes) > 1 {
		text += ", with all training rows"
	}
	if slices.ContainsFunc(t.Rows[0].Cells, func(c cell) bool { return c.Deviation != "" }) {
		text += ". Mean ± standard deviation over " + r.repeats()
	}
	for _, split := range r.Splits {
		hasBest := func(row row) bool {
			return slices.ContainsFunc(row.Cells, func(c cell) bool { return c.Best == split })
		}
		if slices.ContainsFunc(t.Rows, hasBest) {
			text += fmt.Sprintf(". A row's best %s score is %s", split, marks[split])
		}
	}
	if last := t.Rows[len(t.Rows)-1]; last.Test && len(s.datasets) == 1 {
		text += ". p allows for lemmas, seeds and the number of comparisons, and needs two seeds or more"
	} else if last.Test {
		text += ". p is from a paired test over datasets, and allows for the number of comparisons"
	}
	return text + "."
}

// byDataset has a row for each dataset, then the averages and p-values.
func (r *Report) byDataset(s section) table {
	t := table{Corner: "dataset"}
	for _, sys := range s.systems {
		t.Groups = append(t.Groups, group{sys.name, r.splitsOf(sys)})
	}
	for _, dataset := range s.datasets {
		t.add(r, dataset, len(s.systems), func(i int, split string) score { return r.score(s.systems[i], dataset, s.size, split) })
	}
	if len(s.datasets) > 1 {
		t.add(r, "average", len(s.systems), func(i int, split string) score { return r.average(s.systems[i], s.datasets, s.size, split) })
		t.Rows[len(t.Rows)-1].Rule = true
	}
	if !slices.Contains(s.systems, system{name: r.Baseline}) || len(s.systems) < 2 {
		return t
	}
	last := row{Name: "p against " + r.Baseline, Test: true}
	tests := r.tests(s)
	for i, g := range t.Groups {
		for _, split := range g.Splits {
			last.Cells = append(last.Cells, tests[split][i].cell())
		}
	}
	if slices.ContainsFunc(last.Cells, func(c cell) bool { return c.Text != "" }) {
		t.Rows = append(t.Rows, last)
	}
	return t
}

func cellOf(s score, format string) cell {
	if s.mark != "" {
		return cell{Text: s.mark, Absent: s.mark != unscored}
	}
	c := cell{Text: fmt.Sprintf(format, s.mean())}
	if !math.IsNaN(s.deviation()) {
		c.Deviation = fmt.Sprintf(format, s.deviation())
	}
	return c
}

// summary has averages only. A variant named lstm/data is at row lstm and column data.
func (r *Report) summary(s section) table {
	t, at := table{Corner: "model"}, map[[2]string]system{}
	var rows []string
	for _, sys := range s.systems {
		name, column, _ := strings.Cut(sys.name, "/")
		if sys.published != nil && !sys.published.Scored && column != "" {
			name = name + " (published)"
			column = strings.TrimSuffix(column, " (published)")
		}
		at[[2]string{name, column}] = sys
		if !slices.Contains(rows, name) {
			rows = append(rows, name)
		}
		if !slices.ContainsFunc(t.Groups, func(g group) bool { return g.Name == column }) {
			t.Groups = append(t.Groups, group{column, r.Splits})
		}
	}
	columns := len(t.Groups)
	if columns > 1 {
		t.Groups = append(t.Groups, group{"average", r.Splits})
	}
	for _, name := range rows {
		t.add(r, name, columns, func(i int, split string) score {
			var scores []score
			for j, g := range t.Groups[:columns] {
				if sys, ok := at[[2]string{name, g.Name}]; j != i && i != columns {
					continue
				} else if ok {
					scores = append(scores, r.average(sys, s.datasets, s.size, split))
				} else {
					return score{mark: unscored}
				}
			}
			return averageOf(scores)
		})
	}
	return t
}

// add appends a row. The first rivals groups compete for its best score, as rounded.
func (t *table) add(r *Report, name string, rivals int, scoreAt func(group int, split string) score) {
	format, sign := "%.2f", r.Metric.sign()
	if r.Metric == Distance {
		format = "%.3f"
	}
	var cells []cell
	best, entrants := map[string]float64{}, map[string][]int{}
	for i, g := range t.Groups {
		for _, split := range g.Splits {
			s := scoreAt(i, split)
			if s.mark == "" && i < rivals {
				if entrants[split] == nil || sign*s.mean() > sign*best[split] {
					best[split] = s.mean()
				}
				entrants[split] = append(entrants[split], len(cells))
			}
			cells = append(cells, cellOf(s, format))
		}
	}
	for split, indices := range entrants {
		for _, i := range indices {
			if len(indices) > 1 && cells[i].Text == fmt.Sprintf(format, best[split]) {
				cells[i].Best = split
			}
		}
	}
	t.Rows = append(t.Rows, row{Name: name, Cells: cells})
}
