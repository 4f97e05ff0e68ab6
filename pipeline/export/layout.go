package export

import (
	"cmp"
	"slices"

	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/tags"
)

// grid is one of the tables in which a paradigm is shown.
type grid struct {
	Caption       string
	Rows, Columns []string
	cells         map[[2]string]int // the IDs of the project's columns, by the labels of row and column
}

// The places that a tag can have.
const (
	inCaption = iota
	inRow
	inColumn
)

// placesFor sets persons against tenses, or else cases against numbers. Tags that are not known go where there is room.
func placesFor(all []tags.Term) map[string]int {
	has := func(feature string) bool {
		return slices.ContainsFunc(all, func(t tags.Term) bool { return t.Feature == feature })
	}
	switch {
	case has("case"):
		return map[string]int{"case": inRow, "number": inColumn, "gender": inColumn, "animacy": inRow}
	case has("person"):
		return map[string]int{
			"person": inRow, "clusivity": inRow, "number": inRow, "gender": inRow, "politeness": inRow,
			"tense": inColumn, "aspect": inColumn, "remoteness": inColumn,
		}
	case has("") && has("tense"):
		return map[string]int{"": inRow, "number": inRow, "gender": inRow, "tense": inColumn, "aspect": inColumn}
	}
	places := map[string]int{"": inRow}
	for _, term := range all {
		places[term.Feature] = inRow
	}
	if has("number") && (has("gender") || has("definiteness")) {
		places["number"] = inColumn
	}
	return places
}

// position is where a column of the project goes.
type position struct {
	lexicon.Column
	terms [3][]tags.Term
}

// compareTerms puts singulars before plurals, and otherwise follows the glossary. Tags that it lacks keep the table's order.
func compareTerms(a, b []tags.Term) int {
	numberOf := func(terms []tags.Term) int {
		if at := slices.IndexFunc(terms, func(t tags.Term) bool { return t.Feature == "number" }); at >= 0 {
			return terms[at].Rank
		}
		return 0
	}
	return cmp.Or(numberOf(a)-numberOf(b), slices.CompareFunc(a, b, func(x, y tags.Term) int { return x.Rank - y.Rank }))
}

func positionsOf(columns []lexicon.Column) (positions []position) {
	var all []tags.Term
	for _, column := range columns {
		all = append(all, tags.Terms(column.Tags)...)
	}
	places := placesFor(all)
	for _, column := range columns {
		next, seen := position{Column: column}, map[string]int{}
		terms := slices.DeleteFunc(tags.Terms(column.Tags), func(t tags.Term) bool { return t.Feature == tags.POS })
		for _, term := range terms {
			next.terms[places[term.Feature]] = append(next.terms[places[term.Feature]], term)
			seen[term.Feature]++
		}
		for i := 0; i < len(next.terms) && seen["person"] < 2 && seen[""] == 0; i++ { // A subject and an object keep their order.
			slices.SortStableFunc(next.terms[i], func(a, b tags.Term) int { return a.Rank - b.Rank })
		}
		if next.terms[inRow] == nil { // Forms such as the infinitive share a table.
			next.terms = [3][]tags.Term{inRow: terms}
		}
		positions = append(positions, next)
	}
	return positions
}

// layOut returns the tables of a paradigm. None has more columns than a phone can show.
func layOut(columns []lexicon.Column, l labeller) (grids []grid) {
	const mostColumns = 3
	positions := positionsOf(columns)
	isLoose := func(p position) int { return 1 - min(len(p.terms[inCaption])+len(p.terms[inColumn]), 1) }
	slices.SortStableFunc(positions, func(a, b position) int {
		return cmp.Or(isLoose(a)-isLoose(b), compareTerms(a.terms[inCaption], b.terms[inCaption]), compareTerms(a.terms[inColumn], b.terms[inColumn]))
	})
	var groups [][]position
	for _, p := range positions {
		caption, column := l.of(p.terms[inCaption]), l.of(p.terms[inColumn])
		at := slices.IndexFunc(grids, func(g grid) bool {
			return g.Caption == caption && (slices.Contains(g.Columns, column) || len(g.Columns) < mostColumns && column != "" && g.Columns[0] != "")
		})
		if at < 0 {
			at = len(grids)
			grids, groups = append(grids, grid{Caption: caption, cells: map[[2]string]int{}}), append(groups, nil)
		}
		if groups[at] = append(groups[at], p); !slices.Contains(grids[at].Columns, column) {
			grids[at].Columns = append(grids[at].Columns, column)
		}
	}
	for i, group := range groups {
		slices.SortStableFunc(group, func(a, b position) int { return compareTerms(a.terms[inRow], b.terms[inRow]) })
		for _, p := range group {
			key := [2]string{cmp.Or(l[labelKey(tags.Terms(p.Tags))], l.of(p.terms[inRow]), p.Tags), l.of(p.terms[inColumn])}
			if _, isTaken := grids[i].cells[key]; isTaken {
				key[0] += " (" + p.Tags + ")"
			}
			if grids[i].cells[key] = p.ID; !slices.Contains(grids[i].Rows, key[0]) {
				grids[i].Rows = append(grids[i].Rows, key[0])
			}
		}
	}
	return grids
}
