package dataset

import (
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/sheet"
)

// holdsBlocks reports whether a sheet has only a form, or a gap, and its tags in each row, with empty rows between words.
func holdsBlocks(s *sheet.Sheet) bool {
	isOther := func(row sheet.Row) bool {
		cells := sheet.Trim(row.Cells)
		return !row.Blank() && (len(cells) != 2 || !looksLikeTags(trim(cells[1])))
	}
	isGap := func(row sheet.Row) bool { return !row.Blank() && ReadCell(row.Cells[0], "", false).Kind != Attested }
	return !slices.ContainsFunc(s.Rows, isOther) && slices.ContainsFunc(s.Rows, sheet.Row.Blank) && slices.ContainsFunc(s.Rows, isGap)
}

func readBlocks(s *sheet.Sheet, o Options) (*Paradigms, error) {
	p := &Paradigms{Name: s.Name}
	var unusual census
	for i, row := range s.Rows {
		if row.Blank() {
			continue
		}
		if i == 0 || s.Rows[i-1].Blank() {
			p.Words = append(p.Words, Word{Line: row.Line})
		}
		cell := ReadCell(row.Cells[0], "", o.Literal)
		entry := Entry{Row: Row{Tags: trim(row.Cells[1]), Word: len(p.Words), Line: row.Line}.withCell(cell), SheetRow: i, Fixed: s.HasFormula(i, 0)}
		if err := entry.checkCell(); err != nil {
			return nil, fault.Input.At(fault.At(s.Name, row.Line), "%w", err)
		}
		if cell.Kind != Gap {
			unusual.add(row.Line, cell)
		}
		p.Entries = append(p.Entries, entry)
	}
	note := fault.Reading.At(fault.In(s.Name), "each block of rows is taken for a word with no lemma")
	p.Notes = append([]fault.Note{note}, unusual.notes(s.Name)...)
	return p, nil
}
