// Package vocab numbers symbols and tags, and turns rows into examples and outputs into words.
package vocab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// Special symbols have numbers but no text, so that no user's text can be taken for one.
const (
	Pad = iota
	Start
	End
	Unknown
	Mask      // hides a character in a secondary task
	Inflect   // begins a source in multi-task training, and in that model's queries
	Secondary // begins a secondary task's source there
	Specials  // the number of the first ordinary symbol
)

// Example is a row in numbers.
type Example struct {
	// Special symbols occur only in a source, as a task's or the mask. A source symbol that training never saw has a
	// number from Vocabulary.Size up, which is valid for this example only.
	Source, Target []int
	// Tags are numbered from 1, apart from the symbols. Source tags come first.
	Tags []int
}

// Reversed returns a reversed copy.
func Reversed(symbols []int) []int {
	symbols = slices.Clone(symbols)
	slices.Reverse(symbols)
	return symbols
}

// Vocabulary is learnt from training data alone, never from dev or test.
type Vocabulary struct {
	Layout    dataset.Layout `json:"columns"`
	Spelling  Spelling       `json:"spelling"`
	Marks     Marks          `json:"marks,omitempty"`
	Symbols   Index          `json:"symbols"`
	Tags      Index          `json:"tags"`
	Longest   int            `json:"longest"`             // symbols in the longest training form
	Phonology *Phonology     `json:"phonology,omitempty"` // if set, the symbols are sounds
	Features  Index          `json:"features,omitzero"`   // of phonemes
	Bundles   Bundles        `json:"bundles"`
}

// Options choose what a vocabulary holds.
type Options struct {
	Decompose bool
	Phonology *Phonology
	Words     []string     // more words, for a secondary task; they are spelt as the table's are
	Base      *Vocabulary  // if set, its symbols and tags come first, and keep their numbers
	Evidence  bool         // Any form may be a source, and words have properties.
	Scheme    *tags.Scheme // if set, it cuts the bundles, and none is learnt
}

// Build learns the vocabulary of a training table.
func Build(table *dataset.Table, options Options) *Vocabulary {
	v := &Vocabulary{Layout: table.Layout, Phonology: options.Phonology}
	base := cmp.Or(options.Base, &Vocabulary{})
	v.learnSpelling(table.Rows, options)
	v.learnSymbols(table.Rows, options.Words, base)
	v.learnTags(table.Rows, base, options)
	v.learnFeatures(base)
	return v
}

func (v *Vocabulary) learnSpelling(rows []dataset.Row, options Options) {
	var words []string
	for _, row := range rows {
		words = append(words, row.Lemma)
		if !v.Layout.Has(dataset.Phones) {
			words = append(words, row.Form)
		}
	}
	decompose := options.Decompose
	var inherited Marks
	if options.Base != nil {
		decompose = decompose && options.Base.Spelling.Decompose
		inherited = options.Base.Marks
	}
	v.Spelling = learnSpelling(words, decompose)
	if decompose && !v.Layout.Has(dataset.Phones) {
		v.Marks = learnMarks(words, inherited)
	}
}

func (v *Vocabulary) learnSymbols(rows []dataset.Row, words []string, base *Vocabulary) {
	symbols := map[string]bool{}
	add := func(names []string) {
		for _, name := range names {
			symbols[name] = true
		}
	}
	for _, row := range rows {
		form := v.splitForm(row.Form, row.Lemma)
		v.Longest = max(v.Longest, len(form))
		add(form)
		add(v.splitInput(row.Lemma))
	}
	for _, word := range words {
		add(v.splitInput(word))
	}
	v.Symbols = base.Symbols.extend(symbols)
}

// Limits on a vocabulary, far above real use: Japanese has a thousand symbols.
const (
	MaxSymbols = 10_000
	MaxTags    = 5_000
)

// Check refuses a vocabulary past the limits, or one that Build cannot have made.
func (v *Vocabulary) Check() error {
	if symbols, tags := len(v.Symbols.names), len(v.Tags.names); symbols > MaxSymbols || tags > MaxTags {
		return fmt.Errorf("it has %d different characters and %d different tags; the limits are %d and %d", symbols, tags, MaxSymbols, MaxTags)
	}
	const mostPerCharacter = (g2p.MaxSymbols + 1) * (g2p.MaxFeatures + 2)
	_, err := dataset.ParseLayout(v.Layout.String())
	switch {
	case err != nil, v.Layout.Output() < 0,
		v.Longest < 0, v.Longest > mostPerCharacter*dataset.MaxWord,
		len(v.Symbols.names) == 0, slices.Contains(v.Symbols.names, ""),
		v.Phonology != nil && v.Phonology.Language == nil:
		return errors.New("its vocabulary is damaged")
	}
	return nil
}

// Size is the number of symbols, with the special ones.
func (v *Vocabulary) Size() int { return Specials + len(v.Symbols.names) }

// Ordinary reports whether all the symbols have a text.
func (v *Vocabulary) Ordinary(symbols []int) bool {
	return !slices.ContainsFunc(symbols, func(symbol int) bool { return symbol < Specials || symbol >= v.Size() })
}

// Has reports whether training had a character.
func (v *Vocabulary) Has(character string) bool {
	_, ok := v.Symbols.numbers[character]
	return ok
}

// TagCount is the number of tags, with the padding tag 0.
func (v *Vocabulary) TagCount() int { return 1 + len(v.Tags.names) }

func (v *Vocabulary) splitForm(form, input string) []string {
	if v.Layout.Has(dataset.Phones) {
		return strings.Fields(form)
	}
	return v.Phonology.sounds(v.Spelling.splitForm(form, input))
}

func (v *Vocabulary) splitInput(word string) []string {
	if v.Layout.ReadsPhones() {
		return strings.Fields(word)
	}
	return v.Phonology.sounds(v.Spelling.splitInput(word))
}
