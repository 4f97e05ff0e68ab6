// Package sheet reads and writes cells, in TSV, CSV and XLSX files. It knows nothing of what they mean.
//
// A [Reader] streams rows, and a [Sheet] holds all of them so that some cells can be changed.
package sheet

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/fault"
)

// sampled is how many rows are read ahead to tell a file's style and meaning.
const sampled = 500

// Row is a row of cells, or the fault that kept a line from being one.
type Row struct {
	Line  int // where it begins, from 1
	Cells []string
	Err   error
}

// Blank reports whether a row is sound, and holds nothing but spaces and separators.
func (r Row) Blank() bool {
	return r.Err == nil && !slices.ContainsFunc(r.Cells, func(cell string) bool { return !isBlank(cell) })
}

func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && r != ',' && r != ';' })
}

// Trim leaves out the empty cells at the end of a row, which spreadsheets add and drop at will.
func Trim(cells []string) []string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// OnlyTabs is the [Sense] of a file whose cells may hold commas and semicolons, and that has no other separator than tabs.
func OnlyTabs([][]string) int { return Senseless }

// Options say how to read a file.
type Options struct {
	// Sense chooses among a text's separators, and among a workbook's sheets.
	Sense Sense
	// Sheet names the sheet of a workbook to read.
	Sheet string
	// Live says that the input may wait for answers before it goes on.
	Live bool
}

// source gives the rows of a text or a workbook.
type source interface {
	next() (Row, error)
	ready() bool
	close()
}

// Reader streams the rows of a file.
type Reader struct {
	Name  string
	Style Style
	Notes []fault.Note

	source source
	ahead  []Row
	book   *workbook // nil for text
}

var otherFiles = map[string]string{".pdf": "a PDF", ".doc": "a Word file", ".docx": "a Word file", ".rtf": "a Word file", ".odt": "a text document"}

// NewReader reads a workbook if name ends in .xlsx, and otherwise text. Errors begin with name and
// the line. The caller closes the reader.
func NewReader(name string, r io.Reader, o Options) (*Reader, error) {
	reader := &Reader{Name: name, Style: Plain}
	var err error
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, extension):
		return nil, fault.Input.At(fault.In(name), "this kind of workbook is not read; save it as .xlsx")
	case otherFiles[extension] != "":
		return nil, fault.Input.At(fault.In(name), "is %s, and no table; copy its table into a spreadsheet, and save that as .xlsx", otherFiles[extension])
	case IsWorkbook(name):
		err = reader.openWorkbook(r, o)
	case o.Sheet != "":
		return nil, fault.Setting.At(fault.In(name), "is text, so %v does not apply", fault.Option("sheet"))
	default:
		err = reader.openText(r, o)
	}
	if err == nil {
		reader.ahead, err = sample(reader.source)
	}
	if err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}

// sample reads a source's first rows, or those up to a pause.
func sample(s source) (rows []Row, err error) {
	for filled := 0; filled < sampled && len(rows) < MaxCells && (filled == 0 || s.ready()); {
		row, err := s.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, row)
		if errors.Is(row.Err, ErrLongLine) {
			break
		}
		if !row.Blank() {
			filled++
		}
	}
	return rows, nil
}

// Sample returns the first rows that are not blank. It is for use before [Reader.Read].
func (r *Reader) Sample() []Row { return slices.DeleteFunc(slices.Clone(r.ahead), Row.Blank) }

// Read returns the next row, blank or not, or io.EOF.
func (r *Reader) Read() (Row, error) {
	if len(r.ahead) == 0 {
		return r.source.next()
	}
	row := r.ahead[0]
	r.ahead = r.ahead[1:]
	return row, nil
}

// Ready reports whether Read would return at once. It is false only when a live input has paused.
func (r *Reader) Ready() bool { return len(r.ahead) > 0 || r.source.ready() }

// Close frees what the reader holds, and leaves its input open.
func (r *Reader) Close() {
	if r.source != nil {
		r.source.close()
		r.source = nil
	}
	if r.book != nil {
		_ = r.book.Close()
		r.book = nil
	}
}

// text is the source of a TSV or CSV file.
type text struct {
	lines *lines
	style Style
	ahead []line
}

func (r *Reader) openText(input io.Reader, o Options) error {
	buffered := bufio.NewReader(input)
	start, _ := buffered.Peek(1) // Reading on reports any fault.
	input = buffered
	marked := false
	if len(start) > 0 && start[0] >= byteOrderMark[0] { // Otherwise the decoder could only wait for its three bytes.
		start, _ = buffered.Peek(len(byteOrderMark))
		marked = string(start) == byteOrderMark
		input = decoded(buffered)
	}
	if o.Live {
		input = newLiveInput(input)
	}
	t := &text{lines: newLines(r.Name, input)}
	r.source = t
	for filled := 0; filled < sampled && len(t.ahead) < MaxCells && (filled == 0 || t.lines.ready()); {
		l, err := t.lines.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		t.ahead = append(t.ahead, l)
		if errors.Is(l.err, ErrLongLine) {
			break
		}
		if l.err != nil || !isBlank(l.text) {
			filled++
		}
	}
	t.style = guessStyle(t.ahead, o.Sense)
	t.style.Marked = marked
	r.Style = t.style
	return nil
}

func (t *text) next() (Row, error) {
	if len(t.ahead) == 0 {
		l, err := t.lines.next()
		if err != nil {
			return Row{}, err
		}
		if l.err == nil && !strings.Contains(l.text, `"`) { // as most are
			return Row{Line: l.number, Cells: strings.Split(l.text, string(t.style.Separator))}, nil
		}
		t.ahead = append(t.ahead, l)
	}
	first := t.ahead[0]
	cells, used, err := t.style.record(first, t.peek)
	t.ahead = t.ahead[used:]
	if err != nil {
		first.err = fault.Input.At(fault.At(t.lines.name, first.number), "%w", err)
	}
	row := Row{Line: first.number, Err: first.err}
	if row.Err == nil {
		row.Cells = cells
	}
	return row, nil
}

// peek returns a line after the next. Between tabs an open quote may be a letter, and is not waited on.
func (t *text) peek(n int) (line, bool) {
	for len(t.ahead) <= n {
		if t.style.Separator == '\t' && !t.lines.ready() {
			return line{}, false
		}
		l, err := t.lines.next()
		if err != nil { // It comes again in its turn.
			return line{}, false
		}
		t.ahead = append(t.ahead, l)
	}
	return t.ahead[n], true
}

func (t *text) ready() bool { return len(t.ahead) > 0 || t.lines.ready() }

func (t *text) close() {
	if t.lines.live != nil {
		t.lines.live.close()
	}
}
