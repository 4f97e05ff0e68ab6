package lexicon

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Doubt is the place and the confidence of a guess.
type Doubt struct {
	Place
	Confidence float64
	// Untested is its word's shape, if no word of that shape has an attested form.
	Untested string
}

// Doubts lists the table's guesses.
func (t *Table) Doubts() (doubts []Doubt) {
	untested := t.UntestedShapes()
	for word := range t.Present() {
		for _, cell := range word.Cells {
			if cell.Kind == Guessed {
				doubts = append(doubts, Doubt{Place{word.ID, cell.Column}, cell.Confidence, untested[word.ID]})
			}
		}
	}
	return doubts
}

// UntestedShapes returns, by ID, the last letters of each lemma that ends as no word with an attested form does.
func (t *Table) UntestedShapes() map[int]string {
	const length = 3
	shapes, tested := map[int]string{}, map[string]bool{}
	for word := range t.Present() {
		letters := []rune(norm.NFC.String(word.Lemma))
		shapes[word.ID] = string(letters[max(len(letters)-length, 0):])
		if slices.ContainsFunc(word.Cells, func(c Cell) bool { return c.Kind == Attested }) {
			tested[shapes[word.ID]] = true
		}
	}
	maps.DeleteFunc(shapes, func(_ int, shape string) bool { return tested[shape] })
	return shapes
}

// probes returns the least sure guess in each of the n largest groups of words that have an untested shape.
// However sure their guesses are, they could all be wrong in the same way.
func probes(doubts []Doubt, n int) (chosen []int) {
	const fewestWords = 5
	words, least := map[string]map[int]bool{}, map[string]int{}
	for i, d := range doubts {
		if d.Untested == "" {
			continue
		}
		if words[d.Untested] == nil {
			words[d.Untested] = map[int]bool{}
			least[d.Untested] = i
		}
		if words[d.Untested][d.Word] = true; d.Confidence < doubts[least[d.Untested]].Confidence {
			least[d.Untested] = i
		}
	}
	bySize := func(a, b string) int { return cmp.Or(cmp.Compare(len(words[b]), len(words[a])), cmp.Compare(a, b)) }
	for _, shape := range slices.SortedFunc(maps.Keys(words), bySize) {
		if len(chosen) < n && len(words[shape]) >= fewestWords {
			chosen = append(chosen, least[shape])
		}
	}
	return chosen
}

// ToAsk returns the indices of up to n guesses to ask a speaker about: those whose answers should
// help the other gaps most.
//
// An answer helps if it may be news, and if there is much doubt in its word and in its column. Once
// a cell is chosen, its word and its column count for less. Up to a fifth of them probe untested groups.
func ToAsk(doubts []Doubt, n int) (chosen []int) {
	ofWords, ofColumns := map[int]*float64{}, map[int]*float64{}
	add := func(totals map[int]*float64, id int, doubt float64) *float64 {
		if totals[id] == nil {
			totals[id] = new(float64)
		}
		*totals[id] += doubt
		return totals[id]
	}
	inWord, inColumn := make([]*float64, len(doubts)), make([]*float64, len(doubts))
	for i, d := range doubts {
		inWord[i] = add(ofWords, d.Word, 1-d.Confidence)
		inColumn[i] = add(ofColumns, d.Column, 1-d.Confidence)
	}
	const columnShare = 0.25 // A form says more about its own word than about the others.
	taken := make([]bool, len(doubts))
	probing := probes(doubts, n/5)
	for _, i := range probing {
		taken[i] = true
	}
	for range min(n, len(doubts)) - len(probing) {
		best, most := 0, -1.0
		for i, d := range doubts {
			if help := (1 - d.Confidence) * (*inWord[i] + columnShare*(*inColumn[i])); help > most && !taken[i] {
				best = i
				most = help
			}
		}
		*inWord[best] /= 4
		*inColumn[best] /= 2
		taken[best] = true
		chosen = append(chosen, best)
	}
	return append(chosen, probing...)
}
