package evidence

import (
	"cmp"

	"github.com/flexion/flexion/pipeline/patterns"
)

// kinship says how much more or less some words count, because of how they form the cells that they
// share with a target's word. Those that are not in it count as 1.
type kinship map[int]float64

// kinship compares how each word gets from the first of some sources to the others.
func (l *Lexicon) kinship(sources []source) kinship {
	const agrees, most = 4, 16
	const differs, least = 0.2, 0.008
	k := kinship{}
	for i := 1; i < len(sources); i++ {
		for _, p := range l.relation(sources[0].slot, sources[i].slot).precedents {
			factor := differs
			if form, _ := p.Apply(sources[0].form); form == sources[i].form {
				factor = agrees
			}
			for _, word := range p.words {
				k[word] = min(max(k.of(word)*factor, least), most)
			}
		}
	}
	return k
}

func (k kinship) of(word int) float64 { return cmp.Or(k[word], 1) }

// analogy is what other words suggest from one source.
type analogy struct {
	share    float64 // of all their weight
	kinShare float64 // the same, with regard to kinship
	words    int
	closest  int // the word that is most like this one
	likeness float64
}

// analogies returns the forms that follow from a source as other words' forms follow from theirs.
// A word counts for more the more its own source ends or begins as this one does.
func (l *Lexicon) analogies(t Target, s source, k kinship) map[string]analogy {
	return l.analogiesIn(l.slot(t.Tags), t, s, k)
}

// analogiesIn is analogies for any slot of a target's word.
func (l *Lexicon) analogiesIn(slot int, t Target, s source, k kinship) map[string]analogy {
	found := map[string]analogy{}
	total := 2.0 // as if one more word went some other way
	kinTotal := total
	for _, p := range l.relation(s.slot, slot).precedents {
		form, applies := p.Apply(s.form)
		if !applies {
			continue
		}
		a := found[form]
		for _, word := range p.words {
			if word == t.Index {
				continue
			}
			weight := patterns.Likeness(s.form, l.form(word, s.slot))
			if l.Words[word].Properties != t.Word.Properties {
				weight /= 4
			}
			if weight > a.likeness {
				a.closest = word
				a.likeness = weight
			}
			a.share += weight
			a.words++
			total += weight
			a.kinShare += weight * k.of(word)
			kinTotal += weight * k.of(word)
		}
		if a.words > 0 {
			found[form] = a
		}
	}
	for form, a := range found {
		a.share /= total
		a.kinShare /= kinTotal
		found[form] = a
	}
	return found
}
