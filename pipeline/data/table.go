package data

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
)

// MaxRows is the most rows in a table. Prediction streams, and has no limit.
const MaxRows = 5_000_000

// Table is a whole file.
type Table struct {
	Format
	Name   string
	Rows   []Row
	Notes  []string // what was passed over, to tell the user
	SHA256 string   // of the file's bytes
}

// ReadFile reads the table at path.
func ReadFile(path string, hints Hints) (*Table, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(path, f, hints)
}

// Read reads a table from r.
func Read(name string, r io.Reader, hints Hints) (*Table, error) {
	hash := sha256.New()
	reader, err := NewReader(name, io.TeeReader(r, hash), hints)
	if err != nil {
		return nil, err
	}
	table := &Table{Format: reader.Format, Name: name, Notes: reader.Notes}
	for {
		row, err := reader.Read()
		if err == io.EOF {
			table.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
			return table, nil
		} else if err != nil {
			return nil, err
		}
		if len(table.Rows) == MaxRows {
			return nil, fmt.Errorf("%s:%d: a table can have at most %d rows", name, row.Line, MaxRows)
		}
		table.Rows = append(table.Rows, row)
	}
}

// Covered reports whether no row has a form, as in a shared task's hidden test set.
func (t *Table) Covered() bool {
	return !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Form != "" })
}

// CheckForms refuses a table that cannot serve as gold data.
func (t *Table) CheckForms() error {
	if t.Covered() {
		return fmt.Errorf("%s:%d: no row has a form (the columns were read as %s)", t.Name, t.Rows[0].Line, t.Layout)
	}
	for _, row := range t.Rows {
		switch n := len(t.Layout.Symbols(row.Form)); {
		case n == 0:
			return fmt.Errorf("%s:%d: the form is empty", t.Name, row.Line)
		case n > MaxWord:
			return fmt.Errorf("%s:%d: the form has %d symbols; the limit is %d", t.Name, row.Line, n, MaxWord)
		}
	}
	return nil
}

// Forms returns the form of each row.
func (t *Table) Forms() []string {
	forms := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		forms[i] = row.Form
	}
	return forms
}

// Fingerprint changes when the file does, or the way it is read.
func (t *Table) Fingerprint() string { return t.SHA256 + " " + t.Layout.String() }
