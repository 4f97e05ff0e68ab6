package export

import (
	"bytes"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// workbook is the paradigm table, with its guesses written and shaded as fill does.
func workbook(t *lexicon.Table, name string) (Files, error) {
	header := []string{"lemma"}
	for _, detail := range t.Details {
		header = append(header, detail.Name)
	}
	places := make([]int, len(t.Columns))
	for column, bundle := range t.Columns {
		places[column] = len(header)
		if bundle != "" {
			header = append(header, bundle)
		}
	}
	s := sheet.Of(name, [][]string{header})
	for _, word := range t.Present() {
		cells := make([]string, len(header))
		cells[0] = word.Lemma
		for i, detail := range t.Details {
			cells[1+i] = word.Details[detail.Name]
		}
		s.Rows = append(s.Rows, sheet.Row{Cells: cells})
		for _, cell := range word.Cells {
			cells[places[cell.Column]] = cell.Typed()
			if cell.Kind == lexicon.Guessed {
				s.Set(len(s.Rows)-1, places[cell.Column], dataset.Mark(cell.Text, cell.Confidence, false), cell.Confidence)
			}
		}
	}
	var out bytes.Buffer
	_, err := s.Write(&out, ".xlsx")
	return Files{name: out.Bytes()}, err
}
