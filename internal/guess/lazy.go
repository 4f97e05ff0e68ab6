package guess

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/annotate"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
	"github.com/flexion/flexion/pipeline/unlisted"
)

// Lazy is a project whose stale words are guessed when an answer needs them. It is safe for concurrent use.
type Lazy struct {
	lend   Lender
	corpus func() (*texts.Corpus, error)
	// Cut returns the words in some running text.
	Cut func(text string) []string

	mutex     sync.Mutex
	project   *lexicon.Project
	stale     []*lexicon.Word
	gaps      int // of those
	lookUps   int // that have needed guessing
	analysers map[language.Tag]*lexicon.Analyser
	forTexts  map[language.Tag]*lexicon.Analyser // as those, once no word is stale
	unlisted  *unlisted.Analyser
}

// Lender calls a function with a guesser, which is nil if there is no model.
type Lender func(use func(*Guesser) error) error

// NewLazy takes the ID of the model that is to have guessed all words, or nothing. It borrows a guesser only for a guess.
func NewLazy(p *lexicon.Project, id string, lend Lender, corpus func() (*texts.Corpus, error)) *Lazy {
	l := &Lazy{lend: lend, corpus: corpus, project: p, analysers: map[language.Tag]*lexicon.Analyser{}}
	l.forTexts = map[language.Tag]*lexicon.Analyser{}
	if id != "" {
		l.stale = p.Stale(id)
	}
	paradigms := p.Paradigms()
	for _, word := range l.stale {
		l.gaps += paradigms.Gaps(word)
	}
	listed := sync.OnceValue(func() *lexicon.Analyser { return lexicon.NewAnalyser(p, lexicon.SpellingOf(&p.Table, language.Und)) })
	cutter := sync.OnceValue(func() texts.Cutter { return texts.CutterFor(listed().Forms()) })
	l.Cut = func(text string) (words []string) {
		for chunk := range strings.FieldsSeq(text) {
			words = append(words, cutter().Tokens(chunk, listed().Has)...)
		}
		return slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) })
	}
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
	if l.gaps < 4*gapsInALookUp {
		progress = nil
	} else if progress != nil {
		progress(0)
	}
	var words []*lexicon.Word
	err := l.lend(func(g *Guesser) (err error) {
		if g != nil {
			words, err = g.Words(ctx, l.project, l.stale, Work{Progress: progress})
		}
		return err
	})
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
		err := l.lend(func(g *Guesser) (err error) {
			more, err = l.guessNear(ctx, g, form)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return l.analyser(in).Analyse(form, more...), nil
}

func (l *Lazy) analyser(in language.Tag) *lexicon.Analyser {
	if l.analysers[in] == nil {
		l.analysers[in] = lexicon.NewAnalyser(l.project, lexicon.SpellingOf(&l.project.Table, in))
	}
	return l.analysers[in]
}

// Annotator returns one that has all the forms, once no word is stale.
func (l *Lazy) Annotator(ctx context.Context, in language.Tag, progress func(share float64)) (*annotate.Annotator, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	corpus, err := l.corpus()
	if err = cmp.Or(err, l.guessAll(ctx, progress)); err != nil {
		return nil, err
	}
	if l.forTexts[in] == nil {
		l.forTexts[in] = l.analyser(in)
		if corpus != nil {
			l.forTexts[in] = l.analyser(in).Unmarked(corpus.Words(l.analyser(in).Forms()).Key)
		}
	}
	best := func(forms []string) ([][]lexicon.Reading, error) { return l.Unlisted(ctx, forms, 1) }
	return &annotate.Annotator{Listed: l.forTexts[in], Corpus: corpus, Unlisted: best}, nil
}

// Unlisted guesses up to n readings of each of some forms whose words the project lacks, the surest first.
func (l *Lazy) Unlisted(ctx context.Context, forms []string, n int) (readings [][]lexicon.Reading, err error) {
	if forms == nil {
		return nil, nil
	}
	err = l.lend(func(g *Guesser) error {
		l.mutex.Lock()
		if l.unlisted == nil {
			l.unlisted = g.Unlisted(l.project)
		}
		l.mutex.Unlock()
		all, err := g.OptionsFor(ctx, l.unlisted, forms)
		for _, options := range all {
			readings = append(readings, options.Readings(unlisted.Prior, n))
		}
		return err
	})
	return readings, err
}

func (l *Lazy) guessNear(ctx context.Context, g *Guesser, form string) (readings []lexicon.Reading, err error) {
	if g == nil {
		return nil, nil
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
		readings = append(readings, l.project.Reading(l.project.Word(guess.Word), guess.Cell(), guess.Cell().Text, tags))
	}
	return readings, err
}
