package lexicon

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Heading stands for the row of the columns' tags, and for the column of the lemmas.
const Heading = -1

// Edit changes one text: a cell's, a lemma, a detail or a column's tags.
//
// The number after the last word or column adds one. Emptying a lemma or a column's tags removes it,
// if it holds nothing. So the edit with Text and Was swapped undoes any other.
type Edit struct {
	Word   int    `json:"word"`
	Column int    `json:"column"`
	Detail string `json:"detail,omitempty"` // with the column Heading, the detail to change in place of the lemma
	Text   string `json:"text"`
	Was    string `json:"was"` // what the user saw there; a guess counts as nothing

	// Kind and Variants say what a cell's text stands for. Without a kind, it is read as in a file.
	Kind     Kind     `json:"kind,omitempty"`
	Variants []string `json:"variants,omitempty"`
}

// Change is the outcome of some edits.
type Change struct {
	Table *Table
	Edits []Edit // each with its kind, so that it has the same effect when it is made again
	Words []int  // that differ
}

// Apply makes all of some edits, or none. One that finds its text there already changes nothing, so
// it is safe to send an edit twice.
func (t *Table) Apply(edits []Edit) (Change, error) {
	draft := t.With(nil)
	draft.Columns = slices.Clone(t.Columns)
	change := Change{Table: draft}
	for _, e := range edits {
		if err := draft.apply(&e); err != nil {
			return Change{}, err
		}
		change.Edits = append(change.Edits, e)
	}
	for number, word := range draft.Words {
		if number >= len(t.Words) || word != t.Words[number] {
			change.Words = append(change.Words, number)
		}
	}
	return change, nil
}

func (t *Table) apply(e *Edit) error {
	e.Text = strings.TrimSpace(e.Text)
	hasWord := 0 <= e.Word && e.Word < len(t.Words) && !t.Words[e.Word].Removed
	hasColumn := 0 <= e.Column && e.Column < len(t.Columns) && t.Columns[e.Column] != ""
	switch {
	case e.Word == Heading && 0 <= e.Column && e.Column <= len(t.Columns):
		return t.setTags(*e)
	case e.Column == Heading && e.Detail == "" && 0 <= e.Word && e.Word <= len(t.Words):
		return t.setLemma(*e)
	case e.Column == Heading && hasWord:
		return t.setDetail(*e)
	case hasWord && hasColumn:
		return t.setCell(e)
	}
	return fault.Occupied.Errorf("the table has no such word or column; it may have been removed elsewhere")
}

// expect keeps an edit from replacing what its maker has not seen.
func (e Edit) expect(present string) error {
	if present == e.Was || present == e.Text {
		return nil
	}
	return fault.Occupied.Errorf("%q was not saved, because that place was changed to %q elsewhere", e.Text, present)
}

func (t *Table) setCell(e *Edit) error {
	word := t.Words[e.Word]
	if err := e.expect(word.Cell(e.Column).Typed()); err != nil {
		return err
	}
	cell := Cell{Column: e.Column, Kind: e.Kind, Text: e.Text, Variants: e.Variants}
	if e.Kind == "" {
		read := dataset.ReadCell(e.Text, word.Lemma, false)
		switch read.Kind {
		case dataset.Unclear:
			return fault.Input.Errorf("%q has an abbreviated variant; write each in full, as a / b", e.Text)
		case dataset.Debris: // No spreadsheet has been at this text, so it is meant.
			read = dataset.ReadCell(e.Text, word.Lemma, true)
		}
		cell = cellOf(e.Column, read)
	}
	if cell.Kind == Guessed {
		return fault.Input.Errorf("an edit cannot make a guess")
	}
	if err := cell.check(); err != nil {
		return fault.Input.Errorf("%w", err)
	}
	e.Kind = cell.Kind
	e.Text = cell.Text
	e.Variants = cell.Variants
	t.Words[e.Word] = word.With(cell)
	return nil
}

// longestText bounds a detail, in bytes.
const longestText = 4096

func (c Cell) check() error {
	switch {
	case !slices.Contains([]Kind{Attested, Guessed, Gap, Absent, Unread}, c.Kind):
		return errors.New("there is no such kind of cell")
	case c.Variants != nil && (c.Kind != Attested || len(c.Variants) == 0), c.Kind == Gap && c.Text != "":
		return errors.New("the cell's kind does not fit its text")
	case c.Kind == Attested:
		for _, form := range c.Forms() {
			if err := (dataset.Row{Form: form}).CheckForm(dataset.Inflection); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) setDetail(e Edit) error {
	word := t.Words[e.Word].With()
	switch {
	case !slices.ContainsFunc(t.Details, func(d Detail) bool { return d.Name == e.Detail }):
		return fault.Input.Errorf("the table has no column %q", e.Detail)
	case len(e.Text) > longestText || strings.ContainsAny(e.Text, "\r\n"):
		return fault.Input.Errorf("a detail is one line of at most %d bytes", longestText)
	}
	if err := e.expect(word.Details[e.Detail]); err != nil {
		return err
	}
	details := map[string]string{}
	maps.Copy(details, word.Details)
	details[e.Detail] = e.Text
	word.Details = details
	t.Words[e.Word] = word
	return nil
}

func holdsText(c Cell) bool { return c.Typed() != "" }

func (t *Table) setLemma(e Edit) error {
	if e.Word == len(t.Words) {
		t.Words = append(t.Words, &Word{Removed: true})
	}
	word := t.Words[e.Word].With()
	if err := e.expect(word.Lemma); err != nil {
		return err
	}
	if e.Text == "" {
		if slices.ContainsFunc(word.Cells, holdsText) {
			return fault.Input.Errorf("the word still has forms; empty its cells before you remove it")
		}
		t.Words[e.Word] = &Word{Details: word.Details, Cells: []Cell{}, Removed: true}
		return nil
	}
	if err := (dataset.Row{Lemma: e.Text}).CheckInputs(dataset.Layout{dataset.Lemma}); err != nil {
		return fault.Input.Errorf("%w", err)
	}
	if word.Removed {
		word.Cells = []Cell{}
		for column, bundle := range t.Columns {
			if bundle != "" {
				word.set(Cell{Column: column, Kind: Gap})
			}
		}
	}
	word.Lemma = e.Text
	word.Removed = false
	t.Words[e.Word] = word
	return t.checkSize()
}

func (t *Table) setTags(e Edit) error {
	if e.Column == len(t.Columns) {
		t.Columns = append(t.Columns, "")
	}
	present := t.Columns[e.Column]
	if err := e.expect(present); err != nil || present == e.Text {
		return err
	}
	if e.Text == "" {
		return t.removeColumn(e.Column)
	}
	if slices.Contains(t.Columns, e.Text) {
		return fault.Input.Errorf("there is a column %s already", e.Text)
	}
	if err := (dataset.Row{Lemma: "a", Tags: e.Text}).CheckInputs(dataset.Inflection); err != nil {
		return fault.Input.Errorf("%w", err)
	}
	t.Columns[e.Column] = e.Text
	for number, word := range t.Present() {
		// Guesses for other tags are void.
		if _, applies := word.find(e.Column); present == "" || applies && word.Cell(e.Column).IsOpen() {
			t.Words[number] = word.With(Cell{Column: e.Column, Kind: Gap})
		}
	}
	return t.checkSize()
}

func (t *Table) removeColumn(column int) error {
	t.Columns[column] = ""
	for number, word := range t.Present() {
		if holdsText(word.Cell(column)) {
			return fault.Input.Errorf("the column still has forms; empty its cells before you remove it")
		}
		without := word.With()
		without.Cells = slices.DeleteFunc(without.Cells, func(c Cell) bool { return c.Column == column })
		t.Words[number] = without
	}
	return nil
}

func (t *Table) checkSize() error {
	cells := len(t.Words) + len(t.Columns)
	for _, word := range t.Words {
		cells += len(word.Cells)
	}
	if cells > sheet.MaxCells {
		return fault.Input.Errorf("a table can have at most %d cells", sheet.MaxCells)
	}
	return nil
}
