package dictionary

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/texts"
)

// The traits of a variant that is a form in a paradigm. LIFT defines the first, and the second marks a guess of ours.
const (
	paradigmTrait = "paradigm"
	guessTrait    = "flexion-guess"
)

// liftReader knows the role of each custom field and trait.
type liftReader struct {
	*Dictionary
	roles map[string]string
	byID  map[string]*Entry
}

func (d *Dictionary) readLIFT(text string, given map[string]string) error {
	const deepest = 100
	if strings.Contains(text, "<!ENTITY") {
		return fault.Input.At(fault.In(d.Name), "%w", texts.ErrEntities)
	}
	d.document = etree.NewDocument()
	d.document.ReadSettings = etree.ReadSettings{
		MaxDepth: deepest, PreserveCData: true,
		CharsetReader: func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil },
	}
	if err := d.document.ReadFromString(text); err != nil {
		return fault.Input.At(fault.In(d.Name), "is not sound XML: %w", err)
	}
	r := liftReader{Dictionary: d, roles: map[string]string{}, byID: map[string]*Entry{}}
	var elements []*etree.Element
	for _, element := range d.document.FindElements("/lift/entry") {
		if element.SelectAttr("dateDeleted") == nil && headword(element) != nil {
			elements = append(elements, element)
		}
	}
	r.findRoles(elements, given)
	for _, element := range elements {
		r.addEntry(element)
	}
	for _, e := range d.Entries {
		r.followReference(e)
	}
	if d.Fields != nil {
		d.noteFields("")
	}
	return nil
}

// headword returns the text of an entry's citation form, or else of its lexeme form, in the first writing system.
func headword(entry *etree.Element) *etree.Element {
	for _, path := range []string{"citation/form/text", "lexical-unit/form/text"} {
		if found := entry.FindElement(path); textOf(found) != "" {
			return found
		}
	}
	return nil
}

// textOf includes that of spans.
func textOf(element *etree.Element) string {
	var text strings.Builder
	var gather func(*etree.Element)
	gather = func(parent *etree.Element) {
		for _, child := range parent.Child {
			if data, isText := child.(*etree.CharData); isText {
				text.WriteString(data.Data)
			} else if inner, isElement := child.(*etree.Element); isElement {
				gather(inner)
			}
		}
	}
	if element != nil {
		gather(element)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func trait(element *etree.Element, name string) string {
	for _, t := range element.SelectElements("trait") {
		if t.SelectAttrValue("name", "") == name {
			return t.SelectAttrValue("value", "")
		}
	}
	return ""
}

// custom is a field or a trait whose meaning LIFT leaves to the project.
type custom struct {
	name, text string
	element    *etree.Element
}

func customs(entry *etree.Element) (found []custom) {
	for _, path := range []string{"field", "trait", "sense/field", "sense/trait", "sense/grammatical-info/trait"} {
		for _, element := range entry.FindElements(path) {
			name := cmp.Or(element.SelectAttrValue("type", ""), element.SelectAttrValue("name", ""))
			text := cmp.Or(element.SelectAttrValue("value", ""), textOf(element.FindElement("form/text")))
			if name != "morph-type" && name != "" && text != "" {
				found = append(found, custom{name, text, element})
			}
		}
	}
	return found
}

// findRoles takes a field for forms if its words are like their lemmas, and an inflection class or feature for a property.
func (r liftReader) findRoles(entries []*etree.Element, given map[string]string) {
	uses := map[string]*formLikeness{}
	for _, entry := range entries {
		for _, c := range customs(entry) {
			if uses[c.name] == nil {
				r.Fields = append(r.Fields, Field{Name: c.name, Samples: []string{c.text}})
			}
			uses[c.name] = uses[c.name].with(textOf(headword(entry)), partOfSpeech(category(entry)), c.text)
		}
	}
	for i, field := range r.Fields {
		role, name := Skip, strings.ToLower(field.Name)
		if uses[field.Name].holdsForms() && name != "import-residue" {
			role = Form
		} else if strings.Contains(name, "class") || strings.Contains(name, "gender") || name == "inflection-feature" {
			role = Property
		}
		r.Fields[i].Role = cmp.Or(given[field.Name], role)
		r.roles[field.Name] = r.Fields[i].Role
	}
}

func (r liftReader) addEntry(element *etree.Element) {
	e := &Entry{ID: cmp.Or(element.SelectAttrValue("guid", ""), element.SelectAttrValue("id", "")), Lemma: textOf(headword(element)), element: element}
	kind := trait(element, "morph-type")
	e.isAffix = strings.Contains(kind, "fix") || strings.HasSuffix(kind, "clitic") && kind != "clitic"
	e.add(Stem, "", textOf(element.FindElement("lexical-unit/form/text")))
	e.add(POS, "", category(element))
	for _, gloss := range glosses(element) {
		e.add(Gloss, "", textOf(gloss))
	}
	for _, variant := range element.SelectElements("variant") {
		switch label, text := trait(variant, paradigmTrait), textOf(variant.FindElement("form/text")); {
		case text == "" || trait(variant, guessTrait) != "":
		case label != "":
			e.addForms(Cell{Tags: label, Forms: []string{text}, elements: []*etree.Element{variant}})
		case trait(variant, "morph-type") != "": // FLEx gives an allomorph its type.
			e.add(Stem, "", text)
		default:
			e.add(Variant, "", text)
		}
	}
	for _, c := range customs(element) {
		if r.roles[c.name] == Form {
			e.addForms(Cell{Tags: c.name, Forms: list(c.text), elements: []*etree.Element{c.element}})
		} else {
			e.add(r.roles[c.name], c.name, c.text)
		}
	}
	r.Entries = append(r.Entries, e)
	r.byID[element.SelectAttrValue("id", "")] = e
}

func category(entry *etree.Element) string {
	if info := entry.FindElement("sense/grammatical-info"); info != nil {
		return info.SelectAttrValue("value", "")
	}
	return ""
}

func glosses(entry *etree.Element) []*etree.Element {
	return slices.Concat(entry.FindElements("sense/gloss/text"), entry.FindElements("sense/definition/form/text"))
}

// followReference gives a main entry the irregular form that FLEx keeps as an entry of its own.
func (r liftReader) followReference(e *Entry) {
	for _, relation := range e.element.SelectElements("relation") {
		kind := trait(relation, "variant-type")
		e.isReference = e.isReference || kind != ""
		isSpelling := strings.Contains(strings.ToLower(kind), "variant") || strings.Contains(strings.ToLower(kind), "irregular")
		if main := r.byID[relation.SelectAttrValue("ref", "")]; main != nil && kind != "" && !isSpelling {
			main.addForms(Cell{Tags: kind, Forms: []string{e.Lemma}})
		}
	}
}
