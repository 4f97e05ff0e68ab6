package data

import (
	"errors"
	"fmt"
	"iter"
	"strings"
)

// Files names a run's data. Only Train is needed.
type Files struct {
	Train, Dev, Test string
	Texts            map[string]string // if set, the content of each name, which is then no path
}

// Splits are a run's tables. Dev and Test may be nil, and Test may have no forms.
type Splits struct {
	Train, Dev, Test *Table
	Notes            []string // what was passed over, and what the splits share
}

// HeldOut yields the dev and test tables that there are, by name.
func (s Splits) HeldOut() iter.Seq2[string, *Table] {
	return func(yield func(string, *Table) bool) {
		_ = (s.Dev == nil || yield("dev", s.Dev)) && (s.Test == nil || yield("test", s.Test))
	}
}

// Read reads and checks the files. columns is as for [ParseLayout].
func (f Files) Read(columns string) (s Splits, err error) {
	var hints Hints
	if hints.Columns, err = ParseLayout(columns); err != nil {
		return s, err
	}
	if f.Train == "" {
		return s, errors.New("no training file was given")
	}
	var tables [3]*Table
	for i, name := range []string{f.Train, f.Dev, f.Test} {
		switch {
		case name == "":
			continue
		case f.Texts != nil:
			tables[i], err = Read(name, strings.NewReader(f.Texts[name]), hints)
		default:
			tables[i], err = ReadFile(name, hints)
		}
		if isTest := i == 2; err == nil && (!isTest || !tables[i].Covered()) {
			err = tables[i].CheckForms()
		}
		if err != nil {
			return s, err
		}
		s.Notes = append(append(s.Notes, tables[i].Notes...), overlaps(tables[i], tables[:i])...)
		hints.Model = tables[0].Layout
	}
	s.Train, s.Dev, s.Test = tables[0], tables[1], tables[2]
	return s, nil
}

func overlaps(table *Table, earlier []*Table) (notes []string) {
	for _, other := range earlier {
		if other == nil {
			continue
		}
		if rows, lemmas := table.Overlap(other); lemmas > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d of its rows and %d of its lemmas are also in %s", table.Name, rows, lemmas, other.Name))
		}
	}
	return notes
}
