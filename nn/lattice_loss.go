package nn

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Loss implements [Model]: minus the log of the summed probability of all paths.
func (l *Lattice) Loss(c *Context, examples []vocab.Example) *torch.Tensor {
	show := l.hideSome(c, examples)
	source, legal, tags := l.encode(c, examples, show)
	rows, positions, length := len(examples), source.Shape()[1], 0
	for _, e := range examples {
		length = max(length, len(e.Target)+1)
	}
	previous := newGrid(length, rows)
	for r, e := range examples {
		previous.row(0)[r] = vocab.Start
		for j, symbol := range e.Target {
			previous.row(j + 1)[r] = show(r, symbol)
		}
	}
	chosen, perRow := l.moves(examples, length, positions), length*positions*edits.Moves
	impossible := make([]bool, len(chosen))
	for i, action := range chosen {
		impossible[i], chosen[i] = action < 0, max(action, 0)
	}
	all := c.LogSoftmax(l.scores(c, source, legal, tags, previous, nil))
	moves := c.Reshape(c.Gather(all, c.Ints(chosen, rows, length, positions, edits.Moves)), -1)

	scores, use, total := c.Values(moves), make([]float32, len(chosen)), 0.0
	for i := range scores {
		if impossible[i] {
			scores[i] = float32(math.Inf(-1))
		}
	}
	for r, e := range examples {
		paths := edits.Grid{Source: len(e.Source), Target: len(e.Target), Stride: positions, Scores: scores[r*perRow:]}
		total += paths.Sum(use[r*perRow:])
	}
	// The sum's gradient is each move's use, so this has the right gradient; the shift gives it
	// the right value.
	expected := c.Dot(moves, c.Floats(use, -1))
	return c.Scale(c.Shift(expected, total-c.Item(expected)), -1)
}

// moves returns the action behind each move of each cell, or -1: [rows, length, positions, moves].
func (l *Lattice) moves(examples []vocab.Example, length, positions int) []int {
	chosen := slices.Repeat([]int{-1}, len(examples)*length*positions*edits.Moves)
	for r, e := range examples {
		for j := range len(e.Target) + 1 {
			for i := range len(e.Source) + 1 {
				cell := chosen[((r*length+j)*positions+i)*edits.Moves:]
				cell[edits.Delete] = deleteAction
				if j == len(e.Target) {
					cell[edits.Insert] = endAction
					continue
				}
				if k := l.index[e.Target[j]]; k >= 0 {
					cell[edits.Insert], cell[edits.Replace] = l.insert(k), l.substitute(k)
				}
				if i < len(e.Source) && e.Source[i] == e.Target[j] {
					cell[edits.Replace] = copyAction
				}
			}
		}
	}
	return chosen
}

// hideSome returns the input symbols for a pass. In training a few of each row's copied symbols
// (5% at the default dropout) are shown as unknown, so that the model learns to copy what it has
// never seen.
func (l *Lattice) hideSome(c *Context, examples []vocab.Example) func(row, symbol int) int {
	hidden := make([][]int, len(examples))
	for r, e := range examples {
		for i, symbol := range e.Source {
			if slices.Index(e.Source, symbol) == i && slices.Contains(e.Target, symbol) && c.chance(l.dropout/6) {
				hidden[r] = append(hidden[r], symbol)
			}
		}
	}
	return func(row, symbol int) int {
		if slices.Contains(hidden[row], symbol) {
			return vocab.Unknown
		}
		return l.show(symbol)
	}
}
