package dataset

import (
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/sheet"
)

// spot is a cell of a paradigm table, with its place in the sheet.
type spot struct {
	text        string
	row, column int
	covered     bool // It is under a merged cell, whose text it has.
}

// page is a sheet's rows and columns that are not empty. All its rows are equally long.
type page [][]spot

func newPage(s *sheet.Sheet) page {
	width, height := 0, 0
	for i, row := range s.Rows {
		if !row.Blank() {
			width = max(width, len(sheet.Trim(row.Cells)))
			height = i + 1
		}
	}
	p := make(page, height)
	for i := range p {
		p[i] = make([]spot, width)
		for j := range p[i] {
			p[i][j] = spot{row: i, column: j}
			if j < len(s.Rows[i].Cells) && !s.Rows[i].Blank() {
				p[i][j].text = unescaped(trim(s.Rows[i].Cells[j]))
			}
		}
	}
	p.spread(s.Merged)
	isBlank := func(spots []spot) bool { return len(own(spots)) == 0 }
	p = slices.DeleteFunc(p, isBlank)
	isEmpty := func(spots []spot) bool { return filled(cellTexts(spots)) == 0 }
	return slices.DeleteFunc(p.flipped(), isEmpty).flipped()
}

// unescaped drops the apostrophe that keeps a spreadsheet from taking -en for a formula.
func unescaped(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && sheet.LooksLikeFormula(rest) {
		return rest
	}
	return text
}

// spread lets a merged cell's text hold for all that it covers.
func (p page) spread(merged []sheet.Range) {
	for _, m := range merged {
		for i := m.Top; i <= min(m.Bottom, len(p)-1); i++ {
			for j := m.Left; j <= min(m.Right, len(p[i])-1); j++ {
				if p[i][j].covered { // Ranges that overlap could cost without end.
					break
				}
				p[i][j].text = p[m.Top][m.Left].text
				p[i][j].covered = i > m.Top || j > m.Left
			}
		}
	}
}

func (p page) flipped() page {
	if len(p) == 0 {
		return nil
	}
	flipped := make(page, len(p[0]))
	for j := range flipped {
		flipped[j] = make([]spot, len(p))
		for i := range p {
			flipped[j][i] = p[i][j]
		}
	}
	return flipped
}

func cellTexts(spots []spot) []string {
	cells := make([]string, len(spots))
	for i, s := range spots {
		cells[i] = s.text
	}
	return cells
}

// own returns the spots that have text of their own.
func own(spots []spot) []spot {
	return slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return s.text == "" || s.covered })
}

// looked is how many rows or columns are enough to tell what they are.
const looked = 200

// cellTexts returns the text of the first rows.
func (p page) cellTexts() [][]string {
	rows := make([][]string, min(len(p), looked))
	for i := range rows {
		rows[i] = cellTexts(p[i])
	}
	return rows
}

// findTop returns the index of the table's first row, below any titles, or -1.
func (p page) findTop() int {
	var rows [][]string
	widest := 0
	for _, spots := range p[:min(len(p), 2*titleRows)] {
		rows = append(rows, cellTexts(own(spots)))
		widest = max(widest, len(own(spots)))
	}
	top := findHeader(rows)
	if top < 0 {
		top = slices.IndexFunc(rows, func(cells []string) bool { return len(cells) > 1 && 2*len(cells) > widest-1 })
		// A title can have two cells, such as a name and a year, and then an empty row below it.
		if next := top + 1; top >= 0 && next < len(rows) && len(rows[next]) > len(rows[top]) && p[next][0].row > p[top][0].row+1 {
			top = next
		}
	}
	// A row that leaves the first column empty can head groups of the columns below it.
	for top > 0 && (p[top-1][0].text == "" || namesLemma(p[top-1][0].text)) {
		below := nonEmpty(cellTexts(p[top]))
		if len(own(p[top-1])) < 2 && countDistinct(below) == len(below) && !namesLemma(p[top-1][0].text) {
			break
		}
		top--
	}
	return top
}
