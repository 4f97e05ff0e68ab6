package flexion

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// View is a workbench at one version. Words and columns keep their numbers for good.
type View struct {
	Version int      `json:"version"`
	Name    string   `json:"name"`
	Columns []string `json:"columns"` // their tags; empty for one that was removed
	Details []string `json:"details"` // the headings of the columns that hold no forms
	// Words are those that changed since the version that was asked for.
	Words    []TableWord `json:"words"`
	Suspects []Slip      `json:"suspects"` // the first hundred
	Summary

	HasModel  bool    `json:"has_model"`
	Untrained bool    `json:"untrained"` // The model has not learnt the latest edits.
	Training  bool    `json:"training"`
	Progress  float64 `json:"progress"` // of the training, from 0 to 1
	Stale     int     `json:"stale"`    // words that are still to be guessed
	// Problem is what last went wrong in the background, such as a full disk. It loses no edit.
	Problem string `json:"problem,omitempty"`
}

// TableWord is a row of a workbench.
type TableWord struct {
	Number  int               `json:"number"`
	Lemma   string            `json:"lemma"`
	Details map[string]string `json:"details,omitempty"`
	Cells   []TableCell       `json:"cells"` // without the columns that do not apply to it
	Removed bool              `json:"removed,omitempty"`
}

// TableCell is a place in a word's paradigm.
type TableCell struct {
	Column int `json:"column"`
	// Kind is attested, guessed, gap, absent where there is no such form, or unread for a date or the like.
	Kind       string   `json:"kind"`
	Text       string   `json:"text,omitempty"`       // as typed, or the form that was guessed
	Variants   []string `json:"variants,omitempty"`   // the attested forms, if the text is not simply one
	Confidence float32  `json:"confidence,omitempty"` // of a guess
}

// Slip is an attested form of a workbench that looks like a typing error.
type Slip struct {
	Word     int    `json:"word"`
	Column   int    `json:"column"`
	Expected string `json:"expected"`
}

// Summary sums up a workbench's cells.
type Summary struct {
	Attested int `json:"attested"`
	Guessed  int `json:"guessed"`
	Gaps     int `json:"gaps"`
	// Accuracy is the percentage of the guesses that should be right, and ColumnAccuracy that in each
	// column. They are 0 where there is no guess.
	Accuracy       float64   `json:"accuracy"`
	ColumnAccuracy []float64 `json:"column_accuracy"`
	// ToAsk holds the word and the column of ten guesses to ask a speaker about.
	ToAsk [][2]int `json:"to_ask"`
}

func summarise(t *lexicon.Table) Summary {
	doubts := t.Doubts()
	s := Summary{
		Attested: t.Count(lexicon.Attested), Guessed: len(doubts), Gaps: t.Count(lexicon.Gap),
		ColumnAccuracy: make([]float64, len(t.Columns)), ToAsk: [][2]int{},
	}
	guesses := make([]float64, len(t.Columns))
	for _, d := range doubts {
		s.Accuracy += 100 * d.Confidence / float64(len(doubts))
		guesses[d.Column]++
		s.ColumnAccuracy[d.Column] += (100*d.Confidence - s.ColumnAccuracy[d.Column]) / guesses[d.Column]
	}
	const asked = 10
	for _, i := range lexicon.ToAsk(doubts, asked) {
		s.ToAsk = append(s.ToAsk, [2]int{doubts[i].Word, doubts[i].Column})
	}
	return s
}

func newView(s workbench.State, since int, summary Summary) *View {
	v := &View{
		Version: s.Version, Name: s.Table.Name, Columns: append([]string{}, s.Table.Columns...),
		Details: []string{}, Words: []TableWord{}, Suspects: []Slip{}, Summary: summary,
		HasModel: s.HasModel, Untrained: s.Untrained, Training: s.Training, Progress: s.Progress, Stale: s.Stale,
	}
	if s.Problem != nil {
		v.Problem = s.Problem.Error()
	}
	for _, detail := range s.Table.Details {
		v.Details = append(v.Details, detail.Name)
	}
	for number, word := range s.Table.Words {
		if since == 0 || s.Changed[number] > since {
			v.Words = append(v.Words, publicWord(number, word))
		}
	}
	const mostSuspects = 100
	for number, slips := range s.Slips {
		for _, slip := range slips[:min(len(slips), mostSuspects-len(v.Suspects))] {
			v.Suspects = append(v.Suspects, Slip{number, slip.Column, slip.Expected})
		}
	}
	return v
}

func publicWord(number int, word *lexicon.Word) TableWord {
	cells := make([]TableCell, len(word.Cells))
	for i, c := range word.Cells {
		cells[i] = TableCell{Column: c.Column, Kind: string(c.Kind), Text: c.Text, Variants: slices.Clone(c.Variants), Confidence: float32(c.Confidence)}
	}
	return TableWord{Number: number, Lemma: word.Lemma, Details: maps.Clone(word.Details), Cells: cells, Removed: word.Removed}
}
