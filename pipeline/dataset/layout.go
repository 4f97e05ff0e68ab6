package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/pipeline/sheet"
)

// Column is the meaning of a column of a list.
type Column string

// The meanings of columns. Several columns of tags join into one bundle. One that is written
// tags:NAME gives the tag NAME=value, for values such as yes that say nothing by themselves.
const (
	Lemma       Column = "lemma"        // the input word; in reinflection, the source form
	LemmaPhones Column = "lemma:phones" // the same, as symbols separated by spaces
	SourceTags  Column = "source-tags"  // the input word's tags, in reinflection
	Tags        Column = "tags"         // the tags wanted
	Form        Column = "form"         // the output word
	Phones      Column = "phones"       // an output of symbols separated by spaces
	Frequency   Column = "frequency"    // how often the form occurs
	Skip        Column = "skip"         // passed through, never read
)

const namedTags = Tags + ":"

// role is a column without its name.
func (c Column) role() Column {
	if strings.HasPrefix(string(c), string(namedTags)) {
		return Tags
	} else if c == LemmaPhones {
		return Lemma
	}
	return c
}

var columnsByHeading = map[heading]Column{
	lemmaHeading:      Lemma,
	wordHeading:       Lemma,
	tagsHeading:       Tags,
	featureHeading:    Tags,
	sourceTagsHeading: SourceTags,
	formHeading:       Form,
	phonesHeading:     Phones,
	remarkHeading:     Skip,
}

// Layout gives the meaning of each column of a list.
type Layout []Column

// The layouts of rows that come from no list.
var (
	Inflection   = Layout{Lemma, Tags, Form}
	Reinflection = Layout{SourceTags, Lemma, Tags, Form}
)

// ParseLayout reads names such as "lemma,tags,form". An empty text gives no layout.
func ParseLayout(text string) (Layout, error) {
	if text == "" {
		return nil, nil
	}
	var layout Layout
	for name := range strings.SplitSeq(text, ",") {
		column, ok := columnsByHeading[headingOf(name)]
		if feature, named := strings.CutPrefix(strings.TrimSpace(name), string(namedTags)); named && featureName(feature) != "" {
			column = namedTags + Column(featureName(feature))
			ok = true
		} else if Column(strings.TrimSpace(name)) == LemmaPhones {
			column, ok = LemmaPhones, true
		} else if namesFrequency(name) {
			column, ok = Frequency, true
		}
		if !ok {
			return nil, fmt.Errorf("unknown column %q: use lemma, tags, form, source-tags, phones, frequency or skip", name)
		}
		layout = append(layout, column)
	}
	return layout, layout.check()
}

// featureName leaves out of a heading what would cut a tag in two.
func featureName(heading string) string {
	return plainName(strings.NewReplacer(";", " ", "|", " ", "(", " ", ")", " ", "=", " ").Replace(heading))
}

func (l Layout) check() error {
	for i, column := range l {
		if column != Skip && column.role() != Tags && l[:i].Has(column.role()) {
			return fmt.Errorf("two columns are %s", column)
		}
	}
	switch {
	case !l.Has(Lemma):
		return errors.New("no column is the lemma")
	case l.Has(Form) && l.Has(Phones):
		return errors.New("form and phones cannot both be the output")
	}
	return nil
}

func (l Layout) String() string {
	names := make([]string, len(l))
	for i, column := range l {
		names[i] = string(column)
	}
	return strings.Join(names, ",")
}

func (l Layout) index(role Column) int {
	return slices.IndexFunc(l, func(c Column) bool { return c.role() == role })
}

// Has reports whether some column has that meaning.
func (l Layout) Has(role Column) bool { return l.index(role) >= 0 }

// Output returns the index of the form or phones column, or -1.
func (l Layout) Output() int { return max(l.index(Form), l.index(Phones)) }

// SameInputs reports whether both layouts give a model the same things to read.
func (l Layout) SameInputs(other Layout) bool {
	return l.Has(Tags) == other.Has(Tags) && l.Has(SourceTags) == other.Has(SourceTags)
}

// Joined returns the layout with one column for all its tags.
func (l Layout) Joined() (joined Layout) {
	for _, column := range l {
		if column.role() != Tags {
			joined = append(joined, column)
		} else if !joined.Has(Tags) {
			joined = append(joined, Tags)
		}
	}
	return joined
}

// Bare returns the layout with only a row's inputs and its output.
func (l Layout) Bare() Layout {
	return slices.DeleteFunc(l.Joined(), func(column Column) bool { return column == Skip || column == Frequency })
}

// Transcribes reports whether the output is phones and the input is not.
func (l Layout) Transcribes() bool { return l.Has(Phones) && !l.ReadsPhones() }

// ReadsPhones reports whether the input is phones.
func (l Layout) ReadsPhones() bool { return slices.Contains(l, LemmaPhones) }

// withPhones returns the layout for some rows, in which both words may be phones parted by spaces.
func (l Layout) withPhones(rows [][]string) Layout {
	lemma, output := l.index(Lemma), l.Output()
	if output < 0 || !holdsPhones(columnOf(rows, lemma)) || !holdsPhones(columnOf(rows, output)) {
		return l
	}
	l = slices.Clone(l)
	l[lemma] = LemmaPhones
	l[output] = Phones
	return l
}

// Symbols splits a form into the units in which it is measured: characters, or phones.
func (l Layout) Symbols(form string) []string {
	if l.Has(Phones) {
		return strings.Fields(form)
	}
	return strings.Split(form, "")
}

// WithCells returns a row that was not read from a list, ready to be written in this joined layout.
func (l Layout) WithCells(row Row) Row {
	row.Cells = make([]string, len(l))
	for i, column := range l {
		switch column {
		case Lemma, LemmaPhones:
			row.Cells[i] = row.Lemma
		case SourceTags:
			row.Cells[i] = row.SourceTags
		case Tags:
			row.Cells[i] = row.Tags
		case Form, Phones:
			row.Cells[i] = row.Cell().Text
		case Frequency:
			row.Cells[i] = strconv.FormatFloat(row.Frequency, 'f', -1, 64)
		}
	}
	return row
}

// row gives cells their meanings.
func (l Layout) row(line int, cells []string, literal bool) Row {
	row := Row{Line: line, Cells: cells}
	output := ""
	for i, column := range l {
		text := trim(cells[i])
		if strings.HasPrefix(text, "'") && sheet.CouldRun(text[1:]) {
			text = text[1:]
		}
		switch column {
		case Lemma, LemmaPhones:
			row.Lemma = text
		case SourceTags:
			row.SourceTags = text
		case Form:
			output = text
		case Phones: // Their signs are never a typist's.
			row.Form = strings.Join(strings.Fields(text), " ")
		case Frequency:
			row.Frequency, _ = parseFrequency(text)
		case Skip:
		default:
			row.Tags = addTags(row.Tags, column, text)
		}
	}
	if isPlainWord(output) {
		row.Form += output
		return row
	}
	return row.withCell(ReadCell(output, row.Lemma, literal))
}

// addTags adds a column's value to a bundle. A dash says that the feature does not apply.
func addTags(bundle string, column Column, value string) string {
	if value == "" || value == "-" || value == "_" {
		return bundle
	}
	if name, named := strings.CutPrefix(string(column), string(namedTags)); named {
		value = name + "=" + value
	}
	if bundle == "" {
		return value
	}
	return bundle + ";" + value
}
