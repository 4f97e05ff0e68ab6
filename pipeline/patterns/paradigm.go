package patterns

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// Paradigm is the words of one part of speech, in their classes.
type Paradigm struct {
	PartOfSpeech string           // may be empty
	Columns      []lexicon.Column // Cell 0 is the lemma, so these are the cells from 1 on.
	Words        []*lexicon.Word
	Forms        [][]string // by word and cell, in NFC; the first of any variants
	Classes      []*Class
	ClassOf      []*Class // by word
}

// Paradigms classifies a project's words by their attested and guessed forms. Those that have none are left out.
func Paradigms(p *lexicon.Project) (all []*Paradigm) {
	paradigms, byName := p.Paradigms(), map[string]*Paradigm{}
	for word := range p.Present() {
		forms, filled := []string{norm.NFC.String(word.Name())}, false
		for _, column := range paradigms.Of(word) {
			form := slices.Concat(word.Cell(column.ID).Forms(), []string{""})[0]
			forms, filled = append(forms, norm.NFC.String(form)), filled || form != ""
		}
		name := paradigms.Name(word)
		if !filled || forms[0] == "" {
			continue
		} else if byName[name] == nil {
			byName[name] = &Paradigm{PartOfSpeech: paradigms.PartOfSpeech(word), Columns: paradigms.Of(word)}
			all = append(all, byName[name])
		}
		byName[name].Words = append(byName[name].Words, word)
		byName[name].Forms = append(byName[name].Forms, forms)
	}
	for _, paradigm := range all {
		paradigm.Classes = Classify(paradigm.Forms)
		paradigm.ClassOf = make([]*Class, len(paradigm.Words))
		for _, class := range paradigm.Classes {
			for _, w := range class.Words {
				paradigm.ClassOf[w] = class
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Paradigm) int { return cmp.Compare(len(b.Words), len(a.Words)) })
	return all
}

// Cutter finds the affixes in the forms of a project's words.
type Cutter map[int]member

type member struct {
	*Paradigm
	word int
}

// NewCutter classifies the words.
func NewCutter(p *lexicon.Project) Cutter {
	c := Cutter{}
	for _, paradigm := range Paradigms(p) {
		for w, word := range paradigm.Words {
			c[word.ID] = member{paradigm, w}
		}
	}
	return c
}

// Model returns the lemma that stands for a word's class, or nothing.
func (c Cutter) Model(word *lexicon.Word) string {
	if m, found := c[word.ID]; found {
		return m.Forms[m.ClassOf[m.word].Model][0]
	}
	return ""
}

// Cut returns the affixes of its word's class that a form in some column has. An exception has none.
func (c Cutter) Cut(word *lexicon.Word, column int, form string) (prefix, stem, suffix string) {
	m, found := c[word.ID]
	if !found {
		return "", form, ""
	}
	cell := 1 + slices.IndexFunc(m.Columns, func(c lexicon.Column) bool { return c.ID == column })
	affixes := m.ClassOf[m.word].Affixes[cell]
	for _, spelt := range []norm.Form{norm.NFC, norm.NFD} {
		if cell == 0 || affixes == nil {
			break
		}
		a := Affixes{spelt.String(affixes.Prefix), spelt.String(affixes.Suffix)}
		if stem, fits := a.Cut(form); fits && norm.NFC.PropertiesString(stem).BoundaryBefore() {
			return a.Prefix, stem, a.Suffix
		}
	}
	return "", form, ""
}
