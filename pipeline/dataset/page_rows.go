package dataset

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// wordRow is a row of a paradigm table that holds a word.
type wordRow struct {
	spots      []spot
	lemma      string
	subheading string   // the last one above it
	tags       []string // that hold for all its forms
}

// lemmaHabits is how the lemmas that have forms are written.
type lemmaHabits struct {
	mostWords int
	capitals  bool // Some begin with one.
	allUpper  bool // Some are all in capitals.
	script    *unicode.RangeTable
}

func observeLemmas(body page, lemmas int) (h lemmaHabits) {
	for _, spots := range body {
		lemma := withoutNotes(spots[lemmas].text)
		if len(own(spots)) < 2 || !hasLetter(lemma) {
			continue
		}
		h.mostWords = max(h.mostWords, len(strings.Fields(lemma)))
		h.capitals = h.capitals || startsWithCapital(lemma)
		h.allUpper = h.allUpper || isAllUpper(lemma)
		if h.script == nil {
			h.script = scriptOf(lemma)
		}
	}
	return h
}

func startsWithCapital(text string) bool { return unicode.IsUpper([]rune(text)[0]) }

func isAllUpper(text string) bool {
	return len(text) > 2 && text == strings.ToUpper(text) && text != strings.ToLower(text)
}

// scriptOf returns the script of a word's first letter, if it is one of those that headings are often in.
func scriptOf(word string) *unicode.RangeTable {
	at := strings.IndexFunc(word, unicode.IsLetter)
	for _, script := range []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic} {
		if at >= 0 && unicode.Is(script, []rune(word[at:])[0]) {
			return script
		}
	}
	return unicode.L
}

// isSubheading reports whether a row's only text is unlike the lemmas. Otherwise it is a word with no form yet.
func (h lemmaHabits) isSubheading(spots []spot, lemmas int) bool {
	alone := own(spots)
	if len(alone) != 1 {
		return false
	}
	text := alone[0].text
	isMerged := slices.ContainsFunc(spots, func(s spot) bool { return s.covered && s.text == text && s.row == alone[0].row })
	if alone[0] != spots[lemmas] {
		return alone[0] == spots[0] && (spots[lemmas].text == "" || isMerged)
	}
	bare := withoutNotes(text)
	return isMerged || !hasLetter(text) || strings.HasSuffix(text, ":") && len(text) > 6 || strings.HasPrefix(text, "#") ||
		h.script != nil && (len(strings.Fields(bare)) > h.mostWords || scriptOf(bare) != h.script ||
			startsWithCapital(bare) && !h.capitals || isAllUpper(bare) && !h.allUpper)
}

// homographNumber is the 2 of bank2, bank_2 and bank².
var homographNumber = regexp.MustCompile(`^(.*[\pL\pM])[ _]?[1-9¹²³⁴⁵₁₂₃₄₅]$`)

func hasNumeral(text string) bool { return strings.ContainsFunc(text, unicode.IsNumber) }

// readLemma returns the citation form in a cell, or nothing. numerals says that forms have them, as tones.
func readLemma(text string, numerals, literal bool) string {
	cell := ReadCell(text, "", literal)
	switch {
	case cell.Kind == Unclear:
		return text
	case cell.Kind != Attested:
		return ""
	case !numerals && !literal:
		return homographNumber.ReplaceAllString(cell.Forms[0], "$1")
	}
	return cell.Forms[0]
}

// unreadShape names the shape of a table whose rows are not words with their forms, or returns nil.
func unreadShape(rows []wordRow) error {
	const fewest = 4
	isUnderItsWord := func(row wordRow) bool {
		cells := cellTexts(own(row.spots))
		return len(cells) > 1 && share(cells[1:], func(cell string) bool { return resemble(row.subheading, cell) }) > 0.7 &&
			!resemble(row.subheading, cells[0])
	}
	hasEndings := func(row wordRow) bool {
		cells := cellTexts(own(row.spots))
		isEnding := func(cell string) bool { return strings.HasPrefix(cell, "-") && hasLetter(cell) }
		return !isEnding(cells[0]) && share(cells, isEnding) >= 0.3
	}
	switch {
	case len(rows) < fewest:
	case share(rows, isUnderItsWord) > 0.7:
		return errors.New("each word has a block of rows under its lemma; that shape is not read, so write the lemma in a column, in each of its rows")
	case share(rows, hasEndings) > 0.6:
		return errors.New("the cells hold endings, as a dictionary gives them; write each form in full")
	}
	return nil
}

// findRowTags looks, where most words have several rows, for what tells those apart: some columns
// such as tense, or else the subheadings above them. It reports whether it found any.
func findRowTags(rows []wordRow, c *columns) (bool, error) {
	lemmas := make([]string, len(rows))
	for i, row := range rows {
		lemmas[i] = row.lemma
		if row.lemma == "" && i > 0 { // A lemma may be written in a word's first row only.
			lemmas[i] = lemmas[i-1]
		}
	}
	if 3*countDistinct(lemmas) > 2*len(rows) {
		return false, nil
	}
	tags := make([][]string, len(rows))
	var used []int
	for j, col := range c.all {
		values := make([]string, len(rows))
		for i, row := range rows {
			values[i] = row.spots[j].text
		}
		isLabel := col.role == holdsProperty || col.role == holdsRemarks && headingOf(col.lastName()) == unknownHeading
		recurs := col.role == holdsProperty || 3*countDistinct(values) <= 2*len(rows)
		if j == c.lemmas || !isLabel || !recurs || slices.Contains(values, "") || !variesWithin(lemmas, values) {
			continue
		}
		used = append(used, j)
		for i, value := range values {
			tags[i] = append(tags[i], value)
		}
	}
	subheadings := make([]string, len(rows))
	for i, row := range rows {
		subheadings[i] = strings.TrimSuffix(row.subheading, ":")
	}
	if !slices.Contains(subheadings, "") && variesWithin(lemmas, subheadings) {
		for i, subheading := range subheadings {
			tags[i] = append([]string{subheading}, tags[i]...)
		}
	}
	if tags[0] == nil {
		return false, nil
	}
	keys := make([]string, len(rows))
	for i := range rows {
		keys[i] = lemmas[i] + "\n" + strings.Join(tags[i], "\n")
	}
	if 5*countDistinct(keys) < 4*len(rows) {
		if slices.ContainsFunc(rows, func(row wordRow) bool { return row.lemma == "" }) {
			return false, nil // Those are words with no citation form.
		}
		return false, errors.New("each word has several rows, and no column tells them all apart; that shape is not read, " +
			"so give each row its tags in a column of their own")
	}
	for i := range rows {
		rows[i].lemma = lemmas[i]
		rows[i].tags = tags[i]
	}
	for _, j := range used {
		c.all[j].role = holdsTags
	}
	return true, nil
}
