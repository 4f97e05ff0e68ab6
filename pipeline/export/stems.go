package export

import (
	"fmt"
	"slices"

	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
)

// stemmed is those of a word's forms that begin with one stem.
type stemmed struct {
	word    *lexicon.Word
	stem    string // with any prefix
	entries []entry
	endings *endings
}

// endings are those that some stems take.
type endings struct {
	name           string // of the word that stands for their class
	number         int    // from 1
	suffixes, tags []string
	stems          int
}

// isShared reports whether naming the endings is shorter than spelling out the forms.
func (e *endings) isShared() bool { return e.stems > 1 && len(e.suffixes) > 1 }

// stemsOf cuts all forms by their classes. Forms for which apart gives different answers never share a stem.
func stemsOf(t *Table, apart func(entry) bool) (stems []*stemmed, all []*endings) {
	cutter, known := patterns.NewCutter(t.Project), map[string]*endings{}
	for word := range t.Present() {
		first, own := len(stems), map[[2]any]*stemmed{}
		for e := range entries(t, word) {
			prefix, stem, suffix := cutter.Cut(word, e.cell.Column, e.form)
			key := [2]any{prefix + stem, apart(e)}
			if own[key] == nil {
				own[key] = &stemmed{word: word, stem: prefix + stem, endings: &endings{name: cutter.Model(word)}}
				stems = append(stems, own[key])
			}
			s := own[key]
			s.entries = append(s.entries, e)
			s.endings.suffixes, s.endings.tags = append(s.endings.suffixes, suffix), append(s.endings.tags, e.tags)
		}
		for _, s := range stems[first:] {
			key := fmt.Sprintf("%q %q", s.endings.suffixes, s.endings.tags)
			if known[key] == nil {
				known[key] = s.endings
				all = append(all, s.endings)
			}
			s.endings = known[key]
			s.endings.stems++
		}
	}
	all = slices.DeleteFunc(all, func(e *endings) bool { return !e.isShared() })
	slices.SortStableFunc(all, func(a, b *endings) int { return b.stems - a.stems })
	for i, e := range all {
		e.number = i + 1
	}
	return stems, all
}
