// Package augment varies training examples, so that a model learns affixes rather than lemmas.
package augment

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
)

// shortestRun is the least that has an inside. A run's first and last symbols are never changed,
// since affixes depend on them.
const shortestRun = 3

// Inventor makes up stems from the pieces of real ones.
type Inventor struct {
	examples []vocab.Example
	stems    []edits.Stem
	kept     [][]kept
	between  map[[2]int][]int // the symbols that sources have between two others
	before   map[int][][]int  // the beginnings of sources that a symbol follows
}

// kept is a symbol that an example copies, along with both its neighbours.
type kept struct{ source, target int }

// NewInventor finds what each example copies.
func NewInventor(examples []vocab.Example) *Inventor {
	v := &Inventor{examples: examples, between: map[[2]int][]int{}, before: map[int][][]int{}}
	seen := map[string]bool{}
	for _, e := range examples {
		v.stems = append(v.stems, edits.FindStem(e.Source, e.Target))
		v.kept = append(v.kept, findKept(e.Source, e.Target, 0, 0))
		key := fmt.Sprint(e.Source)
		if seen[key] {
			continue
		}
		seen[key] = true
		for i := 1; i+1 < len(e.Source); i++ {
			symbol, around := e.Source[i], [2]int{e.Source[i-1], e.Source[i+1]}
			v.between[around] = append(v.between[around], symbol)
			v.before[symbol] = append(v.before[symbol], e.Source[:i])
		}
	}
	return v
}

// findKept looks in the stem, then on each side of it. i and j are the offsets of source and target.
func findKept(source, target []int, i, j int) []kept {
	stem := edits.FindStem(source, target)
	if stem.Length < shortestRun {
		return nil
	}
	var found []kept
	for k := 1; k < stem.Length-1; k++ {
		found = append(found, kept{i + stem.Source + k, j + stem.Target + k})
	}
	s, t := stem.Source+stem.Length, stem.Target+stem.Length
	return slices.Concat(findKept(source[:stem.Source], target[:stem.Target], i, j), found, findKept(source[s:], target[t:], i+s, j+t))
}

// Draw returns the examples, each with an invented stem at that rate.
func (v *Inventor) Draw(rate float64, rng *rand.Rand) []vocab.Example {
	examples := slices.Clone(v.examples)
	for n, e := range examples {
		switch u := rng.Float64(); {
		case u >= rate || v.stems[n].Length < shortestRun:
		case u < rate/2:
			examples[n] = v.splice(e, v.stems[n], rng)
		default:
			examples[n] = v.swap(e, v.kept[n], rng)
		}
	}
	return examples
}

// splice gives the stem another word's beginning, up to a symbol that both have.
func (v *Inventor) splice(e vocab.Example, stem edits.Stem, rng *rand.Rand) vocab.Example {
	joint, head := 1+rng.IntN(stem.Length-2), 1
	if stem.Source == 0 && stem.Target == 0 { // No prefix depends on the first symbol.
		head = 0
	}
	choices := v.before[e.Source[stem.Source+joint]]
	piece := choices[rng.IntN(len(choices))][head:]
	e.Source = slices.Concat(e.Source[:stem.Source+head], piece, e.Source[stem.Source+joint:])
	e.Target = slices.Concat(e.Target[:stem.Target+head], piece, e.Target[stem.Target+joint:])
	return e
}

// swap replaces half the kept symbols by ones seen between the same neighbours. That mostly keeps
// vowels as vowels, and their harmony, with no knowledge of the script.
func (v *Inventor) swap(e vocab.Example, places []kept, rng *rand.Rand) vocab.Example {
	source, target := slices.Clone(e.Source), slices.Clone(e.Target)
	for _, k := range places {
		if rng.IntN(2) == 0 {
			choices := v.between[[2]int{e.Source[k.source-1], e.Source[k.source+1]}]
			source[k.source] = choices[rng.IntN(len(choices))]
			target[k.target] = source[k.source]
		}
	}
	return vocab.Example{Source: source, Target: target, Tags: e.Tags}
}
