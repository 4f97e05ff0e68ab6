package data

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the most bytes in a line.
const MaxLine = 64 << 10

// LineError is a fault in one line, after which the others can still be read.
type LineError struct {
	Name string
	Line int
	Err  error
}

func (e LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Err) }

func (e LineError) Unwrap() error { return e.Err }

// LineBreak stands for one inside a cell. A column that is passed through may hold it, and no word.
const LineBreak = "\u2028"

type line struct {
	number int
	text   string
	err    error // of a line that was read ahead
}

// lines yields the lines of a text that hold more than separators.
type lines struct {
	name   string
	reader *bufio.Reader
	number int
	inside bool // a line that was too long
	blanks bool // yield the other lines too
}

func newLines(name string, r io.Reader) *lines {
	return &lines{name: name, reader: bufio.NewReaderSize(&lineFeeds{Reader: transform.NewReader(r, textunicode.BOMOverride(transform.Nop))}, MaxLine)}
}

// lineFeeds ends every line with LF, where it ended with CRLF or with CR alone.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (f *lineFeeds) Read(p []byte) (kept int, err error) {
	n, err := f.Reader.Read(p)
	for _, b := range p[:n] {
		second := f.afterCR && b == '\n'
		if f.afterCR = b == '\r'; f.afterCR {
			b = '\n'
		}
		if !second {
			p[kept] = b
			kept++
		}
	}
	return kept, err
}

func (l *lines) errorf(number int, format string, args ...any) error {
	return LineError{l.name, number, fmt.Errorf(format, args...)}
}

// next returns io.EOF after the last line.
func (l *lines) next() (line, error) {
	for {
		content, cut, err := l.reader.ReadLine()
		if err == io.EOF {
			return line{}, err
		} else if err != nil {
			return line{}, fmt.Errorf("%s: %w", l.name, cause(err))
		}
		rest := l.inside
		if l.inside = cut; rest {
			continue
		}
		l.number++
		text := string(content)
		control := strings.IndexFunc(text, func(r rune) bool { return r < ' ' && r != '\t' })
		switch {
		case cut:
			return line{}, l.errorf(l.number, "the line is longer than %d bytes", MaxLine)
		case !utf8.ValidString(text):
			return line{}, l.errorf(l.number, "these bytes are not UTF-8 text; save the file as UTF-8")
		case control >= 0:
			return line{}, l.errorf(l.number, "control character %U is not text; save the file as UTF-8", text[control])
		case l.blanks || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && r != ',' && r != ';' }):
			return line{number: l.number, text: text}, nil
		}
	}
}

// all yields the lines that are left, and ends after an error.
func (l *lines) all() iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		for {
			if next, err := l.next(); err == io.EOF || !yield(next, err) || err != nil {
				return
			}
		}
	}
}

// EachLine calls f with every line of a text, blank or not. Errors begin with name and the line.
func EachLine(name string, r io.Reader, f func(number int, text string) error) error {
	lines := newLines(name, r)
	lines.blanks = true
	for l, err := range lines.all() {
		if err != nil {
			return err
		} else if err := f(l.number, l.text); err != nil {
			return lines.errorf(l.number, "%w", err)
		}
	}
	return nil
}

// split cuts a line into cells. Between tabs, quotes are letters; otherwise they follow CSV.
func split(text string, separator rune) ([]string, error) {
	if separator == '\t' || !strings.Contains(text, `"`) {
		return strings.Split(text, string(separator)), nil
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace = separator, true
	cells, err := r.Read()
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		err = parse.Err
	}
	return cells, err
}

// maxRecord is the most lines that a quoted cell can run over. A stray quote so costs only its row.
const maxRecord = 20

// splitRecord is split for a line whose quotes may close in the next ones, and says how many it used.
func splitRecord(text string, next []line, separator rune) (cells []string, used int, err error) {
	cells, err = split(text, separator)
	for i := 0; err != nil && i < min(len(next), maxRecord) && next[i].err == nil; i++ {
		text += LineBreak + next[i].text
		if cells, err := split(text, separator); err == nil {
			return cells, i + 1, nil
		}
	}
	return cells, 0, err
}
