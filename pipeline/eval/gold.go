package eval

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
)

// Gold says which predictions are right for each row of a table.
//
// A row's cell is right as it is typed, which is all that the shared tasks' scripts accept. So is
// each of its variants, and the form of any other row with the same lemma and tags.
type Gold struct {
	table    *dataset.Table
	literal  bool
	byInputs map[question][]string // made when first needed
}

type question struct {
	language string
	inputs   [3]string
}

// NewGold returns the answers in a table. With literal, rows are never one another's variants.
func NewGold(table *dataset.Table, literal bool) *Gold {
	// Reinflection rows name no lemma, so two with the same inputs may be of different words.
	return &Gold{table: table, literal: literal || table.Layout.Has(dataset.SourceTags)}
}

// Rows yields the rows that are scored, by index. Gaps, guesses and debris are not.
func (g *Gold) Rows() iter.Seq2[int, dataset.Row] {
	return func(yield func(int, dataset.Row) bool) {
		for i, row := range g.table.Rows {
			scored := row.Form != "" || row.Cell().Kind == dataset.Absent || row.Cell().Kind == dataset.Unclear
			if scored && !yield(i, row) {
				return
			}
		}
	}
}

// answers lists what is right for a row.
func (g *Gold) answers(row dataset.Row) []string {
	cell := row.Cell()
	answers := append([]string{cell.Text}, cell.Forms...)
	if g.literal {
		return answers
	}
	if g.byInputs == nil {
		g.byInputs = map[question][]string{}
		for _, other := range g.table.Attested().Rows {
			if key := (question{other.Language, other.Inputs()}); !slices.Contains(g.byInputs[key], other.Form) {
				g.byInputs[key] = append(g.byInputs[key], other.Form)
			}
		}
	}
	return append(answers, g.byInputs[question{row.Language, row.Inputs()}]...)
}

// Accepts reports whether a form is right for the row of that index.
func (g *Gold) Accepts(i int, form string) bool {
	row := g.table.Rows[i]
	if form == row.Form && form != "" {
		return true
	}
	bothAbsent := row.Cell().Kind == dataset.Absent && dataset.ReadCell(form, "", false).Kind == dataset.Absent
	return bothAbsent || slices.Contains(g.answers(row), form)
}

// Score takes a prediction for each row of the table, and also returns how many were scored. The
// edit distance is to the nearest right form.
func (g *Gold) Score(predicted []string) (scores Scores, rows int) {
	right, edits := 0, 0
	for i := range g.Rows() {
		rows++
		if g.Accepts(i, predicted[i]) {
			right++
		}
		edits += g.Distance(i, predicted[i])
	}
	total := float64(max(rows, 1))
	return Scores{Accuracy: float64(100*right) / total, EditDistance: float64(edits) / total}, rows
}

// Distance is the edit distance from a form to the nearest that is right for the row of that index.
func (g *Gold) Distance(i int, form string) int {
	if g.Accepts(i, form) {
		return 0
	}
	symbols := g.table.Layout.Symbols
	nearest := math.MaxInt
	for _, answer := range slices.Compact(g.answers(g.table.Rows[i])) {
		nearest = min(nearest, EditDistance(symbols(answer), symbols(form)))
	}
	return nearest
}

// Rates takes a prediction for each row of the table.
func (g *Gold) Rates(predicted []string) (rates Rates) {
	var edits, symbols int
	var right, tokens float64
	for i, row := range g.Rows() {
		edits += g.Distance(i, predicted[i])
		symbols += len(g.table.Layout.Symbols(cmp.Or(row.Form, row.Cell().Text)))
		tokens += row.Frequency
		if g.Accepts(i, predicted[i]) {
			right += row.Frequency
		}
	}
	rates.SymbolErrorRate = float64(100*edits) / float64(max(symbols, 1))
	if tokens > 0 {
		rates.TokenAccuracy = new(100 * right / tokens)
	}
	return rates
}

// Notes tells of the predictions that are scored otherwise than by their own row's form.
func (g *Gold) Notes(predicted []string) []fault.Note {
	var variants, absent, unnormalised fault.Tally
	for i, row := range g.Rows() {
		switch form := predicted[i]; {
		case form == row.Cell().Text:
		case g.Accepts(i, form):
			variants.Add(row.Line)
		case row.Cell().Kind == dataset.Absent:
			absent.Add(row.Line)
		case norm.NFC.String(form) == norm.NFC.String(row.Form):
			unnormalised.Add(row.Line)
		}
	}
	name := g.table.Name
	return slices.Concat(
		variants.Notes(fault.Reading, name, "%d of the answers are right as one of several variants, which %v would count as wrong", fault.Option("literal")),
		absent.Notes(fault.Reading, name, "%d of the rows have no such form, and count as wrong, as in the shared tasks"),
		unnormalised.Notes(fault.Finding, name, "%d of the answers count as wrong only for their Unicode normal form"),
	)
}

// Ranks returns how often a right form is anywhere in a row's list, in percent, and the mean of 1 / its rank.
func (g *Gold) Ranks(p *Predictions) (listed, reciprocal float64) {
	rows := 0.0
	for i := range g.Rows() {
		rows++
		list := append([]string{p.Best[i]}, p.Others[i]...)
		if at := slices.IndexFunc(list, func(form string) bool { return g.Accepts(i, form) }); at >= 0 {
			listed += 100
			reciprocal += 1 / float64(at+1)
		}
	}
	return listed / max(rows, 1), reciprocal / max(rows, 1)
}
