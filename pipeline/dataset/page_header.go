package dataset

import (
	"slices"
	"strings"
)

// maxHeaderRows is the most rows in a paradigm table's header.
const maxHeaderRows = 5

// headerRows returns how many of the first rows are the header.
func (p page) headerRows() int {
	n := 1
	for n < min(len(p)-1, maxHeaderRows) && p.continuesHeader(n) {
		n++
	}
	return n
}

// continuesHeader reports whether a row has more headings, and is not a word without a lemma.
func (p page) continuesHeader(n int) bool {
	row := p[n]
	if isHeader(cellTexts(own(row))) {
		return !isHeader(cellTexts(own(p[0])))
	}
	if len(own(row[1:])) == 0 || p.isData(n) {
		return false
	}
	var above []string
	incomplete := false
	for j := 1; j < len(row); j++ {
		name := strings.Join(columnOf(p[:n].cellTexts(), j), "\n")
		incomplete = incomplete || row[j].text != "" && (p[n-1][j].text == "" || slices.Contains(above, name))
		above = append(above, name)
	}
	cornerIsFree := row[0].text == "" || row[0].covered || len(nonEmpty(columnOf(p[:n].cellTexts(), 0))) == 0
	return cornerIsFree && (incomplete || share(cellTexts(own(row[1:])), namesForms) > 0.6)
}

// isData reports whether a row looks like a word's forms: its cells are like one another, or they
// end as those below them do.
func (p page) isData(n int) bool {
	cells := cellTexts(own(p[n]))
	if slices.ContainsFunc(cells, namesLemma) && isHeader(cells) || share(cells, namesForms) >= 0.5 {
		return false
	}
	likeFirst := share(cells[1:], func(cell string) bool { return cell != cells[0] && resemble(cells[0], cell) })
	if likeFirst > 0.5 && p[n][0].text != "" {
		return true
	}
	below := p[n+1:].cellTexts()
	typical := 0
	for j, s := range p[n] {
		letters := []rune(s.text)
		ending := string(letters[max(0, len(letters)-2):])
		if s.text != "" && share(nonEmpty(columnOf(below, j)), func(cell string) bool { return strings.HasSuffix(cell, ending) }) > 0.5 {
			typical++
		}
	}
	return 2*typical >= len(cells) && len(below) > 1
}

// headings returns each column's names, from the top of the header down. An upper heading holds
// for the columns to its right, up to the next one.
func (p page) headings() [][]string {
	names := make([][]string, len(p[0]))
	groupStarts := make([]bool, len(p[0]))
	for i, row := range p {
		isMerged := slices.ContainsFunc(row, func(s spot) bool { return s.covered && len(names[0]) == 0 })
		current := ""
		for j, s := range row {
			hasLower := len(nonEmpty(columnOf(p[i+1:].cellTexts(), j))) > 0
			if s.text != "" || groupStarts[j] || !hasLower || isMerged || namesLemma(current) {
				current = s.text
			}
			groupStarts[j] = groupStarts[j] || s.text != "" && !s.covered
			isRepeat := s.covered && slices.Contains(names[j], current)
			if current != "" && !isRepeat {
				names[j] = append(names[j], strings.Join(strings.Fields(current), " "))
			}
		}
	}
	return names
}

// joinTags makes one bundle of the names above and beside a cell: a list if any is one, or else a gloss.
func joinTags(parts []string, asList bool) string {
	if asList {
		return strings.Join(parts, ";")
	}
	return strings.Join(parts, ".")
}

func holdsList(names []string) bool { return strings.ContainsAny(strings.Join(names, ""), ";,|") }
