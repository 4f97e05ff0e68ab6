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

type line struct {
	number int
	text   string
}

// lines yields the lines of a text that hold more than separators.
type lines struct {
	name    string
	scanner *bufio.Scanner
	number  int
	blanks  bool // yield the other lines too
}

func newLines(name string, r io.Reader) *lines {
	scanner := bufio.NewScanner(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, MaxLine)
	return &lines{name: name, scanner: scanner}
}

func (l *lines) errorf(number int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", l.name, number, fmt.Errorf(format, args...))
}

// next returns io.EOF after the last line.
func (l *lines) next() (line, error) {
	for l.scanner.Scan() {
		l.number++
		text := l.scanner.Text()
		if !utf8.ValidString(text) {
			return line{}, l.errorf(l.number, "these bytes are not UTF-8 text; save the file as UTF-8")
		}
		if i := strings.IndexFunc(text, func(r rune) bool { return r < ' ' && r != '\t' }); i >= 0 {
			return line{}, l.errorf(l.number, "control character %U is not text; save the file as UTF-8 with LF or CRLF line ends", text[i])
		}
		if l.blanks || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && r != ',' && r != ';' }) {
			return line{l.number, text}, nil
		}
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return line{}, l.errorf(l.number+1, "the line is longer than %d bytes", MaxLine)
	case err != nil:
		return line{}, fmt.Errorf("%s: %w", l.name, cause(err))
	}
	return line{}, io.EOF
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
