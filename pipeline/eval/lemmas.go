package eval

import (
	"strconv"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
)

// Lemmas has a number for each row that was scored, which is the same for the rows of one word.
type Lemmas []int

// Lemmas numbers the words of the rows that are scored. Reinflection names none, so there rows that
// share a form are taken to be of one word.
func (g *Gold) Lemmas() Lemmas {
	type name struct{ language, word string }
	leaders := map[name]name{}
	leader := func(n name) name {
		for next, found := leaders[n]; found; next, found = leaders[n] {
			if further, found := leaders[next]; found { // This halves the way for the next search.
				leaders[n] = further
			}
			n = next
		}
		return n
	}
	for _, row := range g.Rows() {
		if !g.table.Layout.Has(dataset.SourceTags) {
			break
		}
		if source, target := leader(name{row.Language, row.Inputs()[0]}), leader(name{row.Language, row.Form}); source != target && row.Form != "" {
			leaders[source] = target
		}
	}
	numbers := map[name]int{}
	var lemmas Lemmas
	for _, row := range g.Rows() {
		word := leader(name{row.Language, row.Inputs()[0]})
		if _, seen := numbers[word]; !seen {
			numbers[word] = len(numbers)
		}
		lemmas = append(lemmas, numbers[word])
	}
	return lemmas
}

// MarshalText keeps them on one line of a result.
func (l Lemmas) MarshalText() (text []byte, err error) {
	for i, number := range l {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, int64(number), 10)
	}
	return text, nil
}

// UnmarshalText reads what MarshalText wrote.
func (l *Lemmas) UnmarshalText(text []byte) error {
	*l = nil
	for field := range strings.FieldsSeq(string(text)) {
		number, err := strconv.Atoi(field)
		if err != nil {
			return err
		}
		*l = append(*l, number)
	}
	return nil
}
