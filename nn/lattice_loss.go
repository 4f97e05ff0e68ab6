package nn

import (
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Loss implements [Network]: minus the log of the summed probability of all paths within the band.
func (l *Lattice) Loss(c *Context, batch []vocab.Example) *torch.Tensor {
	show := l.hideSome(c, batch)
	source := l.encode(c, batch, show)
	previous := make([][]int, len(batch))
	for r, e := range batch {
		previous[r] = []int{vocab.Start}
		for _, symbol := range e.Target {
			previous[r] = append(previous[r], show(r, symbol))
		}
	}
	targets := newPacking(c, lengthsOf(previous))
	vectors := l.read(c, c.weight(l.symbol.table), targets.lay(previous), source.tags, targets.rows)
	states := c.dropout(l.prefix.read(c, vectors, targets), l.stateDropout)

	scorer := l.newCellScorer(c, source.states)
	var prefixes *torch.Tensor
	prefixes, scorer.prefixes = l.project(c, states)
	scorer.inputs = append(scorer.inputs, prefixes)
	paths := l.newPaths(batch, scorer, source, targets)
	loss, value := c.NewMatrix(1, 1)
	value.Values()[0] = float32(-paths.sum())
	c.Custom(scorer.inputs, []*torch.Tensor{loss}, scorer.inputs, paths.backward)
	return c.OnDevice(c.Reshape(loss))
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
