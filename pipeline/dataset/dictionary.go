package dataset

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// ReadDictionary is [dictionary.Read] for the words' paradigms.
func ReadDictionary(file texts.File, o Options, others ...texts.File) (*Paradigms, error) {
	if o.Columns != nil || o.Sheet != "" || len(o.Skip)+len(o.Forms) > 0 {
		return nil, fault.Setting.At(fault.In(file.Name), "has fields and no columns, so say how to read it with %v", roleOption)
	}
	file.Roles = o.Roles
	d, err := dictionary.Read(file, others...)
	if err != nil {
		return nil, err
	}
	p := &Paradigms{Name: file.Name, HasColumns: true, Notes: d.Notes, Rare: d.Rare, Fields: d.Fields}
	for _, e := range d.Entries {
		if err := p.addDictionaryEntry(e); err != nil && !o.SkipBad {
			return nil, err
		} else if err != nil {
			p.Bad = append(p.Bad, err)
		}
	}
	return p, nil
}

func (p *Paradigms) addDictionaryEntry(e *dictionary.Entry) error {
	word := Word{Lemma: e.Lemma, Line: e.Line}
	detail := func(name string, role lexicon.Role, text string) {
		p.addDetail(&word, lexicon.Detail{Name: name, Role: role}, text)
	}
	detail("gloss", lexicon.Gloss, strings.Join(e.Glosses[:min(len(e.Glosses), 1)], ""))
	detail("pos", lexicon.PartOfSpeech, e.POS)
	if !strings.EqualFold(e.Category, e.POS) {
		detail(dictionary.CategoryDetail, lexicon.Property, e.Category)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Properties)) {
		detail(name, lexicon.Property, e.Properties[name])
	}
	for _, variant := range e.Variants {
		detail("variants", lexicon.Variant, variant)
	}
	detail("id", lexicon.Identifier, e.ID)

	row := Row{Lemma: e.Lemma, Word: len(p.Words) + 1, Properties: word.PropertyLines(), Line: e.Line}
	err := row.checkLemma()
	var entries []Entry
	for _, cell := range e.Cells {
		row.Tags = cell.Tags
		entry := Entry{Row: row.withCell(Cell{Text: strings.Join(cell.Forms, " / "), Forms: cell.Forms})}
		entries = append(entries, entry)
		err = cmp.Or(err, entry.checkCell())
	}
	if err != nil {
		return BadRow{fault.Input.At(fault.At(p.Name, e.Line), "%.40s: %w", e.Lemma, err)}
	}
	p.Words = append(p.Words, word)
	p.Entries = append(p.Entries, entries...)
	return nil
}

// Peek reads a dictionary or a glossed text whole. For any other file, it returns nothing but a reader of all its content.
func Peek(name string, content io.Reader) (*texts.File, io.Reader, error) {
	buffered := bufio.NewReaderSize(content, texts.HeadSize)
	head, _ := buffered.Peek(texts.HeadSize) // Whoever reads on meets the error again.
	if !dictionary.Holds(texts.File{Content: head}) {
		return nil, buffered, nil
	}
	all, err := io.ReadAll(io.LimitReader(buffered, texts.MaxFile+1))
	return &texts.File{Name: name, Content: all, IsSource: true}, nil, err
}
