package guess

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// Lazy is a project whose stale words are guessed when an answer needs them. It is safe for concurrent use.
type Lazy struct {
	guesser func() (*Guesser, error) // gives nil if there is no model

	mutex     sync.Mutex
	project   *lexicon.Project
	stale     []*lexicon.Word
	gaps      int // of those
	lookUps   int // that have needed guessing
	analysers map[language.Tag]*lexicon.Analyser
}

// NewLazy takes a model's ID, which is empty if there is none, and loads the model only if a word is stale.
func NewLazy(p *lexicon.Project, load func() (*model.Model, *texts.Corpus, error), id string) *Lazy {
	l := &Lazy{project: p, analysers: map[language.Tag]*lexicon.Analyser{}}
	if id != "" {
		l.stale = p.Stale(id)
	}
	paradigms := p.Paradigms()
	for _, word := range l.stale {
		l.gaps += len(paradigms.Of(word)) - len(slices.Collect(word.Typed()))
	}
	l.guesser = sync.OnceValues(func() (*Guesser, error) {
		m, corpus, err := load()
		if m == nil {
			return nil, err
		}
		g := New(m, p, Options{Corpus: corpus})
		runtime.AddCleanup(l, (*model.Model).Free, m)
		return g, nil
	})
	return l
}

// Project returns it with the guesses that have been made so far.
func (l *Lazy) Project() *lexicon.Project {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.project
}

// GuessAll leaves no word stale. progress may be nil.
func (l *Lazy) GuessAll(ctx context.Context, progress func(share float64)) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.guessAll(ctx, progress)
}

// Guessing this many gaps takes about as long as looking one form up among them.
const gapsInALookUp = 300

func (l *Lazy) guessAll(ctx context.Context, progress func(share float64)) error {
	if l.gaps == 0 {
		return nil
	} else if l.gaps > sheet.MaxCells {
		return fault.Input.Errorf("its words have %d gaps, and at most %d can be guessed; %v can leave out all guesses",
			l.gaps, sheet.MaxCells, fault.Option("min-confidence"))
	}
	g, err := l.guesser()
	if g == nil {
		return err
	}
	if l.gaps < 4*gapsInALookUp {
		progress = nil
	} else if progress != nil {
		progress(0)
	}
	words, err := g.Words(ctx, l.project, l.stale, Work{Progress: progress})
	if err != nil {
		return err
	}
	l.project = l.project.With(words...)
	l.stale = nil
	l.gaps = 0
	clear(l.analysers)
	return nil
}

// Analyse returns a form's readings. It guesses only the gaps that could have the form, until it has
// been asked so often that guessing all of them would have been as quick.
func (l *Lazy) Analyse(ctx context.Context, form string, in language.Tag, progress func(share float64)) ([]lexicon.Reading, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.lookUps++; l.gaps <= min(l.lookUps*gapsInALookUp, sheet.MaxCells) {
		if err := l.guessAll(ctx, progress); err != nil {
			return nil, err
		}
	}
	var more []lexicon.Reading
	if l.gaps > 0 && form != "" {
		var err error
		if more, err = l.guessNear(ctx, form); err != nil {
			return nil, err
		}
	}
	if l.analysers[in] == nil {
		l.analysers[in] = lexicon.NewAnalyser(&l.project.Table, lexicon.SpellingOf(&l.project.Table, in))
	}
	return l.analysers[in].Analyse(form, more...), nil
}

func (l *Lazy) guessNear(ctx context.Context, form string) (readings []lexicon.Reading, err error) {
	g, err := l.guesser()
	if g == nil {
		return nil, err
	}
	places, err := g.Near(ctx, l.project, l.stale, form)
	if err != nil {
		return nil, err
	}
	hasGuess := func(place lexicon.Place) bool {
		return l.project.Word(place.Word).Cell(place.Column).Kind == lexicon.Guessed
	}
	guesses, err := g.Places(ctx, l.project, slices.DeleteFunc(places, hasGuess), Work{})
	tags := l.project.Tags()
	for _, guess := range guesses {
		word := &lexicon.Word{ID: guess.Word, Lemma: l.project.Word(guess.Word).Name(), Cells: []lexicon.Cell{guess.Cell()}}
		readings = append(readings, word.Readings(tags)...)
	}
	return readings, err
}
