package migrate

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

const (
	wordsName   = "words.json"
	guessesName = "guesses.json" // in the place of the words, in format 2
)

// HoldsProject reports whether a folder has a project and no snapshot, as in format 2.
func HoldsProject(dir string) bool {
	return files.Exists(filepath.Join(dir, guessesName)) && !files.Exists(filepath.Join(dir, wordsName))
}

// JournalLine brings the n-th entry of a journal up to date. Until format 5, it was a bare list of edits.
func JournalLine(text []byte, n int) []byte {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		return text
	}
	return fmt.Appendf(nil, `{"format":4,"id":%q,"edits":%s}`, lineID(n), text)
}

func lineID(n int) string { return fmt.Sprint("line ", n) }

// words is the snapshot of formats 3 and 4, in which a word's or a column's ID was its place.
type words struct {
	Table *struct {
		Name    string
		Columns []string
		Details []struct {
			Name     string
			Property bool
		}
		StandIns bool `json:"stand_ins"` // Its lemmas are only one of each word's forms.
		Words    []*lexicon.Word
	}
	Origin string
	Edits  int   // how many of the journal's entries it has
	Stale  []int // the words that were still to be guessed
}

// Project reads a folder of formats 2 to 4. journal returns the edits of each of its entries, and
// ofModel the words that its model holds.
func Project(dir string, journal func(dir string) (map[string][]lexicon.Edit, error), ofModel func() (*lexicon.Project, error)) (*lexicon.Project, error) {
	if HoldsProject(dir) {
		return format2Project(dir, ofModel)
	}
	path := filepath.Join(dir, wordsName)
	var old words
	if err := files.ReadJSON(path, &old); err != nil {
		return nil, err
	}
	const mostEntries = 10_000_000
	if old.Table == nil || slices.Contains(old.Table.Words, nil) || old.Edits > mostEntries {
		return nil, fault.Input.At(fault.In(path), "is damaged")
	}
	p := old.project()
	if !p.Index() {
		return nil, fault.Input.At(fault.In(path), "is damaged")
	}
	entries, err := journal(dir)
	for n := 1; n <= old.Edits; n++ {
		p.History = append(p.History, lineID(n))
	}
	p.Sources = []lexicon.Source{{File: p.Name, Table: beforeEdits(p, entries)}}
	return p, err
}

func (old words) project() *lexicon.Project {
	t := old.Table
	p := &lexicon.Project{ID: fmt.Sprintf("%.12x", sha256.Sum256([]byte(t.Name+old.Origin))), Name: t.Name}
	for id, tags := range t.Columns {
		p.Columns = append(p.Columns, lexicon.Column{ID: id, Tags: tags})
	}
	for _, detail := range t.Details {
		p.Details = append(p.Details, lexicon.Detail{Name: detail.Name, Role: dataset.RoleOf(detail.Name, detail.Property)})
	}
	for id, word := range t.Words {
		word.ID = id
		word.GuessedBy = earlierModel
		word.Cells = slices.DeleteFunc(word.Cells, func(c lexicon.Cell) bool { return c.Kind == lexicon.Gap })
		maps.DeleteFunc(word.Details, func(_, text string) bool { return text == "" })
		if t.StandIns {
			word.Lemma = ""
		}
	}
	for _, id := range old.Stale {
		if 0 <= id && id < len(t.Words) {
			t.Words[id].GuessedBy = ""
		}
	}
	p.Words = t.Words
	p.Index()
	paradigms := p.Paradigms()
	for word := range p.Present() { // Those formats guessed a noun's tenses, and none of the cells that a list lacked.
		isOwn := func(c lexicon.Cell) bool {
			return slices.ContainsFunc(paradigms.Of(word), func(column lexicon.Column) bool { return column.ID == c.Column })
		}
		word.Cells = word.Without(func(guess lexicon.Cell) bool { return !isOwn(guess) }).Cells
		if len(word.Cells) < len(paradigms.Of(word)) {
			word.GuessedBy = ""
		}
	}
	return p
}

// beforeEdits returns the table as it was imported, which those formats did not keep, by undoing its history.
func beforeEdits(p *lexicon.Project, entries map[string][]lexicon.Edit) lexicon.Table {
	draft := p.Draft()
	for _, id := range slices.Backward(p.History) {
		for _, edit := range slices.Backward(entries[id]) {
			undoing := lexicon.Edit{Word: edit.Word, Column: edit.Column, Detail: edit.Detail, Text: edit.Was}
			if undoing.IsOfCell() {
				cell := dataset.ReadCell(edit.Was, "", false).In(edit.Column)
				undoing.Kind, undoing.Text, undoing.Variants = cell.Kind, cell.Text, cell.Variants
			}
			_ = draft.Make(undoing) // At worst, an edit is then taken to have been in the source.
		}
	}
	return draft.Finish().Remaining()
}

// format2Project has the model's words, and those that only have guesses. That format kept no
// confidences, so they are guessed again. It kept no dashes either, but guessed every other cell.
func format2Project(dir string, ofModel func() (*lexicon.Project, error)) (*lexicon.Project, error) {
	path := filepath.Join(dir, guessesName)
	var guesses map[string]string
	if err := files.ReadJSON(path, &guesses); err != nil {
		return nil, err
	}
	p, err := ofModel()
	if err != nil {
		return nil, err
	}
	p.ID = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, guesses)))
	ids, homographs := map[string]int{}, map[string]int{}
	for _, word := range p.Words {
		homographs[word.Lemma]++
		ids[fmt.Sprint(word.Lemma, "\t", homographs[word.Lemma])] = word.ID
	}
	guessed := map[lexicon.Place]bool{}
	for _, key := range slices.Sorted(maps.Keys(guesses)) {
		parts := strings.Split(key, "\t") // lemma, which of its homographs, and tags
		if len(parts) != 3 {
			return nil, fault.Input.At(fault.In(path), "is damaged: %w", errors.New(key+" names no cell"))
		}
		name := parts[0] + "\t" + parts[1]
		if _, known := ids[name]; !known {
			ids[name] = len(p.Words)
			p.Words = append(p.Words, &lexicon.Word{ID: len(p.Words), Lemma: parts[0]})
		}
		column := slices.IndexFunc(p.Columns, func(c lexicon.Column) bool { return c.Tags == parts[2] })
		if column < 0 {
			column = len(p.Columns)
			p.Columns = append(p.Columns, lexicon.Column{ID: column, Tags: parts[2]})
		}
		guessed[lexicon.Place{Word: ids[name], Column: column}] = true
	}
	p.Index()
	for _, place := range p.Paradigms().Open(p.Words...) {
		if !guessed[place] {
			p.Word(place.Word).Set(lexicon.Cell{Column: place.Column, Kind: lexicon.Unread})
		}
	}
	return p, nil
}
