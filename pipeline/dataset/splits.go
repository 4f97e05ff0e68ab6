package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/texts"
)

// Source is where a table comes from: a file, or else rows at hand. The zero value is no table.
type Source struct {
	Name string // the path, unless there are Rows
	Rows []Row
	// Table, if set, has been checked already. Its rows may lack a lemma.
	Table *Table
}

func (s Source) read(hints Hints) (*Table, error) {
	if s.Table != nil {
		return s.Table, nil
	}
	if s.Rows != nil {
		return Of(s.Name, s.Rows, hints.Model)
	}
	return ReadFile(s.Name, hints)
}

// Sources are a run's data. Only Train is needed.
type Sources struct {
	Train, Dev, Test Source
	Languages        []LanguageSources // in the place of those three, for a model of several
	Options
	// With Folds, Train is parted by lemma, and the part numbered Fold, from 1, is the test.
	Fold, Folds int

	Words    string        // the file of a secondary task's words
	Language *g2p.Language // of a phonological method
	// Texts are files for evidence, unless the Corpus has been read already.
	Texts  []string
	Corpus *texts.Corpus
}

// Paths lists the files that are read.
func (s Sources) Paths() []string {
	paths := append([]string{s.Words}, s.Texts...)
	for _, source := range []Source{s.Train, s.Dev, s.Test} {
		if source.Rows == nil && source.Table == nil {
			paths = append(paths, source.Name)
		}
	}
	for _, language := range s.Languages {
		paths = append(paths, language.Train.Name, language.Dev.Name, language.Test.Name)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Splits are a run's tables. Dev and Test may be nil, and Test may have no forms.
type Splits struct {
	Train     *Table // with a row for each attested form
	Dev, Test *Table
	Words     *Words        // nil unless a file gives them
	Corpus    *texts.Corpus // likewise
	Language  *g2p.Language // nil unless one was named
	Languages []string      // of the rows, if there are several
	Notes     []fault.Note  // how they were read, and what was passed over
}

// HeldOut yields the dev and test tables that there are, by name.
func (s Splits) HeldOut() iter.Seq2[string, *Table] {
	return func(yield func(string, *Table) bool) {
		if s.Dev != nil && !yield("dev", s.Dev) {
			return
		}
		if s.Test != nil {
			yield("test", s.Test)
		}
	}
}

// Tables lists the tables that there are, the training table first.
func (s Splits) Tables() []*Table {
	tables := []*Table{s.Train}
	for _, table := range s.HeldOut() {
		tables = append(tables, table)
	}
	return tables
}

func (s Sources) readSplits(train, dev, test Source) (Splits, error) {
	if train.Name == "" {
		return Splits{}, fault.Setting.Errorf("no training data was given")
	}
	tables, err := ReadTables([]Source{train, dev, test}, s.Options)
	if err != nil {
		return Splits{}, err
	}
	if s.Folds > 0 && tables[2] != nil && test.Name != exampleTest {
		return Splits{}, fault.Setting.At(fault.In(test.Name), "would not be scored, since with %v each test is a part of the training file; leave it out", fault.Option("folds"))
	} else if s.Folds > 0 {
		if tables[0], tables[2], err = tables[0].HoldOut(s.Fold, s.Folds, DefaultSeed); err != nil {
			return Splits{}, err
		}
	}
	splits := Splits{Train: tables[0].Attested(), Dev: tables[1], Test: tables[2]}
	if splits.Dev != nil && splits.Dev.Covered() {
		return Splits{}, splits.Dev.CheckForms(false)
	}
	for _, table := range splits.Tables() {
		splits.Notes = append(splits.Notes, table.AllNotes()...)
	}
	return splits, nil
}

// Read reads and checks the data.
func (s Sources) Read() (splits Splits, err error) {
	if s.Languages == nil {
		splits, err = s.readSplits(s.Train, s.Dev, s.Test)
	} else {
		splits, err = s.readLanguages()
	}
	if err != nil {
		return Splits{}, err
	}
	splits.Language = s.Language
	splits.Corpus = s.Corpus
	if s.Texts != nil {
		if splits.Corpus, err = texts.ReadPaths(s.Texts...); err != nil {
			return Splits{}, err
		}
	}
	if s.Words != "" {
		splits.Words, err = ReadWords(s.Words)
		if err != nil {
			return Splits{}, err
		}
		splits.Words.DrawFromTreebank(DefaultSeed)
		splits.Notes = append(splits.Notes, splits.Words.Notes...)
	}
	if s.Language != nil {
		splits.Notes = append(splits.Notes, uncoveredLetters(splits.Train, s.Language)...)
	}
	return splits, nil
}

// BadNotes tells of the rows that were left out because they could not be read.
func BadNotes(file string, bad []error) []fault.Note {
	if len(bad) == 0 {
		return nil
	}
	var tally fault.Tally
	for _, err := range bad {
		_, place := fault.Describe(err)
		tally.Add(place.Line)
	}
	return tally.Notes(fault.Reading, file, "%d of the rows could not be read, and are left out")
}

// UncoveredLetters is the text of a tally of rows whose letters a language's rules lack.
const UncoveredLetters = "letters that the rules lack were passed through in %d of the rows"

func uncoveredLetters(table *Table, language *g2p.Language) []fault.Note {
	var tally fault.Tally
	for _, row := range table.Rows {
		text := row.Lemma
		if table.Layout.Has(Form) {
			text += " " + row.Form
		}
		if letters := language.Uncovered(language.Phonemes(text)); letters != nil {
			tally.Add(row.Line, letters...)
		}
	}
	return tally.Notes(fault.Unknown, table.Name, UncoveredLetters)
}

// ReadTables reads a training table, then others of its layout, which have all their forms or none.
// A zero source gives nil.
func ReadTables(sources []Source, o Options) ([]*Table, error) {
	tables := make([]*Table, len(sources))
	for i, source := range sources {
		if source.Name == "" {
			continue
		}
		hints := Hints{Options: o, Training: true}
		if i > 0 {
			hints = Hints{Options: o, Model: tables[0].Layout, Like: tables[0].Fields}
		}
		table, err := source.read(hints)
		if err == nil && (i == 0 || !table.Covered()) {
			err = table.CheckForms(o.SkipBad)
		}
		if _, bad := errors.AsType[BadRow](err); bad {
			return nil, fault.Input.Errorf("%w (%v goes on without such rows)", err, fault.Option("skip-bad"))
		} else if err != nil {
			return nil, err
		}
		tables[i] = table
	}
	return tables, nil
}

// LanguageRules is the key of one fingerprint.
const LanguageRules = "the --lang rules"

// Fingerprints identifies each input, under the name that saved runs have for it.
func (s Splits) Fingerprints() map[string]string {
	prints := map[string]string{"the train file": s.Train.Fingerprint()}
	for name, table := range s.HeldOut() {
		prints["the "+name+" file"] = table.Fingerprint()
	}
	if s.Train.Helpers != nil {
		prints["the --helper weights"] = fmt.Sprint(s.Train.Helpers)
	}
	if s.Words != nil {
		prints["the --aux-words file"] = s.Words.SHA256
	}
	if s.Corpus != nil {
		prints["the --text files"] = s.Corpus.ID()
	}
	if s.Language != nil {
		rules, _ := s.Language.MarshalText()
		prints[LanguageRules] = fmt.Sprintf("%x", sha256.Sum256(rules))
	}
	return prints
}

// Fingerprints identifies the options that change which rows a file gives, beyond its layout.
func (o Options) Fingerprints() map[string]string {
	prints := map[string]string{}
	for name, value := range map[string]any{"sheet": o.Sheet, "literal": o.Literal, "skip": o.Skip, "forms": o.Forms, "role": o.Roles} {
		if text := fmt.Sprint(value); text != "" && text != "false" && text != "[]" && text != "map[]" {
			prints["--"+name] = text
		}
	}
	return prints
}
