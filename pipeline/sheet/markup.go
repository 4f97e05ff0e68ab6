package sheet

import (
	"bytes"
	"strings"

	"github.com/flexion/flexion/internal/fault"
)

// withoutMarkup returns the cells that have struck-out text or a footnote's raised mark, without those. Raised
// letters and figures that a fifth of the cells have are spelling.
func (b *workbook) withoutMarkup() (map[[2]int]string, []fault.Note) {
	if !b.mayHaveMarkup() {
		return nil, nil
	}
	type marked struct {
		at         [2]int
		text, mark string
		isStruck   bool
	}
	var found []marked
	rows, _ := b.GetRows(b.sheet) // Reading them reports any fault.
	cells, raised := 0, 0
	for i, row := range rows {
		for j, text := range row {
			cells += min(len(text), 1)
			runs, _ := b.GetCellRichText(b.sheet, cellName(i, j))
			cell := marked{at: [2]int{i, j}}
			for k, run := range runs {
				switch isRaised := run.Font != nil && run.Font.VertAlign == "superscript"; {
				case run.Font != nil && run.Font.Strike:
					cell.isStruck = true
				case isRaised && k > 0 && k == len(runs)-1:
					cell.mark = run.Text
					raised++
				default:
					cell.text += run.Text
				}
			}
			if cell.isStruck || cell.mark != "" {
				found = append(found, cell)
			}
		}
	}
	plain := map[[2]int]string{}
	var changed fault.Tally
	for _, cell := range found {
		if 5*raised > cells {
			cell.text += cell.mark
		}
		if text := strings.TrimSpace(cell.text); text != rows[cell.at[0]][cell.at[1]] {
			plain[cell.at] = text
			changed.Add(cell.at[0]+1, rows[cell.at[0]][cell.at[1]])
		}
	}
	return plain, changed.Notes(fault.Reading, b.name, "%d of the cells have struck-out text or a footnote's raised mark, which is left out")
}

// mayHaveMarkup spares most workbooks a look at each cell.
func (b *workbook) mayHaveMarkup() (found bool) {
	b.Pkg.Range(func(name, part any) bool {
		content, _ := part.([]byte)
		found = name != "xl/styles.xml" && (bytes.Contains(content, []byte("<strike")) || bytes.Contains(content, []byte(`"superscript"`)))
		return !found
	})
	return found
}
