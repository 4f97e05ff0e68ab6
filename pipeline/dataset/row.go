// Package dataset says what the cells of a file mean, and holds what is done with whole data sets:
// auditing, sampling and splitting.
//
// A file is a list, with a row for each form, or a paradigm table, with a row for each word. [Read]
// tells which, and gives a [Table] of rows for either. [ReadCell] is the one account of what the
// text of a cell can stand for.
package dataset

import (
	"cmp"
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
	Lemma, SourceTags, Tags string
	Form                    string // the first, if there are variants; empty if none is attested
	// Special is set if the form's cell held anything but one form, or nothing.
	Special *Cell

	// Word tells the words of a paradigm table apart, from 1. In a list it is 0, and the lemma does.
	Word int
	// Properties holds the word's, such as gender=f, a line for each. Only a model that uses evidence reads them.
	Properties string
	// Language names the row's, for a model of several.
	Language string
	// Frequency is how often the form occurs, if its list says.
	Frequency float64

	Line  int      // in its file, from 1
	Cells []string // as read, a cell for each column of the layout
}

// Cell returns what the row's form was read from.
func (r Row) Cell() Cell {
	switch {
	case r.Special != nil:
		return *r.Special
	case r.Form == "":
		return Cell{Kind: Gap}
	}
	return Cell{Kind: Attested, Text: r.Form, Forms: []string{r.Form}}
}

// withCell gives a row the form, if any, that a cell attests.
func (r Row) withCell(cell Cell) Row {
	if cell.Kind == Attested {
		r.Form = cell.Forms[0]
	}
	if cell.Text != r.Form {
		r.Special = &cell
	}
	return r
}

// Inputs is all that a model sees of a row. It is the same in any Unicode normal form, and can be a map's key.
func (r Row) Inputs() [3]string {
	return [3]string{norm.NFC.String(r.Lemma), norm.NFC.String(r.SourceTags), norm.NFC.String(r.Tags)}
}

// CheckInputs refuses a row that a model trained on that layout cannot read.
func (r Row) CheckInputs(layout Layout) error {
	if err := r.checkLemma(); err != nil {
		return err
	}
	if err := checkTags(layout, SourceTags, r.SourceTags); err != nil {
		return err
	}
	return checkTags(layout, Tags, r.Tags)
}

// checkCell refuses a cell of a paradigm that could not be learnt or guessed. Its word need have no lemma.
func (r Row) checkCell() error {
	err := checkTags(Inflection, Tags, r.Tags)
	if r.Lemma != "" {
		err = cmp.Or(r.checkLemma(), err)
	}
	if r.Cell().Kind == Attested {
		err = cmp.Or(err, r.CheckForm(Inflection))
	}
	return err
}

func (r Row) checkLemma() error {
	if r.Lemma == "" {
		return errors.New("the lemma is empty")
	}
	return checkWord("lemma", r.Lemma, utf8.RuneCountInString(r.Lemma))
}

// CheckForm refuses a row whose form cannot be learnt or scored.
func (r Row) CheckForm(layout Layout) error {
	if r.Special == nil {
		return layout.checkForm(r.Form)
	}
	for _, form := range r.Special.Forms {
		if err := layout.checkForm(form); err != nil {
			return err
		}
	}
	return nil
}

var errEmptyForm = errors.New("the form is empty")

func (l Layout) checkForm(form string) error {
	if form == "" {
		return errEmptyForm
	}
	if l.Has(Phones) {
		return checkWord("form", form, 1+strings.Count(form, " "))
	}
	return checkWord("form", form, utf8.RuneCountInString(form))
}

func checkWord(what, word string, length int) error {
	switch {
	case length > MaxWord:
		return fmt.Errorf("the %s has %d characters; the limit is %d", what, length, MaxWord)
	case !utf8.ValidString(word):
		return fmt.Errorf("the %s is not UTF-8 text", what)
	case hasBreak(word):
		return fmt.Errorf("the %s holds a tab, a line break or another control character", what)
	}
	return nil
}

func hasBreak(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' {
			return true
		}
	}
	return false
}

func checkTags(layout Layout, column Column, bundle string) error {
	nodes, err := tags.Parse(bundle)
	switch {
	case err != nil:
		return fmt.Errorf("bad %s: %w", column, err)
	case hasBreak(bundle):
		return fmt.Errorf("the %s hold a tab, a line break or another control character", column)
	case layout.Has(column) && len(nodes) == 0:
		return fmt.Errorf("the %s are empty", column)
	case !layout.Has(column) && len(nodes) > 0:
		return fmt.Errorf("the model takes no %s", column)
	}
	return nil
}

// LearnScheme observes how rows write their tags. If there is a base, its way of cutting them is kept.
func LearnScheme(rows []Row, base *tags.Scheme) tags.Scheme {
	usages := make([]tags.Usage, 0, len(rows))
	sources := map[string]bool{"": true}
	for _, row := range rows {
		usages = append(usages, tags.Usage{Bundle: row.Tags, Lemma: row.Lemma, Form: row.Form})
		if !sources[row.SourceTags] {
			sources[row.SourceTags] = true
			usages = append(usages, tags.Usage{Bundle: row.SourceTags})
		}
	}
	return tags.Learn(usages, base)
}
