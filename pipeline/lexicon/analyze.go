package lexicon

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Reading is a cell that has some form.
type Reading struct {
	Word, Column      int
	Lemma, Form, Tags string
	Attested          bool
	Confidence        float64 // 1 if it is attested
}

// Analyser finds the cells that have a form.
type Analyser struct {
	table  *Table
	places map[string][]place // by form, without its letter case
}

type place struct{ word, cell, variant int32 }

// NewAnalyser indexes a table's attested and guessed forms.
func NewAnalyser(t *Table) *Analyser {
	a := &Analyser{t, map[string][]place{}}
	for number, word := range t.Present() {
		for i, cell := range word.Cells {
			for variant, form := range cell.Forms() {
				key := folded(form)
				a.places[key] = append(a.places[key], place{int32(number), int32(i), int32(variant)})
			}
		}
	}
	return a
}

func folded(form string) string { return norm.NFC.String(cases.Fold().String(norm.NFC.String(form))) }

// Analyse returns a form's readings, the surest first. It may be in any Unicode normal form. Its
// letter case counts only if some cell has it so, since a sentence may have given it a capital.
func (a *Analyser) Analyse(form string) []Reading {
	form = norm.NFC.String(strings.TrimSpace(form))
	var exact, loose []Reading
	for _, at := range a.places[folded(form)] {
		word := a.table.Words[at.word]
		cell := word.Cells[at.cell]
		reading := Reading{
			Word: int(at.word), Column: cell.Column,
			Lemma: word.Name(), Form: cell.Forms()[at.variant], Tags: a.table.Columns[cell.Column],
			Attested: cell.Kind == Attested, Confidence: cell.Confidence,
		}
		if reading.Attested {
			reading.Confidence = 1
		}
		loose = append(loose, reading)
		if norm.NFC.String(reading.Form) == form {
			exact = append(exact, reading)
		}
	}
	if exact == nil {
		exact = loose
	}
	slices.SortStableFunc(exact, func(a, b Reading) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return exact
}
