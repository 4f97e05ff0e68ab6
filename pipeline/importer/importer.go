// Package importer reads a user's files into tables for a project, and knows where each cell came from.
package importer

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// File is one of the user's. Without content, its name is a path to read.
type File struct {
	Name    string
	Content []byte
}

// BaseName is the name by which a project knows the file. A Paralex package goes by its folder's.
func (f File) BaseName() string {
	path, err := filepath.Abs(f.Name)
	if f.Content != nil || err != nil {
		return filepath.Base(f.Name)
	}
	if filepath.Base(path) == dataset.ParalexDescriptor {
		path = filepath.Dir(path)
	}
	return filepath.Base(path)
}

// Permissions returns who may read the file. One that has no path is taken to be private.
func (f File) Permissions() os.FileMode {
	if info, err := os.Stat(f.Name); err == nil && f.Content == nil {
		return info.Mode().Perm()
	}
	return 0o600
}

func (f File) open() (io.ReadCloser, error) {
	if f.Content != nil {
		return io.NopCloser(bytes.NewReader(f.Content)), nil
	}
	return files.Open(f.Name)
}

// Imported is a source that has been read. The caller closes it.
type Imported struct {
	lexicon.Source
	Notes []fault.Note // how it was read, and what looks amiss in it
	// Sheet holds its cells, and Spots those of them that have a form or could. Both are nil if it is no sheet.
	Sheet *sheet.Sheet
	Spots []Spot
	// IsList says that the sheet has a row for each form, and not for each word.
	IsList bool
	// Original is the file, if it is a dictionary or a glossed text. Its sentences are texts of the project.
	Original *texts.File
	// Fields says how each column or field was read, and Roles lists the ways that the user can choose from.
	Fields []dictionary.Field
	Roles  []string

	reader *sheet.Reader
}

// Spot is a cell of a sheet.
type Spot struct {
	lexicon.Place
	SheetRow, SheetColumn int // from 0
	Line                  int // from 1
	IsGap                 bool
}

// Close frees a workbook.
func (i *Imported) Close() {
	if i.reader != nil {
		i.reader.Close()
	}
}

// Options converts what a project remembers into what a reader takes.
func Options(o lexicon.ReadOptions) (dataset.Options, error) {
	layout, err := dataset.ParseLayout(o.Columns)
	if err != nil {
		return dataset.Options{}, fault.Setting.Errorf("%v: %w", fault.Option("columns"), err)
	}
	return dataset.Options{Columns: layout, Sheet: o.Sheet, Literal: o.Literal, SkipBad: o.SkipBad, Skip: o.Skip, Forms: o.Forms, Roles: o.Roles}, nil
}

// Read reads a paradigm table, a list, a Paralex package, a dictionary or a glossed text. A dictionary also
// gets the forms that some other texts gloss.
func Read(file File, o lexicon.ReadOptions, others ...texts.File) (*Imported, error) {
	if file.Content == nil && dataset.IsParalex(file.Name) {
		paradigms, _, err := dataset.ReadParalex(file.Name)
		if err != nil {
			return nil, err
		}
		imported := newImported(file.BaseName(), paradigms, o)
		imported.Spots = nil
		return imported, nil
	}
	content, err := file.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return ReadFrom(file.Name, content, o, others...)
}

// ReadFrom is Read for the content of one file.
func ReadFrom(name string, content io.Reader, o lexicon.ReadOptions, others ...texts.File) (*Imported, error) {
	options, err := Options(o)
	if err != nil {
		return nil, err
	}
	original, content, err := dataset.Peek(name, content)
	if err != nil {
		return nil, err
	} else if original != nil {
		return readDictionary(*original, o, options, others)
	}
	reader, err := dataset.Hints{Options: options}.Open(name, content)
	if err != nil {
		return nil, err
	}
	imported, err := readAll(reader, o)
	if err != nil {
		reader.Close()
	}
	return imported, err
}

func readDictionary(file texts.File, o lexicon.ReadOptions, options dataset.Options, others []texts.File) (*Imported, error) {
	paradigms, err := dataset.ReadDictionary(file, options, others...)
	if err != nil {
		return nil, err
	}
	imported := newImported(filepath.Base(file.Name), paradigms, o)
	file.Roles = o.Roles
	imported.Original, imported.Roles = &file, dictionary.Roles
	imported.Spots = nil
	return imported, nil
}

func readAll(reader *sheet.Reader, o lexicon.ReadOptions) (*Imported, error) {
	s, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	o.Sheet = s.Title()
	imported, err := ReadSheet(s, o)
	if err != nil {
		return nil, err
	}
	imported.Notes = slices.Concat(reader.Notes, imported.Notes)
	imported.reader = reader
	return imported, nil
}

// ReadSheet reads a paradigm table or a list from its cells.
func ReadSheet(s *sheet.Sheet, o lexicon.ReadOptions) (*Imported, error) {
	options, err := Options(o)
	if err != nil {
		return nil, err
	}
	paradigms, err := dataset.ReadParadigms(s, options)
	if err != nil {
		return nil, err
	}
	imported := newImported(filepath.Base(s.Name), paradigms, o)
	imported.Sheet = s
	imported.IsList = !paradigms.HasColumns
	return imported, nil
}

func newImported(name string, p *dataset.Paradigms, o lexicon.ReadOptions) *Imported {
	o.Literal = o.Literal || p.Literal
	imported := &Imported{Source: lexicon.Source{File: name, Options: o}, Fields: p.Fields, Roles: dataset.Roles}
	imported.Table, imported.Spots = tableOf(p)
	imported.Notes = slices.Concat(p.Notes, dataset.BadNotes(p.Name, p.Bad))
	if attested := p.Table().Attested(); len(attested.Rows) > 0 && len(p.Rare) == 0 { // Texts vary in ways that a table should not.
		imported.Notes = append(imported.Notes, dataset.Summarise(dataset.Audit(attested))...)
	}
	return imported
}

// Sample returns a table of Turkish nouns with gaps and a text, which are generated by rule.
func Sample() *Imported {
	imported, _ := ReadSheet(sheet.Of("sample", dataset.ExampleTable()), lexicon.ReadOptions{}) // It is sound.
	imported.Notes = []fault.Note{fault.Reading.At(fault.Place{}, "this sample is model-written: Turkish nouns, generated by rule, and a text of them in no meaningful order")}
	imported.Original = &texts.File{Name: imported.File, Content: dataset.ExampleText()}
	return imported
}

// Empty returns a table with no words and no columns.
func Empty(name string) *Imported {
	table := lexicon.Table{Details: []lexicon.Detail{{Name: "gloss", Role: lexicon.Gloss}}}
	return &Imported{Source: lexicon.Source{File: name, Table: table}}
}

// Glance returns the columns of a file that could not be read, or nothing if it has no cells either.
func Glance(file File, o lexicon.ReadOptions) []dictionary.Field {
	content, err := file.open()
	if err != nil {
		return nil
	}
	defer content.Close()
	reader, err := dataset.Hints{Options: dataset.Options{Sheet: o.Sheet}}.Open(file.Name, content)
	if err != nil {
		return nil
	}
	defer reader.Close()
	var rows [][]string
	for _, row := range reader.Sample() {
		rows = append(rows, row.Cells)
	}
	return dataset.Glance(sheet.Of(file.Name, rows), o.Roles)
}
