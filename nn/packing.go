package nn

import (
	"slices"

	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/torch"
)

// packing lays the tokens of some rows out as [torch.Scope.LSTM] reads them: step by step, with the
// longest rows first. On the CPU that leaves no padding.
type packing struct {
	counts []int // of the tokens in each step
	firsts []int // the first token of each step
	ranks  []int // of each row within a step
	rows   []int // of each token
}

func newPacking(c *Context, lengths []int) packing {
	p := packing{counts: make([]int, slices.Max(lengths)), ranks: make([]int, len(lengths))}
	order := make([]int, len(lengths))
	for row := range order {
		order[row] = row
	}
	order = examples.SortedBy(order, func(row int) int { return -lengths[row] })
	for rank, row := range order {
		p.ranks[row] = rank
	}
	for step := range p.counts {
		p.firsts = append(p.firsts, len(p.rows))
		for _, row := range order {
			if step < lengths[row] || c.Device != torch.CPU {
				p.counts[step]++
				p.rows = append(p.rows, row)
			}
		}
	}
	return p
}

// token returns the index of a row's token at a position.
func (p packing) token(row, position int) int { return p.firsts[position] + p.ranks[row] }

// lay returns the symbol of each token, where padding has 0.
func (p packing) lay(sequences [][]int) []int {
	symbols := make([]int, len(p.rows))
	for row, sequence := range sequences {
		for position, symbol := range sequence {
			symbols[p.token(row, position)] = symbol
		}
	}
	return symbols
}

func lengthsOf(sequences [][]int) []int {
	lengths := make([]int, len(sequences))
	for row, sequence := range sequences {
		lengths[row] = len(sequence)
	}
	return lengths
}
