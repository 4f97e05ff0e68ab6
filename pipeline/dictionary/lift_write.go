package dictionary

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/beevik/etree"
)

// Word is what a project says of an entry.
type Word struct {
	Key               string // the same in each export of the project
	ID                string // in the dictionary, if it came from there
	Lemma, Gloss, POS string
	Forms             []WordForm
	Notes             map[string]string // for a new entry
}

// WordForm is an attested form, or a guess.
type WordForm struct {
	Tags, Text string
	Confidence string // of a guess
}

// Blank returns a LIFT dictionary with no entries.
func Blank() *Dictionary {
	d := &Dictionary{document: etree.NewDocument()}
	_ = d.document.ReadFromString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<lift version=\"0.13\" producer=\"Flexion\">\n</lift>\n") // It is sound.
	return d
}

// liftWriter changes a document in place.
type liftWriter struct {
	now, language, glossLanguage string
}

// WriteLIFT returns the dictionary with some words in it. An entry that they do not change stays as it is.
// language is that of the words, unless the dictionary shows it.
func (d *Dictionary) WriteLIFT(words []Word, language string, now time.Time) ([]byte, error) {
	root := d.document.SelectElement("lift")
	languageAt := func(path, otherwise string) string {
		if form := root.FindElement(path); form != nil {
			return form.SelectAttrValue("lang", otherwise)
		}
		return otherwise
	}
	w := liftWriter{now.UTC().Format(time.RFC3339), languageAt("entry/lexical-unit/form", language), languageAt("entry/sense/gloss", "en")}
	entries := map[string][]*Entry{}
	for _, e := range d.Entries {
		if key := cmp.Or(e.ID, e.Lemma); e.element != nil {
			entries[key] = append(entries[key], e)
		}
	}
	for _, word := range words {
		key := cmp.Or(word.ID, word.Lemma)
		if len(entries[key]) == 0 {
			entries[key] = []*Entry{w.addEntry(root, word)}
		}
		w.update(entries[key][0], word)
		entries[key] = entries[key][1:]
	}
	d.document.WriteSettings = etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true}
	if declaration, has := d.document.Child[0].(*etree.ProcInst); has {
		declaration.Inst = otherEncoding.ReplaceAllString(declaration.Inst, "UTF-8")
	}
	return d.document.WriteToBytes()
}

var otherEncoding = regexp.MustCompile(`(?i)utf-16(le|be)?`)

// line adds an element on a line of its own.
func line(parent *etree.Element, tag string, attributes ...string) *etree.Element {
	element := parent.CreateElement(tag)
	for pair := range slices.Chunk(attributes, 2) {
		element.CreateAttr(pair[0], pair[1])
	}
	parent.CreateText("\n")
	return element
}

func addText(parent *etree.Element, tag, language, text string) {
	form := parent.CreateElement(tag)
	form.CreateAttr("lang", language)
	form.CreateElement("text").SetText(text)
}

func setText(element *etree.Element, text string) {
	element.Child = nil
	element.SetText(text)
}

// addEntry gives a word the same GUID each time, so that FLEx merges a second export with the first.
func (w liftWriter) addEntry(root *etree.Element, word Word) *Entry {
	sum := sha256.Sum256([]byte(word.Key))
	guid := fmt.Sprintf("%x-%x-8%03x-8%03x-%x", sum[:4], sum[4:6], sum[6], sum[7], sum[8:14])
	element := line(root, "entry", "dateCreated", w.now, "dateModified", w.now, "id", word.Lemma+"_"+guid, "guid", guid)
	addText(line(element, "lexical-unit"), "form", w.language, word.Lemma)
	if sense := line(element, "sense"); word.POS != "" {
		line(sense, "grammatical-info", "value", word.POS)
	}
	for _, name := range slices.Sorted(maps.Keys(word.Notes)) {
		addText(line(element, "field", "type", name), "form", w.glossLanguage, word.Notes[name])
	}
	return &Entry{Lemma: word.Lemma, element: element}
}

// update sets the date of an entry that it changes, since FLEx passes over one whose date it knows.
func (w liftWriter) update(e *Entry, word Word) {
	before := serialised(e.element)
	if word.Lemma != e.Lemma {
		setText(headword(e.element), word.Lemma)
	}
	switch known := glosses(e.element); {
	case word.Gloss == "" || len(e.Glosses) > 0 && word.Gloss == e.Glosses[0]:
	case len(known) > 0:
		setText(known[0], word.Gloss)
	case e.element.SelectElement("sense") != nil:
		addText(e.element.SelectElement("sense"), "gloss", w.glossLanguage, word.Gloss)
	default:
		addText(line(e.element, "sense"), "gloss", w.glossLanguage, word.Gloss)
	}
	w.updateForms(e, word.Forms)
	if serialised(e.element) != before {
		e.element.CreateAttr("dateModified", w.now)
	}
}

func serialised(element *etree.Element) string {
	var out strings.Builder
	element.WriteTo(&out, &etree.WriteSettings{})
	return out.String()
}

// updateForms leaves a cell's elements alone if the project has the same forms there.
func (w liftWriter) updateForms(e *Entry, forms []WordForm) {
	for _, cell := range e.Cells {
		var own []string
		for _, form := range forms {
			if form.Tags == cell.Tags && form.Confidence == "" {
				own = append(own, form.Text)
			}
		}
		isField := len(cell.elements) == 1 && cell.elements[0].Tag == "field"
		switch {
		case cell.inText:
			continue
		case !slices.ContainsFunc(cell.Forms, func(form string) bool { return !slices.Contains(own, form) }):
			own = cell.Forms
		case isField && own != nil:
			setText(cell.elements[0].FindElement("form/text"), strings.Join(own, ", "))
		default:
			own = nil
			for _, element := range cell.elements {
				remove(element)
			}
		}
		forms = slices.DeleteFunc(forms, func(f WordForm) bool { return f.Tags == cell.Tags && slices.Contains(own, f.Text) })
	}
	for _, variant := range e.element.SelectElements("variant") {
		guess := WordForm{trait(variant, paradigmTrait), textOf(variant.FindElement("form/text")), trait(variant, guessTrait)}
		if at := slices.Index(forms, guess); guess.Confidence != "" && at >= 0 {
			forms = slices.Delete(forms, at, at+1)
		} else if guess.Confidence != "" {
			remove(variant)
		}
	}
	for _, form := range forms {
		variant := line(e.element, "variant")
		addText(variant, "form", w.language, form.Text)
		line(variant, "trait", "name", paradigmTrait, "value", form.Tags)
		if form.Confidence != "" {
			line(variant, "trait", "name", guessTrait, "value", form.Confidence)
		}
	}
}

func remove(element *etree.Element) {
	if parent := element.Parent(); parent != nil {
		parent.RemoveChild(element)
	}
}
