// Package workbench schedules the work on a project that is being edited: it guesses the edited words
// again at once, and retrains in the background.
package workbench

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// State is a workbench at one moment. Nothing in it changes afterwards.
type State struct {
	Version int
	Project *lexicon.Project
	// These have an item for each of its words, in their order.
	Changed []int // the version that last changed it
	Typos   [][]guess.Typo

	Corpus *texts.Corpus

	Model     string // the guesser's ID; empty if there is none yet
	Untrained bool   // The model may not have learnt the latest edits.
	Training  bool
	Progress  float64 // of the training
	Problem   error   // what last went wrong in the background, until that works again
}

// Stale returns the words that are still to be guessed.
func (s State) Stale() []*lexicon.Word {
	if s.Model == "" {
		return nil
	}
	return s.Project.Stale(s.Model)
}

func (s State) hasNewsSince(before State) bool {
	return s.Corpus != before.Corpus || len(s.Project.History) > len(before.Project.History)
}

// Clock tells the time, and waits.
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

type realClock struct{}

func (realClock) Now() time.Time                         { return time.Now() }
func (realClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

// Options say what to open, and with what to work. Only Dir is needed.
type Options struct {
	Dir     string
	Intake  *project.Intake // is merged in first
	Texts   []texts.File    // are added to the project's
	Trainer guess.Trainer
	Clock   Clock
}

// Workbench is safe for concurrent use.
type Workbench struct {
	folder  *project.Folder
	trainer guess.Trainer
	clock   Clock
	stop    context.CancelFunc
	work    sync.WaitGroup

	editing sync.Mutex // held from reading the project until its change is published

	mutex    sync.Mutex
	state    State
	changed  chan struct{} // closed at the next change
	urgent   []int         // words that were just edited
	lastEdit time.Time

	guessing sync.RWMutex // held while the guesser's model is in use
	guesser  *guess.Guesser
}

// Open carries on in a folder, or begins there. The caller closes the workbench.
func Open(o Options) (*Workbench, error) {
	if o.Intake == nil && !project.Exists(o.Dir) {
		return nil, fault.Model.At(fault.In(o.Dir), "holds no saved words")
	}
	folder, p, err := project.Open(o.Dir)
	if err != nil {
		return nil, err
	}
	if o.Intake != nil {
		p, _, err = folder.Import(p, o.Intake)
	} else {
		err = folder.Save(p) // The journal's next entries are of the current format, so the snapshot must be.
	}
	w := &Workbench{folder: folder, trainer: o.Trainer, clock: cmp.Or[Clock](o.Clock, realClock{}), changed: make(chan struct{})}
	if err == nil {
		err = w.begin(p, o.Texts)
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	if w.trainer == nil {
		w.trainer = train.Run
	}
	ctx, stop := context.WithCancel(context.Background())
	w.stop = stop
	w.work.Go(func() { w.followEdits(ctx) })
	w.work.Go(func() { w.catchUp(ctx) })
	return w, nil
}

func (w *Workbench) begin(p *lexicon.Project, given []texts.File) error {
	corpus, err := w.folder.AddTexts(p, given...)
	if err != nil {
		return err
	}
	w.state = State{Version: 1, Project: &lexicon.Project{}, Corpus: corpus, Untrained: true}
	w.state.replace(p)
	m, err := project.LoadModel(w.folder.Dir)
	if m != nil {
		w.guesser = guess.New(m, p, guess.Options{Corpus: corpus})
		w.state.Model = w.guesser.ID()
	}
	return err
}

// Close stops the work in the background. Every edit is on disk already.
func (w *Workbench) Close() {
	w.stop()
	w.work.Wait()
	w.replaceGuesser(nil)
	w.editing.Lock()
	defer w.editing.Unlock()
	s, _ := w.State()
	_ = w.folder.Save(s.Project) // This only spares guessing again.
	w.folder.Close()
}

// State returns the present state, and a channel that is closed when there is a newer one.
func (w *Workbench) State() (State, <-chan struct{}) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.state, w.changed
}

// publish makes a change to the state, and wakes all that wait for one.
func (w *Workbench) publish(change func(s *State)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.state.Version++
	change(&w.state)
	close(w.changed)
	w.changed = make(chan struct{})
}

// replace puts a project in the state, and returns the IDs of the words that differ.
func (s *State) replace(p *lexicon.Project) (changed []int) {
	before := s.Project.Words
	s.Project = p
	s.Changed = slices.Concat(s.Changed, make([]int, len(p.Words)-len(before)))
	s.Typos = slices.Concat(s.Typos, make([][]guess.Typo, len(p.Words)-len(before)))
	for row, word := range p.Words {
		if row >= len(before) || word != before[row] {
			s.Changed[row] = s.Version
			s.Typos[row] = nil
			changed = append(changed, word.ID)
		}
	}
	return changed
}

// change publishes what a change to the folder returns, even if it fails.
func (w *Workbench) change(makeIn func(*lexicon.Project) (*lexicon.Project, error)) error {
	w.editing.Lock()
	defer w.editing.Unlock()
	before, _ := w.State()
	p, err := makeIn(before.Project)
	if p == before.Project {
		return err
	}
	w.publish(func(s *State) {
		const fewWords = 10 // More come from a new column or a paste, and can wait their turn.
		if changed := s.replace(p); len(changed) <= fewWords {
			w.urgent = append(w.urgent, changed...)
		}
		s.Untrained = true
		w.lastEdit = w.clock.Now()
	})
	return err
}

// Edit returns once a batch is on disk, with the edits that were refused.
func (w *Workbench) Edit(batch project.Batch) (refused []project.Refusal, err error) {
	batch.Time = w.clock.Now()
	err = w.change(func(p *lexicon.Project) (changed *lexicon.Project, err error) {
		changed, refused, err = w.folder.Edit(p, batch)
		return changed, err
	})
	return refused, err
}

// Dir returns the project's folder.
func (w *Workbench) Dir() string { return w.folder.Dir }

// IsHeld is false if the folder has been moved or replaced.
func (w *Workbench) IsHeld() bool { return w.folder.Check() == nil }

// Import merges a file into the project.
func (w *Workbench) Import(in *project.Intake) error {
	err := w.change(func(p *lexicon.Project) (*lexicon.Project, error) {
		changed, _, err := w.folder.Import(p, in)
		return changed, err
	})
	if err != nil {
		return err
	}
	return w.AddTexts() // A dictionary has examples.
}

// AddTexts keeps some in the project. The model then learns from them.
func (w *Workbench) AddTexts(given ...texts.File) error {
	w.editing.Lock()
	defer w.editing.Unlock()
	s, _ := w.State()
	corpus, err := w.folder.AddTexts(s.Project, given...)
	if err == nil && corpus.ID() != s.Corpus.ID() {
		w.publish(func(s *State) {
			s.Corpus = corpus
			s.Untrained = true
		})
	}
	return err
}

// Explain returns the guess for a cell from the rest of its word, whatever the cell holds. It is nil if
// the model has none. If the word waits to be guessed, that puts it before the others.
func (w *Workbench) Explain(ctx context.Context, place lexicon.Place) (found *guess.Guess, err error) {
	s, _ := w.State()
	word := s.Project.Word(place.Word)
	if word == nil || s.Project.Tags()[place.Column] == "" {
		return nil, fault.Input.Errorf("the table has no such word or column")
	}
	if s.Model != "" && word.GuessedBy != s.Model {
		w.publish(func(*State) { w.urgent = append(w.urgent, word.ID) })
	}
	err = w.WithGuesser(func(g *guess.Guesser) error {
		guesses, err := g.Places(ctx, s.Project, []lexicon.Place{place}, guess.Work{})
		if guesses != nil {
			found = &guesses[0]
		}
		return err
	})
	return found, err
}

// Lazy returns the project as it is now, with the guesses that it has.
func (w *Workbench) Lazy() *guess.Lazy {
	s, _ := w.State()
	lend := func(use func(*guess.Guesser) error) error {
		if s.Model == "" {
			return use(nil)
		}
		return w.WithGuesser(use)
	}
	return guess.NewLazy(s.Project, "", lend, func() (*texts.Corpus, error) { return s.Corpus, nil })
}

// ErrNoModel says that there is nothing to guess with yet.
var ErrNoModel = fault.Model.Errorf("no model has been trained yet")

// WithGuesser calls f, and keeps the guesser's model from being freed until it returns.
func (w *Workbench) WithGuesser(f func(*guess.Guesser) error) error {
	w.guessing.RLock()
	defer w.guessing.RUnlock()
	if w.guesser == nil {
		return ErrNoModel
	}
	return f(w.guesser)
}

func (w *Workbench) replaceGuesser(guesser *guess.Guesser) {
	w.guessing.Lock()
	defer w.guessing.Unlock()
	if w.guesser != nil {
		w.guesser.Model.Free()
	}
	w.guesser = guesser
	if guesser != nil {
		w.publish(func(s *State) { s.Model = guesser.ID() })
	}
}
