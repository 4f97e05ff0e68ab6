// Package guess trains a model on a project's attested forms, and guesses its gaps with it. fill, the
// workbench, analyze and export all guess through it.
package guess

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// Guesser guesses in a project that may keep changing. A word is taken as it is when it is asked about,
// and its analogies come from the project as it was when the guesser was made. It is safe for concurrent use.
type Guesser struct {
	Model *model.Model
	Options
	Others  *evidence.Lexicon // the words that analogies come from
	indices map[int]int       // of each word among the others, by its ID
	knows   func(bundle string) bool
}

// Options shape a guesser.
type Options struct {
	LemmasOnly bool // Use no other cell of a word as evidence.
	// Borrow adds the model's words to the analogies, where the project lacks them.
	Borrow bool
	// Corpus holds the project's texts. Without any, those of the model are used, if it has some.
	Corpus *texts.Corpus
}

// New indexes a project for a model that has evidence.
func New(m *model.Model, p *lexicon.Project, o Options) *Guesser {
	g := &Guesser{Model: m, Options: o, indices: map[int]int{}, knows: repertoireOf(m)}
	var words []evidence.Word
	tags := p.Tags()
	for word := range p.Present() {
		if known := g.evidenceOf(p, tags, word); known.Cells != nil {
			g.indices[word.ID] = len(words)
			words = append(words, known)
		}
	}
	if o.LemmasOnly {
		words = evidence.Group(examplesOf(p, true, nil))
	}
	if o.Borrow {
		words = append(words, otherWords(m.Evidence.Words, words)...)
	}
	g.Others = m.Index(words, cmp.Or(o.Corpus.Words(evidence.Forms(words)), m.Evidence.Texts))
	return g
}

// evidenceOf returns what is known of a word, with the guesses that the model has learnt of it as it is now.
func (g *Guesser) evidenceOf(p *lexicon.Project, tags map[int]string, word *lexicon.Word) evidence.Word {
	known := attestedOf(p, tags, word)
	if g.LemmasOnly {
		return evidence.Word{Lemma: word.Name(), Properties: known.Properties}
	}
	for _, c := range g.confirmed(known) {
		known.Cells = append(known.Cells, evidence.Cell{Tags: c.Tags, Forms: []string{c.Form}})
	}
	return known
}

func (g *Guesser) confirmed(attested evidence.Word) []model.Confirmed {
	if g.Model.Evidence.Confirmed == nil {
		return nil
	}
	return g.Model.Evidence.Confirmed[digestOf(attested)]
}

// ID tells the guesser's guesses from those of another model.
func (g *Guesser) ID() string { return g.Model.Evidence.ID }

// otherWords returns a model's words that a project lacks.
func otherWords(saved, present []evidence.Word) []evidence.Word {
	lemmas := map[string]bool{"": true} // Without a lemma, there is no telling whether it is the same word.
	for _, word := range present {
		lemmas[word.Lemma] = true
	}
	return slices.DeleteFunc(slices.Clone(saved), func(word evidence.Word) bool { return lemmas[word.Lemma] })
}

// Knows reports whether the model has learnt anything about a bundle.
func (g *Guesser) Knows(bundle string) bool { return g.knows(bundle) }

// Target returns a word as evidence reads it, with no tags yet. tags are the project's.
func (g *Guesser) Target(p *lexicon.Project, tags map[int]string, word *lexicon.Word) evidence.Target {
	known := g.evidenceOf(p, tags, word)
	index, isAmongOthers := g.indices[word.ID]
	if !isAmongOthers {
		index = -1
	}
	return evidence.Target{Word: &known, Index: index}
}

// Guess is the answer for a place.
type Guess struct {
	lexicon.Place
	evidence.Guess
	LikeLemma string // of the word that goes the same way, if it has one
	Context   string // a line of the texts that has the form, if any has
}

// Cell returns the guess as a project keeps it.
func (g Guess) Cell() lexicon.Cell {
	best := g.Candidates[0]
	return lexicon.Cell{Column: g.Column, Kind: lexicon.Guessed, Text: best.Form, Confidence: best.Probability, Seen: g.Seen}
}

// Work says how to go about guessing.
type Work struct {
	Threads  int                 // 0 for the cores available
	Progress func(share float64) // may be nil
}

// Places guesses each from the rest of its word, whatever it holds. It leaves out those that nothing is known of.
func (g *Guesser) Places(ctx context.Context, p *lexicon.Project, places []lexicon.Place, work Work) (guesses []Guess, err error) {
	tags := p.Tags()
	words, models := map[int]evidence.Target{}, map[int]*lexicon.Word{}
	const chunk = 1024 // between reports of progress
	for first := 0; first < len(places); first += chunk {
		var asked []lexicon.Place
		var targets []evidence.Target
		for _, place := range places[first:min(first+chunk, len(places))] {
			if _, made := words[place.Word]; !made {
				words[place.Word] = g.Target(p, tags, p.Word(place.Word))
				models[place.Word] = modelOf(p, p.Word(place.Word))
			}
			if target := words[place.Word]; g.knows(tags[place.Column]) {
				target.Tags = tags[place.Column]
				asked = append(asked, place)
				targets = append(targets, target)
			}
		}
		found, err := g.Model.Guess(ctx, g.Others, targets, model.Options{Threads: work.Threads})
		if err != nil {
			return nil, err
		}
		for i, guess := range found {
			if guess.Candidates != nil {
				guesses = append(guesses, g.newGuess(p, tags, asked[i], guess).following(p, models[asked[i].Word]))
			}
		}
		if work.Progress != nil {
			work.Progress(min(float64(first+chunk)/float64(len(places)), 1))
		}
	}
	return guesses, nil
}

func (g *Guesser) newGuess(p *lexicon.Project, tags map[int]string, place lexicon.Place, found evidence.Guess) Guess {
	guess := Guess{Place: place, Guess: found}
	if found.Like >= 0 {
		guess.LikeLemma = g.Others.Words[found.Like].Lemma
	}
	best := &guess.Candidates[0]
	if guess.Seen > 0 {
		guess.Context = g.Others.Texts.Context(best.Form)
		for _, c := range g.confirmed(attestedOf(p, tags, p.Word(place.Word))) {
			if c.Tags == tags[place.Column] && c.Form == best.Form { // Having learnt a guess makes it no surer.
				best.Probability = min(best.Probability, c.Confidence)
			}
		}
	}
	return guess
}

// Answer guesses some gaps, and returns the words that they belong to with those guesses in them.
// whole lists the words that have no other gaps.
func (g *Guesser) Answer(ctx context.Context, p *lexicon.Project, gaps []lexicon.Place, whole []*lexicon.Word, work Work) ([]*lexicon.Word, []Guess, error) {
	guesses, err := g.Places(ctx, p, gaps, work)
	if err != nil {
		return nil, nil, err
	}
	changed := map[int]*lexicon.Word{}
	for _, word := range whole { // An old guess must not outlive its grounds.
		changed[word.ID] = word.Without(func(lexicon.Cell) bool { return true })
		changed[word.ID].GuessedBy = g.ID()
	}
	for _, guess := range guesses {
		if changed[guess.Word] == nil {
			changed[guess.Word] = p.Word(guess.Word).With()
		}
		changed[guess.Word].Set(guess.Cell())
	}
	return slices.Collect(maps.Values(changed)), guesses, nil
}

// Words returns some of a project's words with new guesses in all their gaps.
func (g *Guesser) Words(ctx context.Context, p *lexicon.Project, words []*lexicon.Word, work Work) ([]*lexicon.Word, error) {
	guessed, _, err := g.Answer(ctx, p, p.Paradigms().Open(words...), words, work)
	return guessed, err
}

// Typo is an attested form that looks like a typing error.
type Typo struct {
	lexicon.Place
	Expected string `json:"expected"`
}

// Typos looks through some words' attested forms.
func (g *Guesser) Typos(p *lexicon.Project, words []*lexicon.Word) (typos []Typo) {
	if g.LemmasOnly {
		return nil
	}
	tags := p.Tags()
	for _, word := range words {
		target := g.Target(p, tags, word)
		for _, cell := range word.Cells {
			if !isAttested(cell) || slices.Contains(strings.Split(p.Detail(word, lexicon.Checked), lexicon.Joint), cell.Text) {
				continue
			}
			target.Tags = tags[cell.Column]
			if expected := g.Others.Correction(target); expected != "" {
				typos = append(typos, Typo{lexicon.Place{Word: word.ID, Column: cell.Column}, expected})
			}
		}
	}
	return typos
}
