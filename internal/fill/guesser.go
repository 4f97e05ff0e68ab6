package fill

import (
	"context"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Guesser guesses a few words at a time, in a table that keeps changing. A word is taken as it is
// now, and its analogies come from the table as it was when the guesser was made.
type Guesser struct {
	Model   *model.Model
	knows   repertoire
	others  *evidence.Lexicon
	indices map[int]int // of each word among the others, by its number from 1
}

// NewGuesser indexes a table for a model that has evidence.
func NewGuesser(m *model.Model, t *lexicon.Table) *Guesser {
	cells := sortCells(t.Paradigms(AllWords(t)), false)
	return &Guesser{Model: m, knows: repertoireOf(m), others: m.Index(cells.words), indices: cells.index}
}

func (g *Guesser) target(cells *sorted, entry int) evidence.Target {
	target := cells.target(entry)
	index, isAmongOthers := g.indices[cells.Entries[entry].Word]
	target.Index = -1
	if isAmongOthers {
		target.Index = index
	}
	return target
}

// guess answers the gaps that it can, among those that wanted picks.
func (g *Guesser) guess(ctx context.Context, read *dataset.Paradigms, wanted func(dataset.Entry) bool, threads int) ([]Guess, error) {
	cells := sortCells(read, false)
	cells.dropUnguessable(g.knows)
	var gaps []int
	var targets []evidence.Target
	for _, entry := range cells.gaps {
		if wanted(read.Entries[entry]) {
			gaps = append(gaps, entry)
			targets = append(targets, g.target(cells, entry))
		}
	}
	found, err := g.Model.Guess(ctx, g.others, targets, model.Options{Threads: threads})
	var guesses []Guess
	for i, guess := range found {
		if guess.Candidates != nil {
			guesses = append(guesses, newGuess(gaps[i], guess, g.others))
		}
	}
	return guesses, err
}

// Words returns some of a table's words with new guesses, by number.
func (g *Guesser) Words(ctx context.Context, t *lexicon.Table, numbers []int, threads int) (map[int]*lexicon.Word, error) {
	read := t.Paradigms(numbers)
	guesses, err := g.guess(ctx, read, func(dataset.Entry) bool { return true }, threads)
	if err != nil {
		return nil, err
	}
	cells := map[int][]lexicon.Cell{}
	for _, entry := range read.Entries { // An old guess must not outlive its grounds.
		if entry.Form == "" {
			cells[entry.SheetRow] = append(cells[entry.SheetRow], lexicon.Cell{Column: entry.SheetColumn, Kind: lexicon.Gap})
		}
	}
	for _, guess := range guesses {
		entry := read.Entries[guess.Entry]
		cells[entry.SheetRow] = append(cells[entry.SheetRow], guess.cell(entry.SheetColumn))
	}
	words := map[int]*lexicon.Word{}
	for _, number := range numbers {
		words[number] = t.Words[number].With(cells[number]...)
	}
	return words, nil
}

// Cell returns the guess for a cell from the rest of its word, whatever the cell holds. It is nil if there is none.
func (g *Guesser) Cell(ctx context.Context, t *lexicon.Table, word, column int) (*Guess, error) {
	emptied := t.Words[word].With(lexicon.Cell{Column: column, Kind: lexicon.Gap})
	read := t.With(map[int]*lexicon.Word{word: emptied}).Paradigms([]int{word})
	guesses, err := g.guess(ctx, read, func(e dataset.Entry) bool { return e.SheetColumn == column }, 0)
	if guesses == nil {
		return nil, err
	}
	return &guesses[0], err
}

// Slip is an attested form that looks like a typing error.
type Slip struct {
	Column   int
	Expected string
}

// Slips looks through one word's attested forms.
func (g *Guesser) Slips(t *lexicon.Table, word int) (slips []Slip) {
	cells := sortCells(t.Paradigms([]int{word}), false)
	for i, entry := range cells.Entries {
		if entry.Form == "" {
			continue
		}
		if expected := g.others.Correction(g.target(cells, i)); expected != "" {
			slips = append(slips, Slip{entry.SheetColumn, expected})
		}
	}
	return slips
}
