// Package lexicon holds a project: words with their attested and guessed forms, the sources that they
// came from, and the edits and merges that change them. It reads no file.
package lexicon

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Table has a row for each word, and a column for each bundle of tags.
//
// Words and columns keep their IDs for good, so one that is removed stays as a blank. A table is never
// changed: each change gives another, which shares the words that are the same.
type Table struct {
	Columns []Column `json:"columns"`
	Details []Detail `json:"details,omitempty"`
	Words   []*Word  `json:"words"`

	rows map[int]int // of each word, by its ID
}

// Column is a cell of the paradigm, such as the plural.
type Column struct {
	ID   int    `json:"id"`
	Tags string `json:"tags"` // empty if it is removed
	// Rare is set in a source's table, for a column that is in no paradigm and so has no gaps.
	Rare bool `json:"rare,omitempty"`
}

// Detail is a column that holds no forms.
type Detail struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// Role says what a detail is for.
type Role string

// The roles of details.
const (
	Gloss        Role = "gloss"
	PartOfSpeech Role = "pos"
	Property     Role = "property" // Guessing uses it, as it does a gender.
	Identifier   Role = "id"       // the word's in its source
	Variant      Role = "variant"  // other spellings of the lemma
	Like         Role = "like"     // the lemma of a word that it inflects like
	Checked      Role = "checked"  // its attested forms that are known to be no typing errors
	Note         Role = "note"
)

// Roles lists them.
var Roles = []Role{Gloss, PartOfSpeech, Property, Identifier, Variant, Like, Checked, Note}

// Joint stands between the values of a detail that has several.
const Joint = " | "

// Word is a lexeme.
type Word struct {
	ID      int               `json:"id"`
	Lemma   string            `json:"lemma"` // empty if it has no citation form
	Details map[string]string `json:"details,omitempty"`
	Cells   []Cell            `json:"cells,omitempty"` // in the order of their columns' IDs, and without gaps
	Removed bool              `json:"removed,omitempty"`
	// GuessedBy names the model that has guessed all its gaps. An edit of the word clears it.
	GuessedBy string `json:"guessed_by,omitempty"`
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
	Seen       int      `json:"seen,omitempty"`       // how often the texts have a guess
}

// Place names a cell by the IDs of its word and its column.
type Place struct {
	Word   int `json:"word"`
	Column int `json:"column"`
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

// Says reports whether the user has the same in two cells.
func (c Cell) Says(other Cell) bool {
	if c.IsOpen() || other.IsOpen() {
		return c.IsOpen() == other.IsOpen()
	}
	return c.Kind == other.Kind && c.Text == other.Text && slices.Equal(c.Variants, other.Variants)
}

func (w *Word) find(column int) (at int, found bool) {
	return slices.BinarySearchFunc(w.Cells, column, func(c Cell, column int) int { return cmp.Compare(c.Column, column) })
}

// Cell returns a word's cell in a column. A nil word has only gaps.
func (w *Word) Cell(column int) Cell {
	if w != nil {
		if at, found := w.find(column); found {
			return w.Cells[at]
		}
	}
	return Cell{Column: column, Kind: Gap}
}

// Set changes a cell. It is only for a word that no table has yet.
func (w *Word) Set(cell Cell) {
	switch at, found := w.find(cell.Column); {
	case found && cell.Kind == Gap:
		w.Cells = slices.Delete(w.Cells, at, at+1)
	case found:
		w.Cells[at] = cell
	case cell.Kind != Gap:
		w.Cells = slices.Insert(w.Cells, at, cell)
	}
}

// With returns a copy of the word with some cells in the place of its own.
func (w *Word) With(cells ...Cell) *Word {
	changed := *w
	changed.Cells = slices.Clone(w.Cells)
	for _, cell := range cells {
		changed.Set(cell)
	}
	return &changed
}

// Without returns a copy of the word without the guesses that pass a test.
func (w *Word) Without(unwanted func(guess Cell) bool) *Word {
	changed := w.With()
	changed.Cells = slices.DeleteFunc(changed.Cells, func(c Cell) bool { return c.Kind == Guessed && unwanted(c) })
	return changed
}

// Typed yields the cells that hold something of the user's. A nil word has none.
func (w *Word) Typed() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for i := 0; w != nil && i < len(w.Cells); i++ {
			if !w.Cells[i].IsOpen() && !yield(w.Cells[i]) {
				return
			}
		}
	}
}

func (w *Word) holdsText() bool {
	return slices.ContainsFunc(w.Cells, func(c Cell) bool { return !c.IsOpen() })
}

// Name is the word's lemma or, if it has none, its first attested form.
func (w *Word) Name() string {
	first := slices.IndexFunc(w.Cells, func(c Cell) bool { return c.Kind == Attested })
	if w.Lemma != "" || first < 0 {
		return w.Lemma
	}
	return w.Cells[first].Forms()[0]
}

// Index lets a table that was put together by hand, or decoded, find its words. It reports whether the table is sound.
func (t *Table) Index() bool {
	t.rows = make(map[int]int, len(t.Words))
	columns := t.Tags()
	for row, word := range t.Words {
		if word == nil {
			return false
		}
		t.rows[word.ID] = row
		for i, cell := range word.Cells {
			if columns[cell.Column] == "" || i > 0 && cell.Column <= word.Cells[i-1].Column || !cell.isSound() {
				return false
			}
		}
	}
	return len(t.rows) == len(t.Words)
}

func (c Cell) isSound() bool {
	switch c.Kind {
	case Attested:
		return len(c.Forms()) > 0 && !slices.Contains(c.Forms(), "")
	case Gap:
		return c.Text == "" && c.Variants == nil
	case Guessed, Absent, Unread:
		return c.Variants == nil
	}
	return false
}

// Word returns the one with an ID, or nil if there is none or it is removed.
func (t *Table) Word(id int) *Word {
	if row, found := t.rows[id]; found && !t.Words[row].Removed {
		return t.Words[row]
	}
	return nil
}

// Row returns the place of a word that the table has.
func (t *Table) Row(id int) int { return t.rows[id] }

// Tags returns those of each column that is not removed, by its ID.
func (t *Table) Tags() map[int]string {
	tags := make(map[int]string, len(t.Columns))
	for _, column := range t.Columns {
		if column.Tags != "" {
			tags[column.ID] = column.Tags
		}
	}
	return tags
}

// Role returns that of a detail, or nothing if the table has none of that name.
func (t *Table) Role(name string) Role {
	if at := slices.IndexFunc(t.Details, func(d Detail) bool { return d.Name == name }); at >= 0 {
		return t.Details[at].Role
	}
	return ""
}

// Detail returns the first that a word has in a role.
func (t *Table) Detail(word *Word, role Role) string {
	for _, detail := range t.Details {
		if value := word.Details[detail.Name]; detail.Role == role && value != "" {
			return value
		}
	}
	return ""
}

// Headwords returns a word's lemma and its variants, but for those that are bound, as an affix is.
func (t *Table) Headwords(word *Word) []string {
	all := append([]string{word.Lemma}, strings.Split(t.Detail(word, Variant), Joint)...)
	return slices.DeleteFunc(all, func(form string) bool { return form == "" || strings.Trim(form, "-=") != form })
}

// Properties returns the details of a word that guessing uses, by name.
func (t *Table) Properties(word *Word) map[string]string {
	properties := maps.Clone(word.Details)
	maps.DeleteFunc(properties, func(name, value string) bool {
		role := t.Role(name)
		return value == "" || role != Property && role != PartOfSpeech
	})
	return properties
}

// Present yields the words that are not removed.
func (t *Table) Present() iter.Seq[*Word] {
	return func(yield func(*Word) bool) {
		for _, word := range t.Words {
			if !word.Removed && !yield(word) {
				return
			}
		}
	}
}

// Count returns how many cells there are of a kind, other than gaps.
func (t *Table) Count(kind Kind) (n int) {
	for word := range t.Present() {
		for _, cell := range word.Cells {
			if cell.Kind == kind {
				n++
			}
		}
	}
	return n
}

// Remaining returns the table as a source would have it: with nothing that is removed, and no guesses.
func (t *Table) Remaining() Table {
	remaining := Table{Details: t.Details}
	remaining.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Tags == "" })
	for word := range t.Present() {
		remaining.Words = append(remaining.Words, &Word{ID: word.ID, Lemma: word.Lemma, Details: word.Details, Cells: slices.Collect(word.Typed())})
	}
	remaining.Index()
	return remaining
}
