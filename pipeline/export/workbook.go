package export

import (
	"bytes"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// workbook is the user's own copy of the project, so it has all the details.
func workbook(t *Table, name string) (Files, error) {
	var out bytes.Buffer
	_, err := Sheet(t.Project).Write(&out, ".xlsx")
	return Files{name: out.Bytes()}, err
}

// Sheet returns the paradigm table, with its guesses written and shaded as fill does, and a legend by which it reads back the same.
func Sheet(p *lexicon.Project) *sheet.Sheet {
	header := []string{dataset.LemmaHeading}
	for _, detail := range p.Details {
		header = append(header, detail.Name)
	}
	places := map[int]int{}
	for _, column := range p.Columns {
		if column.Tags != "" {
			places[column.ID] = len(header)
			header = append(header, column.Tags)
		}
	}
	s := sheet.Of(p.Name, [][]string{header})
	legend := dataset.Legend{Details: p.Details, Literal: p.IsLiteral(), Cells: map[string]lexicon.Cell{}}
	rare := p.RareColumns()
	for _, column := range p.Columns {
		if rare[column.ID] && column.Tags != "" {
			legend.Rare = append(legend.Rare, column.Tags)
		}
	}
	for word := range p.Present() {
		cells := make([]string, len(header))
		cells[0] = word.Lemma
		for i, detail := range p.Details {
			cells[1+i] = word.Details[detail.Name]
		}
		s.Rows = append(s.Rows, sheet.Row{Cells: cells})
		for _, cell := range word.Cells {
			cells[places[cell.Column]] = cell.Typed()
			legend.Add(word.Lemma, cell)
			if cell.Kind == lexicon.Guessed {
				s.Set(len(s.Rows)-1, places[cell.Column], dataset.Mark(cell.Text, cell.Confidence, 0, false), cell.Confidence)
			}
		}
	}
	s.Legend = legend.Rows()
	return s
}
