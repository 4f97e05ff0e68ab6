package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// tableReader reads a paradigm table.
type tableReader struct {
	*Paradigms
	Options
	sheet   *sheet.Sheet
	columns *columns
	header  page
	unusual census
	listed  map[string]Cell // by a legend

	subheadings fault.Tally
}

// readParadigmTable returns refusal if the sheet has no header.
func readParadigmTable(s *sheet.Sheet, o Options, refusal error) (*Paradigms, error) {
	r := &tableReader{Paradigms: &Paradigms{Name: s.Name, HasColumns: true}, Options: o, sheet: s}
	whole := newPage(s)
	top := whole.findTop()
	if top < 0 {
		return nil, refusal
	}
	for _, title := range whole[:top] {
		r.note(title[0], "taken as a title and skipped")
	}
	corner := whole[top][0]
	p, flipped, err := whole[top:].wordsDown()
	if err != nil {
		return nil, fault.Input.At(r.place(corner), "%w", err)
	}
	if p.isData(0) || !isHeader(cellTexts(p[0])) && (len(p) < 2 || p.repeatsAHeading()) {
		return nil, refusal
	}
	unit := "column"
	if flipped {
		unit = "row"
		r.note(corner, "the words are taken to run across the top, and the tags down the side")
	}

	n := p.headerRows()
	r.header = p[:n]
	r.columns, err = newColumns(r.header.headings(), p[n:], o)
	if err != nil {
		return nil, fault.Input.At(r.place(corner), "%w", err)
	}
	r.StandIns = r.columns.all[r.columns.lemmas].role == holdsForms
	rows, err := r.wordRows(p[n:])
	if err != nil {
		return nil, err
	}
	if err := r.readWords(rows); err != nil {
		return nil, err
	}
	r.Notes = slices.Concat(r.Notes, r.columns.notes(s.Name, unit), r.unusual.notes(s.Name))
	return r.Paradigms, nil
}

// repeatsAHeading reports whether most of some column says what its first row does, as the tags of
// a list would, or the first row's tags come again.
func (p page) repeatsAHeading() bool {
	below := p[1:].cellTexts()
	isBundle := func(cell string) bool { return strings.Contains(cell, ";") && looksLikeTags(cell) }
	for j, s := range p[0] {
		if isBundle(s.text) && share(columnOf(below, j), isBundle) >= 0.8 {
			return true
		}
		if hasLetter(s.text) && !s.covered && share(columnOf(below, j), func(cell string) bool { return cell == s.text }) >= 0.2 {
			return true
		}
	}
	return false
}

func (r *tableReader) place(s spot) fault.Place { return fault.At(r.Name, r.sheet.Rows[s.row].Line) }

func (r *tableReader) note(s spot, format string, args ...any) {
	r.Notes = append(r.Notes, fault.Reading.At(r.place(s), format, args...))
}

// wordRows passes over subheadings and repeats of the header.
func (r *tableReader) wordRows(body page) (rows []wordRow, err error) {
	lemmas := r.columns.lemmas
	habits := observeLemmas(body, lemmas)
	numerals := false
	for _, j := range r.columns.having(holdsForms) {
		numerals = numerals || share(r.columns.values(j), func(form string) bool { return hasNumeral(form) && hasLetter(form) }) > 0.1
	}
	subheading := ""
	for _, spots := range body {
		isRepeat := slices.ContainsFunc(r.header, func(header []spot) bool {
			return slices.EqualFunc(cellTexts(header), cellTexts(spots), strings.EqualFold)
		})
		switch line := r.place(spots[0]).Line; {
		case len(own(spots)) == 0:
		case isRepeat:
			r.note(spots[0], "taken as a header and skipped")
		case r.isAnotherHeader(spots):
			return nil, fault.Input.At(r.place(spots[0]), "a second table with other headings begins here; give each table a file or a sheet of its own")
		case habits.isSubheading(spots, lemmas):
			subheading = own(spots)[0].text
			r.subheadings.Add(line, `"`+subheading+`"`)
		default:
			rows = append(rows, wordRow{spots: spots, lemma: readLemma(spots[lemmas].text, numerals, r.Options.Literal), subheading: subheading})
		}
	}
	if len(rows) == 0 {
		return nil, noRows(r.Name)
	}
	if cause := unreadShape(rows); cause != nil {
		return nil, fault.Input.At(r.place(rows[0].spots[0]), "%w", cause)
	}
	return rows, nil
}

// isAnotherHeader reports whether a row has a heading in the lemmas' column, and no forms of that word.
func (r *tableReader) isAnotherHeader(spots []spot) bool {
	lemma, cells := spots[r.columns.lemmas].text, cellTexts(own(spots))
	if namesLemma(lemma) && isHeader(cells) && share(cells, namesForms) >= 0.5 {
		return true
	}
	isItsForm := func(cell string) bool { return cell != lemma && resemble(lemma, cell) }
	return len(cells) > 1 && r.columns.all[r.columns.lemmas].isNamed(lemma) && !slices.ContainsFunc(cells, isItsForm)
}

// bundles checks the headings of the columns of forms, and returns those columns.
func (r *tableReader) bundles() (found []int, err error) {
	corner := r.header[len(r.header)-1][0]
	names := map[string]bool{}
	for _, j := range r.columns.having(holdsForms) {
		name, at := r.columns.all[j].name(), r.header[0][j]
		switch err := checkTags(Inflection, Tags, name); {
		case name == "":
			return nil, fault.Input.At(r.place(corner), "column %d has forms but no heading", at.column+1)
		case err != nil:
			return nil, fault.Input.At(r.place(corner), "column %d: %w", at.column+1, err)
		case names[name]:
			return nil, fault.Input.At(r.place(corner), "two columns are %s; give each its own tags, and each table a sheet of its own", name)
		}
		names[name] = true
		found = append(found, j)
	}
	if found == nil {
		return nil, fault.Input.At(r.place(corner), "no column holds words that look like forms of the lemmas; name them with %v, or a list's columns with %v",
			fault.Option("forms"), columnsOption)
	}
	return found, nil
}

func (r *tableReader) readWords(rows []wordRow) error {
	severalRows, err := findRowTags(rows, r.columns)
	if err != nil {
		return fault.Input.At(r.place(rows[0].spots[0]), "%w", err)
	}
	use := "add nothing to the tags"
	if severalRows && rows[0].tags[0] == strings.TrimSuffix(rows[0].subheading, ":") {
		use = "join the tags"
	}
	r.Notes = append(r.Notes, r.subheadings.Notes(fault.Reading, r.Name, "%d of the rows are taken as subheadings, which %s", use)...)
	bundles, err := r.bundles()
	if err != nil {
		return err
	}
	asList := slices.ContainsFunc(bundles, func(j int) bool { return holdsList(r.columns.all[j].names) }) ||
		slices.ContainsFunc(rows, func(row wordRow) bool { return holdsList(row.tags) })
	details := r.details(rows)
	byLemma := map[string]int{}
	for _, row := range rows {
		word, seen := byLemma[row.lemma]
		if !seen || !severalRows {
			word = len(r.Words)
			byLemma[row.lemma] = word
			r.Words = append(r.Words, Word{Lemma: row.lemma, Line: r.place(row.spots[0]).Line})
		}
		for _, j := range slices.Sorted(maps.Keys(details)) {
			r.addDetail(&r.Words[word], details[j], row.spots[j].text)
		}
		for _, j := range bundles {
			tags := joinTags(slices.Concat(row.tags, r.columns.all[j].names), asList)
			err := r.addEntry(word, tags, row.spots[j])
			if err != nil && !r.SkipBad {
				return err
			} else if err != nil {
				r.Bad = append(r.Bad, err)
			}
		}
	}
	return nil
}

// details lists the columns that hold neither lemmas, forms nor tags, and returns them by their places.
func (r *tableReader) details(rows []wordRow) map[int]lexicon.Detail {
	details := map[int]lexicon.Detail{}
	for j, col := range r.columns.all {
		name := col.name()
		isUsed := name != "" || slices.ContainsFunc(rows, func(row wordRow) bool { return row.spots[j].text != "" })
		if j == r.columns.lemmas || col.role != holdsProperty && col.role != holdsRemarks || !isUsed {
			continue
		}
		if name == "" || slices.ContainsFunc(r.Details, func(d lexicon.Detail) bool { return d.Name == name }) {
			name = strings.TrimSpace(fmt.Sprint(name, " column ", rows[0].spots[j].column+1))
		}
		details[j] = lexicon.Detail{Name: name, Role: RoleOf(col.lastName(), col.role == holdsProperty)}
		r.Details = append(r.Details, details[j])
	}
	return details
}

func (r *tableReader) addEntry(word int, tags string, at spot) error {
	lemma, place := r.Words[word].Lemma, r.place(at)
	cell := ReadCell(at.text, lemma, r.Options.Literal)
	if listed, found := r.listed[at.text]; found {
		cell = listed
	} else if r.listed == nil && !r.Options.Literal && strings.EqualFold(at.text, "x") && len(lemma) > 2 && !strings.ContainsAny(lemma, "xX") {
		cell = Cell{Kind: Absent, Text: at.text}
	}
	entry := Entry{
		Row:         Row{Lemma: lemma, Tags: tags, Word: word + 1, Properties: r.Words[word].PropertyLines(), Line: place.Line}.withCell(cell),
		SheetRow:    at.row,
		SheetColumn: at.column,
		Fixed:       at.covered,
	}
	if cell.Kind != Attested && r.sheet.HasFormula(at.row, at.column) {
		entry.Fixed = true
		if cell.Kind == Gap {
			cell = Cell{Kind: Debris, Text: "a formula"}
		}
	}
	var err error
	switch {
	case at.text == "NA" && r.listed == nil && !r.Options.Literal && !strings.EqualFold(lemma, "na"):
		err = fault.Input.Errorf("NA could be a gap, or no such form; leave a gap empty, and write - where there is no such form")
	default:
		err = entry.checkCell()
	}
	if err != nil {
		return BadRow{Err: fault.Input.At(place, "column %d: %w", at.column+1, err)}
	}
	if cell.Kind != Gap {
		r.unusual.add(place.Line, cell)
	}
	r.Entries = append(r.Entries, entry)
	return nil
}
