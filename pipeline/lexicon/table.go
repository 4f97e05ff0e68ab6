// Package lexicon holds words with their attested and guessed forms: what fill saves, what the
// workbench edits, and what is analysed and exported.
package lexicon

import (
	"cmp"
	"iter"
	"slices"
)

// Table has a row for each word and a column for each bundle of tags.
//
// Rows and columns keep their numbers, so one that is removed stays as a blank. A table is never
// changed: [Table.Apply] and [Table.With] return another, which shares the words that are the same.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"` // their tags; empty if removed
	Details []Detail `json:"details,omitempty"`
	// StandIns says that the words have no lemmas, and that those given are only one of their forms.
	StandIns bool    `json:"stand_ins,omitempty"`
	Words    []*Word `json:"words"`
}

// Detail is a column that holds no forms, such as a gloss.
type Detail struct {
	Name     string `json:"name"`
	Property bool   `json:"property,omitempty"` // Guessing uses it, as it does a gender.
}

// Word is a lexeme.
type Word struct {
	Lemma   string            `json:"lemma"` // empty if it has no citation form
	Details map[string]string `json:"details,omitempty"`
	Cells   []Cell            `json:"cells"` // by column, without the columns that do not apply to it
	Removed bool              `json:"removed,omitempty"`
}

// Kind says what a cell stands for.
type Kind string

// The kinds of cell.
const (
	Attested Kind = "attested"
	Guessed  Kind = "guessed"
	Gap      Kind = "gap"
	Absent   Kind = "absent" // There is no such form.
	Unread   Kind = "unread" // It holds something else, such as a date or a formula.
)

// Cell is a place in a word's paradigm.
type Cell struct {
	Column int    `json:"column"`
	Kind   Kind   `json:"kind"`
	Text   string `json:"text,omitempty"` // as typed, or the form that was guessed
	// Variants are the attested forms, if the text is not simply one.
	Variants   []string `json:"variants,omitempty"`
	Confidence float64  `json:"confidence,omitempty"` // of a guess
}

// Forms returns the cell's attested forms, or its guess.
func (c Cell) Forms() []string {
	switch {
	case c.Variants != nil:
		return c.Variants
	case c.Kind == Attested, c.Kind == Guessed:
		return []string{c.Text}
	}
	return nil
}

// IsOpen reports whether the cell is one to guess.
func (c Cell) IsOpen() bool { return c.Kind == Gap || c.Kind == Guessed }

// Typed is what the user has in the cell, which a guess is not.
func (c Cell) Typed() string {
	if c.IsOpen() {
		return ""
	}
	return c.Text
}

func (w *Word) find(column int) (at int, found bool) {
	return slices.BinarySearchFunc(w.Cells, column, func(c Cell, column int) int { return cmp.Compare(c.Column, column) })
}

// Cell returns a word's cell in a column. Where the column does not apply, that is a gap.
func (w *Word) Cell(column int) Cell {
	if at, found := w.find(column); found {
		return w.Cells[at]
	}
	return Cell{Column: column, Kind: Gap}
}

// set is only for a word that no table has yet.
func (w *Word) set(cell Cell) {
	if at, found := w.find(cell.Column); found {
		w.Cells[at] = cell
	} else {
		w.Cells = slices.Insert(w.Cells, at, cell)
	}
}

// With returns the word with some cells in the place of its own.
func (w *Word) With(cells ...Cell) *Word {
	changed := *w
	changed.Cells = slices.Clone(w.Cells)
	for _, cell := range cells {
		changed.set(cell)
	}
	return &changed
}

// Name is the word's lemma or, if it has none, its first attested form.
func (w *Word) Name() string {
	first := slices.IndexFunc(w.Cells, func(c Cell) bool { return c.Kind == Attested })
	if w.Lemma != "" || first < 0 {
		return w.Lemma
	}
	return w.Cells[first].Forms()[0]
}

// With returns the table with some words in the place of those that have their numbers.
func (t *Table) With(words map[int]*Word) *Table {
	changed := *t
	changed.Words = slices.Clone(t.Words)
	for number, word := range words {
		changed.Words[number] = word
	}
	return &changed
}

// Present yields the words that are not removed, by number.
func (t *Table) Present() iter.Seq2[int, *Word] {
	return func(yield func(int, *Word) bool) {
		for number, word := range t.Words {
			if !word.Removed && !yield(number, word) {
				return
			}
		}
	}
}

// Count returns how many cells there are of a kind.
func (t *Table) Count(kind Kind) (n int) {
	for _, word := range t.Present() {
		for _, cell := range word.Cells {
			if cell.Kind == kind {
				n++
			}
		}
	}
	return n
}

// IsSound reports whether a table that was read from a file can be used.
func (t *Table) IsSound() bool {
	for _, word := range t.Words {
		if word == nil {
			return false
		}
		last := -1
		for _, cell := range word.Cells {
			if cell.Column <= last || cell.Column >= len(t.Columns) || cell.check() != nil {
				return false
			}
			last = cell.Column
		}
	}
	return true
}
