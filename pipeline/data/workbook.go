package data

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"
)

// MaxWorkbook is the most bytes that a workbook may unpack to.
const MaxWorkbook = 256 << 20

// IsWorkbook goes by a file's name.
func IsWorkbook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".xlsx") }

// openWorkbook reads an XLSX file, which the caller closes.
func openWorkbook(name string, r io.Reader) (*excelize.File, error) {
	book, err := excelize.OpenReader(io.LimitReader(r, MaxWorkbook), excelize.Options{UnzipSizeLimit: MaxWorkbook})
	if err != nil {
		return nil, fmt.Errorf("%s: is not an XLSX workbook of at most %d MB: %w", name, MaxWorkbook>>20, err)
	}
	return book, nil
}

// firstSheet returns the name of the first sheet that has any text, and that text with a line for
// each row and tabs between cells. The notes name the other sheets that have some.
func firstSheet(name string, book *excelize.File) (sheet string, text []byte, notes []string, err error) {
	for _, candidate := range book.GetSheetList() {
		content, err := sheetText(book, candidate)
		switch empty := err == nil && len(bytes.TrimSpace(content)) == 0; {
		case empty:
		case sheet != "":
			notes = append(notes, fmt.Sprintf("%s: only sheet %q was read, not %q", name, sheet, candidate))
		case err != nil:
			return "", nil, nil, fmt.Errorf("%s:%w", name, err)
		default:
			sheet, text = candidate, content
		}
	}
	return sheet, text, notes, nil
}

var breaks = strings.NewReplacer("\r\n", LineBreak, "\r", LineBreak, "\n", LineBreak, "\t", LineBreak)

// sheetText's errors begin with the row.
func sheetText(book *excelize.File, sheet string) (text []byte, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, fmt.Errorf("1: %w", err)
	}
	defer func() { _ = rows.Close() }()
	number := 1
	for ; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
		for _, cell := range cells {
			if strings.ContainsAny(cell, "\t\r\n") {
				cell = breaks.Replace(strings.TrimSpace(cell))
			}
			text = append(append(text, cell...), '\t')
		}
		// A row of one cell keeps its tab, which shows that commas part nothing.
		if len(cells) > 1 {
			text = text[:len(text)-1]
		}
		if text = append(text, '\n'); len(text) > MaxWorkbook {
			return nil, fmt.Errorf("%d: the sheet holds more than %d MB of text", number, MaxWorkbook>>20)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, fmt.Errorf("%d: %w", number, err)
	}
	return text, nil
}

// tableLines returns the lines of a text, or the rows of a workbook as lines.
func tableLines(name string, r io.Reader) (*lines, []string, error) {
	if !IsWorkbook(name) {
		return newLines(name, r), nil, nil
	}
	book, err := openWorkbook(name, r)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = book.Close() }()
	_, text, notes, err := firstSheet(name, book)
	return newLines(name, bytes.NewReader(text)), notes, err
}
