package describe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
)

// Alternation is a change that some words have inside their stems.
type Alternation struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Example string   `json:"example"` // a form of the first of the words
	Words   []string `json:"words"`
	Cells   []string `json:"cells"` // in which most of the words have it
	Support

	inCell []int // how many words have it there
	words  []int
}

// changesOf returns, by cell, how a word's stem differs from its lemma's.
func (p *Paradigm) changesOf(word int) map[int]patterns.Alternation {
	class, forms := p.ClassOf[word], p.Forms[word]
	base, _ := class.Stem(forms, 0)
	changes := map[int]patterns.Alternation{}
	for cell := range forms {
		if stem, follows := class.Stem(forms, cell); follows && stem != base {
			changes[cell] = patterns.Change(base, stem)
		}
	}
	return changes
}

// findAlternations keeps those that two words have. It returns for each word the kinds that it has.
func (p *Paradigm) findAlternations() (kinds []string) {
	found := map[patterns.Alternation]*Alternation{}
	p.Alternations = []*Alternation{}
	for w, forms := range p.Forms {
		changes := p.changesOf(w)
		for _, cell := range slices.Sorted(maps.Keys(changes)) {
			change := changes[cell]
			if found[change] == nil {
				found[change] = &Alternation{From: change.From, To: change.To, Example: forms[cell], inCell: make([]int, len(forms))}
				p.Alternations = append(p.Alternations, found[change])
			}
			a := found[change]
			if !slices.Contains(a.words, w) {
				a.words, a.Words = append(a.words, w), append(a.Words, forms[0])
			}
			a.inCell[cell]++
			a.add(p.cell(w, cell))
		}
	}
	p.Alternations = slices.DeleteFunc(p.Alternations, func(a *Alternation) bool { return len(a.words) < 2 })
	slices.SortStableFunc(p.Alternations, func(a, b *Alternation) int { return cmp.Compare(len(b.words), len(a.words)) })
	kinds, ofCells := make([]string, len(p.Forms)), make([]string, len(p.Cells))
	for k, a := range p.Alternations {
		for i, tags := range p.Cells {
			if 2*a.inCell[i+1] > len(a.words) {
				a.Cells = append(a.Cells, tags)
				ofCells[i] += fmt.Sprint(k, " ")
			}
		}
		for _, w := range a.words {
			kinds[w] += fmt.Sprint(k, " ")
		}
	}
	p.StemGroups = [][]string{}
	places := map[string]int{}
	for i := 0; i < len(ofCells) && len(p.Alternations) > 0; i++ {
		if _, seen := places[ofCells[i]]; !seen {
			places[ofCells[i]] = len(p.StemGroups)
			p.StemGroups = append(p.StemGroups, nil)
		}
		p.StemGroups[places[ofCells[i]]] = append(p.StemGroups[places[ofCells[i]]], p.Cells[i])
	}
	return kinds
}
