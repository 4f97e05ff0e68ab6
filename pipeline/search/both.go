package search

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Direction is a model that writes from one end of a word. Its steps are symbols, or edits.
type Direction interface {
	// Start starts it on the inputs that have the given indices.
	Start(inputs []int) Stepper
	// Steps returns steps that write an output, and Output what some steps write.
	Steps(input int, output []int) []int
	Output(input int, steps []int) []int
}

// search is [Beam] with limits and results in symbols. Edits can write one output in several ways,
// of which it keeps the best.
func search(d Direction, limits []int, o Options) [][]Hypothesis {
	all, limits := make([]int, len(limits)), slices.Clone(limits)
	for i := range all {
		all[i], limits[i] = i, limits[i]+len(d.Steps(i, nil)) // Those only use up the input.
	}
	outputs := make([][]Hypothesis, len(limits))
	for input, found := range Beam(d.Start(all), limits, o) {
		for _, h := range found {
			h.Symbols = d.Output(input, h.Symbols)
			if !slices.ContainsFunc(outputs[input], func(other Hypothesis) bool { return slices.Equal(other.Symbols, h.Symbols) }) {
				outputs[input] = append(outputs[input], h)
			}
		}
	}
	return outputs
}

// Pooled searches with a model that writes from the left and one that writes from the right. It
// pools their beams, and ranks each output by the mean of the two log probabilities. If leftward
// is nil, it is a plain beam search.
func Pooled(rightward, leftward Direction, limits []int, o Options) [][]Hypothesis {
	type candidate struct {
		input   int
		symbols [2][]int // in each direction's order
		scores  [2]float64
		scored  [2]bool
	}
	directions := [2]Direction{rightward, leftward}
	if leftward == nil {
		return search(rightward, limits, o)
	}
	pools := make([][]*candidate, len(limits))
	for d, direction := range directions {
		for input, found := range search(direction, limits, Options{o.Beam, o.Beam, o.Margin}) {
			for _, h := range found {
				at := slices.IndexFunc(pools[input], func(c *candidate) bool { return slices.Equal(c.symbols[d], h.Symbols) })
				if at < 0 {
					c := &candidate{input: input}
					c.symbols[d], c.symbols[1-d] = h.Symbols, vocab.Reversed(h.Symbols)
					at, pools[input] = len(pools[input]), append(pools[input], c)
				}
				pools[input][at].scores[d], pools[input][at].scored[d] = h.Score, true
			}
		}
	}
	for d, direction := range directions {
		var missing []*candidate
		var inputs, rows []int
		var outputs [][]int
		for _, c := range slices.Concat(pools...) {
			if c.scored[d] {
				continue
			}
			if len(inputs) == 0 || inputs[len(inputs)-1] != c.input {
				inputs = append(inputs, c.input)
			}
			missing, rows, outputs = append(missing, c), append(rows, len(inputs)-1), append(outputs, direction.Steps(c.input, c.symbols[d]))
		}
		if len(missing) > 0 {
			for i, score := range force(direction.Start(inputs), rows, outputs) {
				missing[i].scores[d] = score
			}
		}
	}
	best := make([][]Hypothesis, len(limits))
	for _, c := range slices.Concat(pools...) {
		best[c.input] = keepBest(best[c.input], Hypothesis{c.symbols[0], (c.scores[0] + c.scores[1]) / 2}, o.Best)
	}
	return best
}

// force returns the log probability of each output, for the input at the same index of inputs.
func force(model Stepper, inputs []int, outputs [][]int) []float64 {
	const least = 1e-30 // so that outputs that a model rules out can still be ranked
	scores, live := make([]float64, len(outputs)), make([]int, len(outputs))
	for i := range live {
		live[i] = i
	}
	parents, symbols := inputs, slices.Repeat([]int{vocab.Start}, len(outputs))
	for position := 0; len(live) > 0; position++ {
		probabilities := model.Step(parents, symbols)
		width, stepped := len(probabilities)/len(live), live
		live, parents, symbols = nil, nil, nil
		for row, i := range stepped {
			symbol := vocab.End
			if position < len(outputs[i]) {
				symbol = outputs[i][position]
				live, parents, symbols = append(live, i), append(parents, row), append(symbols, symbol)
			}
			scores[i] += math.Log(max(float64(probabilities[row*width+symbol]), least))
		}
	}
	return scores
}
