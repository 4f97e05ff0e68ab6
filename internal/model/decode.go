package model

import (
	"context"
	"slices"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// batch is some queries that the networks answer together.
type batch struct {
	*Model
	ctx     context.Context
	scope   *torch.Scope
	queries []vocab.Query
	watch   func(*Member, nn.Sight) // nil unless a row is being inspected
}

// margin prunes the search for a single answer: a path this far behind in log probability (55
// times less likely) seldom wins, and most rows then cost what a greedy search does.
const margin = 4

// sure is the probability from which a compact model answers from its first direction alone. The
// second seldom overrules that, and most rows then cost half.
func (m *Model) sure() float64 {
	if m.Config.Design != config.Compact {
		return 0
	}
	return 0.95
}

// search returns at least one output for each query, unless the context has ended.
func (b *batch) search(options search.Options) [][]search.Hypothesis {
	limits := make([]int, len(b.queries))
	for i, q := range b.queries {
		limits[i] = b.Vocab.Limit(q)
	}
	found := search.Pooled(b.ctx, b.directions(len(b.Vocab.Marks) > 0, options.Margin > 0), limits, options)
	for i := range found {
		if len(found[i]) > 0 || b.ctx.Err() != nil {
			continue
		}
		// The model is sure of a spelling that the language does not have, and has nothing else to offer.
		alone := &batch{Model: b.Model, ctx: b.ctx, scope: b.scope, queries: b.queries[i : i+1]}
		found[i] = search.Pooled(b.ctx, alone.directions(false, false), limits[i:i+1], options)[0]
		if len(found[i]) == 0 && b.ctx.Err() == nil {
			panic(torch.Error("the model's weights are not finite"))
		}
	}
	return found
}

// directions groups the members by the end that they write from. Those of a group average their probabilities.
func (b *batch) directions(checkMarks, hasty bool) (directions []search.Direction) {
	for _, leftward := range []bool{false, true} {
		members := slices.DeleteFunc(slices.Clone(b.Members), func(member *Member) bool { return member.Leftward != leftward })
		if len(members) == 0 {
			continue
		}
		d := b.direction(members, hasty)
		if checkMarks {
			d.Allowed = b.wellSpelt(leftward)
		}
		directions = append(directions, d)
	}
	return directions
}

func (b *batch) direction(members []*Member, hasty bool) search.Direction {
	inputs := make([]vocab.Example, len(b.queries))
	for i, q := range b.queries {
		inputs[i] = q.Example
	}
	inputs = members[0].Present(vocab.Inflect, inputs)

	d := search.Direction{Leftward: members[0].Leftward}
	d.Editor, _ = members[0].Network.(search.Editor)
	for _, e := range inputs {
		d.Sources = append(d.Sources, e.Source)
	}
	d.Start = func(indices []int) search.Stepper {
		chosen := make([]vocab.Example, len(indices))
		for i, index := range indices {
			chosen[i] = inputs[index]
		}
		var ensemble search.Mean
		for _, member := range members {
			c := nn.Predicting(b.scope.Child())
			c.Hasty = hasty
			if b.watch != nil {
				c.Watch = func(sight nn.Sight) { b.watch(member, sight) }
			}
			ensemble = append(ensemble, member.Start(c, chosen))
		}
		return ensemble
	}
	return d
}

// wellSpelt keeps a search from putting a mark on a letter that never bears it. Each symbol is
// checked as it is written, so only the last few need a look.
func (b *batch) wellSpelt(leftward bool) search.Filter {
	const longestCluster = 6
	var recent []int
	return func(input int, symbols []int, ended bool) bool {
		cut := max(0, len(symbols)-longestCluster)
		recent = append(recent[:0], symbols[cut:]...)
		hasBeginning := cut == 0
		if leftward {
			slices.Reverse(recent)
			hasBeginning = ended
		}
		return !b.Vocab.Misjoined(b.queries[input], recent, hasBeginning)
	}
}
