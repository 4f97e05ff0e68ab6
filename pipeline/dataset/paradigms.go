package dataset

import (
	"cmp"
	"fmt"
	"slices"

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
	// Fields says how each column or field was read, and Roles lists the ways that the user can choose from.
	Fields []dictionary.Field
	Roles  []string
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
	list, refusal, err := openList(s.Reader(), hints)
	switch {
	case err != nil:
		return nil, err
	case refusal != nil:
		return readParadigmTable(s, o, refusal)
	case !list.Layout.Has(Tags) && list.Header == nil:
		return readParadigmTable(s, o, fault.Input.At(fault.In(s.Name), "a paradigm table needs a header row that gives each column's tags"))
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
	p := &Paradigms{Name: s.Name, Notes: table.Notes, Bad: table.Bad}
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
		p.addListDetails(&p.Words[words[name]], table, row)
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

// addListDetails gives a word what a row of a list has beside its lemma, tags and form.
func (p *Paradigms) addListDetails(word *Word, list *Table, row Row) {
	for i, column := range list.Layout {
		name := fmt.Sprint("column ", i+1)
		if list.Header != nil {
			name = cmp.Or(trim(list.Header[i]), name)
		}
		detail := lexicon.Detail{Name: name, Role: RoleOf(name, false)}
		if detail.Role == lexicon.Identifier && plainName(name) == "id" { // It numbers the rows.
			detail.Role = lexicon.Note
		}
		if column == Skip || detail.Role == lexicon.PartOfSpeech {
			p.addDetail(word, detail, unescaped(trim(row.Cells[i])))
		}
	}
}

// Table returns a row for each cell that has a lemma, and is no gap.
func (p *Paradigms) Table() *Table {
	table := &Table{Name: p.Name, Format: Format{Layout: Inflection, Style: sheet.Plain}, Words: p.Words, Bad: p.Bad}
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
