package edits

import (
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Script numbers a transducer's actions: inserting a symbol has that symbol's number, and copying
// and deleting come after the symbols.
type Script struct {
	Symbols int
	Space   int // the symbol that parts words, or -1
}

// Copy is the action that writes the source's next symbol and passes it.
func (s Script) Copy() int { return s.Symbols }

// Delete is the action that only passes it.
func (s Script) Delete() int { return s.Symbols + 1 }

// Advance returns where the pointer into the source is after an action.
func (s Script) Advance(pointer, action int) int {
	if action >= s.Copy() {
		return pointer + 1
	}
	return pointer
}

// Output replays actions.
func (s Script) Output(source, actions []int) (output []int) {
	pointer := 0
	for _, action := range actions {
		if action == s.Copy() {
			output = append(output, source[pointer])
		} else if action != s.Delete() {
			output = append(output, action)
		}
		pointer = s.Advance(pointer, action)
	}
	return output
}

// Steps is the static oracle. It lines up the longest shared run, word by word if both sides have
// as many words, and copies the symbols that then stand over their equals. Between two copies,
// deletions come first.
func (s Script) Steps(source, target []int) (actions []int) {
	var inserts []int // held back until the deletions are over
	pair := func(from, to []int, i, j int) {
		inSource, inTarget := 0 <= i && i < len(from), 0 <= j && j < len(to)
		if inSource && inTarget && from[i] == to[j] {
			actions = append(append(actions, inserts...), s.Copy())
			inserts = nil
			return
		}
		if inSource {
			actions = append(actions, s.Delete())
		}
		if inTarget && to[j] >= s.Symbols { // Training never saw it, so no action writes it.
			inserts = append(inserts, vocab.Unknown)
		} else if inTarget {
			inserts = append(inserts, to[j])
		}
	}
	sources, targets := s.words(source), s.words(target)
	if len(sources) != len(targets) {
		sources = [][]int{source}
		targets = [][]int{target}
	}
	for w, from := range sources {
		if w > 0 {
			pair([]int{s.Space}, []int{s.Space}, 0, 0)
		}
		to := targets[w]
		stem := patterns.FindStem(from, to)
		for k := -max(stem.Source, stem.Target); k < max(len(from)-stem.Source, len(to)-stem.Target); k++ {
			pair(from, to, stem.Source+k, stem.Target+k)
		}
	}
	return append(actions, inserts...)
}

func (s Script) words(symbols []int) (words [][]int) {
	for {
		end := slices.Index(symbols, s.Space)
		if end < 0 {
			return append(words, symbols)
		}
		words = append(words, symbols[:end])
		symbols = symbols[end+1:]
	}
}
