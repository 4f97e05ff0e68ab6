package dataset

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Options are the user's word on how to read a file. They outrank all that the file shows.
type Options struct {
	Columns Layout   // of a list
	Sheet   string   // of a workbook
	Literal bool     // Each cell is one form, whatever signs it holds.
	SkipBad bool     // Rows that cannot be read are left out, and listed.
	Skip    []string // the headings of a paradigm table's columns that hold no forms
	Forms   []string // and of those that do
	// Roles says what some columns hold, by their headings, or some fields of a dictionary.
	Roles map[string]string
}

// Hints say what is known of a file before reading it.
type Hints struct {
	Options
	// Model is the layout of the training file. The file must have the same inputs, and is taken
	// to have this layout unless it shows another. Its output column may be missing.
	Model Layout
	// Query says that the output column may hold anything, so it is no evidence of the layout.
	Query bool
	// Commas says that the model's words hold commas, so one in a query parts nothing.
	Commas bool
	// Like says how the training file's columns were read, if its header had to be made out. Those with the same headings are read so too.
	Like []dictionary.Field
	// Training says that a model will learn from the file, so it matters which word is the lemma.
	Training bool
	// Filling says that its gaps will be guessed, so its cells must keep their signs.
	Filling bool
}

// shape is what a file's first rows show.
type shape struct {
	layout Layout // nil for a paradigm table
	header int    // the index of a list's header among the rows, or -1
	// refusal is set if the rows are no list, and must be taken for a paradigm table or else refused.
	refusal error
}

// tellShape recognises a list that has known headings or a standard layout, from its first rows that are not blank.
func tellShape(rows [][]string, hints Hints) (shape, error) {
	named := findHeader(rows)
	isSheet := shape{refusal: errors.New("this is a paradigm table, with a row for each word; fill guesses its gaps")}
	if layout := numberedLayout(rows, hints.Roles); layout != nil {
		return shape{layout: layout, header: -1}, layout.check()
	} else if hints.Columns == nil && (hints.Roles != nil || isHeadedLike(rows, hints.Like)) {
		return isSheet, nil
	}
	if named < 0 && hints.Columns == nil && namesTagsAndForm(rows[0]) {
		return shape{}, fault.Input.Errorf("the header names no column of lemmas; head it lemma, or name the columns with %v", columnsOption)
	}
	if named >= 0 && namesListColumns(rows[named], rows[named+1:], hints) {
		if !followsData(rows, named) {
			layout, err := headedLayout(rows[named], rows[named+1:], hints)
			return shape{layout: layout, header: named}, err
		}
		rows = slices.Delete(slices.Clone(rows), named, named+1) // Files were joined, and the first had no header.
		named = -1
	}
	header, found := findListHeader(rows, hints)
	common := commonRows(rows[header+1:])
	switch {
	case hints.Columns != nil:
		return shape{layout: hints.Columns, header: header}, nil
	case header >= 0 && named != header && hints.Model != nil && !found.Has(Tags):
		return shape{layout: hints.Model, header: header}, nil
	case named > header && !fitsAsData(rows[named], found) && (!hints.Query || share(rows[named], namesForms) > 0.6):
		return isSheet, nil
	case hints.Model != nil && (hints.Like == nil || found.Has(Tags)) && followsModel(common, found, hints):
		return shape{layout: hints.Model, header: header}, nil
	case hints.Training && swapped(found, common):
		at := found.Output()
		found[0] = Form
		found[at] = Lemma
		return shape{}, fault.Input.Errorf("column %d repeats as lemmas do, and column 1 does not; name the columns, as in %v %s",
			at+1, columnsOption, found)
	case found != nil:
		return shape{layout: found, header: header}, nil
	case len(common) == 0 || len(common[0]) == 1:
		return shape{}, errors.New("found one column; separate lemma, tags and form with tabs")
	}
	refusal := fault.Input.Errorf("cannot tell what the %d columns are; name them with %[2]v, as in %[2]v lemma,tags,form. "+
		"A paradigm table needs a header row that gives each column's tags", len(common[0]), columnsOption)
	return shape{refusal: refusal}, nil
}

const columnsOption, roleOption = fault.Option("columns"), fault.Option("role")

func namesTagsAndForm(header []string) bool {
	layout := namedLayout(header)
	return filled(header) == 2 && layout.Has(Tags) && layout.Has(Form)
}

// numberedLayout returns that of a file with no header, whose columns the user has given roles by their numbers.
func numberedLayout(rows [][]string, roles map[string]string) (layout Layout) {
	given := 0
	for i := range slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }) {
		role := roles[fieldName("", i)]
		given += min(len(role), 1)
		layout = append(layout, cmp.Or(listColumns[role], Skip))
	}
	if given < max(len(roles), 2) {
		return nil
	}
	return layout
}

func isHeadedLike(rows [][]string, fields []dictionary.Field) bool {
	isField := func(cell string) bool {
		return slices.ContainsFunc(fields, func(f dictionary.Field) bool { return strings.EqualFold(f.Name, trim(cell)) })
	}
	return slices.ContainsFunc(rows[:min(len(rows), titleRows)], func(cells []string) bool { return share(nonEmpty(cells), isField) > 0.5 })
}

// followsData reports whether the rows above a list's header are rows of that list.
func followsData(rows [][]string, header int) bool {
	if header == 0 {
		return false
	}
	above := layoutByContent(commonRows(rows[:header]))
	return len(above) == filled(rows[header]) && (above.Has(Tags) || len(above) == 2 && resemble(rows[0][0], rows[0][len(rows[0])-1]))
}

// findListHeader returns the index of a header in other words than ours, or -1, and the layout that the rows below show.
func findListHeader(rows [][]string, hints Hints) (header int, found Layout) {
	first := slices.IndexFunc(rows[:min(len(rows), titleRows)], func(cells []string) bool { return filled(cells) > 1 })
	if body := commonRows(rows[first+1:]); first >= 0 && len(body) > 0 {
		found = layoutByContent(body)
		layout := found
		if hints.Columns != nil {
			layout = hints.Columns
		} else if !found.Has(Tags) && len(hints.Model) == len(rows[first]) && hints.Model.Has(Tags) {
			layout = hints.Model
		}
		if hints.Columns != nil && looseHeader(rows[first:]) == 0 || layout.Has(Tags) && layout.isHeadedBy(rows[first], body) {
			return first, found
		}
	}
	return -1, layoutByContent(commonRows(rows))
}

// isHeadedBy reports whether a row is no lemma with its form, and has no tags where all the rows below it have.
func (l Layout) isHeadedBy(row []string, body [][]string) bool {
	lemma := l.index(Lemma)
	if len(row) < len(l) || len(body) < 3 && !namesLemma(row[lemma]) || slices.ContainsFunc(row, isBundle) {
		return false
	}
	for i, column := range l {
		cell, below := trim(row[i]), columnOf(body, i)
		isUnlike := share(below, isBundle) >= 0.8 || share(below, looksLikeTags) == 1 && !looksLikeTags(cell) || isCategorical(below) && !looksLikeTags(cell)
		if column.role() == Tags && (slices.Contains(below, cell) || !isUnlike || namesForms(cell)) ||
			i == l.Output() && (namesForms(cell) || mentionsRemarks(cell) || !namesLemma(row[lemma]) && resemble(row[lemma], cell) && headingOf(cell) != formHeading) {
			return false
		}
	}
	return true
}

// looseHeader returns 0 if most of the first row's cells are known headings, or else -1.
func looseHeader(rows [][]string) int {
	isKnown := func(cell string) bool { return headingOf(cell) != unknownHeading && headingOf(cell) != valueHeading }
	if len(rows) > 0 && share(nonEmpty(rows[0]), isKnown) > 0.6 && countDistinct(nonEmpty(rows[0])) == filled(rows[0]) {
		return 0
	}
	return -1
}

// fitsAsData reports whether a row has tags or phones where a layout does.
func fitsAsData(cells []string, layout Layout) bool {
	if !layout.Has(SourceTags) && share(nonEmpty(cells), namesForms) > 0.6 {
		return false
	}
	if at := layout.index(Tags); 0 <= at && at < len(cells) {
		return looksLikeTags(trim(cells[at])) && headingOf(cells[at]) != featureHeading
	}
	at := layout.index(Phones)
	return 0 <= at && at < len(cells) && looksLikePhones(cells[at])
}

var layoutsByContent = map[string]Layout{
	"wtw":  {Lemma, Tags, Form},
	"wwt":  {Lemma, Form, Tags},
	"wt":   {Lemma, Tags},
	"ww":   {Lemma, Form},
	"twtw": {SourceTags, Lemma, Tags, Form},
	"twt":  {SourceTags, Lemma, Tags},
}

// layoutByContent tells the layout of rows of equal width, or returns nil.
func layoutByContent(rows [][]string) Layout {
	if len(rows) == 0 {
		return nil
	}
	// One letter a column: t for tags, w for words, ? where the rows disagree.
	letters := ""
	for i := range rows[0] {
		switch tagged := share(columnOf(rows, i), looksLikeTags); {
		case tagged >= 0.8 && !holdsFirstColumn(rows, i):
			letters += "t"
		case tagged <= 0.4, holdsFirstColumn(rows, i) && strings.Contains(letters, "t"):
			letters += "w"
		default:
			letters += "?"
		}
	}
	isSegmented := func(cells []string) bool { return strings.Contains(cells[3], "|") || cells[3] == cells[1] }
	switch {
	case letters == "ww" && share(columnOf(rows, 1), looksLikePhones) >= 0.7 && !holdsFirstColumn(rows, 1):
		return Layout{Lemma, Phones}
	case len(letters) == 4 && strings.HasPrefix(letters, "wwt") && share(rows, isSegmented) > 0.8:
		return Layout{Lemma, Form, Tags, Skip}
	}
	return slices.Clone(layoutsByContent[letters])
}

// holdsFirstColumn is true of forms such as walk.ed, which look like glosses, and đã đi, which look like phones.
func holdsFirstColumn(rows [][]string, column int) bool {
	holdsLemma := func(cells []string) bool {
		return len(cells[0]) > 2 && !strings.Contains(cells[column], ";") && strings.Contains(cells[column], cells[0])
	}
	return column > 0 && share(rows, holdsLemma) > 0.5
}

// swapped reports whether the forms repeat and the lemmas much less so, which no inflection does.
func swapped(layout Layout, rows [][]string) bool {
	if !layout.Has(Form) || !layout.Has(Tags) || layout.Has(SourceTags) {
		return false
	}
	lemmas, forms := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		lemma, form := row[layout.index(Lemma)], row[layout.index(Form)]
		if ReadCell(form, lemma, false).Kind == Attested {
			lemmas[lemma] = true
			forms[form] = true
		}
	}
	return len(forms) > 1 && len(lemmas) > len(forms)+max(2, len(forms)/5)
}

// followsModel reports whether rows can have the model's layout, and do not show another.
func followsModel(rows [][]string, found Layout, hints Hints) bool {
	model := hints.Model
	holdsList := func(cell string) bool { return strings.Contains(cell, ";") }
	tagsAreWords := func(cells []string) bool {
		return !hints.Query && len(cells) == len(model) && resemble(cells[model.index(Lemma)], cells[model.index(Tags)])
	}
	switch {
	case model.Has(Tags) && share(columnOf(rows, model.index(Lemma)), holdsList) > 0.8:
		return false
	case found == nil && model.Has(Tags) && share(rows, tagsAreWords) > 0.5:
		return false
	case found == nil:
		return hints.Query || len(rows) == 0 || len(rows[0]) <= len(model) && share(rows[0], namesForms) < 0.6
	case hints.Query && len(found) == len(model) && (!model.Has(Tags) || found[model.index(Tags)] == Tags):
		return true
	case !found.Has(Tags): // Tags that do not look like tags are still tags if the model says so.
		return true
	}
	return len(found) < len(model) && slices.Equal(model, model.Bare()) && found.SameInputs(model)
}

// wordThenTag is how "cry V;PST" begins, whose semicolon parts no columns.
var wordThenTag = regexp.MustCompile(` [A-Z][A-Z.]*$`)

// sense rates a way of cutting a file into cells, or a sheet of a workbook.
func (h Hints) sense(rows [][]string) int {
	if findHeader(rows) >= 0 {
		return sheet.Certain
	}
	common := commonRows(rows)
	if len(common) == 0 || share(columnOf(common, 0), wordThenTag.MatchString) > 0.5 {
		return sheet.Senseless
	}
	found := layoutByContent(common)
	hasKin := func(cells []string) bool {
		cells = nonEmpty(cells)
		return slices.ContainsFunc(indices(min(len(cells), 8)), func(i int) bool {
			return slices.ContainsFunc(cells[i+1:], func(cell string) bool { return resemble(cells[i], cell) })
		})
	}
	hasPhrase := func(cells []string) bool { return strings.Contains(cells[0], " ") }
	isWordList := h.Query && !h.Model.Has(Tags) && (h.Commas || h.Model.Has(Phones))
	switch {
	case found.Has(Tags), found.Has(Phones), h.Columns != nil && len(h.Columns) == len(common[0]):
		return sheet.Likely
	case isWordList && h.Columns == nil, len(common[0]) == 2 && share(common, hasPhrase) > 0.5 && h.Columns == nil:
		return sheet.Senseless
	case len(common[0]) > 2 && share(common[:min(len(common), 30)], hasKin) > 0.5:
		return sheet.Likely
	}
	return sheet.Possible
}
