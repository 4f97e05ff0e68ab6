package nn

import (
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

// read embeds symbols [length, rows] from a table, and adds to each its row's tags [rows, width].
func (l *Lattice) read(c *Context, table *torch.Tensor, symbols grid, tags *torch.Tensor) *torch.Tensor {
	// No state that reads padding is used, and this finds its gradient faster than an embedding does.
	vectors := c.IndexSelect(table, 0, c.Ints(symbols.cells, -1))
	vectors = c.toWorking(c.Reshape(vectors, symbols.rows, symbols.width, -1))
	return c.dropout(c.Add(vectors, tags), l.inputDropout)
}

// latticeSource is what a lattice model computes once for each input.
type latticeSource struct {
	states *torch.Tensor // [passes·positions·rows, cell size]: each place's share of a cell
	tags   *torch.Tensor // [rows, width]
	legal  *torch.Tensor // what [actions.legality] returns

	rows, positions int
}

// encode reads the sources, whose last position is their end. show gives the input symbols of each row.
func (l *Lattice) encode(c *Context, batch []vocab.Example, show func(row, symbol int) int) latticeSource {
	rows := len(batch)
	positions := 0
	mostTags := 1
	for _, e := range batch {
		positions = max(positions, len(e.Source)+1)
		mostTags = max(mostTags, len(e.Tags))
	}
	symbols := newGrid(positions, rows)
	reversed := newGrid(positions, rows) // for the leftward LSTM, so that padding never comes first
	tagIDs := newGrid(rows, mostTags)
	lengths := make([]int, rows)
	for r, e := range batch {
		copy(tagIDs.row(r), e.Tags)
		end := len(e.Source)
		lengths[r] = end + 1
		for i := range end + 1 {
			symbol := vocab.End
			if i < end {
				symbol = show(r, e.Source[i])
			}
			symbols.row(i)[r] = symbol
			reversed.row(end - i)[r] = symbol
		}
	}
	tags := c.toWorking(c.Sum(l.tag.forward(c, tagIDs.tensor(c)), 1))

	table := l.symbol.vectors(c)
	right := l.rightward.forward(c, l.read(c, table, symbols, tags)) // [positions, rows, hidden/2]
	left := mirror(c, l.leftward.forward(c, l.read(c, table, reversed, tags)), lengths)
	both := c.dropout(c.Cat(2, right, left), l.stateDropout)
	states := c.Add(l.fromSource.forward(c, both), l.fromTags.forward(c, tags))
	if l.passes > 1 {
		states = c.Cat(0, states, c.Add(states, l.secondPass.forward(c, both)))
	}
	return latticeSource{states: c.Reshape(states, -1, l.cellSize), tags: tags, legal: l.legality(c), rows: rows, positions: positions}
}

// latticePrefix is the share that the output so far has in a cell. It scales the source's state as
// well as shifting it, so that it can choose what to look at.
type latticePrefix struct{ shift, gain *torch.Tensor } // [prefixes, cell size]

// project takes the prefix LSTM's states [prefixes, its size].
func (l *Lattice) project(c *Context, states *torch.Tensor) latticePrefix {
	halves := c.Chunk(l.fromPrefix.forward(c, states), 2)
	return latticePrefix{shift: c.Contiguous(halves[0]), gain: c.Shift(halves[1], 1)}
}

// meetings list some cells by what meets in each.
type meetings struct {
	prefixes   []int // rows of a [latticePrefix]
	places     []int // rows of a source's states
	situations []int // rows of its legality
}

func newMeetings(room int) *meetings {
	return &meetings{make([]int, 0, room), make([]int, 0, room), make([]int, 0, room)}
}

// add lists the cell where a prefix meets position i of a pass over an input, whose source ends at end.
func (m *meetings) add(source latticeSource, prefix, input, pass, i, end int) {
	situation := 2 * pass
	if i == end {
		situation++
	}
	m.prefixes = append(m.prefixes, prefix)
	m.places = append(m.places, (pass*source.positions+i)*source.rows+input)
	m.situations = append(m.situations, situation)
}

// latticeCells hold a row for each of some cells.
type latticeCells struct {
	states *torch.Tensor
	raw    *torch.Tensor // the actions' logits
	logits *torch.Tensor // the same in fp32, with the illegal actions blocked
}

// meet scores the actions in some cells.
func (l *Lattice) meet(c *Context, source latticeSource, prefix latticePrefix, m *meetings) latticeCells {
	prefixes := c.Ints(m.prefixes, -1)
	shift := c.IndexSelect(prefix.shift, 0, prefixes)
	gain := c.IndexSelect(prefix.gain, 0, prefixes)
	states := c.ReLUInPlace(c.AddMul(shift, gain, c.IndexSelect(source.states, 0, c.Ints(m.places, -1))))
	raw := l.output.forward(c, states)
	logits := c.Add(raw, c.IndexSelect(source.legal, 0, c.Ints(m.situations, -1)))
	return latticeCells{states, raw, c.To(logits, torch.Float32)}
}
