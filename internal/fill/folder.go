package fill

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// The files of a folder, beside its model.
const (
	wordsName   = "words.json"
	EditsName   = "edits.jsonl"  // the workbench's
	guessesName = "guesses.json" // in the place of the words, in format 2
)

// Folder keeps a table's words with their guesses, and its model. One process has it at a time. A nil one stands for none.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

// HoldsWords reports whether fill or the workbench has saved words in a folder.
func HoldsWords(dir string) bool {
	return files.Exists(filepath.Join(dir, wordsName)) || files.Exists(filepath.Join(dir, guessesName))
}

// OpenFolder makes sure that a folder can be saved in. An empty path gives nil. The caller closes it.
func OpenFolder(dir string) (*Folder, error) {
	if dir == "" {
		return nil, nil
	}
	f := &Folder{Dir: dir}
	for _, name := range []string{saved.ModelName, wordsName, guessesName} {
		if files.Exists(f.Path(name)) && (!HoldsWords(dir) || !files.Ledger(dir).Lists(name)) {
			return nil, fault.Occupied.At(fault.In(f.Path(name)), "is not as a fill saved it; choose another folder")
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f.lock = flock.New(f.Path(".lock"))
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fault.Other.At(fault.In(dir), "cannot be locked: %w", err)
	} else if !locked {
		return nil, fault.Occupied.At(fault.In(dir), "another process is at work in this folder")
	}
	return f, nil
}

// Close lets other processes have the folder.
func (f *Folder) Close() {
	if f != nil {
		_ = f.lock.Unlock()
	}
}

// Path returns that of one of the folder's files.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// ModelPath is empty if there is no model yet.
func (f *Folder) ModelPath() string {
	if f == nil || !files.Exists(f.Path(saved.ModelName)) {
		return ""
	}
	return f.Path(saved.ModelName)
}

// HasEdits reports whether the workbench has saved any in the folder.
func (f *Folder) HasEdits() bool {
	if f == nil {
		return false
	}
	info, err := os.Stat(f.Path(EditsName))
	return err == nil && info.Size() > 0
}

// checkWritable finds out before training whether anything could be saved.
func (f *Folder) checkWritable() error {
	if f == nil {
		return nil
	}
	return files.CheckWritable(f.Path(wordsName), 1)
}

// SaveWords replaces the folder's words.
func (f *Folder) SaveWords(words Words) error {
	words.Format = saved.Format
	content, err := json.Marshal(words)
	if err == nil {
		err = files.Ledger(f.Dir).Write(wordsName, content)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(f.Path(guessesName))
}

// SaveModel replaces the folder's model. The folder must hold words already.
func (f *Folder) SaveModel(m *model.Model) error {
	content, err := m.Content()
	if err != nil {
		return err
	}
	var buffer bytes.Buffer
	if err := content(&buffer); err != nil {
		return err
	}
	return files.Ledger(f.Dir).Write(saved.ModelName, buffer.Bytes())
}

// saveFill marks the guesses that differ from the last ones, and puts them and the model in their place.
func (f *Folder) saveFill(m *model.Model, read *dataset.Paradigms, guesses []Guess) error {
	if f == nil {
		return nil
	}
	last, err := f.lastGuesses()
	if err != nil {
		return err
	}
	table := lexicon.Of(read)
	origin := table.Fingerprint()
	names := wordNames(table)
	columns := map[string]int{}
	for column, bundle := range table.Columns {
		columns[bundle] = column
	}
	guessed := map[int][]lexicon.Cell{}
	for i, g := range guesses {
		entry := read.Entries[g.Entry]
		word, cell := entry.Word-1, g.cell(columns[entry.Tags])
		if was := last[names[word]+"\t"+entry.Tags]; was != cell.Text {
			guesses[i].Was = was
		}
		if table.Words[word].Cell(cell.Column).IsOpen() { // Another row of a list may attest it.
			guessed[word] = append(guessed[word], cell)
		}
	}
	changed := map[int]*lexicon.Word{}
	for word, cells := range guessed {
		changed[word] = table.Words[word].With(cells...)
	}
	if err := f.SaveWords(Words{Table: table.With(changed), Origin: origin}); err != nil {
		return err
	}
	return f.SaveModel(m)
}

func (g Guess) cell(column int) lexicon.Cell {
	best := g.Candidates[0]
	return lexicon.Cell{Column: column, Kind: lexicon.Guessed, Text: best.Form, Confidence: best.Probability}
}

// lastGuesses returns the saved ones, by their words' names and their tags.
func (f *Folder) lastGuesses() (guesses map[string]string, err error) {
	guesses = map[string]string{}
	switch {
	case !HoldsWords(f.Dir):
		return guesses, nil
	case !files.Exists(f.Path(wordsName)):
		return guesses, files.ReadJSON(f.Path(guessesName), &guesses)
	}
	words, err := ReadWords(f.Dir)
	if err != nil {
		return nil, err
	}
	names := wordNames(words.Table)
	for _, d := range words.Table.Doubts() {
		guesses[names[d.Word]+"\t"+words.Table.Columns[d.Column]] = words.Table.Words[d.Word].Cell(d.Column).Text
	}
	return guesses, nil
}

// wordNames returns a name for each word that stays the same when rows are added or moved: its lemma,
// and which of the words with that lemma it is.
func wordNames(t *lexicon.Table) (names []string) {
	seen := map[string]int{}
	for _, word := range t.Words {
		seen[word.Lemma]++
		names = append(names, fmt.Sprint(word.Lemma, "\t", seen[word.Lemma]))
	}
	return names
}
