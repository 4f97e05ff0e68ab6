package dataset

import (
	"slices"
	"strings"
)

// headerRows returns the fewest that give each column a name of its own, and are followed by no more headings.
// Only one of them can head the first column, unless it is merged.
func (p page) headerRows() int {
	const most = 5
	n := 1
	for ; n < min(len(p)-1, most); n++ {
		row, above := p[n], p[:n].cellTexts()
		cells := cellTexts(own(row))
		if isHeader(cells) && !isHeader(cellTexts(own(p[0]))) {
			continue
		}
		var names []string
		for j := 1; j < len(row); j++ {
			if row[j].text != "" {
				names = append(names, strings.Join(columnOf(above, j), "\n"))
			}
		}
		lacksName := func(j int) bool { return j > 0 && row[j].text != "" && above[n-1][j] == "" }
		repeats := countDistinct(names) < len(names)
		cornerIsFree := row[0].text == "" || row[0].covered || len(nonEmpty(columnOf(above, 0))) == 0
		goesOn := repeats && !row[0].covered && row[0].text != "" || !p.isData(n) && (repeats || slices.ContainsFunc(indices(len(row)), lacksName) || share(cells, namesForms) > 0.6)
		if !cornerIsFree || !goesOn || len(own(row[1:])) == 0 {
			break
		}
	}
	return n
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
	return 2*typical >= len(cells) && len(below) > 1 && countDistinct(cells) > len(cells)/2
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
			hasLower := slices.ContainsFunc(p[i+1:], func(lower []spot) bool { return lower[j].text != "" })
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
