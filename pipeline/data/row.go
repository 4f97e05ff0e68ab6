// Package data reads and writes tables of words: one row a lemma, its tags and its form.
package data

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/tags"
)

// MaxWord is the most characters in a lemma or form, and the most symbols in a phones column.
const MaxWord = 128

// Row is one example or query. In reinflection, Lemma is the source form.
type Row struct {
	Lemma, SourceTags, Tags, Form string

	Line  int      // in its file, from 1
	Cells []string // as read, a cell for each column of the layout
}

// Inputs is all that a model sees of a row. It is the same in any Unicode normal form, and can be a map's key.
func (r Row) Inputs() [3]string {
	return [3]string{norm.NFC.String(r.Lemma), norm.NFC.String(r.SourceTags), norm.NFC.String(r.Tags)}
}

// CheckInputs refuses a row that a model trained on that layout cannot read.
func (r Row) CheckInputs(layout Layout) error {
	if r.Lemma == "" {
		return errors.New("the lemma is empty")
	}
	if n := utf8.RuneCountInString(r.Lemma); n > MaxWord {
		return fmt.Errorf("the lemma has %d characters; the limit is %d", n, MaxWord)
	}
	if err := checkTags(layout, SourceTags, r.SourceTags); err != nil {
		return err
	}
	return checkTags(layout, Tags, r.Tags)
}

func checkTags(layout Layout, column Column, bundle string) error {
	nodes, err := tags.Parse(bundle)
	switch {
	case err != nil:
		return fmt.Errorf("bad %s: %w", column, err)
	case layout.Has(column) && len(nodes) == 0:
		return fmt.Errorf("the %s are empty", column)
	case !layout.Has(column) && len(nodes) > 0:
		return fmt.Errorf("the model takes no %s", column)
	}
	return nil
}

// Symbols splits a form into the units in which it is measured: characters, or phones.
func (l Layout) Symbols(form string) []string {
	if l.Has(Phones) {
		return strings.Fields(form)
	}
	return strings.Split(form, "")
}

// WithCells returns a row that was not read from a file, ready to be written in this layout.
func (l Layout) WithCells(row Row) Row {
	texts := map[Column]string{Lemma: row.Lemma, SourceTags: row.SourceTags, Tags: row.Tags, Form: row.Form, Phones: row.Form}
	row.Cells = nil
	for _, column := range l {
		row.Cells = append(row.Cells, texts[column])
	}
	return row
}

// row gives cells their meanings.
func (l Layout) row(line int, cells []string) Row {
	row := Row{Line: line, Cells: cells}
	for i, column := range l {
		cell := strings.TrimSpace(cells[i])
		switch column {
		case Lemma:
			row.Lemma = cell
		case SourceTags:
			row.SourceTags = cell
		case Tags:
			row.Tags = cell
		case Form:
			row.Form = cell
		case Phones:
			row.Form = strings.Join(strings.Fields(cell), " ")
		}
	}
	return row
}
