// Package fill guesses the gaps of a paradigm table, with a model that it trains on the table's evidence.
package fill

import (
	"context"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
)

// Options shape the work.
type Options struct {
	Folds      int // each left out by one pair of networks; 0 for the default, or for those of the saved model
	Seed       int
	Threads    int
	LemmasOnly bool // Use no other cell as evidence.

	Model *model.Model // If set, it guesses, and nothing is trained.
	Saved *Folder      // Training starts from its model, if it has one, and the new one is kept there.
	Work  string       // a folder for checkpoints, if the run is to be resumable

	Note     func(...fault.Note)
	Progress func(share float64)
}

// Guess is the answer for a gap.
type Guess struct {
	Entry int // its index in the table's Entries
	evidence.Guess
	LikeLemma string // of the word that goes the same way, if it has one
	Was       string // the saved guess, if that was another
}

// Suspect is an attested cell that looks like a typing error.
type Suspect struct {
	Entry    int
	Expected string
}

// Result is all that is found out about a table.
type Result struct {
	Guesses  []Guess
	Suspects []Suspect
	Attested int     // forms
	HeldOut  float64 // the accuracy on the cells that networks left out, in percent
	Rules    float64 // the rule baseline's cross-validated accuracy, in percent
}

// FewestForms is the least that a table must attest.
const FewestForms = 2

// trainingShare is the part of the work that training usually is.
const trainingShare = 0.8

// Run guesses a table's gaps.
func Run(ctx context.Context, table *dataset.Paradigms, o Options) (*Result, error) {
	const mostFolds = 32
	if o.Folds > mostFolds || min(o.Folds, o.Seed, o.Threads) < 0 {
		return nil, fault.Setting.Errorf("%v must be from 1 to %d, and %v and %v cannot be negative",
			fault.Option("folds"), mostFolds, fault.Option("seed"), fault.Option("threads"))
	}
	if o.Model != nil && o.Model.Evidence == nil {
		return nil, model.ErrNoWords
	}
	cells := sortCells(table, o.LemmasOnly)
	if len(cells.known) < FewestForms && o.Model == nil {
		return nil, fault.Input.At(fault.In(table.Name), "the table has %d attested forms, and at least %d are needed", len(cells.known), FewestForms)
	}
	if err := o.Saved.checkWritable(); err != nil {
		return nil, err
	}
	o.Progress(0)
	if attested := table.Table().Attested(); len(attested.Rows) > 0 {
		o.Note(dataset.Summarise(dataset.Audit(attested))...)
	}

	m := o.Model
	if m == nil {
		var err error
		m, err = trainOn(ctx, cells.table(), o, trainingShare)
		if err != nil {
			return nil, err
		}
		defer m.Free()
	}
	result, err := guess(ctx, m, cells, o)
	if err != nil {
		return nil, err
	}
	return result, o.Saved.saveFill(m, table, result.Guesses)
}

func guess(ctx context.Context, m *model.Model, cells *sorted, o Options) (*Result, error) {
	o.Note(cells.dropUnguessable(repertoireOf(m))...)
	lexicon := m.Index(slices.Concat(cells.words, otherWords(m.Evidence.Words, cells.words)))
	trust := m.Evidence.Trust
	result := &Result{HeldOut: 100 * float64(trust.Right) / float64(max(trust.Tested, 1)), Attested: len(cells.known), Suspects: cells.suspects(lexicon)}
	const chunk = 1024 // between reports of progress
	for gaps := range slices.Chunk(cells.gaps, chunk) {
		var targets []evidence.Target
		for _, entry := range gaps {
			targets = append(targets, cells.target(entry))
		}
		guesses, err := m.Guess(ctx, lexicon, targets, model.Options{Threads: o.Threads})
		if err != nil {
			return nil, err
		}
		for i, g := range guesses {
			if g.Candidates != nil {
				result.Guesses = append(result.Guesses, newGuess(gaps[i], g, lexicon))
			}
		}
		o.Progress(trainingShare + 0.99*(1-trainingShare)*float64(len(result.Guesses))/float64(len(cells.gaps)))
	}
	var err error
	result.Rules, err = validateRules(ctx, cells.known)
	o.Progress(1)
	return result, err
}

func newGuess(entry int, g evidence.Guess, lexicon *evidence.Lexicon) Guess {
	guess := Guess{Entry: entry, Guess: g}
	if g.Like >= 0 {
		guess.LikeLemma = lexicon.Words[g.Like].Lemma
	}
	return guess
}

// otherWords returns a model's words that a table lacks. They serve as analogies for a table of a few new words.
func otherWords(saved, present []evidence.Word) []evidence.Word {
	lemmas := map[string]bool{"": true} // Without a lemma, there is no telling whether it is the same word.
	for _, word := range present {
		lemmas[word.Lemma] = true
	}
	return slices.DeleteFunc(slices.Clone(saved), func(word evidence.Word) bool { return lemmas[word.Lemma] })
}

func (s *sorted) suspects(lexicon *evidence.Lexicon) (suspects []Suspect) {
	for i, entry := range s.Entries {
		w, isEvidence := s.index[entry.Word]
		if !isEvidence || entry.Form == "" {
			continue
		}
		if expected := lexicon.Correction(evidence.Target{Word: &s.words[w], Index: w, Tags: entry.Tags}); expected != "" {
			suspects = append(suspects, Suspect{i, expected})
		}
	}
	return suspects
}
