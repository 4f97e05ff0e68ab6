package workbench

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/flexion/flexion/internal/guess"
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
		urgent, changed, hasModel := w.urgent, w.changed, w.state.Model != ""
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

// guess gives those of some words that are stale new guesses, and looks for typing errors in all of them.
func (w *Workbench) guess(ctx context.Context, ids []int, threads int) error {
	return w.WithGuesser(func(g *guess.Guesser) error {
		s, _ := w.State()
		var words []*lexicon.Word
		for _, id := range ids {
			if word := s.Project.Word(id); word != nil {
				words = append(words, word)
			}
		}
		stale := slices.DeleteFunc(slices.Clone(words), func(word *lexicon.Word) bool { return word.GuessedBy == g.ID() })
		guessed, err := g.Words(ctx, s.Project, stale, guess.Work{Threads: threads})
		if err == nil {
			w.putBack(s.Project, words, guessed, g.Typos(s.Project, words))
		}
		return err
	})
}

// putBack publishes what was found out about some words, unless they have changed since they were taken from a project.
func (w *Workbench) putBack(from *lexicon.Project, words, guessed []*lexicon.Word, typos []guess.Typo) {
	w.editing.Lock() // An edit under way would publish a project without them.
	defer w.editing.Unlock()
	w.publish(func(s *State) {
		now := s.Project
		hasChanged := func(word *lexicon.Word) bool { return now.Word(word.ID) != from.Word(word.ID) }
		s.replace(now.With(slices.DeleteFunc(guessed, hasChanged)...))
		for _, word := range slices.DeleteFunc(words, hasChanged) {
			isOthers := func(typo guess.Typo) bool { return typo.Word != word.ID }
			s.Typos[now.Row(word.ID)] = slices.DeleteFunc(slices.Clone(typos), isOthers)
		}
	})
}

// catchUp does the slow work, one thing at a time: guessing stale words, saving, and training.
// After a failure it waits for the next edit.
func (w *Workbench) catchUp(ctx context.Context) {
	first, _ := w.State()
	err := w.guessAll(ctx, slices.Collect(first.Project.Present())) // Typing errors are not saved.
	for ctx.Err() == nil {
		before, _ := w.State()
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
		now := w.awaitWork(ctx, before, err == nil)
		err = w.guessAll(ctx, now.Stale())
	}
}

// awaitWork returns when the words or the texts have changed since some state or, if wanted, there are words to guess.
func (w *Workbench) awaitWork(ctx context.Context, before State, orStale bool) State {
	for {
		s, changed := w.State()
		if ctx.Err() != nil || s.hasNewsSince(before) || orStale && (s.Stale() != nil || s.Untrained) {
			return s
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
		wait, s := w.lastEdit.Add(Quiet).Sub(w.clock.Now()), w.state
		w.mutex.Unlock()
		if wait <= 0 {
			return s.Stale() == nil
		}
		select {
		case <-w.clock.After(wait):
		case <-ctx.Done():
		}
	}
	return false
}

// guessAll goes through some words a few at a time, and then saves their guesses.
func (w *Workbench) guessAll(ctx context.Context, words []*lexicon.Word) error {
	s, _ := w.State()
	if s.Model == "" || len(words) == 0 {
		return nil
	}
	const cellsAtOnce = 1000
	for part := range slices.Chunk(words, max(1, cellsAtOnce/max(1, len(s.Project.Columns)))) {
		var ids []int
		for _, word := range part {
			ids = append(ids, word.ID)
		}
		if err := cmp.Or(ctx.Err(), w.guess(ctx, ids, spareThreads())); err != nil {
			return err
		}
	}
	s, _ = w.State()
	return w.folder.Save(s.Project)
}

// train learns the project of some state, if there is anything new in it. That leaves all words stale.
func (w *Workbench) train(ctx context.Context, from State) error {
	isLearnt := !from.Untrained || from.Project.Count(lexicon.Attested) < guess.FewestForms
	rounds := 0
	_ = w.WithGuesser(func(g *guess.Guesser) error {
		isLearnt = isLearnt || g.HasLearnt(from.Project, from.Corpus)
		if held := g.Model.Evidence; held.Corpus == from.Corpus.ID() {
			rounds = held.Rounds
		}
		return nil
	})
	if !isLearnt {
		if err := w.retrain(ctx, from, rounds); err != nil {
			return err
		}
	}
	mayWantRound := !isLearnt && from.Corpus != nil // Its guesses will show.
	w.publish(func(s *State) {
		s.Untrained = mayWantRound || s.hasNewsSince(from)
	})
	return nil
}

func (w *Workbench) retrain(ctx context.Context, from State, rounds int) error {
	if err := w.folder.Check(); err != nil {
		return err
	}
	training := guess.Training{Trainer: w.trainer, Seed: 1, Checkpoints: w.folder.Checkpoints(), Corpus: from.Corpus, Rounds: rounds}
	training.Progress = w.reportProgress
	if from.Model != "" {
		training.Earlier = w.folder.Dir
		training.Threads = spareThreads()
	}
	w.publish(func(s *State) {
		s.Training = true
		s.Progress = 0
	})
	m, err := guess.Train(ctx, from.Project, training)
	if err != nil {
		return err
	}
	err = w.folder.SaveModel(m)
	w.replaceGuesser(guess.New(m, from.Project, guess.Options{Corpus: from.Corpus}))
	if err != nil {
		return err
	}
	return os.RemoveAll(training.Checkpoints)
}

func (w *Workbench) reportProgress(share float64) {
	const step = 0.01
	if s, _ := w.State(); share >= s.Progress+step {
		w.publish(func(s *State) { s.Progress = share })
	}
}
