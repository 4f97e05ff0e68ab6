// Package paradigm reads tables with a row for each lemma and a column for each tag bundle, and
// turns their cells into evidence for one another.
package paradigm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/data"
)

// Cell is a place in a table, with its form if that is attested.
type Cell struct {
	Row, Column       int // in the sheet, from 0
	Lemma, Tags, Form string
}

// Guess is a cell with the form that was guessed for it.
type Guess struct {
	Cell
	Confidence float64
}

// Table is a sheet's attested cells and gaps. A cell that says there is no such form is neither.
type Table struct {
	Known, Gaps []Cell
	Notes       []string // what was passed over, to tell the user
}

var (
	lemmaHeadings = regexp.MustCompile(`(?i)^(lemmas?|lexeme|word|headword|citation([ _-]form)?)$`)
	otherHeadings = regexp.MustCompile(`(?i)^(#|id|no\.?|gloss|meaning|translation|english|notes?|comments?|source|speaker|class)$`)
	noSuchForm    = regexp.MustCompile(`(?i)^([-–—]+|n/a)$`)
	guess         = regexp.MustCompile(`^\? .* \(\d+%\)$`)
)

// Mark writes a guess so that it stands apart, is no formula, and is a gap when read again.
func Mark(form string, confidence float64) string {
	return fmt.Sprintf("? %s (%d%%)", form, min(int(100*confidence+0.5), 99))
}

func text(cells []string, column int) string {
	if column >= len(cells) {
		return ""
	}
	cell := strings.TrimSpace(cells[column])
	if rest, ok := strings.CutPrefix(cell, "'"); ok && data.Formula(rest) {
		return rest
	}
	return cell
}

func filled(cells []string) (n int) {
	for i := range cells {
		if text(cells, i) != "" {
			n++
		}
	}
	return n
}

// Read finds the cells. skip names more columns that hold no forms.
func Read(s *data.Sheet, skip []string) (*Table, error) {
	t := &Table{Notes: s.Notes}
	fault := func(row int, format string, args ...any) error {
		return data.LineError{Name: s.Name, Line: row + 1, Err: fmt.Errorf(format, args...)}
	}
	top := slices.IndexFunc(s.Cells, func(cells []string) bool { return filled(cells) > 1 })
	if top < 0 {
		return nil, fmt.Errorf("%s: expected a header of tag bundles, and under it a row for each lemma", s.Name)
	}
	// A title may itself hold a separator, but a heading for the lemmas shows where the table starts.
	if named := slices.IndexFunc(s.Cells[:min(len(s.Cells), top+10)], func(cells []string) bool {
		return filled(cells) > filled(s.Cells[top]) && lemmaHeadings.MatchString(text(cells, 0))
	}); named >= 0 {
		top = named
	}
	for row, cells := range s.Cells[:top] {
		if filled(cells) > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("%s:%d: taken as a title", s.Name, row+1))
		}
	}
	lemmas, bundles, err := t.columns(s, top, skip)
	if err != nil {
		return nil, fault(top, "%w", err)
	}
	for row := top + 1; row < len(s.Cells); row++ {
		cells := s.Cells[row]
		if filled(cells) == 0 {
			continue
		}
		for column := range max(len(cells), len(s.Cells[top])) {
			cell := Cell{row, column, text(cells, lemmas), bundles[column], text(cells, column)}
			switch err := cell.row().CheckInputs(Inflection); {
			case cell.Tags == "" && cell.Form != "" && column != lemmas && text(s.Cells[top], column) == "":
				return nil, fault(row, "column %d has text but no heading", column+1)
			case cell.Tags == "" || noSuchForm.MatchString(cell.Form):
			case err != nil:
				return nil, fault(row, "%w", err)
			case strings.Trim(cell.Form, "?") == "" || guess.MatchString(cell.Form):
				cell.Form = ""
				t.Gaps = append(t.Gaps, cell)
			case len([]rune(cell.Form)) > data.MaxWord:
				return nil, fault(row, "the form in column %d has more than %d characters", column+1, data.MaxWord)
			default:
				t.Known = append(t.Known, cell)
			}
		}
	}
	return t, nil
}

// columns returns the lemmas' column, and the bundle of each that holds forms.
func (t *Table) columns(s *data.Sheet, top int, skip []string) (lemmas int, bundles map[int]string, err error) {
	header := make([]string, len(s.Cells[top]))
	for i := range header {
		header[i] = text(s.Cells[top], i)
	}
	for _, name := range skip {
		if !slices.ContainsFunc(header, func(heading string) bool { return strings.EqualFold(heading, name) }) {
			return 0, nil, fmt.Errorf("the header has no column %q to skip", name)
		}
	}
	skipped := func(heading string) bool {
		return otherHeadings.MatchString(heading) || slices.ContainsFunc(skip, func(name string) bool { return strings.EqualFold(heading, name) })
	}
	if lemmas = slices.IndexFunc(header, lemmaHeadings.MatchString); lemmas < 0 {
		for lemmas = 0; lemmas < len(header)-1; lemmas++ {
			if !skipped(header[lemmas]) && slices.ContainsFunc(s.Cells[top+1:], func(cells []string) bool { return text(cells, lemmas) != "" }) {
				break
			}
		}
	}
	bundles = map[int]string{}
	for i, heading := range header {
		switch err := (data.Row{Lemma: "a", Tags: heading}).CheckInputs(Inflection); {
		case i == lemmas || heading == "":
		case skipped(heading):
			t.Notes = append(t.Notes, fmt.Sprintf("%s: column %q is taken to hold no forms", s.Name, heading))
		case err != nil:
			return 0, nil, fmt.Errorf("column %d: %w", i+1, err)
		case slices.Contains(header[:i], heading):
			return 0, nil, fmt.Errorf("two columns are %s", heading)
		case strings.EqualFold(heading, "tags") || strings.EqualFold(heading, "form"):
			return 0, nil, fmt.Errorf("this is a list with a row for each form, which is for flexion train; fill needs a column for each tag bundle")
		default:
			bundles[i] = heading
		}
	}
	return lemmas, bundles, nil
}
