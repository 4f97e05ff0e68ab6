// Package export writes a lexicon in the formats of other tools.
package export

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// Files are what an export consists of, by name.
type Files map[string][]byte

// Format is a way to write a lexicon.
type Format struct {
	Name string
	// Ending is the usual one of its file's name. A format of several files has none.
	Ending string
	// Folder says that its files have names of their own, and go in a folder.
	Folder bool
	// Unmarked says that its guesses cannot be told from attested forms.
	Unmarked bool

	write func(t *lexicon.Table, name string) (Files, error)
}

// Formats lists all that there are.
var Formats = []Format{
	{Name: "unimorph", Ending: ".tsv", Unmarked: true, write: uniMorph},
	{Name: "paralex", Folder: true, write: paralex},
	{Name: "lexc", Ending: ".lexc", write: lexc},
	{Name: "hunspell", write: hunspell},
	{Name: "html", Ending: ".html", write: conjugator},
	{Name: "xlsx", Ending: ".xlsx", write: workbook},
}

// Find returns the format that has a name.
func Find(name string) (Format, bool) {
	at := slices.IndexFunc(Formats, func(f Format) bool { return f.Name == name })
	if at < 0 {
		return Format{}, false
	}
	return Formats[at], true
}

// Write returns the format's files for a table. name is that of its one file, or the start of its files' names.
func (f Format) Write(t *lexicon.Table, name string) (Files, error) { return f.write(t, name) }

// Above returns the table without the guesses that are less sure than some confidence.
func Above(t *lexicon.Table, least float64) *lexicon.Table {
	changed := map[int]*lexicon.Word{}
	for number, word := range t.Present() {
		var emptied []lexicon.Cell
		for _, cell := range word.Cells {
			if cell.Kind == lexicon.Guessed && cell.Confidence < least {
				emptied = append(emptied, lexicon.Cell{Column: cell.Column, Kind: lexicon.Gap})
			}
		}
		changed[number] = word.With(emptied...)
	}
	return t.With(changed)
}

// entry is one form of a word.
type entry struct {
	lemma, form, tags string
	cell              lexicon.Cell
}

func (e entry) isGuess() bool { return e.cell.Kind == lexicon.Guessed }

// entries yields a word's attested and guessed forms.
func entries(t *lexicon.Table, word *lexicon.Word) iter.Seq[entry] {
	lemma := word.Name()
	return func(yield func(entry) bool) {
		for _, cell := range word.Cells {
			for _, form := range cell.Forms() {
				if !yield(entry{lemma, form, t.Columns[cell.Column], cell}) {
					return
				}
			}
		}
	}
}

// uniMorph has a row of lemma, form and tags for each form, and an empty line after each word.
func uniMorph(t *lexicon.Table, name string) (Files, error) {
	var out bytes.Buffer
	for _, word := range t.Present() {
		before := out.Len()
		for e := range entries(t, word) {
			fmt.Fprintf(&out, "%s\t%s\t%s\n", e.lemma, e.form, e.tags)
		}
		if out.Len() > before {
			out.WriteString("\n")
		}
	}
	return Files{name: out.Bytes()}, nil
}
