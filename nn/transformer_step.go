package nn

import (
	"slices"

	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// transformerStepper decodes with a key-value cache.
type transformerStepper struct {
	*Transformer
	c      *Context
	cache  []*torch.Tensor // each layer's keys and values of the output so far
	memory []*torch.Tensor // each layer's keys and values of the source, then the source's mask
	inputs []int           // the example of each row
	length int
}

// Start implements [Model].
func (t *Transformer) Start(c *Context, examples []vocab.Example) search.Stepper {
	rows, width := len(examples), 0
	for _, e := range examples {
		width = max(width, sourceLength(e))
	}
	s := &transformerStepper{Transformer: t, c: c, cache: make([]*torch.Tensor, 2*len(t.decoder))}
	source, kind, query := newSequences(rows, width), newGrid(rows, width), newGrid(rows, 1)
	for i, e := range examples {
		t.writeSource(source, kind, i*width, 1, e)
		query.cells[i], s.inputs = 1, append(s.inputs, i)
	}
	memory := t.encode(c, source, kind)
	for _, layer := range t.decoder {
		for _, part := range layer.remember(c, memory, rows) {
			s.memory = append(s.memory, c.Contiguous(part))
		}
	}
	s.memory = append(s.memory, c.Reshape(attentionMask(c, query, source.owner, t.heads, false), rows, t.heads, width))
	return s
}

// Step implements [search.Stepper].
func (s *transformerStepper) Step(parents, symbols []int) []float32 {
	c, rows := s.c, len(parents)
	c.Sweep(slices.Concat(s.cache, s.memory)...)
	if s.length > 0 {
		reorder(c, parents, s.cache)
	}
	s.length++
	inputs, positions := make([]int, rows), newGrid(rows, 1)
	for i, parent := range parents {
		inputs[i], positions.cells[i] = s.inputs[parent], s.length
	}
	if !slices.Equal(inputs, s.inputs) {
		reorder(c, parents, s.memory)
		s.inputs = inputs
	}

	selfMask := c.Zeros(torch.Float32, 1, 1, 1)
	crossMask := c.Reshape(s.memory[len(s.memory)-1], rows*s.heads, 1, -1)
	x := s.embed(c, s.target.forward(c, c.Ints(symbols, rows, 1)), positions)
	for i, layer := range s.decoder {
		x = layer.forward(c, x, s.cache[2*i:][:2], s.memory[2*i:][:2], selfMask, crossMask)
	}
	return c.Values(c.Softmax(s.classify(c, x)))
}
