package nn

import (
	"slices"

	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// latticeStepper carries a distribution over source positions, and sums the edits out of it. So it
// scores output symbols, not edits, and the ordinary search and ensembles apply.
type latticeStepper struct {
	*Lattice
	c        *Context
	examples []vocab.Example
	symbols  int // in the vocabulary, with the batch's unseen ones

	memory memory          // what encode returned
	state  []*torch.Tensor // of the prefix LSTM

	positions int
	at        []float64 // [rows, positions]: the probability of being there, after any deletions
	chances   []float32 // [rows, positions, actions]
}

// Start implements [Model].
func (l *Lattice) Start(c *Context, examples []vocab.Example) search.Stepper {
	source, legal, tags := l.encode(c, examples, func(_, symbol int) int { return l.show(symbol) })
	zero := c.Zeros(torch.Float32, len(examples), l.prefix.hidden)
	s := &latticeStepper{
		Lattice: l, c: c, examples: examples, symbols: len(l.shown), positions: source.Shape()[1],
		memory: newMemory(len(examples), source, legal, tags), state: []*torch.Tensor{zero, zero},
	}
	for _, e := range examples {
		s.symbols = max(s.symbols, slices.Max(e.Source)+1)
	}
	return s
}

// Step implements [search.Stepper].
func (s *latticeStepper) Step(parents, symbols []int) []float32 {
	c, at, previous := s.c, make([]float64, len(parents)*s.positions), newGrid(1, len(parents))
	for row, parent := range parents {
		s.arrive(at[row*s.positions:][:s.positions], parent, symbols[row])
		previous.cells[row] = s.show(symbols[row])
	}
	c.Sweep(slices.Concat(s.memory.tensors, s.state)...)
	s.memory.follow(c, parents)
	reorder(c, parents, s.state)
	m := s.memory.tensors
	s.at, s.chances = at, c.Peek(c.Softmax(s.scores(c, m[0], m[1], m[2], previous, s.state)))

	next, written := make([]float32, len(parents)*s.symbols), make([]float32, len(s.written))
	for row := range parents {
		s.depart(row, next[row*s.symbols:][:s.symbols], written)
	}
	return next
}

func (s *latticeStepper) cell(row, position int) []float32 {
	return s.chances[(row*s.positions+position)*s.count():][:s.count()]
}

// arrive fills in where a row is, given that its parent wrote symbol.
func (s *latticeStepper) arrive(at []float64, parent, symbol int) {
	if symbol == vocab.Start {
		at[0] = 1
		return
	}
	k, source, total := s.index[known(symbol, len(s.index))], s.examples[s.memory.inputs[parent]].Source, 0.0
	for i, from := range s.at[parent*s.positions:][:len(source)+1] {
		chance := s.cell(parent, i)
		if k >= 0 {
			at[i] += from * float64(chance[s.insert(k)])
		}
		if i < len(source) && source[i] == symbol {
			at[i+1] = from * float64(chance[copyAction])
		} else if i < len(source) && k >= 0 {
			at[i+1] = from * float64(chance[s.substitute(k)])
		}
		total += at[i]
	}
	// In an ensemble, a symbol can be chosen that this member all but ruled out.
	if total == 0 {
		copy(at, s.at[parent*s.positions:])
		return
	}
	for i := range at {
		at[i] /= total
	}
}

// depart follows a row's deletions, and adds up the probability of each next symbol. written is
// scratch space.
func (s *latticeStepper) depart(row int, next, written []float32) {
	const negligible = 1e-12
	at, source := s.at[row*s.positions:], s.examples[s.memory.inputs[row]].Source
	clear(written)
	for i := range len(source) + 1 {
		if at[i] < negligible {
			continue
		}
		chance, here, same := s.cell(row, i), float32(at[i]), -1
		if i < len(source) {
			at[i+1] += at[i] * float64(chance[deleteAction])
			next[source[i]] += here * chance[copyAction]
			same = s.index[known(source[i], len(s.index))]
		}
		next[vocab.End] += here * chance[endAction]
		inserts, substitutes := chance[s.insert(0):][:len(written)], chance[s.substitute(0):][:len(written)]
		for k, insert := range inserts {
			if k != same { // Only a copy replaces a symbol by itself.
				insert += substitutes[k]
			}
			written[k] += here * insert
		}
	}
	for k, symbol := range s.written {
		next[symbol] += written[k]
	}
}
