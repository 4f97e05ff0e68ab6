package nn

import (
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Lattice is an edit transducer trained on the sum over edit paths, so it needs no aligner.
//
// One pair of LSTMs reads the source and another LSTM the output so far. Neither depends on the
// edits, so each runs once over a batch; their states meet in the cells of the source × target
// grid to choose an edit there.
//
// In a language that reduplicates, the grid holds the source twice, and a path may turn once from
// the first pass to any place in the second. Below, a place is a position in a pass.
type Lattice struct {
	symbol                           sourceEmbedding
	tag                              embedding
	rightward, leftward, prefix      lstm
	fromSource, fromTags, fromPrefix linear
	output                           linear
	secondPass                       linear // only with two passes
	withinBank                       linear // only with banks

	actions
	latticeDesign
	shown   []int // the symbol that stands for each in the input
	dropout float64
}

// NewLattice registers a lattice model.
func NewLattice(ps *Params, cfg config.Config, v vocab.Inventory, alphabet edits.Alphabet) *Lattice {
	width := cfg.Width
	half := cfg.Hidden / 2
	design := designOf(cfg)
	l := &Lattice{
		symbol:        newSourceEmbedding(ps, "symbol", v, 0, width, 0.3),
		tag:           newEmbedding(ps, "tag", v.Tags, width, 0.2),
		rightward:     newLSTM(ps, "rightward", width, half),
		leftward:      newLSTM(ps, "leftward", width, half),
		prefix:        newLSTM(ps, "prefix", width, design.prefixSize),
		fromSource:    newDense(ps, "from_source", 2*half, design.cellSize),
		fromTags:      newDense(ps, "from_tags", width, design.cellSize),
		fromPrefix:    newDense(ps, "from_prefix", design.prefixSize, 2*design.cellSize),
		actions:       newActions(alphabet, v.Symbols),
		latticeDesign: design,
		shown:         make([]int, v.Symbols),
		dropout:       cfg.Dropout,
	}
	l.output = newDense(ps, "output", l.cellSize, l.count())
	l.output.weight.blocks = []int{l.plain, l.banks, l.banks}
	l.output.bias.blocks = l.output.weight.blocks
	if l.passes > 1 {
		l.secondPass = newDense(ps, "second_pass", 2*half, l.cellSize)
	}
	if l.banked() {
		l.withinBank = newDense(ps, "within_bank", l.cellSize, l.banks*l.bankSize)
	}
	for symbol := range l.shown {
		l.shown[symbol] = symbol
	}
	for _, symbol := range alphabet.Rare {
		l.shown[symbol] = vocab.Unknown
	}
	return l
}

// show returns the symbol that stands for another in the input.
func (l *Lattice) show(symbol int) int { return l.shown[known(symbol, len(l.shown))] }

// read embeds symbols from a table, and adds to each the tags [rows, width] of its row.
func (l *Lattice) read(c *Context, table *torch.Tensor, symbols []int, tags *torch.Tensor, rows []int) *torch.Tensor {
	// No state that reads padding is used, and this finds its gradient faster than an embedding does.
	vectors := c.Add(c.IndexSelect(table, 0, c.Ints(symbols, -1)), c.IndexSelect(tags, 0, c.Ints(rows, -1)))
	return c.dropout(c.toWorking(vectors), l.inputDropout)
}

// latticeSource is what a lattice model computes once for each input.
type latticeSource struct {
	packing
	states *torch.Tensor // [passes·tokens, cell size]: each place's share of a cell
	tags   *torch.Tensor // [rows, width]
	ends   []int         // the position of each row's end
}

// meeting returns the cell where a prefix meets position i of a pass over an input.
func (s latticeSource) meeting(prefix, input, pass, i int) meeting {
	place := pass*len(s.rows) + s.token(input, i)
	return meeting{prefix: int32(prefix), place: int32(place), atEnd: i == s.ends[input], inSecondPass: pass > 0}
}

// encode reads the sources, whose last position is their end. show gives the input symbols of each row.
func (l *Lattice) encode(c *Context, batch []vocab.Example, show func(row, symbol int) int) (s latticeSource) {
	shown := make([][]int, len(batch))
	for r, e := range batch {
		for _, symbol := range e.Source {
			shown[r] = append(shown[r], show(r, symbol))
		}
		shown[r] = append(shown[r], vocab.End)
		s.ends = append(s.ends, len(e.Source))
	}
	s.packing = newPacking(c, lengthsOf(shown))
	s.tags = l.sumTags(c, batch)

	// The leftward LSTM reads each row from its end.
	symbols := s.lay(shown)
	mirrored, reversed := make([]int, len(symbols)), make([]int, len(symbols))
	for r, end := range s.ends {
		for i := range end + 1 {
			mirrored[s.token(r, i)] = s.token(r, end-i)
			reversed[s.token(r, i)] = shown[r][end-i]
		}
	}
	table := l.symbol.vectors(c)
	right := l.rightward.read(c, l.read(c, table, symbols, s.tags, s.rows), s.packing)
	left := l.leftward.read(c, l.read(c, table, reversed, s.tags, s.rows), s.packing)
	both := c.dropout(c.Cat(1, right, c.IndexSelect(left, 0, c.Ints(mirrored, -1))), l.stateDropout)
	c.showStates(both)

	fromTags := l.fromTags.forward(c, c.toWorking(s.tags))
	s.states = c.Add(l.fromSource.forward(c, both), c.IndexSelect(fromTags, 0, c.Ints(s.rows, -1)))
	if l.passes > 1 {
		s.states = c.Cat(0, s.states, c.Add(s.states, l.secondPass.forward(c, both)))
	}
	return s
}

// Reads implements [Network].
func (l *Lattice) Reads(e vocab.Example) [][]Token {
	return positionsOf(slices.Concat(e.Source, []int{vocab.End})...)
}

// Embeddings implements [Network].
func (l *Lattice) Embeddings(c *Context) (symbols, tags *torch.Tensor) {
	return l.symbol.vectors(c), c.weight(l.tag.table)
}

// sumTags returns a vector for each row.
func (l *Lattice) sumTags(c *Context, batch []vocab.Example) *torch.Tensor {
	most := 1
	for _, e := range batch {
		most = max(most, len(e.Tags))
	}
	tags := newGrid(len(batch), most)
	for r, e := range batch {
		copy(tags.row(r), e.Tags)
	}
	return c.Sum(l.tag.forward(c, tags.tensor(c)), 1)
}

// project turns the prefix LSTM's states into a [cellScorer]'s prefixes.
func (l *Lattice) project(c *Context, states *torch.Tensor) (*torch.Tensor, torch.Matrix) {
	tensor, prefixes := c.OnHost(l.fromPrefix.forward(c, states))
	for row := range prefixes.Rows {
		vek32.AddNumber_Inplace(prefixes.Row(row)[l.cellSize:], 1) // A gain starts near 1. This changes no gradient.
	}
	return tensor, prefixes
}
