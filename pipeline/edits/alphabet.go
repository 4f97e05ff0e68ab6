package edits

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Alphabet is what an edit model must know of its symbols.
type Alphabet struct {
	// Written are the symbols that occur outside a stem. The others are only ever copied, so they
	// need no edit of their own: most of the thousands in Japanese.
	Written []int `json:"written"`
	// Rare are the other symbols, if only one source has them. Shown as the unknown symbol, they
	// teach the model to copy what it has never seen.
	Rare []int `json:"rare"`
	// Repeats says that targets copy stretches of their source twice.
	Repeats bool `json:"repeats,omitempty"`
	// Banked says that there are too many written symbols for an edit each. They then come in banks
	// of [BankSize]: an edit chooses a bank, and a second choice the symbol.
	Banked bool `json:"banked,omitempty"`
}

// BankSize is near the root of the largest alphabet, where two choices cost least.
const BankSize = 128

// NewAlphabet observes training examples.
func NewAlphabet(examples []vocab.Example) Alphabet {
	written := map[int]bool{}
	firstSource := map[int][]int{}
	common := map[int]bool{}
	for _, e := range examples {
		stem := patterns.FindStem(e.Source, e.Target)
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
	a := Alphabet{
		Written: slices.Sorted(maps.Keys(written)),
		Repeats: slices.Contains(Reduplicating(examples), true),
		Banked:  len(written) > 2*BankSize,
	}
	for _, symbol := range slices.Sorted(maps.Keys(firstSource)) {
		if !written[symbol] && !common[symbol] && symbol >= vocab.Specials {
			a.Rare = append(a.Rare, symbol)
		}
	}
	return a
}

// Extend returns the alphabet for finetuning a model that knows that many symbols, on data that has
// the other alphabet. Its written symbols keep their places.
func (a Alphabet) Extend(other Alphabet, known int) Alphabet {
	extended := Alphabet{Written: slices.Clone(a.Written), Repeats: a.Repeats || other.Repeats, Banked: a.Banked}
	for _, symbol := range other.Written {
		if !slices.Contains(a.Written, symbol) {
			extended.Written = append(extended.Written, symbol)
		}
	}
	for _, symbol := range other.Rare {
		if symbol >= known || slices.Contains(a.Rare, symbol) {
			extended.Rare = append(extended.Rare, symbol)
		}
	}
	return extended
}
