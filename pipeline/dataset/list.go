package dataset

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Format is how a list lays out its rows.
type Format struct {
	Layout Layout
	Style  sheet.Style
	Header []string // nil if there is none
}

// BadRow is a fault in one row, after which the others can still be read.
type BadRow struct{ Err error }

func (b BadRow) Error() string { return b.Err.Error() }

func (b BadRow) Unwrap() error { return b.Err }

// ListReader streams the rows of a list.
type ListReader struct {
	Format
	Notes []fault.Note // what was passed over
	// Fields is set if its header had to be made out.
	Fields []dictionary.Field

	cells    *sheet.Reader
	literal  bool
	skipTo   int // the line of the header
	optional int // the output column that rows may leave out, or -1
	rows     int
	sound    map[[2]string]bool // source and target bundles that have been checked
}

// NewListReader reads enough of a live input to tell its format. The caller closes the reader.
func NewListReader(name string, r io.Reader, hints Hints) (*ListReader, error) {
	cells, err := sheet.NewReader(name, r, sheet.Options{Sense: hints.sense, Sheet: hints.Sheet, Live: true})
	if err != nil {
		return nil, err
	}
	list, refusal, err := openList(cells, hints)
	err = errors.Join(err, refusal)
	if err != nil {
		cells.Close()
		return nil, err
	}
	return list, nil
}

// openList returns a refusal, and no error, for rows that can only be a paradigm table.
func openList(cells *sheet.Reader, hints Hints) (list *ListReader, refusal, err error) {
	var sample []sheet.Row
	var rows [][]string
	for _, row := range cells.Sample() {
		if row.Err == nil {
			sample = append(sample, row)
			rows = append(rows, row.Cells)
		} else if err == nil {
			err = row.Err
		}
	}
	switch {
	case len(rows) == 0 && err == nil:
		return nil, nil, noRows(cells.Name)
	case len(rows) == 0, err != nil && !hints.Query && !hints.SkipBad:
		return nil, nil, err
	}

	found, err := tellShape(rows, hints)
	place := fault.At(cells.Name, sample[max(found.header, 0)].Line)
	if err != nil {
		return nil, nil, fault.Input.At(place, "%w", err)
	} else if found.refusal != nil {
		return nil, fault.Input.At(place, "%w", found.refusal), nil
	}
	list = newListReader(cells, found.layout, hints)
	if found.header >= 0 {
		if hints.Columns == nil && !hints.Filling {
			findFrequency(list.Layout, rows[found.header], rows[found.header+1:])
		}
		list.takeHeader(sample[:found.header+1], hints)
	}
	if hints.Model != nil {
		err = list.fitModel(hints.Model, place)
	} else if !hints.Filling && (hints.Columns == nil || hints.Columns.Has(Phones)) {
		list.Layout = list.Layout.withPhones(rows[found.header+1:])
	}
	return list, nil, err
}

func newListReader(cells *sheet.Reader, layout Layout, hints Hints) *ListReader {
	format := Format{Layout: slices.Clone(layout), Style: cells.Style}
	return &ListReader{Format: format, Notes: cells.Notes, cells: cells, literal: hints.Literal, optional: -1, sound: map[[2]string]bool{}}
}

// listOf reads the rows below a sheet's header in a layout.
func listOf(s *sheet.Sheet, header int, layout Layout, hints Hints) (*ListReader, error) {
	var body [][]string
	for _, row := range s.Rows[header+1:] {
		body = append(body, row.Cells)
	}
	list := newListReader(s.Reader(), layout, hints)
	list.skipTo = s.Rows[header].Line
	list.Header = make([]string, len(layout))
	copy(list.Header, s.Rows[header].Cells)
	nameFeatures(list.Layout, list.Header, body, hints.Model)
	if !hints.Filling {
		findFrequency(list.Layout, list.Header, body)
	}
	if hints.Model == nil {
		return list, nil
	}
	return list, list.fitModel(hints.Model, fault.At(s.Name, list.skipTo))
}

func noRows(name string) error { return fault.Input.At(fault.In(name), "the file has no rows") }

func (r *ListReader) note(line int, format string, args ...any) {
	r.Notes = append(r.Notes, fault.Reading.At(fault.At(r.cells.Name, line), format, args...))
}

// takeHeader is given the header, after any titles.
func (r *ListReader) takeHeader(rows []sheet.Row, hints Hints) {
	header := rows[len(rows)-1]
	for _, title := range rows[:len(rows)-1] {
		r.note(title.Line, "taken as a title and skipped")
	}
	if !isHeader(header.Cells) {
		r.note(header.Line, "taken as a header and skipped; the columns are read as %s", r.Layout)
	}
	r.skipTo = header.Line
	r.Header = make([]string, len(r.Layout))
	copy(r.Header, header.Cells)
	var features []string
	for i, column := range r.Layout {
		name := trim(r.Header[i])
		if column == Skip && name != "" && hints.Columns == nil {
			r.note(0, "column %q is not read", name)
		} else if column.role() == Tags && headingOf(name) != tagsHeading {
			features = append(features, name)
		}
	}
	if features != nil && hints.Columns == nil && isHeader(header.Cells) {
		r.note(0, "the tags are taken from %s", strings.Join(features, ", "))
	}
}

// fitModel checks the layout against the model's, and gives it the model's kinds of words.
func (r *ListReader) fitModel(model Layout, place fault.Place) error {
	if !r.Layout.SameInputs(model) {
		return fault.Input.At(place, "the columns are %s, but the model reads %s", r.Layout, model)
	}
	r.Layout[r.Layout.index(Lemma)] = model[model.index(Lemma)]
	output := model[model.Output()]
	r.optional = r.Layout.Output()
	if r.optional >= 0 {
		r.Layout[r.optional] = output
		return nil
	}
	r.optional = len(r.Layout)
	r.Layout = append(r.Layout, output)
	if r.Header != nil {
		r.Header = append(r.Header, string(output))
	}
	return nil
}

// Ready reports whether Read would return without waiting for an input that has paused.
func (r *ListReader) Ready() bool { return r.cells.Ready() }

// Close frees what the reader holds, and leaves its input open.
func (r *ListReader) Close() { r.cells.Close() }

// ErrPaused is returned by [ListReader.Read] when a line held no row, and no other has come yet.
var ErrPaused = errors.New("the input has paused")

// Read returns the next row, whose inputs are checked, or io.EOF. With a [BadRow] come the
// row's cells, which are empty if they could not be told apart, and reading can go on.
func (r *ListReader) Read() (Row, error) {
	for {
		next, err := r.cells.Read()
		if err == io.EOF && r.rows == 0 {
			return Row{}, noRows(r.cells.Name)
		} else if err != nil {
			return Row{}, err
		}
		skipped, err := r.skips(next)
		switch {
		case err != nil:
			return Row{}, err
		case skipped && r.Ready():
			continue
		case skipped:
			return Row{}, ErrPaused
		}
		r.rows++
		row, err := r.parse(next)
		if err == nil {
			return row, nil
		}
		if row.Cells == nil {
			row = Row{Line: next.Line, Cells: make([]string, len(r.Layout))}
		}
		return row, BadRow{err}
	}
}

// skips reports whether a row is blank, or a title or a header. A header comes again where files were joined.
func (r *ListReader) skips(row sheet.Row) (bool, error) {
	switch {
	case row.Cells == nil: // It has a fault, which parse reports.
		return row.Err == nil, nil
	case row.Line <= r.skipTo, row.Blank():
		return true, nil
	case !r.repeatsHeader(row.Cells):
		if !mayBeHeader(row.Cells) || !isHeader(row.Cells) || !namesListColumns(row.Cells, nil, Hints{}) || looseHeader([][]string{row.Cells}) < 0 {
			return false, nil
		}
		named := namedLayout(sheet.Trim(row.Cells))
		if named.index(Lemma) != r.Layout.index(Lemma) || named.index(Tags) != r.Layout.index(Tags) {
			return false, fault.Input.At(fault.At(r.cells.Name, row.Line), "this header has the columns %s, but the rows above it have %s", named, r.Layout)
		}
	}
	r.note(row.Line, "taken as a header and skipped")
	return true, nil
}

func (r *ListReader) repeatsHeader(cells []string) bool {
	same := func(a, b string) bool { return strings.EqualFold(trim(a), trim(b)) }
	if r.Header == nil || !same(cells[0], r.Header[0]) {
		return false
	}
	cells = sheet.Trim(cells)
	return len(cells) > 1 && len(cells) <= len(r.Header) && slices.EqualFunc(cells, r.Header[:len(cells)], same)
}

// mayBeHeader is a quick test, which the tags of nearly any row fail.
func mayBeHeader(cells []string) bool {
	for _, cell := range cells {
		if strings.IndexByte(cell, ';') >= 0 {
			return false
		}
	}
	return true
}

func (r *ListReader) parse(next sheet.Row) (Row, error) {
	if next.Err != nil {
		return Row{}, next.Err
	}
	place := fault.At(r.cells.Name, next.Line)
	cells := r.fit(next.Cells)
	if len(cells) > len(r.Layout) {
		return Row{}, fault.Input.At(place, "expected %d columns (%s), found %d; %v can skip one", len(r.Layout), r.Layout, len(cells), columnsOption)
	} else if len(cells) < len(r.Layout) {
		return Row{}, fault.Input.At(place, "expected %d columns (%s), found %d; part them with tabs", len(r.Layout), r.Layout, len(cells))
	}
	row := r.Layout.row(next.Line, cells, r.literal)
	err := r.checkInputs(row)
	if at := r.Layout.index(Frequency); at >= 0 && err == nil {
		_, err = parseFrequency(trim(cells[at]))
	}
	if err != nil {
		return row, fault.Input.At(place, "%w", err)
	}
	return row, nil
}

// checkInputs is [Row.CheckInputs], but parses a bundle that recurs only once.
func (r *ListReader) checkInputs(row Row) error {
	const mostBundles = 100_000
	bundles := [2]string{row.SourceTags, row.Tags}
	if r.sound[bundles] {
		return row.checkLemma()
	}
	err := row.CheckInputs(r.Layout)
	if err == nil && len(r.sound) < mostBundles {
		r.sound[bundles] = true
	}
	return err
}

// fit drops and adds the empty cells that a row may have or lack.
func (r *ListReader) fit(cells []string) []string {
	width := len(r.Layout)
	if len(cells) > width {
		return cells[:max(width, len(sheet.Trim(cells)))]
	}
	mayBeEmpty := func(i int) bool {
		isFeature := r.Layout[i].role() == Tags && r.Layout.index(Tags) < i
		isOutput := i == r.Layout.Output() && (r.Header != nil || sheet.IsWorkbook(r.cells.Name))
		return r.Layout[i] == Skip || r.Layout[i] == Frequency || i == r.optional || isFeature || isOutput
	}
	needed := width
	for needed > len(cells) && mayBeEmpty(needed-1) {
		needed--
	}
	switch {
	case len(cells) == width:
	case needed == len(cells):
		cells = append(cells, make([]string, width-len(cells))...)
	case len(cells) == width-1 && r.optional >= 0:
		cells = slices.Insert(cells, r.optional, "")
	}
	return cells
}
