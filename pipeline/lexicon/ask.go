package lexicon

// Doubt is the place and the confidence of a guess. Words and columns count from 0.
type Doubt struct {
	Word, Column int
	Confidence   float64
}

// Doubts lists the table's guesses.
func (t *Table) Doubts() (doubts []Doubt) {
	for number, word := range t.Present() {
		for _, cell := range word.Cells {
			if cell.Kind == Guessed {
				doubts = append(doubts, Doubt{number, cell.Column, cell.Confidence})
			}
		}
	}
	return doubts
}

// ToAsk returns the indices of up to n guesses to ask a speaker about: those whose answers should
// help the other gaps most.
//
// An answer helps if it may be news, and if there is much doubt in its word and in its column. Once
// a cell is chosen, its word and its column count for less.
func ToAsk(doubts []Doubt, n int) (chosen []int) {
	words, columns := 0, 0
	for _, d := range doubts {
		words = max(words, d.Word+1)
		columns = max(columns, d.Column+1)
	}
	inWord, inColumn := make([]float64, words), make([]float64, columns)
	for _, d := range doubts {
		inWord[d.Word] += 1 - d.Confidence
		inColumn[d.Column] += 1 - d.Confidence
	}
	const columnShare = 0.25 // A form says more about its own word than about the others.
	taken := make([]bool, len(doubts))
	for range min(n, len(doubts)) {
		best, most := 0, -1.0
		for i, d := range doubts {
			if help := (1 - d.Confidence) * (inWord[d.Word] + columnShare*inColumn[d.Column]); help > most && !taken[i] {
				best = i
				most = help
			}
		}
		inWord[doubts[best].Word] /= 4
		inColumn[doubts[best].Column] /= 2
		taken[best] = true
		chosen = append(chosen, best)
	}
	return chosen
}
