package workbench

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/fill"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// load returns a folder's words with all its edits made. It takes no lock, and writes nothing.
func load(path string) (*fill.Words, *journal, error) {
	words, err := fill.ReadWords(path)
	if err != nil || !fill.HoldsWords(path) {
		return words, nil, err
	}
	j, batches, err := readJournal(filepath.Join(path, fill.EditsName))
	if err != nil {
		return nil, nil, err
	}
	if words.Edits < 0 || words.Edits > len(batches) {
		return nil, nil, fault.Input.At(fault.In(j.path), "has %d lines, but %d were saved", len(batches), words.Edits)
	}
	stale := setOf(words.Stale)
	for _, batch := range batches[words.Edits:] {
		words.Edits++
		change, err := words.Table.Apply(batch)
		if err != nil {
			return nil, nil, fault.Input.At(fault.At(j.path, words.Edits), "is damaged: %w", err)
		}
		words.Table = change.Table
		words.Untrained = true
		maps.Copy(stale, setOf(change.Words))
	}
	words.Stale = slices.Sorted(maps.Keys(stale))
	return words, j, nil
}

func setOf(numbers []int) map[int]bool {
	set := map[int]bool{}
	for _, number := range numbers {
		set[number] = true
	}
	return set
}

// Read returns the words of a folder or a model, with all their edits and guesses. A workbench may be open on it.
func Read(ctx context.Context, path string) (*lexicon.Table, error) {
	words, _, err := load(path)
	if err != nil {
		return nil, err
	}
	if len(words.Stale) == 0 || !files.Exists(saved.ModelPath(path)) {
		return words.Table, nil
	}
	m, err := model.Load(path, "")
	if err != nil {
		return nil, err
	}
	defer m.Free()
	guessed, err := fill.NewGuesser(m, words.Table).Words(ctx, words.Table, words.Stale, 0)
	if err != nil {
		return nil, err
	}
	return words.Table.With(guessed), nil
}

// Keeps reports whether a folder's words began as the table with some fingerprint.
func Keeps(dir, origin string) bool {
	if !fill.HoldsWords(dir) {
		return false
	}
	words, err := fill.ReadWords(dir)
	return err == nil && words.Origin == origin
}
