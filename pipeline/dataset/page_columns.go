package dataset

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flexion/flexion/internal/fault"
)

// role is what a column of a paradigm table holds.
type role int

const (
	undecided role = iota
	holdsForms
	holdsProperty // of the word, such as its gender
	holdsTags     // of the row, such as its tense, where a word has several rows
	holdsRemarks  // or glosses, or the lemmas: passed through
)

// column is a column of a paradigm table.
type column struct {
	names []string // from the top of the header down
	role
}

func (c column) name() string { return strings.Join(c.names, " ") }

func (c column) lastName() string {
	if len(c.names) == 0 {
		return ""
	}
	return c.names[len(c.names)-1]
}

func (c column) isNamed(name string) bool {
	name = plainName(name)
	return name != "" && (name == plainName(c.lastName()) || name == plainName(c.name()))
}

// columns tells the columns of a paradigm table apart.
type columns struct {
	all    []column
	lemmas int
	body   [][]string // the first rows, with only the first form of each cell
}

func newColumns(headings [][]string, body page, o Options) (*columns, error) {
	c := &columns{}
	for _, names := range headings {
		c.all = append(c.all, column{names: names})
	}
	for _, cells := range body.cellTexts() {
		for j, text := range cells {
			cells[j] = ""
			if forms := ReadCell(text, "", o.Literal).Forms; forms != nil {
				cells[j] = forms[0]
			} else if number.MatchString(text) {
				cells[j] = text
			}
		}
		c.body = append(c.body, cells)
	}
	if err := c.obey(o.Skip, holdsRemarks); err != nil {
		return nil, err
	}
	if err := c.obey(o.Forms, holdsForms); err != nil {
		return nil, err
	}
	c.findLemmas()
	c.decide()
	return c, nil
}

func (c *columns) obey(names []string, r role) error {
	for _, name := range names {
		found := false
		for j := range c.all {
			if c.all[j].isNamed(name) {
				c.all[j].role = r
				found = true
			}
		}
		if !found {
			return fmt.Errorf("the header has no column %q", name)
		}
	}
	return nil
}

func (c *columns) values(j int) []string { return nonEmpty(columnOf(c.body, j)) }

// kinship returns the share of a column's words that resemble their row's cell in some of the
// other columns, among the rows that have such a cell.
func (c *columns) kinship(j int, among func(other int) bool) float64 {
	const enough = 6 // cells to compare with
	compared, kin := 0, 0
	for _, cells := range c.body {
		var others []string
		for k := 0; k < len(cells) && len(others) < enough; k++ {
			if k != j && cells[k] != "" && among(k) {
				others = append(others, cells[k])
			}
		}
		if cells[j] == "" || others == nil {
			continue
		}
		compared++
		if slices.ContainsFunc(others, func(other string) bool { return resemble(cells[j], other) }) {
			kin++
		}
	}
	return float64(kin) / float64(max(compared, 1))
}

// findLemmas takes the column that is headed so, or else the first whose words are like others in their rows.
func (c *columns) findLemmas() {
	for _, wanted := range []heading{lemmaHeading, wordHeading} {
		c.lemmas = slices.IndexFunc(c.all, func(col column) bool {
			return col.role == undecided && headingOf(col.lastName()) == wanted && plainName(col.lastName()) != "source"
		})
		if c.lemmas >= 0 {
			return
		}
	}
	var candidates []int
	for j, col := range c.all {
		h := headingOf(col.lastName())
		isAside := h == glossHeading || h == featureHeading || h == remarkHeading && j > 0 || col.role == holdsRemarks
		if !isAside && share(c.values(j), hasLetter) > 0.5 {
			candidates = append(candidates, j)
		}
	}
	hasKin := func(j int) bool { return c.kinship(j, func(int) bool { return true }) >= 0.4 || c.holdsRoots(j) }
	if len(candidates) > 1 && isTranslation(c.all[candidates[0]].lastName()) && hasKin(candidates[1]) {
		candidates = candidates[1:]
	}
	// Where a table begins with glosses and has no citation form, its first column of forms stands in.
	if at := slices.IndexFunc(candidates, hasKin); at >= 0 {
		c.lemmas = candidates[at]
	} else if len(candidates) > 1 && headingOf(c.all[candidates[0]].lastName()) == remarkHeading {
		c.lemmas = candidates[1]
	} else {
		c.lemmas = append(candidates, 0)[0]
	}
}

// holdsRoots reports whether a column's letters come again, in their order, in another cell of most rows.
func (c *columns) holdsRoots(j int) bool {
	return share(c.body, func(cells []string) bool {
		others := slices.Delete(slices.Clone(cells), j, j+1)
		return slices.ContainsFunc(others, func(other string) bool { return isRootOf(cells[j], other) })
	}) > 0.6
}

// decide goes by a column's heading where that is known, and otherwise by its content.
func (c *columns) decide() {
	lemmas := &c.all[c.lemmas]
	if lemmas.role == undecided {
		lemmas.role = holdsRemarks
		if namesForms(lemmas.name()) && len(c.values(c.lemmas)) < len(c.body) {
			lemmas.role = holdsForms
		}
	}
	for j := range c.all {
		if c.all[j].role == undecided {
			c.all[j].role = c.roleByItself(j)
		}
	}
	isForms := func(k int) bool { return c.all[k].role == holdsForms && len(c.values(k)) > 0 }
	isOpen := func(k int) bool { return c.all[k].role == undecided }
	noneYet := !slices.ContainsFunc(indices(len(c.all)), isForms)
	roles := make([]role, len(c.all))
	for j, col := range c.all {
		switch {
		case col.role != undecided:
			roles[j] = col.role
		case c.kinship(j, isForms) >= 0.5, noneYet && c.kinship(j, isOpen) >= 0.5:
			roles[j] = holdsForms
		case share(c.values(j), func(value string) bool { return utf8.RuneCountInString(value) <= 3 }) == 1:
			roles[j] = holdsProperty
		default:
			roles[j] = holdsRemarks
		}
	}
	for j, r := range roles {
		c.all[j].role = r
	}
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func (c *columns) roleByItself(j int) role {
	name, values := c.all[j].lastName(), c.values(j)
	likeLemma := c.kinship(j, func(k int) bool { return k == c.lemmas })
	isSentence := func(value string) bool {
		spaces := strings.Count(value, " ")
		return spaces >= 4 || spaces >= 2 && strings.TrimRight(value, ".!?") != value
	}
	switch h := headingOf(name); {
	case h == featureHeading:
		return holdsProperty
	case h == remarkHeading, h == glossHeading, h == wordHeading, h == lemmaHeading, name == "" && len(values) == 0:
		return holdsRemarks
	case likeLemma < 0.4 && mentionsRemarks(name):
		return holdsRemarks
	case len(values) == 0:
		return holdsForms
	case likeLemma < 0.4 && c.staysWithinWords(j) && !isCategorical(slices.Compact(slices.Clone(values))):
		return holdsRemarks
	case isCategorical(values) && (!namesForms(name) || likeLemma < 0.4 && share(values, looksLikeTags) > 0.8) && c.groupsWords(j):
		return holdsProperty
	case namesForms(name):
		return holdsForms
	case share(values, isSentence) > 0.5, share(values, hasLetter) < 0.5:
		return holdsRemarks
	case likeLemma >= 0.4:
		return holdsForms
	}
	return undecided
}

// groupsWords reports whether a column's values recur with different lemmas, as forms hardly do.
func (c *columns) groupsWords(j int) bool {
	var pairs []string
	for _, cells := range c.body {
		if cells[j] != "" {
			pairs = append(pairs, cells[c.lemmas]+"\n"+cells[j])
		}
	}
	return 3*countDistinct(c.values(j)) <= 2*countDistinct(pairs) || 2*len(c.values(c.lemmas)) <= len(c.body)
}

// staysWithinWords reports whether words have several rows, and a column says the same in all of a
// word's, as a translation does and no form would.
func (c *columns) staysWithinWords(j int) bool {
	lemmas := columnOf(c.body, c.lemmas)
	severalRows := !slices.Contains(lemmas, "") && 3*countDistinct(lemmas) <= 2*len(lemmas)
	return severalRows && !variesWithin(lemmas, columnOf(c.body, j))
}

func (c *columns) having(r role) (found []int) {
	for j, col := range c.all {
		if col.role == r && (j != c.lemmas || r == holdsForms) {
			found = append(found, j)
		}
	}
	return found
}

// notes says how the columns were taken. unit is what the user sees them as.
func (c *columns) notes(file, unit string) (notes []fault.Note) {
	say := func(format string, args ...any) {
		notes = append(notes, fault.Reading.At(fault.In(file), format, args...))
	}
	if name := c.all[c.lemmas].lastName(); !namesLemma(name) {
		say("%s %q is taken to hold the lemmas; to choose another, head it lemma", unit, name)
	}
	for j, col := range c.all {
		switch {
		case j == c.lemmas || col.role == holdsForms || len(c.values(j)) == 0 && col.name() == "":
		case col.role == holdsTags:
			say("%s %q is taken to hold tags, since a word has several rows", unit, col.name())
		case col.role == holdsProperty:
			say("%s %q is taken to hold a property of each word, and no forms", unit, col.name())
		case headingOf(col.lastName()) == unknownHeading:
			say("%s %q is taken to hold no forms, since its words are unlike the others; %v can say otherwise", unit, col.name(), fault.Option("forms"))
		default:
			say("%s %q is taken to hold no forms", unit, col.name())
		}
	}
	var names []string
	for _, j := range c.having(holdsForms) {
		names = append(names, c.all[j].name())
	}
	count := len(names)
	if count > 7 { // A column of notes is likeliest to be first or last.
		names = slices.Concat(names[:3], []string{"…"}, names[count-3:])
	}
	say("%d %ss are taken to hold forms: %s", count, unit, strings.Join(names, " | "))
	return notes
}
