package sheet

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// MaxLine is the most bytes in a line.
const MaxLine = 64 << 10

const byteOrderMark = "\ufeff"

// line is a line of text, or the fault that kept it from being one.
type line struct {
	number int
	text   string
	ending string
	err    error
}

// lines cuts a text at LF, CRLF or CR.
type lines struct {
	name     string
	input    io.Reader
	live     *liveInput // the same, if it may pause
	buffer   []byte     // read, and not yet returned
	space    []byte
	end      error // that stopped the input
	number   int
	overlong bool // the buffer begins inside a line that was too long
}

func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func newLines(name string, decoded io.Reader) *lines {
	l := &lines{name: name, input: decoded, space: make([]byte, 2*MaxLine)}
	l.live, _ = decoded.(*liveInput)
	return l
}

// findEnd returns where the buffer's first line ends and where the next begins, or -1 twice.
func (l *lines) findEnd() (end, next int) {
	end = bytes.IndexByte(l.buffer, '\n')
	within := l.buffer
	if end >= 0 {
		within = l.buffer[:end]
	}
	cr := bytes.IndexByte(within, '\r')
	switch {
	case cr < 0 && end < 0, cr == len(l.buffer)-1 && l.end == nil: // An LF may follow that CR.
		return -1, -1
	case cr < 0:
		return end, end + 1
	case cr+1 == end:
		return cr, end + 1
	}
	return cr, cr + 1
}

func (l *lines) fill() {
	kept := copy(l.space, l.buffer)
	n, err := l.input.Read(l.space[kept:])
	l.buffer = l.space[:kept+n]
	l.end = err
}

// ready reports whether next would return without waiting on an input that has paused.
func (l *lines) ready() bool {
	for l.live != nil && l.end == nil && len(l.buffer) <= MaxLine {
		if end, _ := l.findEnd(); end >= 0 {
			break
		}
		if l.live.paused() {
			return false
		}
		l.fill()
	}
	return true
}

// next returns io.EOF after the last line. A fault in one line is that line's, and not an error.
func (l *lines) next() (line, error) {
	for {
		end, next := l.findEnd()
		switch {
		case end >= 0:
		case len(l.buffer) > MaxLine:
			end = len(l.buffer)
			next = len(l.buffer)
		case l.end == nil:
			l.fill()
			continue
		case l.end != io.EOF:
			return line{}, fault.Input.At(fault.In(l.name), "%w", files.Cause(l.end))
		case len(l.buffer) == 0:
			return line{}, io.EOF
		default:
			end = len(l.buffer)
			next = len(l.buffer)
		}
		content, ending := l.buffer[:end], l.buffer[end:next]
		l.buffer = l.buffer[next:]
		sequel := l.overlong
		l.overlong = len(ending) == 0
		if !sequel {
			l.number++
			return l.check(content, ending), nil
		}
	}
}

func (l *lines) check(content, ending []byte) line {
	found := line{number: l.number, ending: "\n"}
	if string(ending) == "\r\n" {
		found.ending = "\r\n"
	}
	place := fault.At(l.name, l.number)
	switch {
	case len(content) > MaxLine:
		found.err = fault.Input.At(place, "%w", ErrLongLine)
	case !utf8.Valid(content):
		found.err = fault.Input.At(place, "these bytes are not UTF-8 text; save the file as UTF-8")
	case bytes.IndexByte(content, 0) >= 0:
		found.err = fault.Input.At(place, "control character U+0000 is not text; save the file as UTF-8")
	default:
		// Where files were joined, each may have brought a byte-order mark.
		found.text = strings.TrimPrefix(string(content), byteOrderMark)
	}
	return found
}

// ErrLongLine is the fault of a line that is past [MaxLine]. Reading on means passing all of it.
var ErrLongLine = fmt.Errorf("the line is longer than %d bytes", MaxLine)

// EachLine calls f with every line of a text, blank or not. Errors begin with name and the line.
func EachLine(name string, r io.Reader, f func(number int, text string) error) error {
	input := newLines(name, decoded(r))
	for {
		l, err := input.next()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case l.err != nil:
			return l.err
		}
		if err := f(l.number, l.text); err != nil {
			return fault.Input.At(fault.At(name, l.number), "%w", err)
		}
	}
}
