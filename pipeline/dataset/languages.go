package dataset

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/sheet"
)

// LanguageSources are one language's data, for a model of several.
type LanguageSources struct {
	Name             string
	Train, Dev, Test Source
	// Weight, if above 0, makes it a helper. All its rows are trained on, and each counts for that much.
	Weight float64
}

// MaxWeight is the most that a helper language's rows can count for.
const MaxWeight = 1000

// readLanguages reads each language's files by themselves, then joins the tables of each split.
func (s Sources) readLanguages() (joined Splits, err error) {
	if err := s.checkLanguages(); err != nil {
		return Splits{}, err
	}
	var train, dev, test []*Table
	helpers := map[string]float64{}
	for _, language := range s.Languages {
		sources := s
		if language.Weight > 0 {
			helpers[language.Name] = language.Weight
			sources.Folds = 0
		}
		own, err := sources.readSplits(language.Train, language.Dev, language.Test)
		if err != nil {
			return Splits{}, err
		}
		if first := joined.Languages; first != nil && !sameTask(own.Train.Layout, train[0].Layout) {
			return Splits{}, fault.Input.At(fault.In(own.Train.Name), "has the columns %s, but those of %s are %s", own.Train.Layout, first[0], train[0].Layout)
		}
		for _, table := range own.Tables() {
			for i := range table.Rows {
				table.Rows[i].Language = language.Name
			}
		}
		joined.Languages = append(joined.Languages, language.Name)
		joined.Notes = append(joined.Notes, own.Notes...)
		train = append(train, own.Train)
		dev = append(dev, own.Dev)
		test = append(test, own.Test)
	}
	joined.Train = join(train)
	if len(helpers) > 0 {
		joined.Train.Helpers = helpers
	}
	joined.Dev = join(dev)
	joined.Test = join(test)
	return joined, nil
}

func sameTask(a, b Layout) bool {
	return a.SameInputs(b) && a.Has(Phones) == b.Has(Phones) && a.ReadsPhones() == b.ReadsPhones()
}

func (s Sources) checkLanguages() error {
	if s.Train.Name+s.Dev.Name+s.Test.Name != "" {
		return fault.Setting.Errorf("give the files under %v, or those of one language, not both", fault.Option("languages"))
	}
	for i, language := range s.Languages {
		isRepeat := slices.ContainsFunc(s.Languages[:i], func(other LanguageSources) bool { return other.Name == language.Name })
		if language.Name == "" || isRepeat || hasBreak(language.Name) {
			return fault.Setting.Errorf("each language needs a name of its own, which %q is not", language.Name)
		}
		if weight := language.Weight; !(0 <= weight && weight <= MaxWeight) || weight > 0 && language.Dev.Name+language.Test.Name != "" {
			return fault.Setting.Errorf("the helper %s needs a weight above 0 and up to %d, and takes no dev or test file", language.Name, MaxWeight)
		}
	}
	return nil
}

// join returns nil if all the tables are. The rows are written with their language in a last column.
func join(tables []*Table) *Table {
	tables = slices.DeleteFunc(tables, func(t *Table) bool { return t == nil })
	if len(tables) == 0 {
		return nil
	}
	layout := tables[0].Layout.Bare()
	if slices.ContainsFunc(tables, func(t *Table) bool { return t.Layout.Has(Frequency) }) {
		layout = append(layout, Frequency)
	}
	joined := &Table{Format: Format{Layout: layout, Style: sheet.Plain}, parts: map[string]*Table{}}
	hash := sha256.New()
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
		joined.parts[table.Rows[0].Language] = table
		fmt.Fprintln(hash, table.Rows[0].Language, table.Fingerprint())
		for _, row := range table.Rows {
			row = layout.WithCells(row)
			row.Cells = append(row.Cells, row.Language)
			joined.Rows = append(joined.Rows, row)
		}
	}
	joined.Name = strings.Join(names, " + ")
	joined.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return joined
}

// ByLanguage returns the indices of each language's rows. A table of one has them all under "".
func (t *Table) ByLanguage() map[string][]int {
	indices := map[string][]int{}
	for i, row := range t.Rows {
		indices[row.Language] = append(indices[row.Language], i)
	}
	return indices
}

// Part returns the table of one language, given its rows' indices.
func (t *Table) Part(indices []int) *Table {
	part := *t
	part.Rows = pick(t.Rows, indices)
	if own := t.parts[part.Rows[0].Language]; own != nil {
		part.Name = own.Name
	}
	return &part
}

// Parts returns each language's table as it was read, or nil if there is only one.
func (t *Table) Parts() map[string]*Table { return t.parts }

// HelperRows counts the rows of the helper languages.
func (t *Table) HelperRows() (rows int) {
	for language := range t.Helpers {
		rows += len(t.parts[language].Rows)
	}
	return rows
}
