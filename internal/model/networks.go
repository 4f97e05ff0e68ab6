package model

import (
	"cmp"
	"context"
	"math"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/search"
)

// networks are some of a model's members, as they answer from one source with no other evidence.
type networks struct {
	part    *Model
	ctx     context.Context
	options Options
}

// Networks returns all the members as one.
func (m *Model) Networks(ctx context.Context, o Options) evidence.Networks {
	return m.networks(ctx, m.Members, o)
}

// Chances returns the probability of each row's form from the row's source alone. It is quick and
// rough, since it asks one member.
func (m *Model) Chances(ctx context.Context, rows []dataset.Row, o Options) ([]float64, error) {
	return m.networks(ctx, m.Members[:1], o).Score(rows)
}

func (m *Model) networks(ctx context.Context, members []*Member, o Options) networks {
	part := *m
	part.Members = members
	o.Beam = cmp.Or(o.Beam, m.Config.Beam)
	o.NBest = 1 // With the margin, a row costs about what its best answer alone would.
	return networks{&part, ctx, o}
}

func (n networks) Propose(rows []dataset.Row) ([][]evidence.Candidate, error) {
	answers := make([][]evidence.Candidate, len(rows))
	options := search.Options{Beam: n.options.Beam, Best: n.options.Beam, Margin: margin}
	err := n.part.inBatches(n.ctx, rows, n.options, func(b *batch, indices []int) {
		for i, found := range b.spell(b.search(options)) {
			for _, a := range found {
				answers[indices[i]] = append(answers[indices[i]], evidence.Candidate{Form: a.form, Probability: math.Exp(a.Score)})
			}
		}
	})
	return answers, err
}

func (n networks) Score(rows []dataset.Row) ([]float64, error) {
	probabilities := make([]float64, len(rows))
	o := n.options
	o.Beam = 1
	err := n.part.inBatches(n.ctx, rows, o, func(b *batch, indices []int) {
		for i, score := range b.scoreRows(rows, indices) {
			probabilities[indices[i]] = math.Exp(score)
		}
	})
	return probabilities, err
}
