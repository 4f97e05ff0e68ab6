package vocab

import (
	"strings"

	"github.com/flexion/flexion/g2p"
)

// Inventory is what a network must know of a vocabulary.
type Inventory struct {
	Symbols, Tags int    // with the special symbols, and the padding tag
	OfSource      []bool // whether each tag describes the source, in reinflection
	// Space parts words, and Separator the bundles in a sequence of features. Each may be -1.
	Space, Separator int
	// Bundles is set if the symbols are phonemes. It holds each ordinary one's features, numbered from 1.
	Bundles  [][]int
	Features int // how many, with the unused 0
}

// Inventory describes the vocabulary.
func (v *Vocabulary) Inventory() Inventory {
	number := func(name string) int {
		if i, ok := v.Symbols.numbers[name]; ok {
			return Specials + i
		}
		return -1
	}
	in := Inventory{Symbols: v.Size(), Tags: v.TagCount(), OfSource: []bool{false}, Space: number(" "), Separator: -1}
	for _, tag := range v.Tags.names {
		in.OfSource = append(in.OfSource, strings.HasPrefix(tag, sourcePrefix))
	}
	if v.Phonology == nil {
		return in
	}
	if in.Space = number(g2p.Space); v.Phonology.Features {
		in.Separator = number(g2p.Separator)
		return in
	}
	// Numbers follow first use, so a vocabulary that extends this one keeps them.
	numbers := map[string]int{}
	for _, phoneme := range v.Symbols.names {
		var bundle []int
		for _, feature := range v.Phonology.Language.Bundle(phoneme) {
			if numbers[feature] == 0 {
				numbers[feature] = len(numbers) + 1
			}
			bundle = append(bundle, numbers[feature])
		}
		in.Bundles = append(in.Bundles, bundle)
	}
	in.Features = len(numbers) + 1
	return in
}
