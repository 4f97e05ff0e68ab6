package model

import (
	"context"
	"math"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Score is how likely a model finds a row's form.
type Score struct {
	LogProbability float64 // -Inf if the model cannot write the form
	Unknowns
}

// Score scores the forms of rows that passed CheckInputs, in their order. Beam and NBest have no effect.
func (m *Model) Score(ctx context.Context, rows []dataset.Row, o Options) ([]Score, error) {
	if !m.Config.IsNetwork() {
		return nil, m.needsNetwork("scoring")
	}
	if err := o.Check(); err != nil {
		return nil, err
	}
	o.Beam = 1
	o.NBest = 1
	scores := make([]Score, len(rows))
	err := m.inBatches(ctx, rows, o, func(b *batch, indices []int) {
		for i, score := range b.scoreRows(rows, indices) {
			q := b.queries[i]
			scores[indices[i]] = Score{m.discount(q, rows[indices[i]].Form, score), unknownsOf(q)}
		}
	})
	if err == nil && m.Evidence != nil {
		o.Beam = 0
		err = m.scoreFromEvidence(ctx, rows, scores, o)
	}
	return scores, err
}

// scoreRows returns the networks' log probability of the forms of the batch's rows, which have those indices.
func (b *batch) scoreRows(rows []dataset.Row, indices []int) []float64 {
	inputs := make([]int, len(indices))
	forms := make([]string, len(indices))
	for i, index := range indices {
		inputs[i] = i
		forms[i] = rows[index].Form
	}
	return b.score(inputs, forms)
}

// score returns the networks' log probability of each form, for the query at the same index of inputs.
func (b *batch) score(inputs []int, forms []string) []float64 {
	scores := make([]float64, len(forms))
	var targets []search.Target
	var writable []int
	for i, form := range forms {
		scores[i] = math.Inf(-1)
		if symbols, ok := b.Vocab.Output(b.queries[inputs[i]], form); ok {
			targets = append(targets, search.Target{Input: inputs[i], Symbols: symbols})
			writable = append(writable, i)
		}
	}
	if len(targets) == 0 {
		return scores
	}
	for k, score := range search.Score(b.ctx, b.directions(false, false), targets) {
		scores[writable[k]] = score
	}
	return scores
}

// trustWithUnknownTags is the most probability that an answer can have when a tag is unknown. Such a
// tag nearly always asks for an affix that training has not shown.
const trustWithUnknownTags = 0.1

// discount turns the networks' log probability of a form into the model's. The networks are given
// only the tags that they know. Where those say too little, the lemma is the best guess, and outranks
// all that they propose.
func (m *Model) discount(q vocab.Query, form string, score float64) float64 {
	switch {
	case q.Footing == vocab.Sound:
		return score
	case q.Footing == vocab.Doubtful:
		return score + math.Log(trustWithUnknownTags)
	case form == m.Vocab.Spell(q, q.Source):
		return math.Log(trustWithUnknownTags)
	}
	return score + math.Log(trustWithUnknownTags/2)
}
