package dataset

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/fault"
)

// wordRow is a row of a paradigm table that holds a word.
type wordRow struct {
	spots      []spot
	lemma      string
	subheading string // the last one above it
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

// findWordRows passes over subheadings.
func (r *reading) findWordRows(literal bool) {
	body := r.page[r.header:]
	habits := observeLemmas(body[:min(len(body), 5*looked)], r.lemmas)
	numerals := slices.ContainsFunc(r.having(formRole), func(j int) bool {
		return share(r.values(j), func(form string) bool { return hasNumeral(form) && hasLetter(form) }) > 0.1
	})
	subheading := ""
	for _, spots := range body {
		if habits.isSubheading(spots, r.lemmas) {
			subheading = own(spots)[0].text
		} else if len(own(spots)) > 0 {
			r.rows = append(r.rows, wordRow{spots: spots, lemma: readLemma(spots[r.lemmas].text, numerals, literal), subheading: subheading})
		}
	}
	// A lemma may be written in its word's first row only.
	var below []wordRow
	carried := slices.Clone(r.rows)
	for i := 1; i < len(carried); i++ {
		if carried[i].lemma == "" {
			carried[i].lemma = carried[i-1].lemma
			below = append(below, carried[i])
		}
	}
	forms := r.having(formRole)
	hasItsForm := func(row wordRow) bool {
		return slices.ContainsFunc(forms, func(j int) bool { return resemble(row.lemma, row.spots[j].text) })
	}
	if r.carried = forms != nil && forms[0] > r.lemmas && 3*len(below) >= len(carried) && share(below[:min(len(below), looked)], hasItsForm) > 0.6; r.carried {
		r.rows = carried
	}
}

// keys counts the different ways in which some columns tag a row. With the lemmas' column, those are the different cells.
func (r *reading) keys(columns []int) int {
	keys := map[string]bool{}
	for _, row := range r.rows {
		key := ""
		if r.bySubheading {
			key = row.subheading
		}
		for _, j := range columns {
			if key += "\n"; j == r.lemmas {
				key += row.lemma
			} else {
				key += row.spots[j].text
			}
		}
		keys[key] = true
	}
	return len(keys)
}

// hasSeveralRows reports whether most words do.
func (r *reading) hasSeveralRows() bool {
	lemmas := map[string]bool{}
	named := 0
	for _, row := range r.rows {
		if row.lemma != "" {
			lemmas[row.lemma] = true
			named++
		}
	}
	return named > 0 && 3*len(lemmas) <= 2*named
}

// findTags takes, where words have several rows, the fewest columns that tell those apart, and the subheadings if they help.
// A column that only says again what others do is a note.
func (r *reading) findTags() {
	if !r.hasSeveralRows() {
		for _, j := range r.having(tagRole) { // Values such as v.tr look like tags, but here they describe whole words.
			if c := r.columns[j]; !c.isGiven && headingOf(c.lastName()) != tagsHeading && len(r.having(formRole)) > 1 {
				r.columns[j].role = propertyRole
			}
		}
		return
	}
	cells := func(columns []int) int { return r.keys(append([]int{r.lemmas}, columns...)) }
	tags, words := r.having(tagRole), cells(nil)
	var optional []int
	for j, c := range r.columns {
		isLabel := c.role == propertyRole || c.role == noteRole && headingOf(c.lastName()) == unknownHeading && 3*r.keys([]int{j}) <= 2*len(r.rows)
		if isLabel && !c.isGiven && cells([]int{j}) > words {
			tags = append(tags, j)
			if r.columns[j].role = noteRole; headingOf(c.lastName()) != featureHeading {
				optional = append(optional, j)
			}
		}
	}
	without := cells(tags)
	r.bySubheading = r.rows[0].subheading != ""
	r.bySubheading = r.bySubheading && cells(tags) > without
	all := cells(tags)
	for {
		needless, fewest := -1, 0
		for _, j := range optional {
			rest := slices.DeleteFunc(slices.Clone(tags), func(k int) bool { return k == j })
			if len(rest) < len(tags) && cells(rest) == all && (needless < 0 || r.keys(rest) <= fewest) {
				needless, fewest = j, r.keys(rest)
			}
		}
		if needless < 0 {
			break
		}
		tags = slices.DeleteFunc(tags, func(k int) bool { return k == needless })
	}
	for _, j := range tags {
		r.columns[j].role = tagRole
	}
}

// checkRows refuses rows that are not words with their forms.
func (r *reading) checkRows(literal bool) error {
	tags, forms, endings := r.having(tagRole), r.having(formRole), 0
	for _, row := range r.rows {
		for _, j := range forms {
			if text := row.spots[j].text; strings.HasPrefix(text, "-") && hasLetter(text) && row.lemma != "" && row.lemma[0] != '-' {
				endings++
			}
		}
	}
	switch apart := r.keys(append(tags, r.lemmas)); {
	case endings > 2 && !literal:
		return errors.New("the cells hold endings, as a dictionary gives them; write each form in full")
	case !r.hasSeveralRows() || len(r.rows) < 4 || forms == nil:
	case 5*apart < 4*r.keys(slices.Concat(tags, forms, []int{r.lemmas})):
		return errors.New("each word has several rows, and no column tells them all apart; that shape is not read, " +
			"so give each row its tags in a column of their own")
	case 10*r.keys(tags) > 9*len(r.rows) && r.keys([]int{r.lemmas}) > 2 && !r.columns[r.lemmas].isGiven && len(tags) > 0 && share(r.values(tags[0]), isBundle) < 0.8:
		return fault.Input.Errorf("nearly each row would have tags of its own; say what the columns hold with %v", roleOption)
	}
	return nil
}
