package fill

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Words is a table as a folder keeps it.
type Words struct {
	Format int            `json:"format"`
	Table  *lexicon.Table `json:"table"`
	Origin string         `json:"origin"` // the table's fingerprint as it was read, before any edit or guess

	Edits     int   `json:"edits,omitempty"`     // how many of the workbench's are in the table
	Untrained bool  `json:"untrained,omitempty"` // The model has not learnt all of it.
	Stale     []int `json:"stale,omitempty"`     // the words that are still to be guessed
}

// ReadWords returns the words that a folder keeps, or else those that a model holds, with no guesses yet.
func ReadWords(path string) (*Words, error) {
	wordsPath := filepath.Join(path, wordsName)
	if !files.Exists(wordsPath) {
		return readModelsWords(path)
	}
	words := new(Words)
	if err := files.ReadJSON(wordsPath, words); err != nil {
		return nil, err
	}
	if err := saved.CheckFormat(wordsPath, words.Format); err != nil {
		return nil, err
	}
	isNoWord := func(number int) bool { return number < 0 || number >= len(words.Table.Words) }
	if words.Table == nil || !words.Table.IsSound() || slices.ContainsFunc(words.Stale, isNoWord) {
		return nil, saved.Unusable(wordsPath, saved.ErrMismatch)
	}
	return words, nil
}

func readModelsWords(path string) (*Words, error) {
	file, err := saved.ReadModel(path)
	if err != nil {
		return nil, err
	}
	held, err := model.ReadEvidence(file)
	if err != nil {
		return nil, err
	}
	read := &dataset.Paradigms{Name: path}
	for _, word := range held.Words {
		properties := map[string]string{}
		for line := range strings.Lines(word.Properties) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			properties[name] = value
		}
		read.Words = append(read.Words, dataset.Word{Lemma: word.Lemma, Properties: properties})
		for _, cell := range word.Cells {
			for _, form := range cell.Forms {
				read.Entries = append(read.Entries, dataset.Entry{Row: dataset.Row{Tags: cell.Tags, Form: form, Word: len(read.Words)}})
			}
		}
	}
	var table *lexicon.Table
	if guessesPath := filepath.Join(path, guessesName); files.Exists(guessesPath) {
		err = addFormat2Gaps(read, guessesPath)
		table = lexicon.Of(read)
	} else {
		table, err = lexicon.Of(read).Complete()
	}
	if err != nil {
		return nil, err
	}
	return &Words{Table: table, Stale: AllWords(table)}, nil
}

// addFormat2Gaps adds a gap for each guess that fill saved in format 2. That kept no confidences, so they are guessed again.
func addFormat2Gaps(read *dataset.Paradigms, path string) error {
	var guesses map[string]string
	if err := files.ReadJSON(path, &guesses); err != nil {
		return err
	}
	numbers := map[string]int{}
	for i, name := range wordNames(lexicon.Of(read)) {
		numbers[name] = i + 1
	}
	for _, key := range slices.Sorted(maps.Keys(guesses)) {
		parts := strings.Split(key, "\t") // lemma, which of its homographs, and tags
		if len(parts) != 3 {
			return saved.Unusable(path, fmt.Errorf("%q names no cell", key))
		}
		name := parts[0] + "\t" + parts[1]
		if numbers[name] == 0 {
			read.Words = append(read.Words, dataset.Word{Lemma: parts[0]})
			numbers[name] = len(read.Words)
		}
		read.Entries = append(read.Entries, dataset.Entry{Row: dataset.Row{Tags: parts[2], Word: numbers[name]}})
	}
	return nil
}

// AllWords returns the numbers of a table's words.
func AllWords(t *lexicon.Table) (numbers []int) {
	for number := range t.Present() {
		numbers = append(numbers, number)
	}
	return numbers
}
