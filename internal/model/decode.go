package model

import (
	"slices"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// margin prunes the search for a single answer: a path this far behind in log probability (55
// times less likely) seldom wins, and most rows then cost what a greedy search does.
const margin = 4

func (m *Model) decode(s *torch.Scope, examples []vocab.Example, o Options) [][]search.Hypothesis {
	limits := make([]int, len(examples))
	for i, e := range examples {
		limits[i] = max(data.MaxWord, len(e.Source)+m.Vocab.Longest)
	}
	from := func(leftward bool) search.Direction {
		members := slices.DeleteFunc(slices.Clone(m.Members), func(member *Member) bool { return member.Leftward != leftward })
		if len(members) == 0 {
			return nil
		}
		return direction{s, members, members[0].Present(vocab.Inflect, examples)}
	}
	options := search.Options{Beam: o.Beam, Best: o.NBest}
	if o.NBest == 1 {
		options.Margin = margin
	}
	return search.Pooled(from(false), from(true), limits, options)
}

// direction is the members that write from one end, as a [search.Direction].
type direction struct {
	scope    *torch.Scope
	members  []*Member
	examples []vocab.Example // as they read them
}

func (d direction) Start(inputs []int) search.Stepper {
	chosen := make([]vocab.Example, len(inputs))
	for i, input := range inputs {
		chosen[i] = d.examples[input]
	}
	var ensemble search.Mean
	for _, member := range d.members {
		ensemble = append(ensemble, member.Start(nn.Predicting(d.scope.Child()), chosen))
	}
	return ensemble
}

func (d direction) Steps(input int, output []int) []int {
	return d.members[0].Steps(d.examples[input].Source, output)
}

func (d direction) Output(input int, steps []int) []int {
	return d.members[0].Output(d.examples[input].Source, steps)
}
