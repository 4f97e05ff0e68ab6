package train

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/sample"
)

// splits are a run's tables. Dev and test may be nil.
type splits struct{ train, dev, test *data.Table }

// heldOut yields the dev and test tables that there are, by name.
func (s splits) heldOut() iter.Seq2[string, *data.Table] {
	return func(yield func(string, *data.Table) bool) {
		_ = (s.dev == nil || yield("dev", s.dev)) && (s.test == nil || yield("test", s.test))
	}
}

func readSplits(o Options) (s splits, err error) {
	columns, err := data.ParseLayout(o.Columns)
	if err != nil {
		return s, err
	}
	paths, read := [3]string{o.Train, o.Dev, o.Test}, data.ReadFile
	if o.Example {
		paths = [3]string{"example.train", "example.dev", "example.test"}
		train, dev, test := sample.Files()
		texts := map[string]string{paths[0]: train, paths[1]: dev, paths[2]: test}
		read = func(name string, hints data.Hints) (*data.Table, error) {
			return data.Read(name, strings.NewReader(texts[name]), hints)
		}
	}
	if paths[0] == "" {
		return s, errors.New("no training file was given")
	}
	hints := data.Hints{Columns: columns}
	var tables [3]*data.Table
	for i, path := range paths {
		if path == "" {
			continue
		}
		table, err := read(path, hints)
		if err != nil {
			return s, err
		}
		if isTest := i == 2; !isTest || !table.Covered() {
			if err := table.CheckForms(); err != nil {
				return s, err
			}
		}
		for _, note := range append(table.Notes, overlaps(table, tables[:i])...) {
			o.Note(note)
		}
		tables[i] = table
		hints.Model = tables[0].Layout
	}
	return splits{tables[0], tables[1], tables[2]}, nil
}

func overlaps(table *data.Table, earlier []*data.Table) (notes []string) {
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
