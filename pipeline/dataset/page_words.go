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
	unusual census
	listed  map[string]Cell // by a legend
	// shared holds, for a column, a word with a slash in it that all its cells have. That is spelling.
	shared map[int]string
}

// readSheet takes a sheet that is no standard list in the way that explains it best. That gives a table, or else
// the reader of a list. It returns refusal if the sheet has no header.
func readSheet(s *sheet.Sheet, hints Hints, refusal error) (*Paradigms, *ListReader, error) {
	r := &tableReader{Paradigms: &Paradigms{Name: s.Name, HasColumns: true}, Options: hints.Options, sheet: s}
	whole := newPage(s)
	top := whole.findTop()
	if top < 0 || len(whole) == top+1 && !isHeader(cellTexts(whole[top])) {
		return nil, nil, refusal
	} else if len(whole) == top+1 {
		return nil, nil, noRows(s.Name)
	}
	for _, title := range whole[:top] {
		r.note(title[0], "taken as a title and skipped")
	}
	corner := whole[top][0]
	p, err := r.withoutRepeats(whole[top:])
	if err != nil {
		return nil, nil, err
	}
	best, err := bestReading(p, hints)
	if err == nil {
		err = best.checkRows(r.Options.Literal)
	}
	if kind, _ := fault.Describe(err); err == errNoHeader {
		return nil, nil, refusal
	} else if kind == fault.Setting {
		return nil, nil, err
	} else if err != nil {
		return nil, nil, fault.Input.At(r.place(corner), "%w", err)
	}
	r.Fields = best.fields()
	if layout := best.asList(); layout != nil {
		list, err := listOf(s, corner.row, layout, hints)
		list.Notes, list.Fields = slices.Concat(r.Notes, best.notes(s.Name)), r.Fields
		return nil, list, err
	}
	if err := r.readWords(best); err != nil {
		return nil, nil, err
	}
	r.Notes = slices.Concat(r.Notes, best.notes(s.Name), r.unusual.notes(s.Name))
	return r.Paradigms, nil, nil
}

func (r *tableReader) place(s spot) fault.Place { return fault.At(r.Name, r.sheet.Rows[s.row].Line) }

func (r *tableReader) note(s spot, format string, args ...any) {
	r.Notes = append(r.Notes, fault.Reading.At(r.place(s), format, args...))
}

// withoutRepeats leaves out the rows that repeat the header, and refuses another header.
func (r *tableReader) withoutRepeats(p page) (page, error) {
	n := p.headerRows()
	kept := slices.Clone(p[:n])
	for _, spots := range p[n:] {
		cells := cellTexts(own(spots))
		isRepeat := func(header []spot) bool {
			return slices.EqualFunc(header, spots, func(a, b spot) bool { return strings.EqualFold(a.text, b.text) })
		}
		isItsForm := func(cell string) bool { return cell != cells[0] && resemble(cells[0], cell) }
		switch {
		case slices.ContainsFunc(p[:n], isRepeat):
			r.note(spots[0], "taken as a header and skipped")
		case len(cells) > 1 && isHeader(cells) && share(cells, namesForms) >= 0.5,
			len(cells) > 1 && hasLetter(spots[0].text) && spots[0].text == p[n-1][0].text && !slices.ContainsFunc(cells, isItsForm) && !p.isData(0):
			return nil, fault.Input.At(r.place(spots[0]), "a second table with other headings begins here; give each table a file or a sheet of its own")
		default:
			kept = append(kept, spots)
		}
	}
	return kept, nil
}

// bundles checks the headings of the columns of forms, and returns those columns. The lemmas' is one of them if its
// heading is tags, and some words lack that form or have several rows.
func (r *tableReader) bundles(best *reading) ([]int, error) {
	corner, found := best.page[best.header-1][0], best.having(formRole)
	if name := best.columns[best.lemmas].name(); namesForms(name) && !best.columns[best.lemmas].isGiven {
		r.StandIns = len(best.values(best.lemmas)) < len(best.sample) && !best.carried
		if r.StandIns || best.hasSeveralRows() && !citationName.MatchString(plainName(name)) {
			found = slices.Sorted(slices.Values(append(found, best.lemmas)))
		}
	}
	names := map[string]bool{}
	for _, j := range found {
		name, at := best.columns[j].name(), best.page[0][j]
		switch err := checkTags(Inflection, Tags, name); {
		case name == "":
			return nil, fault.Input.At(r.place(corner), "column %d has forms but no heading", at.column+1)
		case err != nil:
			return nil, fault.Input.At(r.place(corner), "column %d: %w", at.column+1, err)
		case names[name]:
			return nil, fault.Input.At(r.place(corner), "two columns are %s; give each its own tags, and each table a sheet of its own", name)
		}
		names[name] = true
		if word := sharedSlash(columnOf(best.page[best.header:].cellTexts(), j)); word != "" {
			r.shared[at.column] = word
		}
	}
	isUnexplained := func(c column) bool {
		return c.role == noteRole && !c.isGiven && headingOf(c.lastName()) == unknownHeading
	}
	if found == nil && slices.ContainsFunc(best.columns, isUnexplained) { // Otherwise it is a list of headwords.
		return nil, fault.Input.At(r.place(corner), "%w", errNoForms)
	}
	return found, nil
}

// sharedSlash returns a word such as er/sie/es, if each of some cells has it beside others.
func sharedSlash(cells []string) string {
	cells = slices.DeleteFunc(cells, func(cell string) bool { return !hasLetter(cell) })
	for i := 0; len(cells) > 2 && i < len(strings.Fields(cells[0])); i++ {
		word := strings.Fields(cells[0])[i]
		if strings.Contains(word, "/") && hasLetter(word) && share(cells, func(cell string) bool { return cell != word && strings.Contains(cell, word) }) == 1 {
			return word
		}
	}
	return ""
}

func (r *tableReader) readWords(best *reading) error {
	r.shared = map[int]string{}
	bundles, err := r.bundles(best)
	if err != nil {
		return err
	} else if len(best.rows) == 0 {
		return noRows(r.Name)
	}
	r.noteSubheadings(best)
	tagsOf := func(row wordRow) (tags []string) {
		if best.bySubheading {
			tags = []string{strings.TrimSuffix(row.subheading, ":")}
		}
		for _, j := range best.having(tagRole) {
			tags = append(tags, row.spots[j].text)
		}
		return slices.DeleteFunc(tags, func(tag string) bool { return tag == "" || tag == "-" })
	}
	severalRows := best.bySubheading || best.having(tagRole) != nil
	asList := slices.ContainsFunc(bundles, func(j int) bool { return holdsList(best.columns[j].names) }) ||
		slices.ContainsFunc(best.rows, func(row wordRow) bool { return holdsList(tagsOf(row)) })
	details := r.details(best)
	byLemma := map[string]int{}
	for _, row := range best.rows {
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
			err := r.addEntry(word, joinTags(slices.Concat(tagsOf(row), best.columns[j].names), asList), row.spots[j])
			if err != nil && !r.SkipBad {
				return err
			} else if err != nil {
				r.Bad = append(r.Bad, err)
			}
		}
	}
	return nil
}

func (r *tableReader) noteSubheadings(best *reading) {
	var subheadings fault.Tally
	rows := best.rows
	for _, spots := range best.page[best.header:] {
		if len(rows) > 0 && rows[0].spots[0] == spots[0] {
			rows = rows[1:]
		} else if texts := own(spots); len(texts) > 0 {
			subheadings.Add(r.place(spots[0]).Line, `"`+texts[0].text+`"`)
		}
	}
	use := "add nothing to the tags"
	if best.bySubheading {
		use = "join the tags"
	}
	r.Notes = append(r.Notes, subheadings.Notes(fault.Reading, r.Name, "%d of the rows are taken as subheadings, which %s", use)...)
}

// details lists the columns that hold neither lemmas, forms nor tags, and returns them by their places.
func (r *tableReader) details(best *reading) map[int]lexicon.Detail {
	details := map[int]lexicon.Detail{}
	rows := best.rows
	for j, col := range best.columns {
		name := col.name()
		isUsed := name != "" || slices.ContainsFunc(rows, func(row wordRow) bool { return row.spots[j].text != "" })
		if listColumns[col.role] != "" || !isUsed {
			continue
		}
		if name == "" || slices.ContainsFunc(r.Details, func(d lexicon.Detail) bool { return d.Name == name }) {
			name = strings.TrimSpace(fmt.Sprint(name, " column ", rows[0].spots[j].column+1))
		}
		details[j] = lexicon.Detail{Name: name, Role: lexicon.Role(col.role)}
		r.Details = append(r.Details, details[j])
	}
	return details
}

func (r *tableReader) addEntry(word int, tags string, at spot) error {
	lemma, place := r.Words[word].Lemma, r.place(at)
	cell := ReadCell(at.text, lemma+r.shared[at.column], r.Options.Literal)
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
