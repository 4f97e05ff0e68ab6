package sheet

import (
	"bufio"
	"io"
	"strings"
	"unicode"
)

// Writer writes rows of text. Errors surface in Flush.
type Writer struct {
	style Style
	out   *bufio.Writer
}

// NewWriter starts a text in a style.
func NewWriter(w io.Writer, style Style) *Writer {
	writer := &Writer{style, bufio.NewWriter(w)}
	if style.Marked {
		writer.put(byteOrderMark)
	}
	return writer
}

func (w *Writer) put(text string) { _, _ = w.out.WriteString(text) }

// Write writes a row, so that a [Reader] gives the same cells back.
func (w *Writer) Write(cells []string) {
	for i, cell := range cells {
		if i > 0 {
			w.put(string(w.style.Separator))
		}
		if w.needsQuotes(cell) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.put(cell)
	}
	if w.style.CRLF {
		w.put("\r")
	}
	w.put("\n")
}

func (w *Writer) needsQuotes(cell string) bool {
	switch {
	case cell == "":
		return false
	case w.style.AllQuoted, strings.ContainsAny(cell, "\r\n"), strings.ContainsRune(cell, w.style.Separator):
		return true
	case !strings.Contains(cell, `"`):
		return false
	case w.style.Separator != '\t':
		return true
	}
	asRead, _ := w.style.splitAtTabs(cell)
	return asRead[0] != cell
}

// Flush writes what is buffered, and returns the first error met so far.
func (w *Writer) Flush() error { return w.out.Flush() }

// LooksLikeFormula reports whether a spreadsheet would take a text file's cell for a formula.
func LooksLikeFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	return len(cell) > 1 && strings.ContainsRune("=+-@", rune(cell[0]))
}

// Inert keeps a spreadsheet from taking a text file's cell for a formula.
func Inert(cell string) string {
	if LooksLikeFormula(cell) {
		return "'" + strings.TrimSpace(cell)
	}
	return cell
}

// CouldRun is true of what looks like a formula and is more than a sign and a word, as the suffix -en
// and the clitic =mi are not. Those must reach other tools as they are, and a spreadsheet computes nothing from them.
func CouldRun(cell string) bool {
	isSpelling := func(r rune) bool { return unicode.In(r, unicode.L, unicode.M) || strings.ContainsRune("-=' ", r) }
	return LooksLikeFormula(cell) && strings.ContainsFunc(strings.TrimSpace(cell)[1:], func(r rune) bool { return !isSpelling(r) })
}
