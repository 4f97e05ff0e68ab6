package lexicon

// Doubt is the place and the confidence of a guess.
type Doubt struct {
	Place
	Confidence float64
}

// Doubts lists the table's guesses.
func (t *Table) Doubts() (doubts []Doubt) {
	for word := range t.Present() {
		for _, cell := range word.Cells {
			if cell.Kind == Guessed {
				doubts = append(doubts, Doubt{Place{word.ID, cell.Column}, cell.Confidence})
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
	for range min(n, len(doubts)) {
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
	return chosen
}
