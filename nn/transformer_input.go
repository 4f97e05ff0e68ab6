package nn

import (
	"math"
	"slices"
	"sync"

	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// The kinds of source position; 0 is padding.
const (
	symbolKind = iota + 1
	tagKind
	kinds
)

// examplesPerRow share a row in training, kept apart by the attention masks. Pairing long words
// with short ones leaves almost no padding, and makes attention's matrices large enough to be fast.
const examplesPerRow = 3

// sequences are rows of one or more examples each, in planes that go to the device together.
type sequences struct {
	cells       []int
	rows, width int
}

// The planes. Padding is 0 in all.
const (
	symbolPlane   = iota
	positionPlane // from 1 in each example; 0 for tags
	ownerPlane    // the example, from 1 in each row
	labelPlane    // in a source, the kind of position; in a target, the symbol to predict
	planes
)

func newSequences(rows, width int) sequences {
	return sequences{make([]int, planes*rows*width), rows, width}
}

func (s sequences) set(at int, values [planes]int) {
	for plane, value := range values {
		s.cells[plane*s.rows*s.width+at] = value
	}
}

func (s sequences) tensor(c *Context) *torch.Tensor { return c.Ints(s.cells, planes, s.rows, s.width) }

func sourceLength(e vocab.Example) int { return len(e.Tags) + len(e.Source) + 2 }

// arrays packs a batch, and returns its source and target sequences.
func (t *Transformer) arrays(c *Context, batch []vocab.Example, unit int) []*torch.Tensor {
	sizes := make([]examples.Size, len(batch))
	for i, e := range batch {
		sizes[i] = examples.Size{sourceLength(e), len(e.Target) + 1}
	}
	rows, width := examples.Pack(sizes, examplesPerRow)
	padded := func(n int) sequences { return newSequences(len(rows), (n+unit-1)/unit*unit) }
	sources, targets := padded(width[0]), padded(width[1])
	for r, row := range rows {
		source, target := r*sources.width, r*targets.width
		for i, index := range row {
			e := batch[index]
			t.writeSource(sources, source, i+1, e)
			source += sourceLength(e)
			symbols := slices.Concat([]int{vocab.Start}, e.Target, []int{vocab.End})
			for j, next := range symbols[1:] {
				targets.set(target, [planes]int{symbols[j], j + 1, i + 1, next})
				target++
			}
		}
	}
	return []*torch.Tensor{sources.tensor(c), targets.tensor(c)}
}

// Reads implements [Network].
func (t *Transformer) Reads(e vocab.Example) [][]Token {
	positions := positionsOf(vocab.Start)
	for _, tag := range e.Tags {
		positions = append(positions, []Token{{tag, true}})
	}
	return slices.Concat(positions, positionsOf(e.Source...), positionsOf(vocab.End))
}

// writeSource writes the start symbol, the tags, the lemma and the end symbol.
func (t *Transformer) writeSource(s sequences, at, owner int, e vocab.Example) {
	write := func(symbol, position, kind int) {
		s.set(at, [planes]int{symbol, position, owner, kind})
		at++
	}
	write(vocab.Start, 1, symbolKind)
	for _, tag := range e.Tags {
		write(t.symbols+tag, 0, tagKind)
	}
	for i, symbol := range e.Source {
		write(known(symbol, t.symbols), i+2, symbolKind)
	}
	write(vocab.End, len(e.Source)+2, symbolKind)
}

// sinusoids is a table of position vectors that grows on demand. Position 0 is the zero vector.
type sinusoids struct {
	sync.Mutex
	width  int
	values []float32
}

func (s *sinusoids) upTo(last int) []float32 {
	s.Lock()
	defer s.Unlock()
	half := s.width / 2
	for p := len(s.values) / s.width; p <= last; p++ {
		vector := make([]float32, s.width)
		for k := 0; k < half && p > 0; k++ {
			sin, cos := math.Sincos(float64(p) * math.Pow(10000, -float64(k)/float64(half-1)))
			vector[k] = float32(sin)
			vector[half+k] = float32(cos)
		}
		s.values = append(s.values, vector...)
	}
	return s.values[:(last+1)*s.width]
}
