package examples

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Inventor makes up stems from the pieces of real ones, so that a model learns affixes rather than lemmas.
type Inventor struct {
	examples []vocab.Example
	copies   []copies
	between  map[[2]int][]int // the symbols that sources have between two others
	before   map[int][][]int  // the beginnings of sources that a symbol follows
}

// NewInventor finds what each example copies, once or twice.
func NewInventor(examples []vocab.Example) *Inventor {
	v := collectPieces(examples)
	for i, reduplicates := range edits.Reduplicating(examples) {
		v.copies[i] = allCopies(examples[i], reduplicates)
	}
	return v
}

func collectPieces(examples []vocab.Example) *Inventor {
	v := &Inventor{
		examples: examples,
		copies:   make([]copies, len(examples)),
		between:  map[[2]int][]int{},
		before:   map[int][][]int{},
	}
	seen := map[string]bool{}
	for _, e := range examples {
		key := fmt.Sprint(e.Source)
		if seen[key] {
			continue
		}
		seen[key] = true
		for i := 1; i+1 < len(e.Source); i++ {
			symbol := e.Source[i]
			around := [2]int{e.Source[i-1], e.Source[i+1]}
			v.between[around] = append(v.between[around], symbol)
			v.before[symbol] = append(v.before[symbol], e.Source[:i])
		}
	}
	return v
}

// Draw returns the examples, each with an invented stem at that rate.
func (v *Inventor) Draw(rate float64, rng *rand.Rand) []vocab.Example {
	drawn := make([]vocab.Example, len(v.examples))
	for i := range drawn {
		drawn[i] = v.DrawOne(i, rate, rng)
	}
	return drawn
}

// DrawOne is Draw for the example of one index.
func (v *Inventor) DrawOne(i int, rate float64, rng *rand.Rand) vocab.Example {
	e, c := v.examples[i], v.copies[i]
	switch chance := rng.Float64(); {
	case chance >= rate || c.stem.Length < shortestRun:
		return e
	case chance < rate/2 && !c.partial:
		return v.splice(e, c, rng)
	}
	return v.swap(e, c, rng)
}

// splice gives the stem another word's beginning, up to a symbol that both have.
func (v *Inventor) splice(e vocab.Example, c copies, rng *rand.Rand) vocab.Example {
	joint := 1 + rng.IntN(c.stem.Length-2)
	kept := 1
	if c.stem.Source == 0 && c.stem.Target == 0 { // No prefix depends on the first symbol.
		kept = 0
	}
	choices := v.before[e.Source[c.stem.Source+joint]]
	piece := choices[rng.IntN(len(choices))][kept:]
	replace := func(word []int, stemAt int) []int {
		return slices.Concat(word[:stemAt+kept], piece, word[stemAt+joint:])
	}
	e.Source = replace(e.Source, c.stem.Source)
	for _, at := range slices.Backward(slices.Sorted(slices.Values(c.stemAt))) {
		e.Target = replace(e.Target, at)
	}
	return e
}

// swap replaces half the free symbols by ones seen between the same neighbours. That mostly keeps
// vowels as vowels, and their harmony, with no knowledge of the script.
func (v *Inventor) swap(e vocab.Example, c copies, rng *rand.Rand) vocab.Example {
	swapped := vocab.Example{Source: slices.Clone(e.Source), Target: slices.Clone(e.Target), Tags: e.Tags}
	for _, free := range c.free {
		if rng.IntN(2) != 0 {
			continue
		}
		choices := v.between[[2]int{e.Source[free.source-1], e.Source[free.source+1]}]
		symbol := choices[rng.IntN(len(choices))]
		swapped.Source[free.source] = symbol
		for _, at := range free.targets {
			swapped.Target[at] = symbol
		}
	}
	return swapped
}
