package dictionary

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/texts"
)

// clitic is the last tag of a form that has one, which is then no cell of its host's paradigm.
const clitic = ";clitic"

// linker finds the entries that glossed words belong to.
type linker struct {
	*Dictionary
	byForm, byMeaning map[string][]*Entry
	words, added      int
}

// addTexts gives each glossed word to its entry, or to a new one.
func (d *Dictionary) addTexts(files []texts.File) error {
	l := &linker{Dictionary: d, byForm: map[string][]*Entry{}, byMeaning: map[string][]*Entry{}}
	for _, e := range d.Entries {
		l.index(e)
	}
	hadEntries := d.Entries != nil
	for _, file := range files {
		text, err := file.Decode()
		if err != nil {
			return err
		} else if !Holds(file) {
			continue
		}
		err = texts.EachSentence(text, file.Roles, func(s texts.Sentence) {
			for _, token := range s.Tokens {
				l.add(token)
			}
		})
		if err != nil {
			return fault.Input.At(fault.In(file.Name), "%w", err)
		}
	}
	if hadEntries && l.words > 0 {
		d.note("%d glossed words of text are taken as attested forms; %d of their lemmas have no entry, and are added", l.words, l.added)
	}
	return nil
}

func meaningWords(gloss string) []string {
	return strings.FieldsFunc(strings.ToLower(gloss), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (e *Entry) forms() []string {
	forms := append([]string{e.Lemma}, e.Variants...)
	for _, cell := range e.Cells {
		forms = append(forms, cell.Forms...)
	}
	return forms
}

func (l *linker) index(e *Entry) {
	const mostHolders = 50 // A word that more glosses have tells nothing.
	add := func(index map[string][]*Entry, key string) {
		if holders := index[key]; len(holders) < mostHolders && !slices.Contains(holders, e) && e.POS != affix {
			index[key] = append(holders, e)
		}
	}
	for _, form := range slices.Concat(e.forms(), e.Stems) {
		add(l.byForm, bare(form))
	}
	for _, word := range meaningWords(strings.Join(e.Glosses, " ")) {
		add(l.byMeaning, word)
	}
}

// find returns the entry that has most of a token's stem, form, meaning and part of speech, or nil.
func (l *linker) find(t texts.Token) (best *Entry) {
	stem, meaning, pos := cmp.Or(t.Lemma, t.Stem), meaningWords(t.Meaning), partOfSpeech(t.PartOfSpeech)
	byStem, byForm := l.byForm[bare(stem)], l.byForm[bare(t.Form)]
	var byMeaning []*Entry
	if len(meaning) > 0 && t.Lemma == "" {
		byMeaning = l.byMeaning[meaning[0]]
	}
	most := 0
	for _, e := range slices.Concat(byStem, byForm, byMeaning) {
		hasStem, hasForm := slices.Contains(byStem, e), slices.Contains(byForm, e)
		means := len(meaning) > 0 && slices.Contains(meaningWords(strings.Join(e.Glosses, " ")), meaning[0])
		isOtherClass := pos != "" && e.Category != "" && pos != partOfSpeech(e.Category)
		switch {
		case t.Lemma != "" && (!same(t.Lemma, e.Lemma) && (!hasStem || !means) || isOtherClass && !means):
			continue
		case t.Lemma == "" && t.Tags != nil && !means && (!hasStem || isOtherClass):
			continue
		case !hasStem && !hasForm && !slices.ContainsFunc(slices.Concat(e.forms(), e.Stems), func(form string) bool { return alike(form, stem) }):
			continue
		}
		score := 1
		for points, earned := range []bool{same(e.Lemma, stem), hasStem, hasForm, !e.isReference, means, means} {
			if earned {
				score += 1 + points
			}
		}
		if strings.Contains(e.Lemma, " ") {
			score = 1
		}
		if score > most {
			best, most = e, score
		}
	}
	return best
}

func (l *linker) add(t texts.Token) {
	l.words++
	e := l.find(t)
	if e == nil {
		e = &Entry{Lemma: cmp.Or(t.Lemma, t.Stem), Category: t.PartOfSpeech, POS: partOfSpeech(t.PartOfSpeech), Line: t.Line}
		e.add(Gloss, "", t.Meaning)
		l.Entries = append(l.Entries, e)
		l.index(e)
		l.added++
	}
	form := t.Form
	if e.Lemma == strings.ToLower(e.Lemma) { // A sentence may have given it a capital.
		form = strings.ToLower(form)
	}
	var own []string
	for _, tag := range t.Tags {
		own = append(own, strings.Join(strings.FieldsFunc(tag, func(r rune) bool { return strings.ContainsRune(";,|() ", r) }), "+"))
	}
	switch hasClitic := strings.Contains(t.Morphs, "="); {
	case own != nil && hasClitic:
		e.addForms(Cell{Tags: e.bundle(own) + clitic, Forms: []string{form}, inText: true})
	case own != nil:
		e.addForms(Cell{Tags: e.bundle(own), Forms: []string{form}, inText: true})
	case !slices.ContainsFunc(e.forms(), func(known string) bool { return same(known, form) }):
		e.Variants = append(e.Variants, form)
	}
}
