package evidence

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// stem returns what the usual rewrite from a lemma to a slot keeps of it, or nothing if none fits.
// A rewrite that asks for more of the lemma is likelier to be that of its class.
func (l *Lexicon) stem(lemma string, slot, except int) (stem string) {
	most := 0.0
	for _, p := range l.relation(lemmaSlot, slot).precedents {
		kept, fits := p.StemOf(lemma)
		words := len(p.words)
		if words == 1 && p.words[0] == except {
			continue
		}
		asked := min(utf8.RuneCountInString(p.FromPrefix+p.FromSuffix), 2)
		if weight := float64(words) * math.Pow(3, float64(asked)); fits && weight > most {
			most = weight
			stem = kept
		}
	}
	return stem
}

// alternants holds the slots in which a word lacks the stem of its lemma, as volar does in vuelo.
type alternants map[int]bool

func (l *Lexicon) alternantsOf(word *Word, index int) (found alternants) {
	for _, cell := range word.Cells {
		if slot := l.slot(cell.Tags); !strings.Contains(cell.Forms[0], l.stem(word.Lemma, slot, index)) {
			if found == nil {
				found = alternants{}
			}
			found[slot] = true
		}
	}
	return found
}

func (l *Lexicon) findAlternants() (all []alternants) {
	for w := range l.Words {
		all = append(all, l.alternantsOf(&l.Words[w], w))
	}
	return all
}

// chanceOfAlternating returns the chance that a target lacks its lemma's stem. Other words count for more
// the more they alternate where its sources do, and only there.
func (l *Lexicon) chanceOfAlternating(t Target, sources []source, alternates bool) float64 {
	const enough = 200 // words
	slot, others := l.slot(t.Tags), l.alternants()
	share, total := 0.05, 0.5
	if alternates {
		share = 0.2
	}
	if slot == noSlot {
		return share / total
	}
	for _, w := range l.holders[slot][:min(len(l.holders[slot]), enough)] {
		if w == t.Index {
			continue
		}
		weight := 1.0
		if alternates && others[w] == nil {
			weight = 0.1
		}
		for _, s := range sources {
			switch _, attested := l.cellIn[w][s.slot]; {
			case !attested:
			case s.alternates != others[w][s.slot]:
				weight *= 0.15
			case s.alternates:
				weight *= 6
			default:
				weight *= 1.3
			}
		}
		if total += weight; others[w][slot] {
			share += weight
		}
	}
	return min(max(share/total, 0.02), 0.98)
}

// keepStemMates leaves only the sources that lack the lemma's stem, if other words show that the target should
// too, and how it follows from those. The rest would outvote them, though they all say the same.
func (h *hearing) keepStemMates() {
	const leastChance, leastReliability = 0.7, 0.3
	mates := slices.DeleteFunc(slices.Clone(h.waiting), func(o opinion) bool { return !o.alternates })
	hasPrecedent := func(o opinion) bool { return len(o.analogies) > 0 && o.reliability >= leastReliability }
	if h.alternating >= leastChance && slices.ContainsFunc(mates, hasPrecedent) {
		h.waiting = mates
	}
}

// addFromStems weighs a form by whether other words keep their stems in its cell.
func (h hearing) addFromStems(f *features, form string) {
	chance := h.alternating
	if strings.Contains(form, h.stem) {
		chance = 1 - chance
		f[keepsStem] = 1
	}
	f[stemFits] = math.Log(chance)
	var sources, analogies [2]float64 // of those that keep the stem, and of the others
	for _, o := range h.opinions {
		side := 0
		if o.alternates {
			side = 1
		}
		sources[side]++
		analogies[side] += o.analogies[form].share
	}
	if sources[0] == 0 || sources[1] == 0 {
		return
	}
	for side, weight := range []float64{1 - 2*h.alternating, 2*h.alternating - 1} {
		f[likeStemMates] += weight * analogies[side] / sources[side]
	}
}
