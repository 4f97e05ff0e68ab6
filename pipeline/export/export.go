// Package export writes a lexicon in the formats of other tools.
package export

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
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
	// Details says that it can hold those that the user names.
	Details bool

	write func(t *Table, name string) (Files, error)
}

// Table is a project as it is to leave.
type Table struct {
	*lexicon.Project
	lexicon.Spelling
	// Published are the details that may be written, unless the format is the user's own copy.
	Published []lexicon.Detail
	Given     language.Tag // by the user; the spelling's may only say how letters change their case
	Imprint   Imprint
	originals func() ([]texts.File, error)
	tags      map[int]string
}

// Options choose what leaves a project.
type Options struct {
	MinConfidence float64  // of the guesses, as it is shown
	Details       []string // the names of those to publish beside the gloss
	Language      language.Tag
	Imprint       Imprint
	// Originals returns the dictionaries that the project was imported from. It may be nil.
	Originals func() ([]texts.File, error)
}

// NewTable leaves out of a project what the options do not allow.
func NewTable(p *lexicon.Project, o Options) (*Table, error) {
	var words []*lexicon.Word
	for word := range p.Present() {
		words = append(words, word.Without(func(guess lexicon.Cell) bool { return !dataset.Reaches(guess.Confidence, o.MinConfidence) }))
	}
	t := &Table{Project: p.With(words...), Spelling: lexicon.SpellingOf(&p.Table, o.Language), Given: o.Language, Imprint: o.Imprint, originals: o.Originals, tags: p.Tags()}
	var names []string
	for _, detail := range p.Details {
		names = append(names, detail.Name)
		isNamed := slices.ContainsFunc(o.Details, func(name string) bool { return strings.EqualFold(name, detail.Name) })
		if isNamed || detail.Role == lexicon.Gloss || detail.Role == lexicon.PartOfSpeech { // That is one of a word's tags.
			t.Published = append(t.Published, detail)
		}
	}
	for _, name := range o.Details {
		if !slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(name, known) }) {
			return nil, fault.Setting.Errorf("%v: the project has no column %q, only %q", fault.Option("details"), name, names)
		}
	}
	return t, nil
}

// Formats lists all that there are.
var Formats = []Format{
	{Name: "unimorph", Ending: ".tsv", Unmarked: true, write: uniMorph},
	{Name: "paralex", Folder: true, Details: true, write: paralex},
	{Name: "lexc", Ending: ".lexc", write: lexc},
	{Name: "hunspell", write: hunspell},
	{Name: "oxt", Ending: ".oxt", write: oxt},
	{Name: "html", Ending: ".html", Details: true, write: conjugator},
	{Name: "lift", Ending: ".lift", Details: true, write: lift},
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
func (f Format) Write(t *Table, name string) (Files, error) { return f.write(t, name) }

// entry is one form of a word.
type entry struct {
	lemma, form, tags string
	cell              lexicon.Cell
}

func (e entry) isGuess() bool { return e.cell.Kind == lexicon.Guessed }

// entries yields a word's attested and guessed forms.
func entries(t *Table, word *lexicon.Word) iter.Seq[entry] {
	lemma := word.Name()
	return func(yield func(entry) bool) {
		for _, cell := range word.Cells {
			for _, form := range cell.Forms() {
				if !yield(entry{lemma, form, t.tags[cell.Column], cell}) {
					return
				}
			}
		}
	}
}

// uniMorph has a row of lemma, form and tags for each form, and an empty line after each word.
func uniMorph(t *Table, name string) (Files, error) {
	var out bytes.Buffer
	for word := range t.Present() {
		before := out.Len()
		for e := range entries(t, word) {
			fmt.Fprintf(&out, "%s\t%s\t%s\n", harmless(e.lemma), harmless(e.form), harmless(e.tags))
		}
		if out.Len() > before {
			out.WriteString("\n")
		}
	}
	return Files{name: out.Bytes()}, nil
}

// harmless gives a word a leading apostrophe if a spreadsheet could compute something from it. Flexion's readers drop that.
func harmless(word string) string {
	if sheet.CouldRun(word) {
		return sheet.Inert(word)
	}
	return word
}
