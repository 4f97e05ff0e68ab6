package sheet

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/fault"
)

// MaxWorkbook is the most bytes that a workbook may unpack to.
const MaxWorkbook = 256 << 20

// IsWorkbook goes by a file's name.
func IsWorkbook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".xlsx") }

// workbook is an XLSX file, and the sheet of it that is read.
type workbook struct {
	*excelize.File
	name, sheet string
}

func (r *Reader) openWorkbook(input io.Reader, o Options) error {
	file, err := excelize.OpenReader(io.LimitReader(input, MaxWorkbook), excelize.Options{UnzipSizeLimit: MaxWorkbook})
	if err != nil {
		return fault.Input.At(fault.In(r.Name), "is not an XLSX workbook of at most %d MB: %w", MaxWorkbook>>20, err)
	}
	r.book = &workbook{File: file, name: r.Name}
	if o.Sheet != "" {
		err = r.book.chooseNamed(o.Sheet)
	} else {
		r.Notes, err = r.book.choose(o.Sense)
	}
	if err != nil {
		return err
	}
	rows, err := r.book.rows(r.book.sheet)
	if err == nil {
		var notes []fault.Note
		rows.plain, notes = r.book.withoutMarkup()
		r.source, r.Notes = rows, append(r.Notes, notes...)
	}
	return err
}

func (b *workbook) chooseNamed(name string) error {
	sheets := b.GetSheetList()
	at := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, name) })
	if at < 0 {
		return fault.Input.At(fault.In(b.name), "has no sheet %q, only %q", name, sheets)
	}
	b.sheet = sheets[at]
	return nil
}

// choose takes the first of the visible sheets that make most sense, and so passes over a cover.
// Among sheets that make little, it takes the fullest.
func (b *workbook) choose(sense Sense) (notes []fault.Note, err error) {
	var others []string
	best, bestCells := -1, 0
	for _, sheet := range b.GetSheetList() {
		rows, cells, err := b.firstRows(sheet)
		if err != nil {
			return nil, err
		}
		if cells == 0 || sheet == legendName && b.legend() != nil {
			continue
		}
		others = append(others, sheet)
		if visible, _ := b.GetSheetVisible(sheet); !visible {
			continue
		}
		rating := min(sense(rows), Likely)
		if rating > best || rating == best && rating < Likely && cells > bestCells {
			b.sheet = sheet
			best = rating
			bestCells = cells
		}
	}
	others = slices.DeleteFunc(others, func(sheet string) bool { return sheet == b.sheet })
	switch {
	case b.sheet == "" && len(others) > 0:
		return nil, fault.Input.At(fault.In(b.name), "all its text is on hidden sheets, %q; name one with %v", others, fault.Option("sheet"))
	case b.sheet == "":
		return nil, fault.Input.At(fault.In(b.name), "the workbook is empty, and has no rows")
	case len(others) > 0:
		note := fault.Reading.At(fault.In(b.name), "only sheet %q was read, not %s; %v names another",
			b.sheet, `"`+strings.Join(others, `", "`)+`"`, fault.Option("sheet"))
		notes = append(notes, note)
	}
	return notes, nil
}

func (b *workbook) firstRows(sheet string) (rows [][]string, cells int, err error) {
	source, err := b.rows(sheet)
	if err != nil {
		return nil, 0, nil //nolint:nilerr // It is a chart, and has no cells.
	}
	defer source.close()
	first, err := sample(source)
	for _, row := range slices.DeleteFunc(first, Row.Blank) {
		rows = append(rows, row.Cells)
		cells += len(row.Cells)
	}
	return rows, cells, err
}

// bookRows is the source of one sheet. Cells are as a spreadsheet shows them.
type bookRows struct {
	name   string
	rows   *excelize.Rows
	number int
	bytes  int
	plain  map[[2]int]string // in the place of some cells, by row and column
}

func (b *workbook) rows(sheet string) (*bookRows, error) {
	rows, err := b.Rows(sheet)
	if err != nil {
		return nil, fault.Input.At(fault.In(b.name), "%w", err)
	}
	return &bookRows{name: b.name, rows: rows}, nil
}

func (s *bookRows) next() (Row, error) {
	more := s.rows.Next()
	s.number++
	if !more && s.rows.Error() == nil {
		return Row{}, io.EOF
	}
	cells, err := s.rows.Columns()
	place := fault.At(s.name, s.number)
	if err := cmp.Or(s.rows.Error(), err); err != nil {
		return Row{}, fault.Input.At(place, "%w", err)
	}
	for i, cell := range cells {
		s.bytes += 1 + len(cell)
		if plain, differs := s.plain[[2]int{s.number - 1, i}]; differs {
			cells[i] = plain
		}
	}
	if s.bytes > MaxWorkbook { // Cells can share their text, and so hold more than the file does.
		return Row{}, fault.Input.At(place, "the sheet holds more than %d MB of text", MaxWorkbook>>20)
	}
	return Row{Line: s.number, Cells: cells}, nil
}

func (s *bookRows) ready() bool { return true }

func (s *bookRows) close() { _ = s.rows.Close() }

func cellName(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row+1)
	return name
}

func (b *workbook) merged() (ranges []Range) {
	found, _ := b.GetMergeCells(b.sheet, true) // Its rows have been read without fault.
	for _, m := range found {
		left, top, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		if left > 0 && top > 0 {
			ranges = append(ranges, Range{Top: top - 1, Left: left - 1, Bottom: bottom - 1, Right: right - 1})
		}
	}
	return ranges
}

// blueItalics returns a style like another, in which a changed cell stands out.
func (b *workbook) blueItalics(base int, shade string) (int, error) {
	style, err := b.GetStyle(base)
	if err != nil { // Some programs write no styles at all.
		style = &excelize.Style{}
	}
	font := cmp.Or(style.Font, &excelize.Font{})
	style.Font = &excelize.Font{Family: font.Family, Size: font.Size, Bold: font.Bold, Italic: true, Color: "0072B2"}
	style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{shade}}
	return b.NewStyle(style)
}

func (b *workbook) addSheet(extra extraSheet) error {
	name := extra.name
	for n := 2; !b.isFreeFor(name, extra.rows[0]); n++ {
		name = fmt.Sprint(extra.name, " ", n)
	}
	if err := b.DeleteSheet(name); err != nil {
		return err
	}
	if _, err := b.NewSheet(name); err != nil {
		return err
	}
	for i, cells := range extra.rows {
		if err := b.SetSheetRow(name, cellName(i, 0), &cells); err != nil {
			return err
		}
	}
	const width = 22
	last, _ := excelize.ColumnNumberToName(len(extra.rows[0]))
	return b.SetColWidth(name, "A", last, width)
}

// isFreeFor is true of a name that no sheet has, and of a sheet with that header and nothing written beside it.
func (b *workbook) isFreeFor(name string, header []string) bool {
	rows, err := b.GetRows(name)
	if err != nil {
		return true
	}
	hasNotes := slices.ContainsFunc(rows, func(cells []string) bool { return len(cells) > len(header) })
	return name != b.sheet && len(rows) > 0 && slices.Equal(rows[0], header) && !hasNotes
}

const legendName = "Flexion"

func (b *workbook) legend() [][]string {
	if visible, _ := b.GetSheetVisible(legendName); visible {
		return nil
	}
	rows, _ := b.GetRows(legendName)
	if len(rows) == 0 {
		return nil
	}
	return rows
}

func (b *workbook) addLegend(rows [][]string) error {
	if rows == nil {
		return nil
	}
	if err := b.addSheet(extraSheet{legendName, rows}); err != nil {
		return err
	}
	return b.SetSheetVisible(legendName, false)
}
