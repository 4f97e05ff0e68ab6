package vocab

import (
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
)

// Footing is how far a query's tags let a model know what is asked.
type Footing int

// The footings.
const (
	Sound    Footing = iota // Training had all its tags.
	Doubtful                // Some are unknown, but the others are most of a bundle.
	Blind                   // Some are unknown, and the others say too little.
)

// Query is the input of a row, ready for a model.
type Query struct {
	Example
	Footing          Footing
	UnknownTags      []string // left out of the example
	UncoveredLetters []string // that the phonology's rules lack
	lemma            string
	unseen           []string // the symbols numbered from Vocabulary.Size
}

// Query encodes a row without looking at its form.
func (v *Vocabulary) Query(row dataset.Row) Query {
	q := Query{lemma: row.Lemma, UncoveredLetters: v.Phonology.uncovered(row.Lemma)}
	for _, symbol := range v.splitInput(row.Lemma) {
		number, ok := v.number(q, symbol)
		if !ok {
			number = v.Size() + len(q.unseen)
			q.unseen = append(q.unseen, symbol)
		}
		q.Source = append(q.Source, number)
	}
	v.numberTags(&q, row)
	return q
}

// number finds a symbol in the vocabulary, or among the unseen ones of a query's source.
func (v *Vocabulary) number(q Query, symbol string) (int, bool) {
	if i, ok := v.Symbols.numbers[symbol]; ok {
		return Specials + i, true
	}
	i := slices.Index(q.unseen, symbol)
	return v.Size() + i, i >= 0
}

// Label names any symbol for a reader. Special ones are in angle brackets.
func (v *Vocabulary) Label(q Query, number int) string {
	if number < Specials {
		return [Specials]string{"<pad>", "<start>", "<end>", "<unknown>", "<mask>", "<inflect>", "<secondary>"}[number]
	}
	return v.name(q, number)
}

// TagLabel names a tag. The one numbered 0 is padding, which the LSTM also reads as a divider.
func (v *Vocabulary) TagLabel(number int) string {
	if number == 0 {
		return "<divider>"
	}
	return v.Tags.names[number-1]
}

// name is the text of an ordinary symbol.
func (v *Vocabulary) name(q Query, number int) string {
	if number >= v.Size() {
		return q.unseen[number-v.Size()]
	}
	return v.Symbols.names[number-Specials]
}

// Output encodes a form as an answer to a query. It fails if the form has a symbol that is neither
// in the vocabulary nor in the query.
func (v *Vocabulary) Output(q Query, form string) ([]int, bool) {
	if output, ok := v.numberAll(q, v.splitForm(form, q.lemma)); ok {
		return output, true
	}
	if v.Layout.Has(dataset.Phones) {
		return nil, false
	}
	return v.numberAll(q, v.splitInput(form)) // It may be typed in another normal form.
}

func (v *Vocabulary) numberAll(q Query, symbols []string) ([]int, bool) {
	numbers := make([]int, len(symbols))
	for i, symbol := range symbols {
		number, ok := v.number(q, symbol)
		if !ok {
			return nil, false
		}
		numbers[i] = number
	}
	return numbers, true
}

// Examples encodes the rows that the vocabulary was built from.
func (v *Vocabulary) Examples(rows []dataset.Row) []Example {
	examples := make([]Example, len(rows))
	for i, row := range rows {
		q := v.Query(row)
		q.Target, _ = v.Output(q, row.Form)
		examples[i] = q.Example
	}
	return examples
}

// Limit is the most symbols in an answer to a query: room for a second copy of its source, and for
// the longest form of training beside that. It keeps a poor model from writing on and on.
func (v *Vocabulary) Limit(q Query) int {
	stretch := 2
	if v.Layout.Transcribes() { // One character may stand for a whole syllable.
		stretch = 4
	}
	return stretch*len(q.Source) + v.Longest
}

// Spell turns the ordinary symbols that a model produced for a query into a form.
func (v *Vocabulary) Spell(q Query, output []int) string {
	symbols := make([]string, len(output))
	for i, number := range output {
		symbols[i] = v.name(q, number)
	}
	// Files do not keep stray spaces, so a form must score the same without them.
	if v.Layout.Has(dataset.Phones) {
		return strings.Join(strings.Fields(strings.Join(symbols, " ")), " ")
	}
	return strings.TrimSpace(v.Spelling.join(v.Phonology.letters(symbols), q.lemma))
}
