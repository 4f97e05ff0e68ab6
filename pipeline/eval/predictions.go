package eval

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Predictions are a system's answers for the rows of a gold table.
type Predictions struct {
	Best   []string
	Others map[int][]string // the rest of each row's n-best list, if it has one
	Notes  []fault.Note
}

func (p *Predictions) add(forms []string) {
	if len(forms) > 1 {
		if p.Others == nil {
			p.Others = map[int][]string{}
		}
		p.Others[len(p.Best)] = forms[1:]
	}
	p.Best = append(p.Best, forms[0])
}

// ReadPredictions reads a file that has the gold rows in their order, each once or with an n-best
// list. It also takes a file with a line for each gold row, which holds only its form, or forms
// that are each followed by a score.
func ReadPredictions(path string, gold *dataset.Table, o dataset.Options) (*Predictions, error) {
	o.Literal = gold.Words == nil // A prediction in a list is one form, whatever signs it holds.
	plain, err := readRows(path, gold, o)
	if err == nil {
		return plain, nil
	}
	// These are the columns that predict writes with an n-best list.
	o.Columns = slices.Concat(gold.Layout, dataset.Layout{dataset.Skip, dataset.Skip})
	if ranked, rankedErr := readRows(path, gold, o); rankedErr == nil {
		return ranked, nil
	}
	if lines := bareLines(path, o.Sheet); lines != nil {
		return alignBare(path, lines, gold)
	}
	return nil, err
}

func readRows(path string, gold *dataset.Table, o dataset.Options) (*Predictions, error) {
	table, err := dataset.ReadFile(path, dataset.Hints{Options: o, Model: gold.Layout})
	if err != nil {
		return nil, err
	}
	p := &Predictions{Notes: table.AllNotes()}
	rest := table.Rows
	for i := 0; i < len(gold.Rows) && len(rest) > 0; {
		wanted := gold.Rows[i]
		repeats, answers := runOf(gold.Rows[i:], wanted), runOf(rest, wanted)
		if answers == 0 {
			return nil, fault.Input.At(fault.At(path, rest[0].Line), "the row is %q, but %s:%d is %q", describe(rest[0]), gold.Name, wanted.Line, describe(wanted))
		}
		if answers%repeats != 0 { // Each of some equal rows must have an equal share of the answers.
			break
		}
		for list := range slices.Chunk(rest[:answers], answers/repeats) {
			p.add(formsOf(list))
		}
		i += repeats
		rest = rest[answers:]
	}
	switch {
	case len(p.Best) != len(gold.Rows) || len(rest) > 0:
		return nil, fault.Input.At(fault.In(path), "has %d rows, but %s has %d", len(table.Rows), gold.Name, len(gold.Rows))
	case table.Covered():
		return nil, fault.Input.At(fault.At(path, table.Rows[0].Line), "no row has a form")
	}
	return p, nil
}

func describe(row dataset.Row) string {
	return strings.TrimSpace(row.SourceTags + " " + row.Lemma + " " + row.Tags)
}

// runOf counts the first rows that have the same inputs as another.
func runOf(rows []dataset.Row, other dataset.Row) int {
	for i, row := range rows {
		sameText := row.Lemma == other.Lemma && row.Tags == other.Tags && row.SourceTags == other.SourceTags
		if !sameText && row.Inputs() != other.Inputs() {
			return i
		}
	}
	return len(rows)
}

// formsOf takes each prediction for one form, whatever signs it holds.
func formsOf(rows []dataset.Row) []string {
	forms := make([]string, len(rows))
	for i, row := range rows {
		forms[i] = row.Form
		if cell := row.Special; cell != nil && cell.Kind == dataset.Guessed {
			forms[i] = cell.Forms[0]
		} else if cell != nil {
			forms[i] = cell.Text
		}
	}
	return forms
}

// bareLines returns the forms on each line of a file, or nil unless it has only forms and scores.
func bareLines(path, sheetName string) (lines [][]string) {
	f, err := files.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	reader, err := sheet.NewReader(path, f, sheet.Options{Sense: sheet.OnlyTabs, Sheet: sheetName})
	if err != nil {
		return nil
	}
	defer reader.Close()
	for {
		row, err := reader.Read()
		if err == io.EOF {
			return lines
		} else if err != nil || row.Err != nil || len(lines) > dataset.MaxRows {
			return nil
		}
		forms := []string{}
		for pair := range slices.Chunk(sheet.Trim(row.Cells), 2) {
			if _, err := strconv.ParseFloat(strings.TrimSpace(pair[len(pair)-1]), 64); err != nil && len(pair)+len(forms) > 1 {
				return nil
			}
			forms = append(forms, strings.TrimSpace(pair[0]))
		}
		lines = append(lines, forms)
	}
}

// alignBare takes an empty line for an empty answer, unless the rows are right only without such lines.
func alignBare(path string, lines [][]string, gold *dataset.Table) (*Predictions, error) {
	isEmpty := func(forms []string) bool { return len(forms) == 0 }
	for len(lines) > len(gold.Rows) && isEmpty(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	count := len(lines)
	if count != len(gold.Rows) {
		lines = slices.DeleteFunc(lines, isEmpty)
	}
	if len(lines) != len(gold.Rows) {
		return nil, fault.Input.At(fault.In(path), "has forms alone on %d lines, but %s has %d rows", count, gold.Name, len(gold.Rows))
	}
	p := &Predictions{Notes: []fault.Note{fault.Reading.At(fault.In(path), "has forms alone, which are taken in the order of the gold rows")}}
	for _, forms := range lines {
		if isEmpty(forms) {
			forms = []string{""}
		}
		p.add(forms)
	}
	return p, nil
}
