package lexicon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Unlisted stands for the ID of a word that the project lacks.
const Unlisted = -1

// Reading is a cell that has some form, or a headword, whose column is [Heading] and whose tags are its part of speech.
type Reading struct {
	Word, Column        int
	Lemma, Form, Tags   string
	PartOfSpeech, Gloss string
	Attested            bool
	Confidence          float64 // 1 if it is attested
}

// Analyser finds the cells and the headwords that have a form.
type Analyser struct {
	Spelling
	project *Project
	tags    map[int]string
	places  map[string][]formPlace // by the folded form

	unmark   func(string) string    // nil unless some marks may be left out
	unmarked map[string][]formPlace // by what that gives
}

// formPlace has the cell [Heading] for a headword.
type formPlace struct{ row, cell, variant int32 }

// NewAnalyser indexes a project's headwords, and its attested and guessed forms.
func NewAnalyser(p *Project, s Spelling) *Analyser {
	a := &Analyser{Spelling: s, project: p, tags: p.Tags(), places: map[string][]formPlace{}}
	add := func(row, cell int, forms []string) {
		for variant, form := range forms {
			key := s.Folded(form)
			a.places[key] = append(a.places[key], formPlace{int32(row), int32(cell), int32(variant)})
		}
	}
	for row, word := range p.Words {
		for i, cell := range word.Cells {
			add(row, i, cell.Forms())
		}
		if !word.Removed {
			add(row, Heading, p.Headwords(word))
		}
	}
	return a
}

// Unmarked returns an analyser that also knows a form without the marks that some texts never write, if
// no form is spelt so. unmark leaves those out.
func (a *Analyser) Unmarked(unmark func(string) string) *Analyser {
	loose := *a
	loose.unmark = unmark
	loose.unmarked = map[string][]formPlace{}
	for _, form := range slices.Sorted(maps.Keys(a.places)) {
		if key := unmark(form); key != form {
			loose.unmarked[key] = append(loose.unmarked[key], a.places[form]...)
		}
	}
	return &loose
}

func (a *Analyser) placesOf(folded string) []formPlace {
	if places := a.places[folded]; places != nil || a.unmark == nil {
		return places
	}
	return a.unmarked[a.unmark(folded)]
}

// Reading returns that of one form in a word's cell. tags are those of [Table.Tags].
func (p *Project) Reading(word *Word, cell Cell, form string, tags map[int]string) Reading {
	r := Reading{
		Word: word.ID, Column: cell.Column, Lemma: word.Name(), Form: form, Tags: tags[cell.Column],
		PartOfSpeech: p.Paradigms().PartOfSpeech(word), Gloss: p.Detail(word, Gloss), Confidence: cell.Confidence,
	}
	if cell.Column == Heading {
		r.Tags = r.PartOfSpeech
	}
	if cell.Kind == Attested {
		r.Attested = true
		r.Confidence = 1
	}
	return r
}

// Has reports whether a form has any reading.
func (a *Analyser) Has(form string) bool { return a.placesOf(a.Folded(form)) != nil }

// Forms lists those that have a reading, folded.
func (a *Analyser) Forms() []string { return slices.Collect(maps.Keys(a.places)) }

// Analyse returns a form's readings, the surest first. It may be typed in any way that the spelling
// allows. Its letter case counts only if some cell has it so, since a sentence may have given it a capital.
// more are readings of other cells to choose from.
func (a *Analyser) Analyse(form string, more ...Reading) []Reading {
	form = a.Usual(strings.TrimSpace(form))
	key := a.Folded(form)
	loose := slices.DeleteFunc(more, func(r Reading) bool { return a.Folded(r.Form) != key })
	for _, at := range a.placesOf(key) {
		word := a.project.Words[at.row]
		if at.cell != Heading {
			loose = append(loose, a.project.Reading(word, word.Cells[at.cell], word.Cells[at.cell].Forms()[at.variant], a.tags))
		} else if !slices.ContainsFunc(loose, func(r Reading) bool { return r.Word == word.ID && r.Confidence >= 0.5 }) { // That cell says more.
			loose = append(loose, a.project.Reading(word, Cell{Column: Heading, Kind: Attested}, a.project.Headwords(word)[at.variant], a.tags))
		}
	}
	readings := slices.DeleteFunc(slices.Clone(loose), func(r Reading) bool { return a.Usual(r.Form) != form })
	if len(readings) == 0 {
		readings = loose
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return readings
}
