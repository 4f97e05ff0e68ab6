package nn

import (
	"github.com/viterin/vek"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// latticeStepper carries a distribution over places in the source, and sums the edits out of it. So it
// scores output symbols, not edits, and the ordinary search and ensembles apply.
type latticeStepper struct {
	*Lattice
	c       *Context
	batch   []vocab.Example
	symbols int // in the vocabulary, with the batch's unseen ones

	encoded latticeSource
	scorer  *cellScorer
	state   []*torch.Tensor // of the prefix LSTM
	inputs  []int           // of each row

	positions  int         // in a pass
	places     int         // in all passes
	negligible float64     // a row is taken not to be at a place that is less likely
	at         []float64   // [rows, places]: the probability of passing there before the next symbol
	chances    [][]float32 // [rows, places]: each action's probability; nil where the row is not
	inBank     [][]float32 // [rows, places]: with banks, each written symbol's probability in its own
}

// Start implements [Network].
func (l *Lattice) Start(c *Context, batch []vocab.Example) search.Stepper {
	source := l.encode(c, batch, func(_, symbol int) int { return l.show(symbol) })
	zero := c.Zeros(torch.Float32, len(batch), l.prefixSize)
	s := &latticeStepper{
		Lattice:    l,
		c:          c,
		batch:      batch,
		symbols:    symbolsIn(batch, len(l.shown)),
		encoded:    source,
		scorer:     l.newCellScorer(c, source.states),
		state:      []*torch.Tensor{zero, zero},
		inputs:     newMemory(len(batch)).inputs,
		positions:  len(source.counts),
		places:     l.passes * len(source.counts),
		negligible: 1e-12,
	}
	if c.Hasty || l.banked() { // With banks, each place that counts costs a pass over the whole alphabet.
		s.negligible = 1e-4
	}
	return s
}

// Step implements [search.Stepper].
func (s *latticeStepper) Step(parents, symbols []int) []float32 {
	rows := len(parents)
	at := make([]float64, rows*s.places)
	inputs := make([]int, rows)
	for row, parent := range parents {
		s.arrive(at[row*s.places:][:s.places], parent, symbols[row])
		inputs[row] = s.inputs[parent]
	}
	s.at = at
	s.inputs = inputs
	if s.c.Watch != nil {
		s.c.showPlace(vek.ToFloat32(at), s.passes)
	}

	s.c.Sweep(s.encoded.tags, s.state[0], s.state[1])
	s.readPrevious(parents, symbols)
	s.spread()

	next := make([]float32, rows*s.symbols)
	written := make([]float32, len(s.written))
	for row := range rows {
		s.write(row, next[row*s.symbols:][:s.symbols], written)
	}
	return next
}

// readPrevious takes the prefix LSTM one step on.
func (s *latticeStepper) readPrevious(parents, symbols []int) {
	c := s.c
	shown := make([]int, len(symbols))
	for row, symbol := range symbols {
		shown[row] = s.show(symbol)
	}
	reorder(c, parents, s.state)
	vectors := c.IndexSelect(c.weight(s.symbol.table), 0, c.Ints(shown, -1))
	c.Accumulate(vectors, c.IndexSelect(s.encoded.tags, 0, c.Ints(s.inputs, -1)))
	_, s.scorer.prefixes = s.project(c, s.prefix.step(c, s.state, nil, vectors))
}

func (s *latticeStepper) source(row int) []int { return s.batch[s.inputs[row]].Source }

// share returns a written symbol's probability within its bank.
func (s *latticeStepper) share(place, k int) float64 {
	switch {
	case !s.banked():
		return 1
	case s.inBank[place] == nil:
		return 0
	}
	return float64(s.inBank[place][k])
}

// arrive fills in where a row is, given that its parent wrote symbol.
func (s *latticeStepper) arrive(at []float64, parent, symbol int) {
	if symbol == vocab.Start {
		at[0] = 1
		return
	}
	source := s.source(parent)
	k := s.index[known(symbol, len(s.index))]
	total := 0.0
	for first := 0; first < s.places; first += s.positions {
		for i := range len(source) + 1 {
			place := parent*s.places + first + i
			from, chance := s.at[place], s.chances[place]
			if chance == nil {
				total += at[first+i]
				continue
			}
			if k >= 0 {
				at[first+i] += from * float64(chance[s.insert(k/s.bankSize)]) * s.share(place, k)
			}
			if i < len(source) && source[i] == symbol {
				at[first+i+1] = from * float64(chance[copyAction])
			} else if i < len(source) && k >= 0 {
				at[first+i+1] = from * float64(chance[s.substitute(k/s.bankSize)]) * s.share(place, k)
			}
			total += at[first+i]
		}
	}
	// In an ensemble, a symbol can be chosen that this member all but ruled out.
	if total == 0 {
		copy(at, s.at[parent*s.places:])
		return
	}
	for i := range at {
		at[i] /= total
	}
}

// write adds up the probability of each next symbol of a row. written is scratch space.
func (s *latticeStepper) write(row int, next, written []float32) {
	source := s.source(row)
	clear(written)
	for first := row * s.places; first < (row+1)*s.places; first += s.positions {
		for i := range len(source) + 1 {
			place := first + i
			if s.at[place] < s.negligible {
				continue
			}
			here, chance := float32(s.at[place]), s.chances[place]
			next[vocab.End] += here * chance[endAction]
			same := -1
			if i < len(source) {
				next[source[i]] += here * chance[copyAction]
				same = s.index[known(source[i], len(s.index))]
			}
			s.addWritten(written, place, same)
		}
	}
	for k, symbol := range s.written {
		next[symbol] += written[k]
	}
	if !s.c.Hasty {
		s.allowUnwritten(next, written)
	}
}

// allowUnwritten gives the symbols that training only ever copied a small share of the chance of
// writing something, so that a form with one of them has a score.
func (s *latticeStepper) allowUnwritten(next, written []float32) {
	const share = 1e-3
	var writing float32
	for _, probability := range written {
		writing += probability
	}
	least := share * writing / float32(len(s.index))
	for symbol := vocab.Specials; symbol < len(s.index); symbol++ {
		if s.index[symbol] < 0 {
			next[symbol] = max(next[symbol], least)
		}
	}
}

// addWritten adds the insertions and substitutions at a place. Only a copy replaces a symbol by
// itself, so the written symbol numbered same has no substitution.
func (s *latticeStepper) addWritten(written []float32, place, same int) {
	here, chance := float32(s.at[place]), s.chances[place]
	inserts := chance[s.insert(0):][:s.banks]
	substitutes := chance[s.substitute(0):][:s.banks]
	if !s.banked() {
		for k, probability := range inserts {
			if k != same {
				probability += substitutes[k]
			}
			written[k] += here * probability
		}
		return
	}
	for k, share := range s.inBank[place] {
		probability := inserts[k/edits.BankSize]
		if k != same {
			probability += substitutes[k/edits.BankSize]
		}
		written[k] += here * probability * share
	}
}
