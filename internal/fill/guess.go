package fill

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/paradigm"
)

// guesser answers from some attested cells. One model inflects the lemma, another reinflects the
// lemma's attested forms, to settle the first one's doubts; reliable analogies outrank both.
type guesser struct {
	Options
	known    []paradigm.Cell
	members  int // of the model of lemmas
	rng      *rand.Rand
	progress func(share float64)
}

const (
	pairs   = 3000 // about how many rows the model of pairs trains on
	sources = 6    // the most attested cells that it answers from
	// share is its part of the vote. With half, it overruled more right answers than wrong ones.
	share = 0.35
)

// train reports its progress as the stretch from one share to another.
func (g guesser) train(ctx context.Context, cfg config.Config, layout data.Layout, rows []data.Row, from, to float64) (*model.Model, error) {
	table := &data.Table{Name: "the table", Format: data.Format{Layout: layout}, Rows: rows}
	return train.InMemory(ctx, cfg, table, func(p train.Progress) { g.progress(from + (to-from)*float64(p.Epoch)/float64(p.Epochs)) })
}

func (g guesser) recipe(members int) config.Config {
	cfg, _ := config.New(config.Lattice, "")
	cfg.Ensemble, cfg.Threads, cfg.Seed = members, 1, g.Seed
	return cfg
}

// guess answers the targets. The other gaps are guessed too, from the lemma, to find analogies.
func (g guesser) guess(ctx context.Context, targets, others []paradigm.Cell) ([]paradigm.Guess, error) {
	defer g.progress(1)
	if len(targets) == 0 {
		return nil, nil
	}
	m, err := g.train(ctx, g.recipe(g.members), paradigm.Inflection, paradigm.Rows(g.known), 0, 0.5)
	if err != nil {
		return nil, err
	}
	defer m.Free()
	cells := targets
	if !g.LemmasOnly {
		cells = slices.Concat(targets, others)
	}
	predictions, err := m.Predict(ctx, paradigm.Rows(cells), model.Options{Threads: 1})
	if err != nil {
		return nil, err
	}
	guesses := make([]paradigm.Guess, len(cells))
	for i, p := range predictions {
		guesses[i].Cell, guesses[i].Blind = cells[i], p.UnknownTags != nil
		guesses[i].Form, guesses[i].Confidence = p.Candidates[0].Form, p.Candidates[0].Probability
	}
	if !g.LemmasOnly {
		if err := g.reinflect(ctx, guesses[:len(targets)]); err != nil {
			return nil, err
		}
		paradigm.ApplyAnalogies(g.known, guesses)
	}
	return guesses[:len(targets)], nil
}

// reinflect revises guesses by what the model of pairs makes of their lemmas' attested cells.
func (g guesser) reinflect(ctx context.Context, guesses []paradigm.Guess) error {
	var rows []data.Row
	evidence := paradigm.NewEvidence(g.known)
	for _, cell := range g.known {
		rows = append(rows, evidence.Queries(cell, min(max(pairs/len(g.known), 1), sources), g.rng)...)
	}
	if len(rows) == 0 { // No lemma has two.
		return nil
	}
	m, err := g.train(ctx, g.recipe(1), paradigm.Reinflection, rows, 0.5, 0.95)
	if err != nil {
		return err
	}
	defer m.Free()
	for guesses := range slices.Chunk(guesses, 2048) { // which bounds memory
		rows, counts := []data.Row(nil), make([]int, len(guesses))
		for i, guess := range guesses {
			if (1-share)*guess.Confidence < share { // Otherwise no vote could change it.
				queries := evidence.Queries(guess.Cell, sources, g.rng)
				rows, counts[i] = append(rows, queries...), len(queries)
			}
		}
		predictions, err := m.Predict(ctx, rows, model.Options{Beam: 1, Threads: 1})
		if err != nil {
			return err
		}
		for i, n := range counts {
			if n > 0 {
				vote(&guesses[i], predictions[:n])
			}
			predictions = predictions[n:]
		}
	}
	return nil
}

// vote lets a sure answer outweigh several doubtful ones, since one cell with the right stem is better
// evidence than many with another.
func vote(guess *paradigm.Guess, answers []model.Prediction) {
	total := 1e-12
	for _, answer := range answers {
		total += answer.Candidates[0].Probability * answer.Candidates[0].Probability
	}
	support := map[string]float64{guess.Form: (1 - share) * guess.Confidence}
	for _, answer := range answers {
		c := answer.Candidates[0]
		support[c.Form] += share * c.Probability * (c.Probability * c.Probability / total)
	}
	guess.Confidence = -1
	for _, form := range slices.Sorted(maps.Keys(support)) {
		if support[form] > guess.Confidence {
			guess.Form, guess.Confidence = form, support[form]
		}
	}
}

func (g guesser) applyRules(ctx context.Context, targets []paradigm.Cell) ([]paradigm.Guess, error) {
	cfg, _ := config.New(config.Rules, "")
	m, err := g.train(ctx, cfg, paradigm.Inflection, paradigm.Rows(g.known), 0, 0)
	if err != nil {
		return nil, err
	}
	predictions, err := m.Predict(ctx, paradigm.Rows(targets), model.Options{})
	guesses := make([]paradigm.Guess, len(predictions))
	for i, form := range model.Forms(predictions) {
		guesses[i].Form = form
	}
	return guesses, err
}
