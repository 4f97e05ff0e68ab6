package workbench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

const verbs = "lemma,V;PST,V;PRS\nkala,,\nmora,morata,morami\nsena,senata,senami\ntula,tulata,tulami\npika,pikata,pikami\n"

// rig is a workbench whose time stands still until the test moves it.
type rig struct {
	*Workbench
	t         *testing.T
	now       atomic.Int64
	waits     chan chan time.Time
	trainings atomic.Int32
	failure   atomic.Pointer[error]
}

func (r *rig) Now() time.Time { return time.Unix(1e9, r.now.Load()) }

func (r *rig) After(time.Duration) <-chan time.Time {
	ring := make(chan time.Time, 1)
	r.waits <- ring
	return ring
}

// pause waits until the workbench does, and then lets some time pass.
func (r *rig) pause(d time.Duration) {
	ring := <-r.waits
	r.now.Add(int64(d))
	ring <- r.Now()
}

func (r *rig) train(ctx context.Context, o train.Options) (*model.Model, *record.Result, error) {
	r.trainings.Add(1)
	if failure := r.failure.Load(); failure != nil {
		return nil, nil, *failure
	}
	return guesstest.Trainer(ctx, o)
}

func open(t *testing.T, dir string) *rig {
	in, err := project.Take(project.Request{File: importer.File{Name: "verbs.csv", Content: []byte(verbs)}, Dir: dir})
	testenv.Must(t, err)
	defer in.Close()
	r := &rig{t: t, waits: make(chan chan time.Time, 100)}
	r.Workbench, err = Open(Options{Dir: dir, Intake: in, Trainer: r.train, Clock: r})
	testenv.Must(t, err)
	t.Cleanup(r.Close)
	r.until(isAtRest)
	return r
}

func isAtRest(s State) bool { return s.Model != "" && !s.Untrained && !s.Training && s.Stale() == nil }

func (r *rig) until(holds func(State) bool) State {
	r.t.Helper()
	for {
		s, changed := r.State()
		if holds(s) {
			return s
		}
		select {
		case <-changed:
		case <-time.After(time.Minute):
			r.t.Fatalf("it stopped at %+v", s)
		}
	}
}

func (r *rig) edit(word, column int, text string) {
	if _, err := r.Edit(project.Batch{Whole: true, Edits: []lexicon.Edit{{Word: word, Column: column, Text: text}}}); err != nil {
		r.t.Error(err)
	}
}

func TestAWordIsGuessedAtOnceAndLearntWhenTheEditsPause(t *testing.T) {
	r := open(t, t.TempDir())
	r.edit(9, lexicon.Heading, "lira")
	r.until(func(s State) bool { return s.Project.Word(9).Cell(0).Text == "lirata" })
	r.edit(9, 0, "lirata")
	r.pause(Quiet - time.Millisecond)
	if r.trainings.Load() != 1 {
		t.Error("it trained while the user was typing")
	}
	r.pause(time.Millisecond)
	if r.until(isAtRest); r.trainings.Load() != 2 {
		t.Errorf("it trained %d times", r.trainings.Load())
	}
}

func TestAFailedTrainingIsShownAndTriedAgain(t *testing.T) {
	r := open(t, t.TempDir())
	r.failure.Store(new(errors.New("out of memory")))
	r.edit(0, 0, "kalata")
	r.pause(Quiet)
	r.until(func(s State) bool { return s.Problem != nil })
	r.failure.Store(nil)
	r.edit(0, 1, "kalami")
	r.pause(Quiet)
	if s := r.until(isAtRest); s.Problem != nil || s.Project.Count(lexicon.Attested) != 10 {
		t.Errorf("got %+v", s)
	}
}

func TestATextIsLearntFromAndKept(t *testing.T) {
	dir := t.TempDir()
	r := open(t, dir)
	testenv.Must(t, r.AddTexts(texts.File{Name: "story.txt", Content: []byte(strings.ReplaceAll(verbs, ",", " ") + "kalata kalata")}))
	if err := r.AddTexts(texts.File{Name: "story.txt", Content: []byte{0}}); err == nil {
		t.Error("a file that is no text was taken")
	}
	s := r.until(isAtRest)
	if cell := s.Project.Word(0).Cell(0); cell.Kind != lexicon.Guessed || cell.Seen != 2 {
		t.Errorf("got %+v", cell)
	}
	r.Close()
	if again := open(t, dir); again.trainings.Load() != 0 || again.until(isAtRest).Corpus.ID() != s.Corpus.ID() {
		t.Error("it trained again, or lost the text")
	}
}

func TestOnlyADamagedModelIsTrainedAgain(t *testing.T) {
	dir := t.TempDir()
	open(t, dir).Close()
	intact := open(t, dir)
	intact.Close()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, saved.ModelName), []byte("damaged"), 0o666))
	if damaged := open(t, dir); intact.trainings.Load() != 0 || damaged.trainings.Load() != 1 {
		t.Errorf("they trained %d and %d times", intact.trainings.Load(), damaged.trainings.Load())
	}
}

func TestConcurrentEditsAreAllSaved(t *testing.T) {
	dir := t.TempDir()
	r := open(t, dir)
	var users sync.WaitGroup
	for word := 10; word < 30; word++ {
		users.Go(func() {
			r.edit(word, lexicon.Heading, fmt.Sprint("w", word))
			r.edit(word, 0, fmt.Sprint("w", word, "ta"))
			if _, err := r.Explain(t.Context(), lexicon.Place{Word: word, Column: 1}); err != nil {
				t.Error(err)
			}
		})
	}
	users.Wait()
	r.pause(Quiet)
	r.until(isAtRest)
	if p, err := project.Read(dir); err != nil || p.Count(lexicon.Attested) != 28 {
		t.Errorf("got %+v, %v", p, err)
	}
}
