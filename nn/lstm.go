package nn

import (
	"cmp"
	"math"
	"slices"

	"github.com/flexion/flexion/torch"
)

// lstm is one layer in one direction.
type lstm struct {
	input, recurrent linear // give the gates: input, forget, cell and output, as in PyTorch
	hidden           int
}

func newLSTM(ps *Params, path string, in, hidden int) lstm {
	init := uniform(1 / math.Sqrt(float64(hidden)))
	l := lstm{hidden: hidden}
	l.input.weight = ps.add(path+".weight_ih", init, 4*hidden, in)
	l.recurrent.weight = ps.add(path+".weight_hh", init, 4*hidden, hidden)
	l.input.bias = ps.add(path+".bias_ih", init, 4*hidden)
	l.recurrent.bias = ps.add(path+".bias_hh", init, 4*hidden)
	return l
}

// forward reads x [length, rows, in] and returns the states [length, rows, hidden].
func (l lstm) forward(c *Context, x *torch.Tensor) *torch.Tensor {
	states, _ := l.run(c, x, c.weight(l.input.weight))
	return states
}

// step reads the parts of an input, each [rows, some width], updates the hidden and cell states
// [rows, hidden], and returns the hidden one. offset, unless nil, is added to the gates.
func (l lstm) step(c *Context, state []*torch.Tensor, offset *torch.Tensor, input ...*torch.Tensor) *torch.Tensor {
	var first, second *torch.Tensor // the shares of the gates
	switch {
	case c.cutsLoops():
		first, second = l.gatesInOneProduct(c, input, state[0], offset)
	case offset != nil:
		first = c.Add(l.input.recur(c, c.toWorking(c.Cat(1, input...))), l.recurrent.recur(c, state[0]))
		second = offset
	default:
		first = l.input.recur(c, c.toWorking(c.Cat(1, input...)))
		second = l.recurrent.recur(c, state[0])
	}
	state[0], state[1] = c.LSTMCell(first, second, state[1])
	return state[0]
}

// joinedLSTM holds an LSTM's two layers as one, for the length of a pass.
type joinedLSTM struct{ weight, bias, noOffset *torch.Tensor }

// gatesInOneProduct is [linear.recur] for both layers at once, which saves launches. It also returns
// the offset, or zeros.
func (l lstm) gatesInOneProduct(c *Context, input []*torch.Tensor, hidden, offset *torch.Tensor) (_, _ *torch.Tensor) {
	t, kept := c.training, c.training.kept
	joined, made := t.joined[l]
	if !made {
		joined.weight = kept.Cat(1, c.Detach(l.input.weight.leaf), c.Detach(l.recurrent.weight.leaf))
		joined.bias = kept.Add(c.Detach(l.input.bias.leaf), c.Detach(l.recurrent.bias.leaf))
		joined.noOffset = kept.Zeros(joined.bias.DType(), hidden.Shape()[0], 4*l.hidden)
		t.joined[l] = joined
	}
	both := c.toWorking(c.Cat(1, append(slices.Clone(input), hidden)...))
	gates := kept.Linear(both, joined.weight, joined.bias)
	width := l.input.weight.shape[1]
	t.uses = append(t.uses,
		use{l.input, kept.Narrow(c.Detach(both), 1, 0, width), gates},
		use{l.recurrent, kept.Detach(hidden), gates},
	)
	return gates, cmp.Or(offset, joined.noOffset)
}

// run reads all of x, and returns the states, and the last cell states [rows, hidden].
// reader [4·hidden, in] takes the place of the input weights.
func (l lstm) run(c *Context, x, reader *torch.Tensor) (states, cell *torch.Tensor) {
	shape := x.Shape()
	length, rows := shape[0], shape[1]
	weights := l.weights(c)
	weights.Input = reader
	states, cell = c.LSTM(c.Reshape(x, length*rows, -1), slices.Repeat([]int{rows}, length), weights)
	return c.Reshape(states, length, rows, -1), cell
}

// read is forward for the tokens [tokens, in] of a packing.
func (l lstm) read(c *Context, x *torch.Tensor, p packing) *torch.Tensor {
	states, _ := c.LSTM(x, p.counts, l.weights(c))
	return states
}

func (l lstm) weights(c *Context) torch.LSTMWeights {
	return torch.LSTMWeights{
		Input: c.weight(l.input.weight), Recurrent: c.weight(l.recurrent.weight),
		InputBias: c.weight(l.input.bias), RecurrentBias: c.weight(l.recurrent.bias),
	}
}

// toEnd is forward over x·vectors that also returns each row's hidden and cell states at its own end.
//
// cuDNN's fast LSTM knows nothing of padding. So padding gets an input of its own, which shuts
// the input gate and opens the forget gate, and the cell state passes through it unchanged.
func (l lstm) toEnd(c *Context, x, vectors *torch.Tensor, lengths []int) (states, hidden, cell *torch.Tensor) {
	const saturated = 60
	positions, rows := x.Shape()[0], len(lengths)
	gates := make([]float32, 4*l.hidden)
	padding := make([]float32, positions*rows)
	last := make([]int, rows)
	for i := range l.hidden {
		gates[i] = -saturated
		gates[l.hidden+i] = saturated
	}
	for r, n := range lengths {
		last[r] = (n-1)*rows + r
		for i := n; i < positions; i++ {
			padding[i*rows+r] = 1
		}
	}
	reader := c.Cat(1, c.Linear(c.weight(l.input.weight), vectors, nil), c.toWorking(c.Floats(gates, -1, 1)))
	states, cell = l.run(c, c.Cat(2, x, c.toWorking(c.Floats(padding, positions, rows, 1))), reader)
	return states, pick(c, states, last, rows), cell
}

// pick gathers vectors of x [positions, rows, width], each by position·rows + row, into a shape.
func pick(c *Context, x *torch.Tensor, indices []int, shape ...int) *torch.Tensor {
	return c.Reshape(c.IndexSelect(c.Reshape(x, -1, x.Shape()[2]), 0, c.Ints(indices, -1)), append(shape, -1)...)
}

// mirror reverses each row of x [positions, rows, width] up to its length. A leftward LSTM reads
// rows so, and never meets padding first.
func mirror(c *Context, x *torch.Tensor, lengths []int) *torch.Tensor {
	from := newGrid(x.Shape()[0], len(lengths))
	for r, n := range lengths {
		for i := range n {
			from.row(i)[r] = (n-1-i)*len(lengths) + r
		}
	}
	return pick(c, x, from.cells, from.rows, from.width)
}
