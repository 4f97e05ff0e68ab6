// Package augment varies training examples, so that a model learns affixes rather than lemmas.
package augment

import (
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Inventor makes up stems.
type Inventor struct {
	examples []vocab.Example
	stems    []stretch
}

// stretch is a run of symbols that a source and its target share.
type stretch struct{ source, target, length int }

// NewInventor finds the stem of each example.
func NewInventor(examples []vocab.Example) *Inventor {
	v := &Inventor{examples, make([]stretch, len(examples))}
	for i, e := range examples {
		v.stems[i] = longestShared(e.Source, e.Target)
	}
	return v
}

func longestShared(a, b []int) stretch {
	var best stretch
	for i := range a {
		for j := range b {
			n := 0
			for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
				n++
			}
			if n > best.length {
				best = stretch{i, j, n}
			}
		}
	}
	return best
}

// Draw returns the examples, each with an invented stem at that rate. The inside of its stem is
// replaced by a piece of another source; the edges stay, because affixes depend on them.
func (v *Inventor) Draw(rate float64, rng *rand.Rand) []vocab.Example {
	const shortest, head, tail = 5, 1, 2
	examples := slices.Clone(v.examples)
	for i, e := range examples {
		stem := v.stems[i]
		if stem.length < shortest || rng.Float64() >= rate {
			continue
		}
		donor := v.examples[rng.IntN(len(examples))].Source
		n := min(stem.length-head-tail, len(donor))
		piece := donor[rng.IntN(len(donor)-n+1):][:n]
		examples[i].Source = slices.Concat(e.Source[:stem.source+head], piece, e.Source[stem.source+stem.length-tail:])
		examples[i].Target = slices.Concat(e.Target[:stem.target+head], piece, e.Target[stem.target+stem.length-tail:])
	}
	return examples
}
