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
	memory memory          // each layer's keys and values of the source, then the source's mask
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
		query.cells[i] = 1
	}
	encoded := t.encode(c, source, kind)
	var parts []*torch.Tensor
	for _, layer := range t.decoder {
		for _, part := range layer.remember(c, encoded, rows) {
			parts = append(parts, c.Contiguous(part))
		}
	}
	mask := c.Reshape(attentionMask(c, query, source.owner, t.heads, false), rows, t.heads, width)
	s.memory = newMemory(rows, append(parts, mask)...)
	return s
}

// Step implements [search.Stepper].
func (s *transformerStepper) Step(parents, symbols []int) []float32 {
	c, rows := s.c, len(parents)
	if s.length > 0 {
		reorder(c, parents, s.cache)
	}
	s.length++
	s.memory.follow(c, parents)
	c.Sweep(slices.Concat(s.cache, s.memory.tensors)...)
	memory, positions := s.memory.tensors, grid{slices.Repeat([]int{s.length}, rows), rows, 1}

	selfMask := c.Zeros(torch.Float32, 1, 1, 1)
	crossMask := c.Reshape(memory[len(memory)-1], rows*s.heads, 1, -1)
	x := s.embed(c, s.target.forward(c, c.Ints(symbols, rows, 1)), positions)
	for i, layer := range s.decoder {
		x = layer.forward(c, x, s.cache[2*i:][:2], memory[2*i:][:2], selfMask, crossMask)
	}
	return c.Values(c.Softmax(s.classify(c, x)))
}
