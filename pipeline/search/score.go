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
		for i, edits := range d.bestEdits(ctx, targets) {
			if len(edits) > 0 {
				found[i] = max(found[i], edits[0].Score)
			}
		}
		for i, score := range found {
			scores[i] += score / float64(len(directions))
		}
	}
	return scores
}

// least is the probability of a step that a model rules out, so that such outputs can still be ranked.
const least = 1e-30

// force returns the log probability of one way to write each target.
func (d Direction) force(ctx context.Context, targets []Target) []float64 {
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

// bestEdits searches among all the edits that write each target. A model that does not edit has none.
func (d Direction) bestEdits(ctx context.Context, targets []Target) [][]Hypothesis {
	const beam = 8
	if len(targets) == 0 || d.Editor == nil {
		return nil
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
	return Beam(ctx, d.Start(inputs), limits, leadsThere, Options{Beam: beam, Best: 1})
}

// Path returns the steps whose probability [Score] takes for a target, the last of which ends it.
func (d Direction) Path(ctx context.Context, target Target) []int {
	steps := d.steps(target.Input, d.orient(target.Symbols))
	targets := []Target{target}
	if edits := d.bestEdits(ctx, targets); edits != nil && len(edits[0]) > 0 && edits[0][0].Score > d.force(ctx, targets)[0] {
		steps = edits[0][0].Symbols
	}
	return slices.Concat(steps, []int{vocab.End})
}

// Follow takes the steps of a path, and returns the probability of each. It also returns that of each symbol
// in reading order, and last that of ending, where a step that writes nothing counts towards the next.
func (d Direction) Follow(input int, path []int) (bySteps, bySymbols []float64) {
	model := d.Start([]int{input})
	reserve(model, 1, len(path))
	previous, pending := vocab.Start, 1.0
	for i, step := range path {
		probability := 0.0
		if next := model.Step([]int{0}, []int{previous}); step < len(next) {
			probability = max(float64(next[step]), least)
		}
		bySteps = append(bySteps, probability)
		pending *= probability
		if step != vocab.End && len(d.output(input, path[:i+1])) > len(bySymbols) {
			bySymbols = append(bySymbols, pending)
			pending = 1
		}
		previous = step
	}
	if d.Leftward {
		slices.Reverse(bySymbols)
	}
	return bySteps, append(bySymbols, pending)
}
