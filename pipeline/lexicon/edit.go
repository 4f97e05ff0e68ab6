package lexicon

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/internal/fault"
)

// MaxCells is the most words, columns and cells that are not gaps, together, in a project.
const MaxCells = 2_000_000

// Heading stands for the row of the columns' tags, and for the column of the lemmas.
const Heading = -1

// Edit changes one text: a cell's, a lemma, a detail or a column's tags. With Heading for both its word
// and its column, it changes a detail's role.
//
// An ID that is not in use adds a word or a column. Emptying a lemma, tags or a role removes what it
// belongs to, if that holds nothing. So the edit with Text and Was swapped undoes any other.
type Edit struct {
	Word   int    `json:"word"`
	Column int    `json:"column"`
	Detail string `json:"detail,omitempty"` // with the column Heading, the detail to change in place of the lemma
	Text   string `json:"text"`
	Was    string `json:"was"` // what the user saw there; a guess counts as nothing

	// Kind and Variants say what a cell's text stands for. An empty lemma whose kind is Gap is that of
	// a word with no citation form.
	Kind     Kind     `json:"kind,omitempty"`
	Variants []string `json:"variants,omitempty"`
}

// IsOfCell reports whether it changes a cell, and not a heading or a detail.
func (e Edit) IsOfCell() bool { return e.Word != Heading && e.Column != Heading }

func (e Edit) cell() Cell {
	return Cell{Column: e.Column, Kind: e.Kind, Text: e.Text, Variants: e.Variants}
}

func (e Edit) removesWord() bool {
	return e.Word != Heading && e.Column == Heading && e.Detail == "" && e.Text == "" && e.Kind != Gap
}

// Draft is a project that edits are being made in.
type Draft struct {
	before *Project
	Project
	tags     map[int]string
	copied   map[int]bool // the words that the draft has to itself
	ownsRows bool
	size     int
}

// Draft begins a change.
func (p *Project) Draft() *Draft {
	d := &Draft{before: p, Project: *p.With(), tags: p.Tags(), copied: map[int]bool{}}
	d.Columns = slices.Clone(p.Columns)
	d.Details = slices.Clone(p.Details)
	d.Conflicts = slices.Clone(p.Conflicts)
	d.History = slices.Clip(p.History)
	d.size = len(p.Words) + len(p.Columns)
	for _, word := range p.Words {
		d.size += len(word.Cells)
	}
	return d
}

// Finish returns the changed project. A word whose paradigm has changed is to be guessed again.
func (d *Draft) Finish() *Project {
	before, now := d.before.Paradigms(), d.findParadigms()
	d.paradigms = func() Paradigms { return now }
	for word := range d.Present() {
		old, columns := before.Of(word), now.Of(word)
		if slices.Equal(old, columns) && before.Name(word) == now.Name(word) {
			continue
		}
		isVoid := func(guess Cell) bool {
			at := slices.IndexFunc(columns, func(c Column) bool { return c.ID == guess.Column })
			return at < 0 || !slices.Contains(old, columns[at])
		}
		d.own(word.ID).Cells = word.Without(isVoid).Cells
	}
	finished := d.Project
	return &finished
}

// text returns what the user has in an edit's place.
func (d *Draft) text(e Edit) string {
	word := d.Word(e.Word)
	switch {
	case e.Word == Heading && e.Column == Heading:
		return string(d.Role(e.Detail))
	case e.Word == Heading:
		return d.tags[e.Column]
	case word == nil:
		return ""
	case e.Column != Heading:
		return word.Cell(e.Column).Typed()
	case e.Detail != "":
		return word.Details[e.Detail]
	}
	return word.Lemma
}

// Check refuses an edit that would replace what its maker has not seen, or lose a form. One that finds
// its text there already passes.
func (d *Draft) Check(e Edit) error {
	if err := d.checkPlace(e); err != nil {
		return err
	}
	isUsed := func(has func(*Word) bool) bool {
		return slices.ContainsFunc(d.Words, func(w *Word) bool { return !w.Removed && has(w) })
	}
	switch present := d.text(e); {
	case present != e.Was && present != e.Text:
		return fault.Occupied.Errorf("that place was changed to %q elsewhere", present)
	case e.IsOfCell() && e.Kind == Guessed:
		return fault.Input.Errorf("an edit cannot make a guess")
	case e.removesWord() && d.Word(e.Word) != nil && d.Word(e.Word).holdsText():
		return fault.Input.Errorf("the word still has forms; empty its cells before you remove it")
	case d.size >= MaxCells && present == "":
		return fault.Input.Errorf("a project can have at most %d cells", MaxCells)
	case e.Word != Heading, present == e.Text:
	case e.Column == Heading && e.Text == "" && isUsed(func(w *Word) bool { return w.Details[e.Detail] != "" }):
		return fault.Input.Errorf("some words still have a %s", e.Detail)
	case e.Column == Heading:
	case e.Text == "" && isUsed(func(w *Word) bool { return !w.Cell(e.Column).IsOpen() }):
		return fault.Input.Errorf("the column still has forms; empty its cells before you remove it")
	case e.Text != "" && slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Tags == e.Text }):
		return fault.Input.Errorf("there is a column %s already", e.Text)
	}
	return nil
}

func (d *Draft) checkPlace(e Edit) error {
	needsWord := e.IsOfCell() || e.Word != Heading && e.Detail != ""
	switch {
	case min(e.Word, e.Column) < Heading, needsWord && d.Word(e.Word) == nil, e.IsOfCell() && d.tags[e.Column] == "":
		return fault.Occupied.Errorf("the table has no such word or column; it may have been removed elsewhere")
	case e.IsOfCell() && !e.cell().isSound():
		return fault.Input.Errorf("the cell's kind does not fit its text")
	case e.Word == Heading && e.Column == Heading && (e.Detail == "" || e.Text != "" && !slices.Contains(Roles, Role(e.Text))):
		return fault.Input.Errorf("a detail needs a name, and one of the roles %v", Roles)
	case needsWord && e.Column == Heading && d.Role(e.Detail) == "":
		return fault.Input.Errorf("the table has no column %q", e.Detail)
	}
	return nil
}

// Make makes an edit, whatever is in its place. It fails only if there is no such place. A conflict
// there is settled.
func (d *Draft) Make(e Edit) error {
	if err := d.checkPlace(e); err != nil {
		return err
	}
	d.Conflicts = slices.DeleteFunc(d.Conflicts, func(c Conflict) bool {
		return c.Word == e.Word && (c.Column == e.Column && c.Detail == e.Detail || e.removesWord())
	})
	switch {
	case e.Word == Heading && e.Column == Heading:
		d.setRole(e.Detail, Role(e.Text))
	case e.Word == Heading:
		d.setTags(e.Column, e.Text)
	case e.Column != Heading:
		word := d.own(e.Word)
		d.size -= len(word.Cells)
		word.Set(e.cell())
		d.size += len(word.Cells)
	case e.Detail != "":
		d.setDetail(d.own(e.Word), e.Detail, e.Text)
	case e.removesWord():
		word := d.own(e.Word)
		*word = Word{ID: e.Word, Details: word.Details, Removed: true} // With its details, undoing brings all of it back.
	default:
		word := d.own(e.Word)
		word.Lemma = e.Text
		word.Removed = false
	}
	return nil
}

// own returns a word that the draft may change, and adds it if it is new.
func (d *Draft) own(id int) *Word {
	row, found := d.rows[id]
	if !found {
		if !d.ownsRows {
			d.rows = maps.Collect(maps.All(d.rows))
			d.ownsRows = true
		}
		row = len(d.Words)
		d.rows[id] = row
		d.Words = append(d.Words, &Word{ID: id})
		d.size++
	}
	if !d.copied[id] {
		d.Words[row] = d.Words[row].With()
		d.Words[row].Details = maps.Clone(d.Words[row].Details)
		d.Words[row].GuessedBy = ""
		d.copied[id] = true
	}
	return d.Words[row]
}

func (d *Draft) setDetail(word *Word, name, text string) {
	if word.Details == nil {
		word.Details = map[string]string{}
	}
	word.Details[name] = text
	if text == "" {
		delete(word.Details, name)
	}
}

func (d *Draft) setRole(name string, role Role) {
	switch at := slices.IndexFunc(d.Details, func(detail Detail) bool { return detail.Name == name }); {
	case at < 0 && role != "":
		d.Details = append(d.Details, Detail{name, role})
	case at < 0:
	case role == "":
		d.Details = slices.Delete(d.Details, at, at+1)
	default:
		d.Details[at].Role = role
	}
}

func (d *Draft) setTags(id int, tags string) {
	at := slices.IndexFunc(d.Columns, func(c Column) bool { return c.ID == id })
	if at < 0 {
		at = len(d.Columns)
		d.Columns = append(d.Columns, Column{ID: id})
		d.size++
	}
	d.Columns[at].Tags = tags
	d.tags[id] = tags
	if tags != "" {
		return
	}
	d.Conflicts = slices.DeleteFunc(d.Conflicts, func(c Conflict) bool { return c.Column == id })
	for word := range d.Present() {
		if word.Cell(id).Kind != Gap {
			d.own(word.ID).Set(Cell{Column: id, Kind: Gap})
		}
	}
}
