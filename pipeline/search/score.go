package search

import (
	"context"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Target is an output for the input that has some index, in reading order.
type Target struct {
	Input   int
	Symbols []int
}

// Score returns the log probability of each target, as the mean over the directions. For a model
// that edits, it is that of the best edits that write the target.
func Score(ctx context.Context, directions []Direction, targets []Target) []float64 {
	scores := make([]float64, len(targets))
	for _, d := range directions {
		found := d.force(ctx, targets)
		if d.Editor != nil {
			d.improve(ctx, targets, found)
		}
		for i, score := range found {
			scores[i] += score / float64(len(directions))
		}
	}
	return scores
}

// force returns the log probability of one way to write each target.
func (d Direction) force(ctx context.Context, targets []Target) []float64 {
	const least = 1e-30 // for a step, so that outputs which a model rules out can still be ranked
	if len(targets) == 0 {
		return nil
	}
	var inputs, parents, live []int
	longest := 0
	steps := make([][]int, len(targets))
	for i, target := range targets {
		if len(inputs) == 0 || inputs[len(inputs)-1] != target.Input {
			inputs = append(inputs, target.Input)
		}
		parents = append(parents, len(inputs)-1)
		live = append(live, i)
		steps[i] = slices.Concat(d.steps(target.Input, d.orient(target.Symbols)), []int{vocab.End})
		longest = max(longest, len(steps[i]))
	}

	model := d.Start(inputs)
	reserve(model, len(targets), longest)
	scores := make([]float64, len(targets))
	symbols := slices.Repeat([]int{vocab.Start}, len(targets))
	for position := 0; len(live) > 0 && ctx.Err() == nil; position++ {
		probabilities := model.Step(parents, symbols)
		width := len(probabilities) / len(live)
		stepped := live
		live = nil
		parents = nil
		symbols = nil
		for row, i := range stepped {
			symbol := steps[i][position]
			if symbol >= width { // The model has no way to write it.
				scores[i] = math.Inf(-1)
				continue
			}
			scores[i] += math.Log(max(float64(probabilities[row*width+symbol]), least))
			if symbol != vocab.End && !math.IsInf(scores[i], -1) {
				live = append(live, i)
				parents = append(parents, row)
				symbols = append(symbols, symbol)
			}
		}
	}
	return scores
}

// improve searches among all the edits that write each target for ones that score higher.
func (d Direction) improve(ctx context.Context, targets []Target, scores []float64) {
	const beam = 8
	if len(targets) == 0 {
		return
	}
	inputs := make([]int, len(targets))
	limits := make([]int, len(targets))
	wanted := make([][]int, len(targets))
	for i, target := range targets {
		inputs[i] = target.Input
		wanted[i] = d.orient(target.Symbols)
		limits[i] = math.MaxInt // The filter lets no path go on for ever.
	}
	leadsThere := func(i int, steps []int, ended bool) bool {
		output := d.output(inputs[i], steps)
		if ended || len(output) > len(wanted[i]) {
			return slices.Equal(output, wanted[i])
		}
		return slices.Equal(output, wanted[i][:len(output)])
	}
	for i, found := range Beam(ctx, d.Start(inputs), limits, leadsThere, Options{Beam: beam, Best: 1}) {
		if len(found) > 0 {
			scores[i] = max(scores[i], found[0].Score)
		}
	}
}
