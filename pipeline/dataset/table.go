package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/sheet"
)

// MaxRows is the most rows in a table. Prediction streams, and has no limit.
const MaxRows = 5_000_000

// Table is a whole data set, with a row for each form. That of a paradigm table has a row for each
// cell that is no gap.
type Table struct {
	Format
	Name   string
	Rows   []Row
	Notes  []fault.Note // how it was read, and what was passed over
	Bad    []error      // with SkipBad, why each row that was left out could not be read
	SHA256 string       // of the file's bytes
	Words  []Word       // of a paradigm table
	// Fields says how its columns were read, if its header had to be made out.
	Fields []dictionary.Field

	// Helpers has the weight of each language that is only trained on.
	Helpers map[string]float64

	parts map[string]*Table // each language's own, if there are several
}

// ReadFile reads the list, the paradigm table or the Paralex package at path.
func ReadFile(path string, hints Hints) (*Table, error) {
	if IsParalex(path) {
		paradigms, hash, err := ReadParalex(path)
		if err != nil {
			return nil, err
		}
		table := paradigms.Table()
		table.SHA256 = hash
		return table, nil
	}
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(path, f, hints)
}

// Read reads a list, a paradigm table, a dictionary or a glossed text. Errors begin with name and the line.
func Read(name string, r io.Reader, hints Hints) (*Table, error) {
	hash := sha256.New()
	table, err := readAny(name, io.TeeReader(r, hash), hints)
	if err != nil {
		return nil, err
	}
	table.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return table, nil
}

func readAny(name string, r io.Reader, hints Hints) (*Table, error) {
	file, r, err := Peek(name, r)
	if err != nil {
		return nil, err
	} else if file != nil {
		paradigms, err := ReadDictionary(*file, hints.Options)
		if err != nil {
			return nil, err
		}
		return paradigms.tableFor(hints)
	}
	cells, err := hints.Open(name, r)
	if err != nil {
		return nil, err
	}
	defer cells.Close()
	return ReadCells(cells, hints)
}

// Open begins to read a file's cells, with the separator and the sheet that make most sense.
func (h Hints) Open(name string, r io.Reader) (*sheet.Reader, error) {
	return sheet.NewReader(name, r, sheet.Options{Sense: h.sense, Sheet: h.Sheet})
}

// ReadCells reads a list or a paradigm table from its cells.
func ReadCells(cells *sheet.Reader, hints Hints) (*Table, error) {
	var refusal error
	if !cells.HasLegend() {
		list, refused, err := openList(cells, hints)
		if err != nil {
			return nil, err
		} else if refused == nil {
			return list.readAll(hints)
		}
		refusal = refused
	}
	whole, err := cells.ReadAll()
	if err != nil {
		return nil, err
	}
	var paradigms *Paradigms
	var list *ListReader
	if refusal == nil {
		paradigms, err = ReadParadigms(whole, hints.Options)
	} else {
		paradigms, list, err = readSheet(whole, hints, refusal)
	}
	if err != nil {
		return nil, err
	} else if list != nil {
		list.Notes = slices.Concat(cells.Notes, list.Notes)
		return list.readAll(hints)
	}
	paradigms.Notes = slices.Concat(cells.Notes, paradigms.Notes)
	return paradigms.tableFor(hints)
}

func (p *Paradigms) tableFor(hints Hints) (*Table, error) {
	table := p.Table()
	switch {
	case len(table.Rows) == 0:
		return nil, fault.Input.At(fault.In(table.Name), "no word has both a lemma and a form")
	case hints.Model != nil && !table.Layout.SameInputs(hints.Model):
		return nil, fault.Input.At(fault.In(table.Name), "is a paradigm table, but the model reads %s", hints.Model)
	}
	return table, nil
}

func (r *ListReader) readAll(hints Hints) (*Table, error) {
	table := &Table{Format: r.Format, Name: r.cells.Name, Fields: r.Fields}
	if len(hints.Skip)+len(hints.Forms) > 0 && hints.Model == nil && r.Fields == nil {
		return nil, fault.Setting.At(fault.In(table.Name), "is a list, so name its columns with %v, and not with %v or %v",
			columnsOption, fault.Option("skip"), fault.Option("forms"))
	}
	var unusual census
	for {
		row, err := r.Read()
		if err == io.EOF {
			break
		}
		if _, bad := errors.AsType[BadRow](err); bad && hints.SkipBad && len(table.Bad) < MaxRows {
			table.Bad = append(table.Bad, err)
			continue
		} else if err != nil {
			return nil, err
		}
		if len(table.Rows) == MaxRows {
			return nil, fault.Input.At(fault.At(table.Name, row.Line), "a table can have at most %d rows", MaxRows)
		}
		if !hints.Literal && errorValue.MatchString(lemmaIfSpecial(row.Lemma)) && row.Form != "" {
			row.Special = &Cell{Kind: Debris, Text: row.Lemma}
			row.Form = ""
		}
		if row.Special != nil {
			unusual.add(row.Line, *row.Special)
		}
		if len(table.Rows) == cap(table.Rows) { // By itself, append would copy a long list five times over.
			table.Rows = slices.Grow(table.Rows, len(table.Rows))
		}
		table.Rows = append(table.Rows, row)
	}
	if len(table.Rows) == 0 {
		return nil, table.Bad[0]
	}
	table.Notes = slices.Concat(r.Notes, unusual.notes(table.Name))
	return table, nil
}

// lemmaIfSpecial spares most lemmas the test for a spreadsheet's values.
func lemmaIfSpecial(lemma string) string {
	if lemma[0] == '#' || lemma == "TRUE" || lemma == "FALSE" {
		return lemma
	}
	return ""
}

// Of returns a table of rows that come from no file. Their forms are taken as they stand.
func Of(name string, rows []Row, layout Layout) (*Table, error) {
	if len(rows) == 0 || len(rows) > MaxRows {
		return nil, fault.Input.At(fault.In(name), "there must be from 1 to %d rows", MaxRows)
	}
	if layout == nil {
		layout = layoutOf(rows)
	}
	table := &Table{Name: name, Format: Format{Layout: layout.Joined(), Style: sheet.Plain}}
	hash := sha256.New()
	for i, row := range rows {
		row.Line = i + 1
		if err := row.CheckInputs(layout); err != nil {
			return nil, fault.Input.At(fault.At(name, row.Line), "%w", err)
		}
		row = table.Layout.WithCells(row)
		fmt.Fprintln(hash, strings.Join(row.Cells, "\t")) // as if it were a file
		table.Rows = append(table.Rows, row)
	}
	table.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return table, nil
}

func layoutOf(rows []Row) Layout {
	layout := Layout{Lemma, Form}
	switch {
	case rows[0].SourceTags != "":
		layout = Reinflection
	case rows[0].Tags != "":
		layout = Inflection
	}
	var cells [][]string
	for _, row := range rows[:min(len(rows), looked)] {
		cells = append(cells, layout.WithCells(row).Cells)
	}
	return layout.withPhones(cells)
}

// Covered reports whether every form is a gap, as in a shared task's hidden test set.
func (t *Table) Covered() bool {
	return !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Form != "" || row.Cell().Kind != Gap })
}

// CheckForms refuses a table that cannot serve as gold data. With skipBad, it moves the rows that
// cannot from Rows to Bad.
func (t *Table) CheckForms(skipBad bool) error {
	if !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Form != "" }) {
		return fault.Input.At(fault.At(t.Name, t.Rows[0].Line), "no row has a form (the columns were read as %s)", t.Layout)
	}
	sound := t.Rows[:0]
	for _, row := range t.Rows {
		err := row.CheckForm(t.Layout)
		if err == nil {
			sound = append(sound, row)
			continue
		}
		err = BadRow{fault.Input.At(fault.At(t.Name, row.Line), "%w", err)}
		if !skipBad {
			return err
		}
		t.Bad = append(t.Bad, err)
	}
	t.Rows = sound
	return nil
}

// Attested returns the table with a row for each attested form: what a model learns from.
func (t *Table) Attested() *Table {
	attested := *t
	attested.Rows = make([]Row, 0, len(t.Rows))
	for _, row := range t.Rows {
		if row.Special == nil && row.Form != "" {
			attested.Rows = append(attested.Rows, row)
		} else if row.Form != "" {
			for _, form := range row.Special.Forms {
				variant := row
				variant.Form = form
				variant.Special = nil
				attested.Rows = append(attested.Rows, variant)
			}
		}
	}
	return &attested
}

// Fingerprint changes when the file does, or its layout.
func (t *Table) Fingerprint() string { return t.SHA256 + " " + t.Layout.String() }

// AllNotes returns Notes, and one on the rows that were left out.
func (t *Table) AllNotes() []fault.Note { return slices.Concat(t.Notes, BadNotes(t.Name, t.Bad)) }
