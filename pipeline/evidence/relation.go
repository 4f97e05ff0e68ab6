package evidence

import (
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
)

// relation is how the words that attest two slots get from one to the other.
type relation struct {
	precedents []precedents
	// foreseen has, for each word, the share of the other words' fitting rewrites that are right for it.
	foreseen    map[int]float64
	allForeseen float64
}

// precedents are the words that one rewrite serves.
type precedents struct {
	patterns.Rewrite
	words []int
}

func (l *Lexicon) relation(from, to int) *relation {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	r := l.relations[[2]int{from, to}]
	if r == nil {
		r = new(relation)
		if from != noSlot && to != noSlot {
			r.precedents = l.findPrecedents(from, to)
		}
		l.testWords(r, from, to)
		l.relations[[2]int{from, to}] = r
	}
	return r
}

func (l *Lexicon) findPrecedents(from, to int) (all []precedents) {
	const enough = 200 // words
	index, found := map[patterns.Rewrite]int{}, 0
	for _, word := range l.holders[to] {
		form := l.form(word, from)
		if form == "" || found == enough {
			continue
		}
		found++
		change := patterns.FindRewrite(form, l.form(word, to))
		if _, seen := index[change]; !seen {
			index[change] = len(all)
			all = append(all, precedents{Rewrite: change})
		}
		all[index[change]].words = append(all[index[change]].words, word)
	}
	return all
}

// testWords tries on each word the rewrites of all the others.
func (l *Lexicon) testWords(r *relation, from, to int) {
	r.foreseen = map[int]float64{}
	for _, own := range r.precedents {
		for _, word := range own.words {
			source, wanted := l.form(word, from), l.form(word, to)
			fitting, agreeing := 0.1, 0.0
			for _, p := range r.precedents {
				form, fits := p.Apply(source)
				if !fits {
					continue
				}
				others := float64(len(p.words))
				if p.Rewrite == own.Rewrite {
					others--
				}
				fitting += others
				if form == wanted {
					agreeing += others
				}
			}
			r.foreseen[word] = agreeing / fitting
			r.allForeseen += agreeing / fitting
		}
	}
}

// reliability is the chance that analogy is right, to judge by all words but one. With none, it is a third.
func (r *relation) reliability(except int) float64 {
	right, tested := r.allForeseen, float64(len(r.foreseen))
	if own, found := r.foreseen[except]; found {
		right -= own
		tested--
	}
	return (right + 0.5) / (tested + 1.5)
}

// sameness is the chance that a word has one form in both slots, to judge by the other words.
func (r *relation) sameness(except int) float64 {
	same, all := 0.15, 1.0
	for _, p := range r.precedents {
		others := float64(len(p.words))
		if slices.Contains(p.words, except) {
			others--
		}
		all += others
		if p.Rewrite == (patterns.Rewrite{}) {
			same += others
		}
	}
	return same / all
}
