package sheet

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/fault"
)

// MaxCells is the most cells in a [Sheet].
const MaxCells = 1_000_000

// Range is a block of merged cells. Its bounds are inside it, and count from 0.
type Range struct{ Top, Left, Bottom, Right int }

// Sheet is all the rows of a file, blank ones included.
type Sheet struct {
	Name   string
	Rows   []Row
	Merged []Range
	// Legend holds the rows of a hidden sheet, on which Flexion says how to read a workbook that it wrote.
	Legend [][]string

	style   Style
	book    *workbook // nil for text; it is open for as long as its reader is
	changed []change
	extra   []extraSheet
}

type change struct {
	row, column int
	shade       string
}

type extraSheet struct {
	name string
	rows [][]string
}

// Of returns a sheet that holds a copy of some cells.
func Of(name string, cells [][]string) *Sheet {
	s := &Sheet{Name: name, style: Plain}
	for i, row := range cells {
		s.Rows = append(s.Rows, Row{Line: i + 1, Cells: slices.Clone(row)})
	}
	return s
}

// Reader returns a reader of the sheet's rows.
func (s *Sheet) Reader() *Reader {
	return &Reader{Name: s.Name, Style: s.style, ahead: s.Rows, source: exhausted{}}
}

type exhausted struct{}

func (exhausted) next() (Row, error) { return Row{}, io.EOF }
func (exhausted) ready() bool        { return true }
func (exhausted) close()             {}

// ReadAll reads the rows that are left, and stops at the first fault.
func (r *Reader) ReadAll() (*Sheet, error) {
	s := &Sheet{Name: r.Name, style: r.Style, book: r.book}
	width := 1
	for {
		row, err := r.Read()
		if err == io.EOF {
			break
		}
		if err := cmp.Or(err, row.Err); err != nil {
			return nil, err
		}
		s.Rows = append(s.Rows, row)
		width = max(width, len(Trim(row.Cells)))
		// Formatting can leave a workbook a million blank rows, which cost nothing.
		if len(s.Rows)*width > MaxCells && !row.Blank() || len(s.Rows) > 2*MaxCells {
			return nil, fault.Input.At(fault.At(r.Name, row.Line), "a table can have at most %d cells", MaxCells)
		}
	}
	if s.book != nil {
		s.Merged = s.book.merged()
		s.Legend = s.book.legend()
	}
	return s, nil
}

// HasLegend reports whether the sheet will have one.
func (r *Reader) HasLegend() bool { return r.book != nil && r.book.legend() != nil }

// Title returns the sheet's name in its workbook, or nothing for a text.
func (s *Sheet) Title() string {
	if s.book == nil {
		return ""
	}
	return s.book.sheet
}

// Cells returns the cells of each row.
func (s *Sheet) Cells() [][]string {
	cells := make([][]string, len(s.Rows))
	for i, row := range s.Rows {
		cells[i] = row.Cells
	}
	return cells
}

// HasFormula reports whether a workbook computes a cell, which may then look empty.
func (s *Sheet) HasFormula(row, column int) bool {
	if s.book == nil {
		return false
	}
	formula, _ := s.book.GetCellFormula(s.book.sheet, cellName(row, column))
	return formula != ""
}

// Set changes a cell. A workbook shows it in blue italics, on a shade that deepens as certainty falls from 1.
func (s *Sheet) Set(row, column int, text string, certainty float64) {
	s.set(row, column, text, shadeFor(certainty))
}

// SetPlain changes a cell, and leaves its style. In a text, that never makes it a formula.
func (s *Sheet) SetPlain(row, column int, text string) {
	if s.book == nil && CouldRun(text) {
		text = Inert(text)
	}
	s.set(row, column, text, "")
}

func (s *Sheet) set(row, column int, text, shade string) {
	cells := s.Rows[row].Cells
	for len(cells) <= column {
		cells = append(cells, "")
	}
	cells[column] = text
	s.Rows[row].Cells = cells
	s.changed = append(s.changed, change{row, column, shade})
}

func shadeFor(certainty float64) string {
	switch {
	case certainty >= 0.895: // as it is rounded
		return "E2F0D9" // pale green
	case certainty >= 0.595:
		return "FFE699" // yellow
	}
	return "F4A582" // orange
}

// AddSheet gives a workbook one more sheet. It takes the place of one with that name and header, and
// of no other. A text has no room for it.
func (s *Sheet) AddSheet(name string, rows [][]string) {
	s.extra = append(s.extra, extraSheet{name, rows})
}

// Write writes the sheet in the format that a path's ending names, or else in its own. Every cell
// stays as it was, with one exception, which it counts: on the way from a workbook to text, a cell
// that would turn into a formula gets a leading apostrophe.
func (s *Sheet) Write(w io.Writer, path string) (escaped int, err error) {
	if IsWorkbook(path) {
		return 0, s.writeWorkbook(w)
	}
	style := s.style
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case ending == ".tsv":
		style.Separator = '\t'
	case ending == ".csv" && style.Separator == '\t':
		style.Separator = ','
	}
	writer := NewWriter(w, style)
	for _, row := range s.Rows {
		cells := slices.Clone(row.Cells)
		for i, cell := range cells {
			if (s.book != nil || s.Legend != nil) && LooksLikeFormula(cell) {
				cells[i] = Inert(cell)
				escaped++
			}
		}
		writer.Write(cells)
	}
	return escaped, writer.Flush()
}

// writeWorkbook keeps all else in a workbook that was read: other sheets, formulas, styles and comments.
func (s *Sheet) writeWorkbook(w io.Writer) error {
	book := s.book
	if book == nil {
		book = &workbook{File: excelize.NewFile()}
		defer func() { _ = book.Close() }()
		book.sheet = book.GetSheetName(0)
		for i, row := range s.Rows {
			if err := book.SetSheetRow(book.sheet, cellName(i, 0), &row.Cells); err != nil {
				return err
			}
		}
		if err := book.addLegend(s.Legend); err != nil {
			return err
		}
	}
	if err := s.writeChanges(book); err != nil {
		return err
	}
	for _, extra := range s.extra {
		if err := book.addSheet(extra); err != nil {
			return err
		}
	}
	return book.Write(w)
}

func (s *Sheet) writeChanges(book *workbook) error {
	type look struct {
		style int
		shade string
	}
	styles := map[look]int{} // a changed cell's, by the one that it had
	for _, at := range s.changed {
		name := cellName(at.row, at.column)
		old, err := book.GetCellStyle(book.sheet, name)
		key := look{old, at.shade}
		if at.shade == "" {
			styles[key] = old
		} else if err == nil && styles[key] == 0 {
			styles[key], err = book.blueItalics(old, at.shade)
		}
		if err != nil {
			return err
		}
		if err := book.SetCellStr(book.sheet, name, s.Rows[at.row].Cells[at.column]); err != nil {
			return err
		}
		if err := book.SetCellStyle(book.sheet, name, name, styles[key]); err != nil && at.shade != "" {
			return err
		}
	}
	return nil
}
