package edits

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Stem is the longest run of symbols that a source and its target share.
type Stem struct{ Source, Target, Length int }

// FindStem returns the earliest of the longest shared runs.
func FindStem[Symbol comparable](source, target []Symbol) Stem {
	var best Stem
	for i := range source {
		for j := range target {
			n := 0
			for i+n < len(source) && j+n < len(target) && source[i+n] == target[j+n] {
				n++
			}
			if n > best.Length {
				best = Stem{i, j, n}
			}
		}
	}
	return best
}

// Alphabet is what an edit model must know of its symbols.
type Alphabet struct {
	// Written are the symbols that occur outside a stem. The others are only ever copied, so they
	// need no edit of their own: most of the thousands in Japanese.
	Written []int `json:"written"`
	// Rare are the other symbols, if only one source has them. Shown as the unknown symbol, they
	// teach the model to copy what it has never seen.
	Rare []int `json:"rare"`
}

// NewAlphabet observes training examples.
func NewAlphabet(examples []vocab.Example) Alphabet {
	written, firstSource, common := map[int]bool{}, map[int][]int{}, map[int]bool{}
	for _, e := range examples {
		stem := FindStem(e.Source, e.Target)
		for _, symbol := range slices.Concat(e.Target[:stem.Target], e.Target[stem.Target+stem.Length:]) {
			written[symbol] = true
		}
		for _, symbol := range e.Source {
			if first, seen := firstSource[symbol]; !seen {
				firstSource[symbol] = e.Source
			} else if !slices.Equal(first, e.Source) {
				common[symbol] = true
			}
		}
	}
	maps.DeleteFunc(firstSource, func(symbol int, _ []int) bool { return written[symbol] || common[symbol] || symbol < vocab.Specials })
	return Alphabet{slices.Sorted(maps.Keys(written)), slices.Sorted(maps.Keys(firstSource))}
}

// Extend returns the alphabet for finetuning, on data that has the other one, a model that knows
// that many symbols. Its written symbols keep their places.
func (a Alphabet) Extend(other Alphabet, known int) Alphabet {
	added := slices.DeleteFunc(slices.Clone(other.Written), func(symbol int) bool { return slices.Contains(a.Written, symbol) })
	rare := slices.DeleteFunc(slices.Clone(other.Rare), func(symbol int) bool { return symbol < known && !slices.Contains(a.Rare, symbol) })
	return Alphabet{slices.Concat(a.Written, added), rare}
}
