package dataset

import (
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Word is a lexeme. Homographs are different words with one lemma.
type Word struct {
	Lemma      string            // empty if it has no citation form
	Line       int               // where it first stands
	Properties map[string]string // such as its gender, by their columns' headings
	Remarks    map[string]string // the same for the columns that nothing is learnt from, such as a gloss
}

// PropertyLines writes the word's properties as a [Row] has them.
func (w Word) PropertyLines() string { return PropertyLines(w.Properties) }

// Entry is a cell that holds a word's form, or could. Its row's Word counts in Words, from 1.
type Entry struct {
	Row
	SheetRow, SheetColumn int // from 0
	// Fixed says that nothing may be written there: it has a formula, or is under a merged cell.
	Fixed bool
}

// Paradigms are the words of a list or a paradigm table, with the place of each of their cells.
type Paradigms struct {
	Name       string
	Words      []Word
	Entries    []Entry
	Details    []lexicon.Detail // the columns that hold no forms
	Bundles    []string         // the headings of the others, where a legend gives them
	Literal    bool             // Its legend says that each cell is one form.
	HasColumns bool             // It is a paradigm table, with a column for each bundle.
	// StandIns says that the words have no lemmas, and that those given are only one of their forms.
	StandIns bool
	// Rare holds the bundles whose gaps are not to be guessed.
	Rare map[string]bool
	// Fields says how each column or field was read.
	Fields []dictionary.Field
	Notes  []fault.Note
	Bad    []error // with SkipBad, why each cell that was left out could not be read
}

// ReadParadigms finds the words in a sheet, whose rows may be forms or words.
func ReadParadigms(s *sheet.Sheet, o Options) (*Paradigms, error) {
	if followsLegend(s, o) {
		return readUnderLegend(s, o)
	}
	if o.Columns == nil && holdsBlocks(s) {
		return readBlocks(s, o)
	}
	hints := Hints{Options: o, Training: true, Filling: true}
	if p := readHeadwords(s); p != nil && o.Columns == nil {
		return p, nil
	}
	list, refusal, err := openList(s.Reader(), hints)
	if err == nil && refusal == nil && !list.Layout.Has(Tags) && list.Header == nil {
		refusal = fault.Input.At(fault.In(s.Name), "%w", errNoHeader)
	}
	var p *Paradigms
	if refusal != nil {
		p, list, err = readSheet(s, hints, refusal)
	}
	switch {
	case err != nil || p != nil:
		return p, err
	case !list.Layout.Has(Tags) || !list.Layout.Has(Form) || list.Layout.Has(SourceTags):
		return nil, fault.Input.At(fault.In(s.Name), "a list to fill needs lemmas, tags and forms, but the columns are %s", list.Layout)
	}
	table, err := list.readAll(hints)
	if err != nil {
		return nil, err
	}
	return listParadigms(s, table)
}

func listParadigms(s *sheet.Sheet, table *Table) (*Paradigms, error) {
	p := &Paradigms{Name: s.Name, Notes: table.Notes, Bad: table.Bad, Fields: table.listFields()}
	words := map[[2]string]int{} // by lemma and part of speech
	at := 0
	for _, row := range table.Rows {
		if err := row.CheckForm(table.Layout); err != nil && err != errEmptyForm {
			return nil, fault.Input.At(fault.At(s.Name, row.Line), "%w", err)
		}
		for s.Rows[at].Line < row.Line {
			at++
		}
		name := [2]string{row.Inputs()[0], table.partOfSpeech(row)}
		if _, seen := words[name]; !seen {
			words[name] = len(p.Words)
			p.Words = append(p.Words, Word{Lemma: row.Lemma, Line: row.Line})
		}
		row.Word = words[name] + 1
		p.addListDetails(&p.Words[words[name]], row)
		entry := Entry{Row: row, SheetRow: at, SheetColumn: table.Layout.Output()}
		entry.Fixed = row.Form == "" && s.HasFormula(at, entry.SheetColumn)
		p.Entries = append(p.Entries, entry)
	}
	return p, nil
}

// partOfSpeech returns that of a list's row, from a column of its own or else from its tags.
func (t *Table) partOfSpeech(row Row) string {
	for i, heading := range t.Header {
		if RoleOf(heading, false) == lexicon.PartOfSpeech {
			return trim(row.Cells[i])
		}
	}
	return lexicon.TaggedAs(row.Tags)
}

// listFields says how each of a list's columns is read.
func (t *Table) listFields() (fields []dictionary.Field) {
	for i, column := range t.Layout {
		field := dictionary.Field{Name: fieldName(trim(columnOf([][]string{t.Header}, i)[0]), i)}
		field.Role = string(RoleOf(field.Name, false))
		switch at := slices.IndexFunc(t.Fields, func(f dictionary.Field) bool { return f.Name == field.Name }); {
		case at >= 0:
			field.Role = t.Fields[at].Role
		case column != Skip && column != Frequency:
			field.Role = strings.TrimSuffix(string(column.role()), "s")
		case plainName(field.Name) == "id": // It numbers the rows.
			field.Role = noteRole
		}
		for _, row := range t.Rows[:min(len(t.Rows), dictionary.Samples)] {
			field.Samples = append(field.Samples, row.Cells[i])
		}
		fields = append(fields, field)
	}
	return fields
}

// addListDetails gives a word what a row of a list has beside its lemma, tags and form.
func (p *Paradigms) addListDetails(word *Word, row Row) {
	for i, field := range p.Fields {
		if RoleOf(field.Name, false) == lexicon.PartOfSpeech {
			field.Role = string(lexicon.PartOfSpeech)
		}
		if listColumns[field.Role] == "" {
			p.addDetail(word, lexicon.Detail{Name: field.Name, Role: lexicon.Role(field.Role)}, unescaped(trim(row.Cells[i])))
		}
	}
}

// readHeadwords returns the words of a sheet that has one in each row, and nothing else. It is nil for any other sheet.
func readHeadwords(s *sheet.Sheet) *Paradigms {
	p := &Paradigms{Name: s.Name, HasColumns: true}
	for _, row := range s.Rows {
		cells := sheet.Trim(row.Cells)
		switch {
		case row.Blank(), p.Words == nil && len(cells) == 1 && namesLemma(cells[0]):
		case len(cells) > 1 || strings.ContainsAny(cells[0], ";,") || Row{Lemma: cells[0]}.checkLemma() != nil:
			return nil
		default:
			p.Words = append(p.Words, Word{Lemma: trim(cells[0]), Line: row.Line})
		}
	}
	if share(p.Words, func(w Word) bool { return !strings.Contains(w.Lemma, " ") }) < 0.6 {
		return nil
	}
	p.Notes = []fault.Note{fault.Reading.At(fault.In(s.Name), "is taken for a list of %d headwords", len(p.Words))}
	return p
}

// Table returns a row for each cell that has a lemma, and is no gap.
func (p *Paradigms) Table() *Table {
	table := &Table{Name: p.Name, Format: Format{Layout: Inflection, Style: sheet.Plain}, Words: p.Words, Bad: p.Bad, Fields: p.Fields}
	var nameless fault.Tally
	for _, entry := range p.Entries {
		switch {
		case entry.Cell().Kind == Gap:
		case entry.Lemma == "":
			nameless.Add(entry.Line)
		default:
			table.Rows = append(table.Rows, Inflection.WithCells(entry.Row))
		}
	}
	table.Notes = slices.Concat(p.Notes, nameless.Notes(fault.Reading, p.Name, "%d of the forms have no lemma, and are left out"))
	return table
}
