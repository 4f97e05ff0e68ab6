package lexicon

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/flexion/flexion/internal/fault"
)

// Conflict is a place that a source and the project have changed in different ways. The project keeps
// its own until an edit there settles it. The edit in a conflict is the one that takes the source's side.
type Conflict struct {
	Edit
	File string `json:"file"`
}

// Merge is the outcome of importing a source.
type Merge struct {
	Project *Project
	Import
	// Added, Changed and Removed are the names of words, and Headings those of the columns that differ.
	Added, Changed, Removed, Headings []string
	// Words and Columns hold the project's IDs, by those of the table that was read.
	Words, Columns map[int]int
	// IsNew says that the source is new, or differs from its last import in any way.
	IsNew bool
}

// Import is all that a merge does to a project, as the journal keeps it.
type Import struct {
	Edits     []Edit     `json:"edits,omitempty"`
	Source    Source     `json:"source"`
	Replaces  int        `json:"replaces"` // the place of its last import among the sources, or their number
	Conflicts []Conflict `json:"conflicts,omitempty"`
}

// Record makes what is left of an import once its edits are made.
func (d *Draft) Record(i Import) {
	at := min(max(i.Replaces, 0), len(d.Sources))
	d.Sources = slices.Concat(d.Sources[:at], []Source{i.Source}, d.Sources[min(at+1, len(d.Sources)):])
	for _, conflict := range i.Conflicts {
		d.Conflicts = slices.DeleteFunc(d.Conflicts, func(c Conflict) bool {
			return c.Word == conflict.Word && c.Column == conflict.Column && c.Detail == conflict.Detail
		})
	}
	d.Conflicts = append(d.Conflicts, i.Conflicts...)
}

// merger makes in a project what has changed in a source since its last import.
type merger struct {
	*Draft
	Merge
	base, now *Table
	others    []Source
}

// Merge imports a source, whose table has IDs of its own. A place takes the source's text if only the
// source has changed it, and keeps the project's otherwise.
func (p *Project) Merge(source Source) (Merge, error) {
	m := &merger{Draft: p.Draft(), base: &Table{}}
	m.Name = cmp.Or(m.Name, source.File)
	m.Replaces = p.lastImport(source)
	m.others = slices.Clone(p.Sources)
	var last Source
	if m.Replaces < len(p.Sources) {
		last = p.Sources[m.Replaces]
		m.base = &last.Table
		m.others = slices.Delete(m.others, m.Replaces, m.Replaces+1)
	}
	source.Table, m.Words, m.Columns = match(p, m.base, &source.Table)
	m.Source = source
	m.now = &source.Table

	m.mergeHeadings()
	for _, word := range m.now.Words {
		m.mergeWord(m.base.Word(word.ID), word)
	}
	m.removeWords()
	m.removeHeadings()
	if m.size > MaxCells {
		return Merge{}, fault.Input.At(fault.In(source.File), "with it, the project would have more than the limit of %d cells", MaxCells)
	}
	m.Record(m.Import)
	m.IsNew = m.Edits != nil || m.Import.Conflicts != nil || !last.says(source)
	m.Merge.Project = m.Finish()
	return m.Merge, nil
}

// lastImport finds a source by its name. One that has been renamed, or saved as a copy, still has most of its forms.
func (p *Project) lastImport(source Source) int {
	hasItsName := func(s Source) bool { return s.File == source.File && s.Options.Sheet == source.Options.Sheet }
	if at := slices.IndexFunc(p.Sources, hasItsName); at >= 0 {
		return at
	}
	if at := slices.IndexFunc(p.Sources, func(s Source) bool { return s.Table.ShareIn(&source.Table) > 0.5 }); at >= 0 {
		return at
	}
	return len(p.Sources)
}

// ShareIn returns the share of a table's attested cells that another has too, under the same tags.
func (t *Table) ShareIn(other *Table) float64 {
	own, others := t.attestedCells(), other.attestedCells()
	shared := 0
	for cell := range own {
		if others[cell] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(own), 1))
}

func (t *Table) attestedCells() map[[2]string]bool {
	cells, tags := map[[2]string]bool{}, t.Tags()
	for word := range t.Present() {
		for cell := range word.Typed() {
			if cell.Kind == Attested {
				cells[[2]string{tags[cell.Column], cell.Text}] = true
			}
		}
	}
	return cells
}

func (s Source) says(other Source) bool {
	differs := func(word *Word) bool { return !word.says(other.Table.Word(word.ID)) }
	return s.File == other.File && reflect.DeepEqual(s.Options, other.Options) && maps.Equal(s.Table.Tags(), other.Table.Tags()) &&
		len(s.Table.Words) == len(other.Table.Words) && !slices.ContainsFunc(s.Table.Words, differs)
}

// says reports whether the user has the same in two words.
func (w *Word) says(other *Word) bool {
	return other != nil && w.Lemma == other.Lemma && maps.Equal(w.Details, other.Details) &&
		slices.EqualFunc(slices.Collect(w.Typed()), slices.Collect(other.Typed()), func(a, b Cell) bool { return a.Column == b.Column && a.Says(b) })
}

func (m *merger) make(e Edit) {
	e.Was = m.text(e)
	if m.Make(e) == nil { // The merger names only places that are there.
		m.Edits = append(m.Edits, e)
	}
}

func (m *merger) ask(e Edit) {
	e.Was = m.text(e)
	m.Import.Conflicts = append(m.Import.Conflicts, Conflict{e, m.Source.File})
}

// settle makes an edit that the source calls for, unless the project has it already or has changed that place too.
func (m *merger) settle(e Edit, hasIt, isUnchanged bool) {
	switch isAsked := func(c Conflict) bool { return c.Word == e.Word && c.Column == e.Column && c.Detail == e.Detail }; {
	case hasIt && !slices.ContainsFunc(m.Draft.Conflicts, isAsked):
	case hasIt, isUnchanged:
		m.make(e)
	default:
		m.ask(e)
	}
}

// mergeText is for a place that holds only a text.
func (m *merger) mergeText(e Edit, base string) {
	if own := m.text(e); e.Text != base {
		m.settle(e, own == e.Text, own == base)
	}
}

func (m *merger) mergeHeadings() {
	for _, detail := range m.now.Details {
		if own := m.Role(detail.Name); own == "" && m.base.Role(detail.Name) == "" || own != "" && own != detail.Role && own == m.base.Role(detail.Name) {
			m.make(Edit{Word: Heading, Column: Heading, Detail: detail.Name, Text: string(detail.Role)})
			m.Headings = append(m.Headings, detail.Name)
		}
	}
	base := m.base.Tags()
	for _, column := range m.now.Columns {
		if m.tags[column.ID] == "" && base[column.ID] != "" { // It comes back only if the source changes a cell there.
			continue
		}
		made := len(m.Edits)
		m.mergeText(Edit{Word: Heading, Column: column.ID, Text: column.Tags}, base[column.ID])
		if len(m.Edits) > made {
			m.Headings = append(m.Headings, column.Tags)
		}
	}
}

func lemmaEdit(word *Word) Edit {
	e := Edit{Word: word.ID, Column: Heading, Text: word.Lemma}
	if word.Lemma == "" {
		e.Kind = Gap
	}
	return e
}

// mergeWord takes a word as it was at the last import, or nil, and as it is now.
func (m *merger) mergeWord(base, now *Word) {
	made, isThere := len(m.Edits), m.Word(now.ID) != nil
	switch {
	case base != nil && base.says(now):
		return
	case !isThere:
		m.make(lemmaEdit(now))
		if base != nil { // The user has removed what the source has since changed. It comes back whole, until they say.
			m.ask(Edit{Word: now.ID, Column: Heading})
		}
		base = &Word{Details: m.Word(now.ID).Details}
	case base == nil:
		base = &Word{}
		m.settle(lemmaEdit(m.Word(now.ID)), true, false) // It may have been gone from the source for a while.
	default:
		m.mergeText(lemmaEdit(now), base.Lemma)
	}
	m.mergeDetails(base, now)
	m.mergeCells(base, now)
	if !isThere {
		m.Added = append(m.Added, now.Name())
	} else if len(m.Edits) > made {
		m.Changed = append(m.Changed, now.Name())
	}
}

func (m *merger) mergeDetails(base, now *Word) {
	names := slices.Concat(slices.Collect(maps.Keys(base.Details)), slices.Collect(maps.Keys(now.Details)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		text := now.Details[name]
		if text != base.Details[name] && text != "" && m.Role(name) == "" {
			m.make(Edit{Word: Heading, Column: Heading, Detail: name, Text: string(m.now.Role(name))})
		}
		if text != "" || !m.elsewhere(now.ID, func(w *Word) bool { return w.Details[name] != "" }) {
			m.mergeText(Edit{Word: now.ID, Column: Heading, Detail: name, Text: text}, base.Details[name])
		}
	}
}

func (m *merger) mergeCells(base, now *Word) {
	cells := slices.Clone(now.Cells)
	for _, cell := range base.Cells {
		isAttestedElsewhere := m.elsewhere(now.ID, func(w *Word) bool { return w.Cell(cell.Column).Says(cell) })
		if gone := now.Cell(cell.Column); gone.IsOpen() && !isAttestedElsewhere {
			cells = append(cells, gone)
		}
	}
	for _, cell := range cells {
		old, own := base.Cell(cell.Column), m.Word(now.ID).Cell(cell.Column)
		if cell.Says(old) {
			continue
		}
		if m.tags[cell.Column] == "" && !cell.IsOpen() {
			m.make(Edit{Word: Heading, Column: cell.Column, Text: m.now.Tags()[cell.Column]})
		}
		e := Edit{Word: now.ID, Column: cell.Column, Text: cell.Text, Kind: cell.Kind, Variants: cell.Variants}
		m.settle(e, own.Says(cell), own.Says(old))
	}
}

// elsewhere reports whether a word passes a test in another source.
func (m *merger) elsewhere(id int, has func(*Word) bool) bool {
	return slices.ContainsFunc(m.others, func(s Source) bool { return s.Table.Word(id) != nil && has(s.Table.Word(id)) })
}

// removeWords asks about those that have been edited. It asks about all if most of the source is gone,
// since the file may hold only a part, such as the latest words.
func (m *merger) removeWords() {
	var gone []*Word
	for _, word := range m.base.Words {
		if m.now.Word(word.ID) == nil && m.Word(word.ID) != nil {
			gone = append(gone, word)
		}
	}
	for _, base := range gone {
		own, removal := m.Word(base.ID), Edit{Word: base.ID, Column: Heading}
		switch {
		case m.elsewhere(base.ID, func(*Word) bool { return true }):
		case own.says(base) && 2*len(gone) <= len(m.base.Words):
			m.Removed = append(m.Removed, own.Name())
			m.make(removal)
		default:
			m.ask(removal)
		}
	}
}

// removeHeadings removes those that no source has any more, and that hold nothing.
func (m *merger) removeHeadings() {
	tables := []*Table{m.now}
	for i := range m.others {
		tables = append(tables, &m.others[i].Table)
	}
	kept := map[int]string{}
	for _, table := range tables {
		maps.Copy(kept, table.Tags())
	}
	var removals []Edit
	for _, column := range m.base.Columns {
		if kept[column.ID] == "" {
			removals = append(removals, Edit{Word: Heading, Column: column.ID})
		}
	}
	for _, detail := range m.base.Details {
		if !slices.ContainsFunc(tables, func(t *Table) bool { return t.Role(detail.Name) != "" }) {
			removals = append(removals, Edit{Word: Heading, Column: Heading, Detail: detail.Name})
		}
	}
	for _, e := range removals {
		if e.Was = m.text(e); e.Was != "" && m.Check(e) == nil {
			m.Headings = append(m.Headings, cmp.Or(e.Detail, e.Was))
			m.make(e)
		}
	}
}

// Describe says in a sentence what a conflict is about.
func (p *Project) Describe(c Conflict) string {
	if c.Word == Heading {
		return fmt.Sprintf("the column %q is %q in %s", c.Was, c.Text, c.File)
	}
	name := "a word"
	if word := p.Word(c.Word); word != nil {
		name = word.Name()
	}
	if c.removesWord() {
		return fmt.Sprintf("%s was removed from %s or from the project, and is kept", name, c.File)
	}
	return fmt.Sprintf("%s, %s: the project has %q, and %s has %q", name, cmp.Or(c.Detail, p.Tags()[c.Column], "lemma"), c.Was, c.File, c.Text)
}
