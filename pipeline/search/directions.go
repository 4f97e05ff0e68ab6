package search

import (
	"context"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Editor relates the steps of a model that edits to the symbols that they write.
type Editor interface {
	// Steps returns one way to write an output, and Output what some steps write.
	Steps(source, output []int) []int
	Output(source, steps []int) []int
}

// Direction is a model that writes from one end of a word, with a batch of inputs.
type Direction struct {
	// Start starts it on the inputs that have the given indices.
	Start func(inputs []int) Stepper
	// Leftward says that it writes from the end. Its sources, steps and filter are then reversed too.
	Leftward bool
	Sources  [][]int
	Editor   Editor // nil if its steps are the output's symbols
	Allowed  Filter // of outputs; may be nil
}

// orient turns symbols from reading order to the direction's, or back.
func (d Direction) orient(symbols []int) []int {
	if d.Leftward {
		return vocab.Reversed(symbols)
	}
	return symbols
}

func (d Direction) steps(input int, output []int) []int {
	if d.Editor == nil {
		return output
	}
	return d.Editor.Steps(d.Sources[input], output)
}

func (d Direction) output(input int, steps []int) []int {
	if d.Editor == nil {
		return steps
	}
	return d.Editor.Output(d.Sources[input], steps)
}

// search is [Beam] for some of the inputs, with limits and results in symbols, in reading order. Edits
// can write one output in several ways, of which it keeps the best.
func (d Direction) search(ctx context.Context, inputs, limits []int, o Options) [][]Hypothesis {
	stepLimits := make([]int, len(inputs))
	for i, input := range inputs {
		stepLimits[i] = limits[input] + len(d.steps(input, nil)) // Those only use up the input.
	}
	var allowed Filter
	if d.Allowed != nil {
		allowed = func(i int, steps []int, ended bool) bool {
			return d.Allowed(inputs[i], d.output(inputs[i], steps), ended)
		}
	}
	outputs := make([][]Hypothesis, len(limits))
	for i, found := range Beam(ctx, d.Start(inputs), stepLimits, allowed, o) {
		input := inputs[i]
		for _, h := range found {
			h.Symbols = d.orient(d.output(input, h.Symbols))
			if !slices.ContainsFunc(outputs[input], func(other Hypothesis) bool { return slices.Equal(other.Symbols, h.Symbols) }) {
				outputs[input] = append(outputs[input], h)
			}
		}
	}
	return outputs
}

// candidate is an output that some direction found.
type candidate struct {
	Target
	scores []float64 // by direction
	scored []bool
}

// Pooled searches in each direction, pools the beams, and ranks each output by the mean of the
// directions' log probabilities. With one direction, it is a plain beam search.
func Pooled(ctx context.Context, directions []Direction, limits []int, o Options) [][]Hypothesis {
	inputs := make([]int, len(limits))
	for i := range inputs {
		inputs[i] = i
	}
	if len(directions) == 1 {
		return directions[0].search(ctx, inputs, limits, o)
	}
	wide := Options{Beam: o.Beam, Best: o.Beam, Margin: o.Margin}
	best := make([][]Hypothesis, len(limits))
	found := [][][]Hypothesis{directions[0].search(ctx, inputs, limits, wide)}
	for input, first := range found[0] {
		if o.Sure > 0 && len(first) > 0 && first[0].Score >= math.Log(o.Sure) {
			best[input] = first[:min(len(first), o.Best)]
		}
	}
	inputs = slices.DeleteFunc(inputs, func(input int) bool { return best[input] != nil })
	if len(inputs) == 0 {
		return best
	}
	for _, direction := range directions[1:] {
		found = append(found, direction.search(ctx, inputs, limits, wide))
	}
	candidates := pool(found, inputs)
	if o.Best == 1 {
		candidates = contenders(candidates, len(directions))
	}
	for d, direction := range directions {
		var missing []*candidate
		var targets []Target
		for _, c := range candidates {
			if !c.scored[d] {
				missing = append(missing, c)
				targets = append(targets, c.Target)
			}
		}
		for i, score := range direction.force(ctx, targets) {
			missing[i].scores[d] = score
		}
	}
	for _, c := range candidates {
		sum := 0.0
		for _, score := range c.scores {
			sum += score
		}
		best[c.Input] = keepBest(best[c.Input], Hypothesis{c.Symbols, sum / float64(len(directions))}, o.Best)
	}
	return best
}

// contenders drops the candidates that cannot beat one which all directions found. A direction can
// give an output that it missed no more than the probability that its own outputs leave.
func contenders(candidates []*candidate, directions int) (kept []*candidate) {
	for len(candidates) > 0 {
		end := 1
		for end < len(candidates) && candidates[end].Input == candidates[0].Input {
			end++
		}
		rivals := candidates[:end]
		candidates = candidates[end:]

		left := slices.Repeat([]float64{1}, directions)
		leader := math.Inf(-1)
		for _, c := range rivals {
			for d, score := range c.scores {
				if c.scored[d] {
					left[d] -= math.Exp(score)
				}
			}
			if !slices.Contains(c.scored, false) {
				leader = max(leader, c.sum(left))
			}
		}
		for _, c := range rivals {
			if c.sum(left) >= leader {
				kept = append(kept, c)
			}
		}
	}
	return kept
}

// sum adds up a candidate's scores, and takes each direction that has none to give it all that is left.
func (c *candidate) sum(left []float64) (sum float64) {
	const rounding = 1e-4
	for d, score := range c.scores {
		if !c.scored[d] {
			score = math.Log(max(left[d], 0) + rounding)
		}
		sum += score
	}
	return sum
}

// pool returns what any direction found for some inputs, in their order.
func pool(found [][][]Hypothesis, inputs []int) (candidates []*candidate) {
	for _, input := range inputs {
		var own []*candidate
		for d := range found {
			for _, h := range found[d][input] {
				at := slices.IndexFunc(own, func(c *candidate) bool { return slices.Equal(c.Symbols, h.Symbols) })
				if at < 0 {
					at = len(own)
					own = append(own, &candidate{Target{input, h.Symbols}, make([]float64, len(found)), make([]bool, len(found))})
				}
				own[at].scores[d] = h.Score
				own[at].scored[d] = true
			}
		}
		candidates = append(candidates, own...)
	}
	return candidates
}
