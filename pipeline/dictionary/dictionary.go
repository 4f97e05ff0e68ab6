// Package dictionary reads Toolbox's and LIFT's dictionaries and glossed texts as words with their forms, and writes LIFT.
package dictionary

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/texts"
)

// MaxFile is the size of a dictionary, in bytes.
const MaxFile = 64 << 20

// CategoryDetail names the detail that has an entry's Category.
const CategoryDetail = "category"

// The roles of a dictionary's fields, beside those of an interlinear sentence.
const (
	Lemma     = "lemma"
	Homograph = "homograph"
	POS       = "pos"
	Property  = "property" // such as an inflection class
	Gloss     = "gloss"
	Label     = "label" // of the form that follows
	Form      = "form"
	Variant   = "variant"
	Stem      = "stem"
	Reference = "cross-reference" // to the main entry, of which this one is a form or a variant
	Skip      = "skip"
)

// Roles lists all that the user can give a field.
var Roles = []string{
	Lemma, Homograph, POS, Property, Gloss, Label, Form, Variant, Stem, Reference,
	texts.ExampleRole, texts.MorphsRole, texts.GlossesRole, texts.WordClassesRole, Skip,
}

// Field is a kind of field in a file, or a column, and how it is read.
type Field struct {
	Name    string   `json:"name"`
	Role    string   `json:"role"`
	Samples []string `json:"samples"` // its first texts
}

// Samples is how many a field has at most.
const Samples = 8

// Entry is a word, an affix or a cross-reference.
type Entry struct {
	ID, Lemma  string
	Category   string // its part of speech as the dictionary names it
	POS        string // the name of its paradigm
	Properties map[string]string
	Glosses    []string // the best first
	Variants   []string
	Stems      []string
	Cells      []Cell
	Line       int

	isAffix, isReference bool
	element              *etree.Element
}

// Cell is a place in an entry's paradigm.
type Cell struct {
	Tags  string // at first the dictionary's own label
	Forms []string

	inText   bool
	elements []*etree.Element // that hold its forms in LIFT
}

// Dictionary is a file's entries.
type Dictionary struct {
	Name    string
	Entries []*Entry
	Fields  []Field
	// Rare holds the bundles that too few words have for the others to be guessed.
	Rare  map[string]bool
	Notes []fault.Note

	document *etree.Document
}

// Holds reports whether a file is a dictionary or a glossed text. It looks only at its head.
func Holds(file texts.File) bool {
	format := file.Format()
	return format != texts.Running && format != texts.Counts
}

// Read reads a dictionary, with the forms in its glossed examples and in some other texts. A glossed text
// is a dictionary with nothing but examples.
func Read(file texts.File, others ...texts.File) (*Dictionary, error) {
	d := &Dictionary{Name: file.Name}
	if format := file.Format(); len(file.Content) > MaxFile && (format == texts.LIFT || format == texts.Toolbox) {
		return nil, fault.Input.At(fault.In(file.Name), "is above the limit of %d MB for a dictionary", MaxFile>>20)
	}
	text, err := file.Decode()
	if err != nil {
		return nil, err
	}
	switch file.Format() {
	case texts.LIFT:
		err = d.readLIFT(text, file.Roles)
	case texts.Toolbox:
		d.readSFM(text, file.Roles)
	}
	if err = cmp.Or(err, d.checkRoles(file.Roles)); err != nil {
		return nil, err
	}
	d.dropRemarks()
	d.joinEndings()
	d.findParadigms()
	if d.Entries == nil {
		others = nil // They are only linked to a dictionary.
	}
	if err := d.addTexts(append([]texts.File{file}, others...)); err != nil {
		return nil, err
	}
	if d.Entries == nil {
		return nil, fault.Input.At(fault.In(file.Name), "has no entries, and no glossed words; if it is a text, give it with %v", fault.Option("text"))
	}
	d.unifyTags()
	d.findRare()
	return d, nil
}

func (d *Dictionary) checkRoles(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(Roles, given[name]) {
			return fault.Setting.Errorf("%v: a dictionary's field is one of %s", fault.Option("role"), strings.Join(Roles, ", "))
		} else if !slices.ContainsFunc(d.Fields, func(f Field) bool { return f.Name == name }) {
			return fault.Input.At(fault.In(d.Name), "has no field %q", name)
		}
	}
	return nil
}

func (d *Dictionary) note(format string, args ...any) {
	d.Notes = append(d.Notes, fault.Reading.At(fault.In(d.Name), format, args...))
}

// noteFields says how the fields were read.
func (d *Dictionary) noteFields(prefix string) {
	var parts []string
	for _, role := range Roles {
		var names []string
		for _, field := range d.Fields {
			if field.Role == role {
				names = append(names, prefix+field.Name)
			}
		}
		if names != nil {
			parts = append(parts, role+": "+strings.Join(names, " "))
		}
	}
	d.note("its fields are read as follows, unless %v says otherwise. %s", fault.Option("role"), strings.Join(parts, "; "))
}

// add puts a field's text where its role says.
func (e *Entry) add(role, name, text string) {
	switch {
	case text == "", text == "*": // MDF has a star for a field that is left empty on purpose.
	case role == POS:
		e.Category = cmp.Or(e.Category, text)
	case role == Property && e.Properties == nil:
		e.Properties = map[string]string{name: text}
	case role == Property:
		e.Properties[name] = cmp.Or(e.Properties[name], text)
	case role == Gloss:
		e.Glosses = append(e.Glosses, text)
	case role == Variant:
		e.Variants = append(e.Variants, list(text)...)
	case role == Stem:
		e.Stems = append(e.Stems, list(text)...)
	case role == Reference:
		e.isReference = true
	case role == Form:
		e.addForms(Cell{Tags: name, Forms: list(text)})
	}
}

// addForms keeps the forms that the cell has already.
func (e *Entry) addForms(cell Cell) {
	if cell.Forms == nil {
		return
	}
	at := slices.IndexFunc(e.Cells, func(c Cell) bool { return c.Tags == cell.Tags })
	if at < 0 {
		at = len(e.Cells)
		e.Cells = append(e.Cells, Cell{Tags: cell.Tags, inText: cell.inText})
	}
	own := &e.Cells[at]
	own.elements = append(own.elements, cell.elements...)
	for _, form := range cell.Forms {
		if !slices.ContainsFunc(own.Forms, func(other string) bool { return same(form, other) }) {
			own.Forms = append(own.Forms, form)
		}
	}
}

var (
	listed = regexp.MustCompile(`(?:\([^)]*\)|\[[^\]]*\]|[^,;/])+`)
	remark = regexp.MustCompile(`\s+(?:\([^)]*\)|\[[^\]]*\])|^(?:\([^)]*\)|\[[^\]]*\])\s+`)
)

// dropRemarks leaves out what stands in brackets beside a form, as a table's reader does.
func (d *Dictionary) dropRemarks() {
	dropped := 0
	drop := func(forms []string) {
		for i, form := range forms {
			if forms[i] = remark.ReplaceAllString(form, ""); forms[i] != form {
				dropped++
			}
		}
	}
	for _, e := range d.Entries {
		drop(e.Variants)
		for _, cell := range e.Cells {
			drop(cell.Forms)
		}
	}
	if dropped > 0 {
		d.note("%d forms have a note in brackets, which is left out", dropped)
	}
}

// list cuts a field that names several forms, but not inside brackets.
func list(text string) (forms []string) {
	for _, form := range listed.FindAllString(text, -1) {
		if form = strings.TrimSpace(form); form != "" {
			forms = append(forms, form)
		}
	}
	return forms
}
