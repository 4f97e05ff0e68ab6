// Package workbench keeps a table that is being edited: it saves each edit, guesses the edited
// words again at once, and retrains in the background.
package workbench

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/fill"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// State is a workbench at one moment. Nothing in it changes afterwards.
type State struct {
	Version int
	Table   *lexicon.Table
	Changed []int         // by word, the version that last changed it
	Slips   [][]fill.Slip // by word

	Edits     int // batches of them, all on disk
	Stale     int // words that are still to be guessed
	HasModel  bool
	Untrained bool // The model has not learnt the latest edits.
	Training  bool
	Progress  float64 // of the training
	Problem   error   // what last went wrong in the background, until that works again
}

// Workbench is safe for concurrent use.
type Workbench struct {
	folder *fill.Folder
	origin string
	stop   context.CancelFunc
	work   sync.WaitGroup

	editing sync.Mutex // held from checking an edit until it is published
	journal *journal

	mutex    sync.Mutex
	state    State
	changed  chan struct{} // closed at the next change
	stale    map[int]bool
	urgent   []int // words that were just edited
	lastEdit time.Time

	guessing sync.RWMutex // held while the guesser's model is in use
	guesser  *fill.Guesser
}

// Open carries on in a folder, or begins there with a table as it was read. A folder that began
// with that same table carries on too. The caller closes the workbench.
func Open(dir string, read *lexicon.Table) (w *Workbench, err error) {
	w = &Workbench{changed: make(chan struct{})}
	w.folder, err = fill.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	if err := w.load(read); err != nil {
		w.folder.Close()
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	w.stop = stop
	w.work.Go(func() { w.followEdits(ctx) })
	w.work.Go(func() { w.catchUp(ctx) })
	return w, nil
}

func (w *Workbench) load(read *lexicon.Table) (err error) {
	var words *fill.Words
	switch {
	case read == nil || Keeps(w.folder.Dir, read.Fingerprint()):
		words, w.journal, err = load(w.folder.Dir)
	case w.folder.HasEdits():
		err = fault.Occupied.At(fault.In(w.folder.Dir), "holds edits of another table, or of this one before it changed; choose another folder")
	default:
		words = &fill.Words{Table: read, Origin: read.Fingerprint(), Untrained: true, Stale: fill.AllWords(read)}
		w.journal = &journal{path: w.folder.Path(fill.EditsName)}
	}
	if err != nil {
		return err
	}
	table := words.Table
	w.stale = setOf(words.Stale)
	if words.Edits == 0 { // Once there are edits, this was done before them.
		table, err = w.complete(table)
	}
	if err != nil {
		return err
	}
	w.origin = words.Origin
	w.state = State{
		Version: 1, Table: table, Changed: make([]int, len(table.Words)), Slips: make([][]fill.Slip, len(table.Words)),
		Edits: words.Edits, Stale: len(w.stale), Untrained: words.Untrained,
	}
	if words.Edits == 0 { // The journal's edits will start from this.
		err = w.save()
	}
	if err != nil {
		return err
	}
	return w.loadModel()
}

// complete gives a list's words the cells that it had no rows for.
func (w *Workbench) complete(table *lexicon.Table) (*lexicon.Table, error) {
	completed, err := table.Complete()
	if err != nil {
		return nil, err
	}
	for number, word := range table.Words {
		if len(completed.Words[number].Cells) > len(word.Cells) {
			w.stale[number] = true
		}
	}
	return completed, nil
}

func (w *Workbench) loadModel() error {
	path := w.folder.ModelPath()
	if path == "" {
		return nil
	}
	m, err := model.Load(path, "")
	if err == nil {
		w.guesser = fill.NewGuesser(m, w.state.Table)
		w.state.HasModel = true
	}
	return err
}

// Close stops the work in the background. Every edit is on disk already.
func (w *Workbench) Close() {
	w.stop()
	w.work.Wait()
	_ = w.save() // This only spares guessing again.
	w.replaceGuesser(nil)
	w.editing.Lock()
	defer w.editing.Unlock()
	w.journal = nil
	w.folder.Close()
}

// save writes the table with its guesses.
func (w *Workbench) save() error {
	w.mutex.Lock()
	s, stale := w.state, slices.Sorted(maps.Keys(w.stale))
	w.mutex.Unlock()
	return w.folder.SaveWords(fill.Words{Table: s.Table, Origin: w.origin, Edits: s.Edits, Untrained: s.Untrained, Stale: stale})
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
	w.state.Stale = len(w.stale)
	close(w.changed)
	w.changed = make(chan struct{})
}

// replace puts a table in the state, in which some words have changed.
func (s *State) replace(table *lexicon.Table, words []int) {
	added := len(table.Words) - len(s.Table.Words)
	s.Table = table
	s.Changed = slices.Concat(s.Changed, make([]int, added))
	s.Slips = slices.Concat(s.Slips, make([][]fill.Slip, added))
	for _, number := range words {
		s.Changed[number] = s.Version
	}
}

// Apply makes all of some edits or none, and returns once they are on disk.
func (w *Workbench) Apply(edits []lexicon.Edit) error {
	w.editing.Lock()
	defer w.editing.Unlock()
	if w.journal == nil {
		return fault.Occupied.Errorf("the workbench is closed")
	}
	before, _ := w.State()
	change, err := before.Table.Apply(edits)
	if err != nil {
		return err
	}
	if err := w.journal.add(change.Edits); err != nil {
		return err
	}
	w.publish(func(s *State) {
		s.replace(change.Table, change.Words)
		s.Edits = w.journal.batches
		s.Untrained = true
		for _, number := range change.Words {
			s.Slips[number] = nil
			w.stale[number] = true
		}
		const fewWords = 10 // More come from a new column or a paste, and can wait their turn.
		if len(change.Words) <= fewWords {
			w.urgent = append(w.urgent, change.Words...)
		}
		w.lastEdit = time.Now()
	})
	return nil
}

// Hasten puts a word that waits to be guessed before the others.
func (w *Workbench) Hasten(number int) {
	w.mutex.Lock()
	waits := w.stale[number] && w.state.HasModel && time.Since(w.lastEdit) > Quiet // An edit has done so itself.
	w.mutex.Unlock()
	if waits {
		w.publish(func(*State) { w.urgent = append(w.urgent, number) })
	}
}

// ErrNoModel says that there is nothing to guess with yet.
var ErrNoModel = fault.Model.Errorf("no model has been trained yet")

// WithGuesser calls f, and keeps the guesser's model from being freed until it returns.
func (w *Workbench) WithGuesser(f func(*fill.Guesser) error) error {
	w.guessing.RLock()
	defer w.guessing.RUnlock()
	if w.guesser == nil {
		return ErrNoModel
	}
	return f(w.guesser)
}

func (w *Workbench) replaceGuesser(guesser *fill.Guesser) {
	w.guessing.Lock()
	defer w.guessing.Unlock()
	if w.guesser != nil {
		w.guesser.Model.Free()
	}
	w.guesser = guesser
}
