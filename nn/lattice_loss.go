package nn

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Loss implements [Network]: minus the log of the summed probability of all paths within the band.
func (l *Lattice) Loss(c *Context, batch []vocab.Example) *torch.Tensor {
	show := l.hideSome(c, batch)
	source := l.encode(c, batch, show)
	shown := make([][]int, len(batch))
	for r, e := range batch {
		shown[r] = make([]int, len(e.Target))
		for j, symbol := range e.Target {
			shown[r][j] = show(r, symbol)
		}
	}
	previous, _ := shifted(shown, vocab.Start)
	prefixes := l.prefix.forward(c, l.read(c, c.weight(l.symbol.table), previous, source.tags))
	prefix := l.project(c, c.Reshape(c.dropout(prefixes, l.stateDropout), -1, l.prefixSize))

	cells := l.cellsOf(batch)
	m := newMeetings(len(cells))
	chosen := make([]int, 0, len(cells)*edits.Turn) // the action behind each move but the turn, or -1
	for _, cell := range cells {
		row, i, j := int(cell.row), int(cell.i), int(cell.j)
		m.add(source, j*len(batch)+row, row, int(cell.pass), i, len(batch[row].Source))
		chosen = l.appendMoves(chosen, batch[row], i, j)
	}
	scored := l.meet(c, source, prefix, m)
	actions := c.LogSoftmax(scored.logits)

	// Pick out the scores of the moves that lead to each row's target.
	possible := make([]int, len(chosen))
	for i, action := range chosen {
		possible[i] = max(action, 0)
	}
	moves := c.Gather(actions, c.Ints(possible, len(cells), edits.Turn))
	if l.banked() {
		moves = c.Add(moves, l.withinBanks(c, batch, cells, scored.states, chosen))
	}
	if l.passes > 1 {
		moves = c.Cat(1, moves, turns(c, cells, actions, scored.raw))
	}
	return l.sumPaths(c, batch, cells, c.Reshape(moves, -1), chosen)
}

// appendMoves adds the action behind each move out of a cell, or -1 if none leads to the target.
func (l *Lattice) appendMoves(chosen []int, e vocab.Example, i, j int) []int {
	moves := [edits.Turn]int{edits.Insert: -1, edits.Replace: -1, edits.Delete: deleteAction}
	if j == len(e.Target) {
		moves[edits.Insert] = endAction
		return append(chosen, moves[:]...)
	}
	if k := l.index[e.Target[j]]; k >= 0 {
		moves[edits.Insert] = l.insert(k / l.bankSize)
		moves[edits.Replace] = l.substitute(k / l.bankSize)
	}
	if i < len(e.Source) && e.Source[i] == e.Target[j] {
		moves[edits.Replace] = copyAction
	}
	return append(chosen, moves[:]...)
}

// turns returns the log probability of leaving each cell of the first pass, and of landing on each
// cell of the second: [cells, 1].
func turns(c *Context, cells []gridCell, actions, raw *torch.Tensor) *torch.Tensor {
	r := runsOf(cells)
	landings := r.spread(c, c.To(c.Narrow(raw, 1, turnAction, 1), torch.Float32), blocked)
	landings = r.collect(c, c.LogSoftmax(c.Reshape(landings, r.cells.rows, -1)))
	byPass := make([]int, len(cells))
	for n, cell := range cells {
		byPass[n] = int(cell.pass)
	}
	return c.Gather(c.Cat(1, c.Narrow(actions, 1, turnAction, 1), landings), c.Ints(byPass, -1, 1))
}

// withinBanks returns the log probability of each target symbol within its bank, for the moves that
// write it from one: [cells, moves]. Only that one bank is scored.
func (l *Lattice) withinBanks(c *Context, batch []vocab.Example, cells []gridCell, states *torch.Tensor, chosen []int) *torch.Tensor {
	r := runsOf(cells)
	banks := make([]int, len(r.firsts))
	slots := make([]int, len(r.firsts))
	for run, cell := range r.firsts {
		if target := batch[cell.row].Target; int(cell.j) < len(target) {
			k := max(l.index[target[cell.j]], 0)
			banks[run] = k / l.bankSize
			slots[run] = k % l.bankSize
		}
	}
	bankIDs := c.Ints(banks, -1)
	weights := c.IndexSelect(c.Reshape(c.weight(l.withinBank.weight), l.banks, l.bankSize, l.cellSize), 0, bankIDs)
	biases := c.IndexSelect(c.Reshape(c.weight(l.withinBank.bias), l.banks, 1, l.bankSize), 0, bankIDs)
	logits := c.BAddBMM(biases, r.spread(c, states, 0), c.Transpose(weights, 1, 2), 1) // [runs, width, bank size]
	wanted := c.Expand(c.Ints(slots, -1, 1, 1), -1, r.cells.width, 1)
	scores := r.collect(c, c.Gather(c.LogSoftmax(c.To(logits, torch.Float32)), wanted))

	fromBank := make([]float32, len(chosen))
	for i, action := range chosen {
		if action >= l.plain {
			fromBank[i] = 1
		}
	}
	return c.Mul(scores, c.Floats(fromBank, len(cells), -1))
}

// sumPaths does its sum on the host, where it is cheap.
func (l *Lattice) sumPaths(c *Context, batch []vocab.Example, cells []gridCell, moves *torch.Tensor, chosen []int) *torch.Tensor {
	scores := c.Values(moves)
	perCell := edits.Moves(l.passes)
	for i, action := range chosen {
		if action < 0 {
			scores[i/edits.Turn*perCell+i%edits.Turn] = float32(math.Inf(-1))
		}
	}
	total := 0.0
	var paths edits.Grid
	for rest := scores; len(cells) > 0; {
		row := cells[0].row
		count := slices.IndexFunc(cells, func(cell gridCell) bool { return cell.row != row })
		if count < 0 {
			count = len(cells)
		}
		paths.Reset(len(batch[row].Source), len(batch[row].Target), l.passes)
		for n, cell := range cells[:count] {
			copy(paths.Moves(int(cell.pass), int(cell.i), int(cell.j)), rest[n*perCell:])
		}
		// An invented stem's second copy can hold a symbol that no edit writes. Such a row teaches nothing.
		if sum := paths.Sum(); !math.IsInf(sum, -1) {
			total += sum
		}
		for n, cell := range cells[:count] {
			copy(rest[n*perCell:], paths.Moves(int(cell.pass), int(cell.i), int(cell.j)))
		}
		cells = cells[count:]
		rest = rest[count*perCell:]
	}
	// Each score is now its move's use, which is the sum's gradient. So this has the right gradient,
	// and the shift gives it the right value.
	expected := c.Dot(moves, c.Floats(scores, -1))
	return c.Scale(c.Shift(expected, total-c.Item(expected)), -1)
}

// hideSome returns the input symbols for a pass.
//
// A model with two passes could still spell out a second copy from the letters that it knows. So
// now and then most of a row's symbols are hidden from it.
func (l *Lattice) hideSome(c *Context, batch []vocab.Example) func(row, symbol int) int {
	unlessHidden := hideCopied(c, batch, func() float64 {
		if l.passes > 1 && c.chance(l.dropout/3) {
			return 0.8
		}
		return hiddenShare(l.dropout)
	})
	return func(row, symbol int) int { return l.show(unlessHidden(row, symbol)) }
}
