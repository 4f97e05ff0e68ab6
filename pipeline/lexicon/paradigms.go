package lexicon

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Of returns the words that were read from a file. Its guesses become gaps.
func Of(p *dataset.Paradigms) *Table {
	t := &Table{Name: filepath.Base(p.Name), StandIns: p.StandIns, Columns: []string{}, Words: []*Word{}}
	for _, word := range p.Words {
		t.Words = append(t.Words, &Word{Lemma: word.Lemma, Details: t.addDetails(word), Cells: []Cell{}})
	}
	columns := map[string]int{}
	for _, entry := range p.Entries {
		if _, seen := columns[entry.Tags]; !seen {
			columns[entry.Tags] = len(t.Columns)
			t.Columns = append(t.Columns, entry.Tags)
		}
		cell := cellOf(columns[entry.Tags], entry.Cell())
		if entry.Fixed && cell.Kind == Gap {
			cell.Kind = Unread
		}
		word := t.Words[entry.Word-1]
		word.set(join(word.Cell(cell.Column), cell))
	}
	return t
}

// addDetails gives the table the columns that a word's details need, and returns those details.
func (t *Table) addDetails(word dataset.Word) map[string]string {
	details := map[string]string{}
	for _, kind := range []map[string]string{word.Remarks, word.Properties} {
		for _, name := range slices.Sorted(maps.Keys(kind)) {
			details[name] = kind[name]
			if detail := (Detail{name, word.Properties[name] != ""}); !slices.Contains(t.Details, detail) {
				t.Details = append(t.Details, detail)
			}
		}
	}
	return details
}

func cellOf(column int, read dataset.Cell) Cell {
	switch read.Kind {
	case dataset.Attested:
		return attested(column, read.Text, read.Forms)
	case dataset.Gap, dataset.Guessed:
		return Cell{Column: column, Kind: Gap}
	case dataset.Absent:
		return Cell{Column: column, Kind: Absent, Text: read.Text}
	}
	return Cell{Column: column, Kind: Unread, Text: read.Text}
}

func attested(column int, text string, forms []string) Cell {
	if slices.Equal(forms, []string{text}) {
		forms = nil
	}
	return Cell{Column: column, Kind: Attested, Text: text, Variants: forms}
}

// join makes one cell of two rows of a list that have the same lemma and tags.
func join(first, second Cell) Cell {
	switch {
	case first.Kind == Attested && second.Kind == Attested:
		added := slices.DeleteFunc(second.Forms(), func(form string) bool { return slices.Contains(first.Forms(), form) })
		text := strings.Join(append([]string{first.Text}, added...), " / ")
		return attested(first.Column, text, slices.Concat(first.Forms(), added))
	case first.Kind == Attested, second.Kind == Gap:
		return first
	}
	return second
}

// Fingerprint is the same for two tables that say the same, whatever their names.
func (t *Table) Fingerprint() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode([]any{t.Columns, t.Details, t.StandIns, t.Words})
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// partOfSpeech finds the tag with which UniMorph begins a bundle. V.PTCP belongs with V.
var partOfSpeech = regexp.MustCompile(`^(N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|ADP|COMP|CONJ|NUM|PART|INTJ)(?:\.\w+)?(?:;|$)`)

// Complete gives each word a gap in the columns that a list had no row for. Where bundles begin with
// a part of speech, a word gets only those of its own.
func (t *Table) Complete() (*Table, error) {
	classOf := make([]string, len(t.Columns))
	inClass := map[string][]int{}
	for column, bundle := range t.Columns {
		if found := partOfSpeech.FindStringSubmatch(bundle); found != nil {
			classOf[column] = found[1]
		}
		if bundle != "" {
			inClass[classOf[column]] = append(inClass[classOf[column]], column)
		}
	}
	completed := map[int]*Word{}
	cells := 0
	for number, word := range t.Present() {
		var columns []int
		seen := map[string]bool{}
		for _, cell := range word.Cells {
			if class := classOf[cell.Column]; !seen[class] {
				seen[class] = true
				columns = append(columns, inClass[class]...)
			}
		}
		cells += len(columns)
		if cells > sheet.MaxCells {
			return nil, fault.Input.At(fault.In(t.Name), "with a cell for each word in each of its columns, it has more than the limit of %d", sheet.MaxCells)
		}
		slices.Sort(columns)
		whole := *word
		whole.Cells = make([]Cell, len(columns))
		for i, column := range columns {
			whole.Cells[i] = word.Cell(column)
		}
		completed[number] = &whole
	}
	return t.With(completed), nil
}

// Paradigms returns the attested cells and the gaps of some words. An entry's
// row and column in the sheet are its numbers here.
func (t *Table) Paradigms(numbers []int) *dataset.Paradigms {
	p := &dataset.Paradigms{Name: t.Name, HasColumns: true, StandIns: t.StandIns}
	for _, number := range numbers {
		word := t.Words[number]
		properties := t.properties(word)
		for _, cell := range word.Cells {
			row := dataset.Row{Lemma: word.Lemma, Tags: t.Columns[cell.Column], Word: number + 1, Properties: properties}
			if cell.Kind == Attested {
				row.Form = cell.Forms()[0]
			}
			if cell.Variants != nil {
				row.Special = &dataset.Cell{Kind: dataset.Attested, Text: cell.Text, Forms: cell.Variants}
			}
			if cell.Kind == Attested || cell.IsOpen() {
				p.Entries = append(p.Entries, dataset.Entry{Row: row, SheetRow: number, SheetColumn: cell.Column})
			}
		}
	}
	return p
}

func (t *Table) properties(word *Word) string {
	properties := map[string]string{}
	for _, detail := range t.Details {
		if value := word.Details[detail.Name]; detail.Property && value != "" {
			properties[detail.Name] = value
		}
	}
	return dataset.Word{Properties: properties}.PropertyLines()
}
