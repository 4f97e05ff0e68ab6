package server

import (
	"math"
	"slices"

	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// view is a workbench at one version, as the page shows it.
type view struct {
	Version int              `json:"version"`
	Project string           `json:"project"` // its ID
	Name    string           `json:"name"`
	Columns []lexicon.Column `json:"columns"`
	Details []lexicon.Detail `json:"details"`
	// Paradigms holds the IDs of each one's columns.
	Paradigms map[string][]int `json:"paradigms"`
	// Words are those that changed since the version that was asked for.
	Words     []viewWord         `json:"words"`
	Typos     []guess.Typo       `json:"typos"` // the first hundred
	Conflicts []lexicon.Conflict `json:"conflicts"`
	summary

	Tokens   int     `json:"tokens"` // in the texts
	HasModel bool    `json:"has_model"`
	Training bool    `json:"training"`
	Progress float64 `json:"progress"` // of the training, from 0 to 1
	Stale    int     `json:"stale"`    // words that are still to be guessed
	// Problem is what last went wrong in the background, such as a full disk. It loses no edit.
	Problem string `json:"problem,omitempty"`
}

type viewWord struct {
	ID       int               `json:"id"`
	Row      int               `json:"row"`
	Lemma    string            `json:"lemma"`
	Details  map[string]string `json:"details,omitempty"`
	Paradigm string            `json:"paradigm"`
	Cells    []lexicon.Cell    `json:"cells"` // without its gaps
	Removed  bool              `json:"removed,omitempty"`
}

// summary sums up a project's cells.
type summary struct {
	Attested int `json:"attested"`
	Guessed  int `json:"guessed"`
	Gaps     int `json:"gaps"`
	// Accuracy is the share of the guesses that should be right, and ColumnAccuracy that in each column that has any.
	Accuracy       float64         `json:"accuracy"`
	ColumnAccuracy map[int]float64 `json:"column_accuracy"`
	ToAsk          []lexicon.Place `json:"to_ask"` // ten guesses to ask a speaker about
}

func summarise(p *lexicon.Project) summary {
	doubts := p.Doubts()
	s := summary{Attested: p.Count(lexicon.Attested), Guessed: len(doubts), ColumnAccuracy: map[int]float64{}, ToAsk: []lexicon.Place{}}
	paradigms := p.Paradigms()
	for word := range p.Present() {
		s.Gaps += paradigms.Gaps(word)
	}
	s.Gaps = max(s.Gaps-len(doubts), 0)
	guesses := map[int]float64{}
	for _, d := range doubts {
		s.Accuracy += d.Confidence / float64(len(doubts))
		guesses[d.Column]++
		s.ColumnAccuracy[d.Column] += (d.Confidence - s.ColumnAccuracy[d.Column]) / guesses[d.Column]
	}
	const asked = 10
	for _, i := range lexicon.ToAsk(doubts, asked) {
		s.ToAsk = append(s.ToAsk, doubts[i].Place)
	}
	return s
}

// newView has all the words if since is 0.
func newView(s workbench.State, since int, sum summary) *view {
	p := s.Project
	v := &view{
		Version: s.Version, Project: p.ID, Name: p.Name, Columns: orEmpty(p.Columns), Details: orEmpty(p.Details),
		Paradigms: map[string][]int{}, Words: []viewWord{}, Typos: []guess.Typo{}, Conflicts: orEmpty(p.Conflicts), summary: sum,
		HasModel: s.Model != "", Training: s.Training, Progress: s.Progress, Stale: len(s.Stale()),
	}
	if s.Corpus != nil {
		v.Tokens = s.Corpus.Tokens
	}
	if s.Problem != nil {
		v.Problem = s.Problem.Error()
	}
	v.Columns = slices.Clone(v.Columns)
	rare := p.RareColumns()
	for i, column := range v.Columns {
		v.Columns[i].Rare = rare[column.ID]
	}
	paradigms := p.Paradigms()
	for name, columns := range paradigms.Columns {
		v.Paradigms[name] = []int{}
		for _, column := range columns {
			v.Paradigms[name] = append(v.Paradigms[name], column.ID)
		}
	}
	for row, word := range p.Words {
		if since == 0 || s.Changed[row] > since {
			v.Words = append(v.Words, viewWord{word.ID, row, word.Lemma, word.Details, paradigms.Name(word), shortened(word.Cells), word.Removed})
		}
	}
	const mostTypos = 100
	for _, typos := range s.Typos {
		v.Typos = append(v.Typos, typos[:min(len(typos), mostTypos-len(v.Typos))]...)
	}
	return v
}

// shortened spares a large table the digits of its confidences that are never shown.
func shortened(cells []lexicon.Cell) []lexicon.Cell {
	short := make([]lexicon.Cell, len(cells))
	for i, cell := range cells {
		short[i] = cell
		short[i].Confidence = math.Floor(1000*cell.Confidence) / 1000
	}
	return short
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
