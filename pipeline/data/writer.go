package data

import (
	"bufio"
	"encoding/csv"
	"io"
	"slices"
	"strings"
)

// Writer writes rows back in the format they were read in. Errors surface in Flush.
type Writer struct {
	format Format
	out    *bufio.Writer
	quoted *csv.Writer // nil between tabs, where quotes are letters
}

// NewWriter starts with the format's header, if it has one, and the names of any extra columns.
func NewWriter(w io.Writer, format Format, extra ...string) *Writer {
	writer := &Writer{format: format, out: bufio.NewWriter(w)}
	if format.Separator != '\t' {
		writer.quoted = csv.NewWriter(writer.out)
		writer.quoted.Comma = format.Separator
	}
	if format.Header != nil {
		writer.write(slices.Concat(format.Header, extra))
	}
	return writer
}

// Write writes a row that was read in this format, with form in its output column.
func (w *Writer) Write(row Row, form string, extra ...string) {
	cells := slices.Concat(row.Cells, extra)
	cells[w.format.Layout.Output()] = form
	w.write(cells)
}

// Write writes the table's header and rows as they were read.
func (t *Table) Write(out io.Writer) error {
	w := NewWriter(out, t.Format)
	for _, row := range t.Rows {
		w.write(row.Cells)
	}
	return w.Flush()
}

func (w *Writer) write(cells []string) {
	if w.quoted != nil {
		_ = w.quoted.Write(cells)
		return
	}
	_, _ = w.out.WriteString(strings.Join(cells, "\t") + "\n")
}

// Flush writes what is buffered and returns the first error met so far.
func (w *Writer) Flush() error {
	if w.quoted != nil {
		w.quoted.Flush()
	}
	return w.out.Flush()
}
