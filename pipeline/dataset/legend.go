package dataset

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Legend says how to read a workbook that Flexion wrote, so that nothing is left to be told from its cells.
type Legend struct {
	Details []lexicon.Detail
	Literal bool
	Rare    []string // the bundles whose gaps are not to be guessed
	// Cells are those that their text alone would not give, by that text.
	Cells map[string]lexicon.Cell
}

// LemmaHeading heads the lemmas in such a workbook.
const LemmaHeading = "lemma"

// The first cells of a legend's rows.
const (
	legendDetail  = "detail"
	legendLiteral = "literal"
	legendCell    = "cell"
	legendRare    = "rare"
)

// Add notes a word's cell, if reading its text would give another.
func (l *Legend) Add(lemma string, cell lexicon.Cell) {
	if cell.Typed() != "" && !ReadCell(cell.Text, lemma, l.Literal).In(cell.Column).Says(cell) {
		l.Cells[cell.Text] = cell
	}
}

// Rows returns the legend as [sheet.Sheet] keeps it.
func (l *Legend) Rows() [][]string {
	rows := [][]string{{"This sheet tells Flexion how to read the table. Changes to the table need none here."}}
	for _, detail := range l.Details {
		rows = append(rows, []string{legendDetail, detail.Name, string(detail.Role)})
	}
	for _, bundle := range l.Rare {
		rows = append(rows, []string{legendRare, bundle})
	}
	if l.Literal {
		rows = append(rows, []string{legendLiteral})
	}
	for _, text := range slices.Sorted(maps.Keys(l.Cells)) {
		rows = append(rows, append([]string{legendCell, text, string(l.Cells[text].Kind)}, l.Cells[text].Forms()...))
	}
	return rows
}

var kindsOfCell = map[lexicon.Kind]Kind{lexicon.Attested: Attested, lexicon.Absent: Absent, lexicon.Unread: Debris}

// legendReader reads a table under its legend.
type legendReader struct {
	tableReader
	roles map[string]lexicon.Role
}

// followsLegend reports whether a sheet has one and is still laid out for it, and the user says nothing else.
func followsLegend(s *sheet.Sheet, o Options) bool {
	return s.Legend != nil && o.Columns == nil && len(o.Skip)+len(o.Forms)+len(o.Roles) == 0 && len(s.Rows) > 0 && slices.Contains(s.Rows[0].Cells, LemmaHeading)
}

func readUnderLegend(s *sheet.Sheet, o Options) (*Paradigms, error) {
	r := legendReader{roles: map[string]lexicon.Role{}}
	r.tableReader = tableReader{Paradigms: &Paradigms{Name: s.Name, HasColumns: true, Rare: map[string]bool{}}, Options: o, sheet: s, listed: map[string]Cell{}}
	for _, row := range s.Legend {
		switch {
		case len(row) > 0 && row[0] == legendLiteral:
			r.Options.Literal = true
			r.Paradigms.Literal = true
		case len(row) == 2 && row[0] == legendRare:
			r.Rare[row[1]] = true
		case len(row) < 3:
		case row[0] == legendDetail && slices.Contains(lexicon.Roles, lexicon.Role(row[2])):
			r.roles[row[1]] = lexicon.Role(row[2])
		case row[0] == legendCell && (len(row) > 3 || row[2] != string(lexicon.Attested)):
			r.listed[row[1]] = Cell{Kind: kindsOfCell[lexicon.Kind(row[2])], Text: row[1], Forms: row[3:]}
		}
	}
	header := s.Rows[0].Cells
	lemmas := slices.Index(header, LemmaHeading)
	for j, name := range header {
		if role := r.role(name); role != "" && j != lemmas {
			r.Details = append(r.Details, lexicon.Detail{Name: name, Role: role})
		} else if j != lemmas && trim(name) != "" {
			r.Bundles = append(r.Bundles, trim(name))
		}
	}
	for i, row := range s.Rows {
		if i == 0 || row.Blank() {
			continue
		}
		if err := r.readWord(i, header, lemmas); err != nil {
			return nil, err
		}
	}
	r.Notes = r.unusual.notes(s.Name)
	return r.Paradigms, nil
}

// role is nothing for a column of forms. One that the user has added goes by its heading.
func (r legendReader) role(name string) lexicon.Role {
	switch h := headingOf(name); {
	case r.roles[name] != "":
		return r.roles[name]
	case h == remarkHeading, h == glossHeading, h == featureHeading:
		return RoleOf(name, h == featureHeading)
	}
	return ""
}

func (r *legendReader) readWord(i int, header []string, lemmas int) error {
	row := r.sheet.Rows[i]
	cells := make([]string, max(len(header), len(row.Cells)))
	copy(cells, row.Cells)
	r.Words = append(r.Words, Word{Lemma: trim(cells[lemmas]), Line: row.Line})
	word := len(r.Words) - 1
	for j, name := range header {
		if role := r.role(name); role != "" && j != lemmas {
			r.addDetail(&r.Words[word], lexicon.Detail{Name: name, Role: role}, trim(cells[j]))
		}
	}
	for j, text := range cells {
		switch isHeaded := j < len(header) && trim(header[j]) != ""; {
		case !isHeaded && trim(text) != "":
			return fault.Input.At(fault.At(r.Name, row.Line), "column %d has no heading", j+1)
		case isHeaded && j != lemmas && r.role(header[j]) == "":
			if err := r.addEntry(word, trim(header[j]), spot{text: trim(text), row: i, column: j}); err != nil {
				return err
			}
		}
	}
	return nil
}
