package lexicon

import (
	"cmp"
	"slices"
	"strings"
)

// Reading is a cell that has some form.
type Reading struct {
	Word, Column      int
	Lemma, Form, Tags string
	Attested          bool
	Confidence        float64 // 1 if it is attested
}

// Readings returns one for each of a word's attested and guessed forms. tags are those of [Table.Tags].
func (w *Word) Readings(tags map[int]string) (readings []Reading) {
	name := w.Name()
	for _, cell := range w.Cells {
		for _, form := range cell.Forms() {
			readings = append(readings, reading(w.ID, name, cell, form, tags))
		}
	}
	return readings
}

func reading(word int, name string, cell Cell, form string, tags map[int]string) Reading {
	r := Reading{Word: word, Column: cell.Column, Lemma: name, Form: form, Tags: tags[cell.Column], Confidence: cell.Confidence}
	if cell.Kind == Attested {
		r.Attested = true
		r.Confidence = 1
	}
	return r
}

// Analyser finds the cells that have a form.
type Analyser struct {
	Spelling
	table  *Table
	tags   map[int]string
	places map[string][]formPlace // by the folded form
}

type formPlace struct{ row, cell, variant int32 }

// NewAnalyser indexes a table's attested and guessed forms.
func NewAnalyser(t *Table, s Spelling) *Analyser {
	a := &Analyser{s, t, t.Tags(), map[string][]formPlace{}}
	for row, word := range t.Words {
		for i, cell := range word.Cells {
			for variant, form := range cell.Forms() {
				key := s.Folded(form)
				a.places[key] = append(a.places[key], formPlace{int32(row), int32(i), int32(variant)})
			}
		}
	}
	return a
}

// Analyse returns a form's readings, the surest first. It may be typed in any way that the spelling
// allows. Its letter case counts only if some cell has it so, since a sentence may have given it a capital.
// more are readings of other cells to choose from.
func (a *Analyser) Analyse(form string, more ...Reading) []Reading {
	form = a.Usual(strings.TrimSpace(form))
	key := a.Folded(form)
	loose := slices.DeleteFunc(more, func(r Reading) bool { return a.Folded(r.Form) != key })
	for _, at := range a.places[key] {
		word := a.table.Words[at.row]
		cell := word.Cells[at.cell]
		loose = append(loose, reading(word.ID, word.Name(), cell, cell.Forms()[at.variant], a.tags))
	}
	readings := slices.DeleteFunc(slices.Clone(loose), func(r Reading) bool { return a.Usual(r.Form) != form })
	if len(readings) == 0 {
		readings = loose
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return readings
}
