package flexion

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// ToAsk returns up to n guesses to ask a speaker about: those whose answers should help the other gaps most.
func (f *Filled) ToAsk(n int) (chosen []Guess) {
	doubts := make([]lexicon.Doubt, len(f.Guesses))
	for i, g := range f.Guesses {
		doubts[i] = lexicon.Doubt{Place: g.in, Confidence: g.Confidence, Untested: f.untested[g.in.Word]}
	}
	for _, i := range lexicon.ToAsk(doubts, n) {
		chosen = append(chosen, f.Guesses[i])
	}
	return chosen
}

// Column sums up the guesses that have the same tags.
type Column struct {
	Tags     string
	Guesses  int
	Accuracy float64 // the percentage that should be right
}

// Columns lists them, the least accurate first.
func (f *Filled) Columns() (columns []Column) {
	index := map[string]int{}
	for _, g := range f.Guesses {
		if _, seen := index[g.Tags]; !seen {
			index[g.Tags] = len(columns)
			columns = append(columns, Column{Tags: g.Tags})
		}
		c := &columns[index[g.Tags]]
		c.Guesses++
		c.Accuracy += (100*g.Confidence - c.Accuracy) / float64(c.Guesses)
	}
	slices.SortStableFunc(columns, func(a, b Column) int { return cmp.Compare(a.Accuracy, b.Accuracy) })
	return columns
}

var guessHeader = []string{"lemma", "tags", "guess", "confidence", "runners-up", "from", "like", "was", "seen", "context"}

// listGuesses returns a row for each, under a header.
func listGuesses(guesses []Guess) [][]string {
	rows := [][]string{guessHeader}
	for _, g := range guesses {
		var runnersUp []string
		for _, c := range g.RunnersUp {
			runnersUp = append(runnersUp, c.Form+" ("+dataset.Percent(c.Probability)+")")
		}
		from, like := g.From, g.LikeForm
		if g.FromTags != "" {
			from += " (" + g.FromTags + ")"
		}
		if g.LikeFrom != "" {
			like = g.LikeFrom + " → " + like
		}
		rows = append(rows, []string{g.Lemma, g.Tags, g.Form, dataset.Percent(g.Confidence), strings.Join(runnersUp, ", "), from, like, g.Was, strconv.Itoa(g.Seen), g.Context})
	}
	return rows
}
