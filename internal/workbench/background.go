package workbench

import (
	"context"
	"maps"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/flexion/flexion/internal/fill"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Quiet is how long the edits must pause before the model learns them.
const Quiet = 3 * time.Second

// spareThreads leaves a core for the word that was just edited.
func spareThreads() int { return max(1, runtime.GOMAXPROCS(0)-1) }

// followEdits guesses each edited word at once, whatever else is going on.
func (w *Workbench) followEdits(ctx context.Context) {
	for ctx.Err() == nil {
		w.mutex.Lock()
		urgent, changed, hasModel := w.urgent, w.changed, w.state.HasModel
		w.urgent = nil
		w.mutex.Unlock()
		if len(urgent) > 0 && hasModel {
			slices.Sort(urgent)
			_ = w.guess(ctx, slices.Compact(urgent), 0) // If it fails, the words stay stale, and catchUp reports why.
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// guess gives some words new guesses, and looks for slips in them.
func (w *Workbench) guess(ctx context.Context, numbers []int, threads int) error {
	return w.WithGuesser(func(g *fill.Guesser) error {
		before, _ := w.State()
		guessed, err := g.Words(ctx, before.Table, numbers, threads)
		if err != nil {
			return err
		}
		w.putBack(before.Table, guessed)
		w.findSlips(g, before.Table.With(guessed), numbers)
		return nil
	})
}

// putBack publishes guessed words, unless they have changed since they were taken from a table.
func (w *Workbench) putBack(from *lexicon.Table, guessed map[int]*lexicon.Word) {
	w.editing.Lock() // An edit under way would publish a table without them.
	defer w.editing.Unlock()
	w.publish(func(s *State) {
		current := maps.Clone(guessed)
		maps.DeleteFunc(current, func(number int, _ *lexicon.Word) bool { return s.Table.Words[number] != from.Words[number] })
		s.replace(s.Table.With(current), slices.Collect(maps.Keys(current)))
		for number := range current {
			delete(w.stale, number)
		}
	})
}

func (w *Workbench) findSlips(g *fill.Guesser, table *lexicon.Table, numbers []int) {
	slips := map[int][]fill.Slip{}
	for _, number := range numbers {
		slips[number] = g.Slips(table, number)
	}
	w.publish(func(s *State) {
		s.Slips = slices.Clone(s.Slips)
		for number, found := range slips {
			if s.Table.Words[number] == table.Words[number] {
				s.Slips[number] = found
			}
		}
	})
}

// catchUp does the slow work, one thing at a time: guessing stale words, saving, and training.
// After a failure it waits for the next edit.
func (w *Workbench) catchUp(ctx context.Context) {
	w.checkSavedWords(ctx)
	for ctx.Err() == nil {
		before, _ := w.State()
		err := w.guessStale(ctx)
		if err == nil && w.awaitQuiet(ctx) {
			before, _ = w.State()
			err = w.train(ctx, before)
		}
		if ctx.Err() != nil {
			return
		}
		w.publish(func(s *State) {
			s.Training = false
			s.Problem = err
		})
		w.awaitWork(ctx, before.Edits, err == nil)
	}
}

// awaitWork returns when there are more than some number of edits or, if wanted, words to guess.
func (w *Workbench) awaitWork(ctx context.Context, edits int, orStale bool) {
	for ctx.Err() == nil {
		s, changed := w.State()
		if s.Edits > edits || orStale && s.Stale > 0 && s.HasModel {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// awaitQuiet returns once the edits have paused. It reports whether training comes next, and not guessing.
func (w *Workbench) awaitQuiet(ctx context.Context) bool {
	for ctx.Err() == nil {
		w.mutex.Lock()
		wait, hasStale := time.Until(w.lastEdit.Add(Quiet)), w.state.HasModel && len(w.stale) > 0
		w.mutex.Unlock()
		if wait <= 0 {
			return !hasStale
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return false
}

// checkSavedWords finds the slips in the words that need no guessing, since those are not saved.
func (w *Workbench) checkSavedWords(ctx context.Context) {
	const wordsAtOnce = 50
	s, _ := w.State()
	for numbers := range slices.Chunk(fill.AllWords(s.Table), wordsAtOnce) {
		if ctx.Err() != nil || !s.HasModel || s.Stale == len(s.Table.Words) {
			return
		}
		_ = w.WithGuesser(func(g *fill.Guesser) error {
			w.findSlips(g, s.Table, numbers)
			return nil
		})
	}
}

func (w *Workbench) guessStale(ctx context.Context) error {
	w.mutex.Lock()
	s, stale := w.state, slices.Sorted(maps.Keys(w.stale))
	w.mutex.Unlock()
	if !s.HasModel || len(stale) == 0 {
		return nil
	}
	const cellsAtOnce = 1000
	for numbers := range slices.Chunk(stale, max(1, cellsAtOnce/max(1, len(s.Table.Columns)))) {
		if err := w.guess(ctx, numbers, spareThreads()); err != nil {
			return err
		}
	}
	return w.save()
}

// train learns the table of some state, if there is anything new in it, and leaves all words stale.
func (w *Workbench) train(ctx context.Context, from State) error {
	if !from.Untrained && from.HasModel || from.Table.Count(lexicon.Attested) < fill.FewestForms {
		return nil
	}
	options := fill.Options{Seed: 1, Saved: w.folder, Work: w.folder.Path(".training"), Progress: w.reportProgress}
	if from.HasModel {
		options.Threads = spareThreads()
	}
	w.publish(func(s *State) {
		s.Training = true
		s.Progress = 0
	})
	m, err := fill.Train(ctx, from.Table.Paradigms(fill.AllWords(from.Table)), options)
	if err != nil {
		return err
	}
	w.replaceGuesser(fill.NewGuesser(m, from.Table))
	err = w.folder.SaveModel(m)
	w.publish(func(s *State) {
		s.HasModel = true
		s.Untrained = s.Edits > from.Edits || err != nil
		w.stale = setOf(fill.AllWords(s.Table))
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(options.Work)
}

func (w *Workbench) reportProgress(share float64) {
	const step = 0.01
	if s, _ := w.State(); share >= s.Progress+step {
		w.publish(func(s *State) { s.Progress = share })
	}
}
