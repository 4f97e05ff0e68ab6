package nn

import (
	"math"
	"sync"

	"github.com/flexion/flexion/pipeline/batch"
	"github.com/flexion/flexion/pipeline/vocab"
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

// sequences are rows of one or more examples each.
type sequences struct {
	symbol   grid
	position grid // from 1 in each example; 0 for tags and padding
	owner    grid // from 1 in each row; 0 for padding
}

func newSequences(rows, width int) sequences {
	return sequences{newGrid(rows, width), newGrid(rows, width), newGrid(rows, width)}
}

func (s sequences) set(at, symbol, position, owner int) {
	s.symbol.cells[at], s.position.cells[at], s.owner.cells[at] = symbol, position, owner
}

// packed is a training batch.
type packed struct {
	source, target sequences
	kind           grid // of each source position
	next           grid // the symbol to predict at each target position
}

func sourceLength(e vocab.Example) int { return len(e.Tags) + len(e.Source) + 2 }

func (t *Transformer) pack(examples []vocab.Example) packed {
	sizes := make([]batch.Size, len(examples))
	for i, e := range examples {
		sizes[i] = batch.Size{sourceLength(e), len(e.Target) + 1}
	}
	rows, width := batch.Pack(sizes, examplesPerRow)
	// oneDNN compiles a kernel for each shape, and its 16-bit products take values in pairs.
	width = batch.Size{width[0] + width[0]%2, width[1] + width[1]%2}
	p := packed{
		source: newSequences(len(rows), width[0]), kind: newGrid(len(rows), width[0]),
		target: newSequences(len(rows), width[1]), next: newGrid(len(rows), width[1]),
	}
	for r, row := range rows {
		source, target := r*width[0], r*width[1]
		for i, index := range row {
			e := examples[index]
			t.writeSource(p.source, p.kind, source, i+1, e)
			source += sourceLength(e)
			previous := vocab.Start
			for j := range len(e.Target) + 1 {
				p.target.set(target, previous, j+1, i+1)
				if previous = vocab.End; j < len(e.Target) {
					previous = e.Target[j]
				}
				p.next.cells[target] = previous
				target++
			}
		}
	}
	return p
}

// writeSource writes the start symbol, the tags, the lemma and the end symbol.
func (t *Transformer) writeSource(s sequences, kind grid, at, owner int, e vocab.Example) {
	write := func(symbol, position, ofKind int) {
		s.set(at, symbol, position, owner)
		kind.cells[at] = ofKind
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
			vector[k], vector[half+k] = float32(sin), float32(cos)
		}
		s.values = append(s.values, vector...)
	}
	return s.values[:(last+1)*s.width]
}
