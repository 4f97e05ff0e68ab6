package nn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

func tinyLattice(ps *Params, repeats, banked bool) *Lattice {
	alphabet := edits.NewAlphabet(sample)
	alphabet.Repeats = repeats
	alphabet.Banked = banked
	return NewLattice(ps, tiny, inventory, alphabet)
}

func eachLattice(t *testing.T, test func(*testing.T, *Params, *Lattice)) {
	for _, repeats := range []bool{false, true} {
		for _, banked := range []bool{false, true} {
			t.Run(fmt.Sprintf("repeats=%t,banked=%t", repeats, banked), func(t *testing.T) {
				ps := new(Params)
				test(t, ps, tinyLattice(ps, repeats, banked))
			})
		}
	}
}

// Decoding sums the edits forwards, a symbol at a time; the loss sums them backwards over a padded grid.
func TestLatticeDecodingGivesTheProbabilityOfTheLoss(t *testing.T) { eachLattice(t, checkDecoding) }

func checkDecoding(t *testing.T, ps *Params, m *Lattice) {
	train(t, ps, nil, torch.Float32, func(c *Context, _ *Optimizer) {
		total := 0.0
		for i, e := range sample {
			stepper, parent, previous := m.Start(Predicting(c.Child()), sample), i, vocab.Start
			for _, symbol := range append(slices.Clone(e.Target), vocab.End) {
				next, sum := stepper.Step([]int{parent}, []int{previous}), 0.0
				for _, p := range next {
					sum += float64(p)
				}
				// All that is missing is substituting a symbol for itself, and the empty places of a bank.
				if sum > 1.0001 || sum < 0.8 && !m.banked() {
					t.Errorf("example %d: the probabilities sum to %v", i, sum)
				}
				total -= math.Log(float64(next[symbol]))
				parent, previous = 0, symbol
			}
		}
		near(t, "loss", c.Values(m.Loss(c, sample)), []float32{float32(total)}, 1e-5)
	})
}

func TestLatticeGradientMatchesFiniteDifferences(t *testing.T) { eachLattice(t, checkGradient) }

func checkGradient(t *testing.T, ps *Params, m *Lattice) {
	train(t, ps, nil, torch.Float32, func(c *Context, o *Optimizer) {
		o.Backward(c, 0, m.Loss(c, sample), 1)
		gradient, weights := c.Values(o.gather(c.Scope)), c.Values(ps.flat)
		for _, p := range ps.list {
			// A step along the gradient, in this parameter alone, changes the loss by its length.
			length := 0.0
			for _, g := range p.in(gradient) {
				length = math.Hypot(length, float64(g))
			}
			lossAt := func(step float64) float64 {
				moved := slices.Clone(weights)
				for i, g := range p.in(gradient) {
					p.in(moved)[i] += float32(step * float64(g) / length)
				}
				ps.set(c.Scope, moved)
				return c.Item(m.Loss(c, sample))
			}
			const step = 0.005
			if slope := (lossAt(step) - lossAt(-step)) / (2 * step); !(math.Abs(slope-length) < 0.03*length+0.003) {
				t.Errorf("%s: slope %g, gradient %g", p.name, slope, length)
			}
		}
	})
}

func TestALargeAlphabetCostsNoLargeGrid(t *testing.T) {
	const symbols = 10_000
	var rows []vocab.Example
	for symbol := vocab.Specials; symbol < symbols; symbol++ {
		rows = append(rows, vocab.Example{Source: []int{vocab.Specials}, Target: []int{symbol, symbol}})
	}
	m := NewLattice(new(Params), tiny, vocab.Inventory{Symbols: symbols, Tags: 1}, edits.NewAlphabet(rows))
	long := vocab.Example{Source: make([]int, 128), Target: make([]int, 128)}
	if m.count() > 400 || m.Hints().Extra(long) < 512 {
		t.Errorf("a cell has %d actions, and a long word counts as %d tokens", m.count(), m.Hints().Extra(long))
	}
}

func TestABandScoresFewerCellsAndPaths(t *testing.T) {
	ps := new(Params)
	m := tinyLattice(ps, false, false)
	train(t, ps, nil, torch.Float32, func(c *Context, _ *Optimizer) {
		whole, wholeLoss := countCells(c, m), c.Item(m.Loss(c, sample))
		m.band = 1
		if banded, loss := countCells(c, m), c.Item(m.Loss(c, sample)); banded >= whole || loss <= wholeLoss || math.IsInf(loss, 0) {
			t.Errorf("%d cells lose %v, and all %d lose %v", banded, loss, whole, wholeLoss)
		}
	})
	t.Run("gradient", func(t *testing.T) {
		ps := new(Params)
		m := tinyLattice(ps, false, true)
		m.band = 1
		checkGradient(t, ps, m)
	})
}

func countCells(c *Context, m *Lattice) int {
	source := m.encode(c, sample, func(_, symbol int) int { return symbol })
	var lengths []int
	for _, e := range sample {
		lengths = append(lengths, len(e.Target)+1)
	}
	return len(m.newPaths(sample, nil, source, newPacking(c, lengths)).cells)
}
