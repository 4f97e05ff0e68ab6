package dataset

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
)

// reading is one way to take a sheet that has a header: which way its words run, and what each column holds.
type reading struct {
	page    // from the header on, with a row for each word
	flipped bool
	header  int // rows
	columns []column
	lemmas  int
	rows    []wordRow
	// sample has some rows' texts, with only the first form of each cell.
	sample [][]string
	// bySubheading says that those join the tags, and carried that a lemma holds for the rows below it.
	bySubheading, carried bool
	kin                   float64 // how far the forms are like their lemmas
	score                 float64
}

// These say when a reading is no better than another, and when the best is not worth having.
const closeScores, poorScore = 0.1, 0.7

var errNoHeader = errors.New("a paradigm table needs a header row that gives each column's tags")

// bestReading tries each column for the lemmas, with the words running down and across.
func bestReading(p page, hints Hints) (*reading, error) {
	const mostTried = 12 // columns from the left, beside any that is headed as the lemmas'
	var all []*reading
	whole := map[bool]*reading{}
	for _, flipped := range []bool{false, true} {
		base := newReading(p, flipped, hints.Literal)
		if err := base.obey(hints); err != nil && !flipped && len(p) > 1 {
			if newReading(p, true, hints.Literal).obey(hints) != nil {
				return nil, err
			}
			continue
		} else if err != nil || len(base.sample) == 0 {
			continue
		}
		if !flipped && hints.Roles == nil && !isHeader(cellTexts(p[0])) && p.repeatsAHeading() {
			return nil, errNoHeader
		}
		whole[flipped] = base
		named := slices.IndexFunc(base.columns, func(c column) bool { return c.role == lemmaRole })
		for j, c := range base.columns {
			if j == named || named < 0 && !c.isGiven && (j < mostTried || namesLemma(c.lastName())) && (j == 0 || !flipped) {
				all = append(all, base.cropped(j).withLemmas(j, hints.Literal))
			}
		}
	}
	if all == nil {
		return nil, errNoHeader
	}
	slices.SortStableFunc(all, func(a, b *reading) int { return cmp.Compare(b.score, a.score) })
	best := all[0]
	if err := best.doubt(all[1:]); err != nil && !best.columns[best.lemmas].isGiven {
		return nil, err
	}
	return whole[best.flipped].withLemmas(best.lemmas, hints.Literal), nil
}

// cropped returns enough of a reading to score it, with some column in it.
func (r reading) cropped(with int) *reading {
	const rows, columns = 2 * looked, 40
	width := min(max(columns, with+1), len(r.columns))
	r.columns = r.columns[:width]
	r.page, r.sample = slices.Clone(r.page[:min(len(r.page), rows)]), slices.Clone(r.sample)
	for i := range r.page {
		r.page[i] = r.page[i][:width]
	}
	for i := range r.sample {
		r.sample[i] = r.sample[i][:width]
	}
	return &r
}

// doubt says why the best reading is no good, or is hardly better than one that takes other words for the paradigms.
func (r *reading) doubt(rivals []*reading) error {
	if err := r.unreadShape(); err != nil {
		return err
	}
	for _, rival := range rivals {
		isAnother := rival.flipped != r.flipped || rival.lemmas >= len(r.columns) ||
			r.columns[rival.lemmas].role != formRole && r.kinship(rival.lemmas, []int{r.lemmas}) < likely
		if isAnother && rival.score > r.score-closeScores && rival.kin > 0 {
			return fault.Input.Errorf("either %q or %q could hold the lemmas; head one lemma, or say which with %v",
				r.columns[r.lemmas].name(), rival.columns[rival.lemmas].name(), roleOption)
		}
	}
	return nil
}

func newReading(p page, flipped, literal bool) *reading {
	r := &reading{page: p, flipped: flipped}
	if flipped {
		r.page = p.flipped()
	}
	r.header = r.headerRows()
	for _, names := range r.page[:r.header].headings() {
		r.columns = append(r.columns, column{names: names})
	}
	body := slices.DeleteFunc(slices.Clone(r.page[r.header:]), func(spots []spot) bool { return len(own(spots)) < 2 })
	if len(body) == 0 {
		body = r.page[r.header:]
	}
	for i := 0; i < len(body); i += 1 + len(body)/looked {
		cells := cellTexts(body[i])
		for j, text := range cells {
			if forms := ReadCell(text, "", literal).Forms; forms != nil {
				cells[j] = forms[0]
			} else if !number.MatchString(text) {
				cells[j] = ""
			}
		}
		r.sample = append(r.sample, cells)
	}
	return r
}

// withLemmas gives the other columns the roles that suit one column of lemmas, and scores the result.
func (r reading) withLemmas(j int, literal bool) *reading {
	r.lemmas = j
	r.columns = slices.Clone(r.columns)
	r.columns[j].role = lemmaRole
	r.findRoles()
	r.findWordRows(literal)
	r.findTags()

	forms, lemmas := r.having(formRole), r.values(j)
	r.kin = r.kinship(j, forms)
	others := float64(max(len(r.columns)-1, 1))
	isKin := func(k int) bool { return r.kinship(k, []int{j}) >= likely/2 }
	hasHeadingAmongItsWords := func(k int) bool {
		return !namesForms(r.columns[k].name()) && share(r.values(k), func(form string) bool { return resemble(r.columns[k].lastName(), form) }) > 0.5
	}
	for _, term := range []struct {
		holds  float64
		weight float64
	}{
		{min(max(2*r.kin/likely-1, 0), 1), 1},
		{share(r.columns[1:], func(c column) bool { return namesForms(c.name()) }), 0.3},
		{float64(len(forms)+len(r.having(tagRole))) / others, 0.5},
		{share(forms, isKin) * float64(len(forms)) / others, 0.5},
		{oneIf(r.isSegmentation(j)), -2},
		{share(forms, hasHeadingAmongItsWords), -2},
		{share(lemmas, namesForms), -1},
		{share(lemmas, func(lemma string) bool { return strings.Contains(lemma, " ") || !hasLetter(lemma) }), -0.3},
		{oneIf(r.having(tagRole) != nil && r.hasSeveralRows()), 0.5},
		{r.headingsClaim(), 1},
		{oneIf(r.flipped), -0.2},
		{oneIf(r.flipped && countDistinct(cellTexts(r.page[0])) < len(r.columns)), -1},
		{oneIf(len(forms) == 0 || forms[0] > j), 0.1},
		{oneIf(r.isAloneComplete()), 0.3},
	} {
		r.score += term.holds * term.weight
	}
	return &r
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// headingsClaim says how strongly the heading of the lemmas' column speaks for or against that role.
func (r *reading) headingsClaim() float64 {
	name := r.columns[r.lemmas].lastName()
	switch h := headingOf(name); {
	case h == lemmaHeading:
		return 3
	case h == wordHeading && plainName(name) != "source":
		return 2
	case citationName.MatchString(plainName(name)):
		return 0.5
	case h == glossHeading, h == featureHeading, h == formHeading, h == tagsHeading, mentionsRemarks(name) && !stemName.MatchString(plainName(name)):
		return -0.7
	}
	return 0
}

// isAloneComplete reports whether every word has a lemma, and each column of forms has gaps, the first of them many.
func (r *reading) isAloneComplete() bool {
	gaps := func(j int) float64 { return 1 - float64(len(r.values(j)))/float64(len(r.sample)) }
	forms := r.having(formRole)
	return gaps(r.lemmas) == 0 && forms != nil && gaps(forms[0]) > 0.05 && !slices.ContainsFunc(forms, func(j int) bool { return gaps(j) == 0 })
}

// unreadShape says why the best reading is still no good, or returns nil.
func (r *reading) unreadShape() error {
	forms, corner := r.having(formRole), r.columns[r.lemmas].lastName()
	isNamed := namesLemma(corner) || slices.ContainsFunc(r.columns, func(c column) bool { return c.isGiven })
	isUnderItsWord := func(row wordRow) bool {
		return share(cellTexts(own(row.spots[1:])), func(cell string) bool { return resemble(row.subheading, cell) }) > 0.7 && !resemble(row.subheading, row.spots[0].text)
	}
	switch {
	case !isNamed && r.isOneWord():
		return errors.New("this is one word's paradigm, with tags both across the top and down the side; " +
			"that shape is not read, so give each word one row, and each tag bundle one column")
	case len(r.rows) > 3 && share(r.rows, isUnderItsWord) > 0.7:
		return errors.New("each word has a block of rows under its lemma; that shape is not read, so write the lemma in a column, in each of its rows")
	case !isNamed && r.header == 1 && r.isData(0):
		return errNoHeader
	case forms == nil && !isNamed, !isNamed && r.score < poorScore:
		return errNoForms
	}
	return nil
}

var errNoForms = fault.Input.Errorf("this is no paradigm, since no column holds words that look like forms of the lemmas; "+
	"name them with %v or %v, or a list's columns with %v", roleOption, fault.Option("forms"), columnsOption)

// isOneWord reports whether cells are as like those of the next row and column as a word's forms are, and the side holds no words.
func (r *reading) isOneWord() bool {
	var likes []bool
	for i, cells := range r.sample {
		for j := 1; j < len(cells); j++ {
			if other := r.sample[(i+1)%len(r.sample)][1+j%(len(cells)-1)]; cells[j] != "" && other != "" {
				likes = append(likes, resemble(cells[j], other))
			}
		}
	}
	sideKin := r.kinship(0, indices(len(r.columns))[1:])
	return len(r.sample) > 1 && len(r.columns) > 2 && share(likes, func(like bool) bool { return like }) > 0.7 && sideKin < 0.2 &&
		(share(r.values(0), namesForms) > 0.6 || !r.hasSeveralRows() && len(r.having(formRole)) >= len(r.columns)-2)
}

// repeatsAHeading reports whether a column's first cell is like its others, as the tags of a list would be.
func (p page) repeatsAHeading() bool {
	below := p[p.headerRows():].cellTexts()
	return slices.ContainsFunc(indices(len(p[0])), func(j int) bool {
		name, values := p[0][j].text, columnOf(below, j)
		return isBundle(name) && share(values, isBundle) >= 0.8 || hasLetter(name) && share(values, func(cell string) bool { return cell == name }) >= 0.2
	})
}

// asList returns the layout of a reading that has a row for each form, or nil.
func (r *reading) asList() (layout Layout) {
	forms := r.having(formRole)
	if len(forms) != 1 || r.flipped || r.header > 1 || r.bySubheading || r.carried || namesForms(r.columns[forms[0]].name()) ||
		r.having(tagRole) == nil && headingOf(r.columns[forms[0]].name()) != formHeading {
		return nil
	}
	for j, c := range r.columns {
		for len(layout) < r.page[0][j].column { // The page has no empty columns.
			layout = append(layout, Skip)
		}
		layout = append(layout, cmp.Or(listColumns[c.role], Skip))
	}
	return layout
}

// notes says how the columns were taken.
func (r *reading) notes(file string) (notes []fault.Note) {
	unit := "column"
	say := func(format string, args ...any) {
		notes = append(notes, fault.Reading.At(fault.In(file), format, args...))
	}
	if r.flipped {
		unit = "row"
		say("the words are taken to run across the top, and the tags down the side")
	}
	var names []string
	for j, c := range r.columns {
		switch {
		case c.role == formRole:
			names = append(names, c.name())
		case c.isGiven || len(r.values(j)) == 0 && c.name() == "" || j == r.lemmas && namesLemma(c.lastName()):
		case j == r.lemmas:
			say("%s %q is taken to hold the lemmas; to choose another, head it lemma", unit, c.lastName())
		case c.role == tagRole:
			say("%s %q is taken to hold tags, since a word has several rows", unit, c.name())
		case c.role == propertyRole:
			say("%s %q is taken to hold a property of each word, and no forms", unit, c.name())
		case headingOf(c.lastName()) == unknownHeading:
			say("%s %q is taken to hold no forms, since its words are unlike the others; %v can say otherwise", unit, c.name(), fault.Option("forms"))
		default:
			say("%s %q is taken to hold no forms", unit, c.name())
		}
	}
	count := len(names)
	if count > 7 { // A column of notes is likeliest to be first or last.
		names = slices.Concat(names[:3], []string{"…"}, names[count-3:])
	}
	if count == 1 {
		say("%s %q is taken to hold the forms", unit, names[0])
	} else if count > 1 {
		say("%d %ss are taken to hold forms: %s", count, unit, strings.Join(names, " | "))
	}
	return notes
}
