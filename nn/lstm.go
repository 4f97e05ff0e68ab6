package nn

import (
	"math"

	"github.com/flexion/flexion/torch"
)

// lstm is one layer in one direction.
type lstm struct {
	weights [4]*Param // input, hidden, and the bias of each, as in PyTorch
	hidden  int
}

func newLSTM(ps *Params, path string, in, hidden int) lstm {
	init := uniform(1 / math.Sqrt(float64(hidden)))
	return lstm{[4]*Param{
		ps.add(path+".weight_ih", init, 4*hidden, in), ps.add(path+".weight_hh", init, 4*hidden, hidden),
		ps.add(path+".bias_ih", init, 4*hidden), ps.add(path+".bias_hh", init, 4*hidden),
	}, hidden}
}

// tensors returns the weights. If more [4·hidden, n] is given, they read n more inputs with it.
func (l lstm) tensors(c *Context, more *torch.Tensor) (weights []*torch.Tensor) {
	for _, p := range l.weights {
		weights = append(weights, c.weight(p))
	}
	if more != nil {
		weights[0] = c.Cat(1, weights[0], more)
	}
	return weights
}

// forward reads x [length, rows, in] and returns the states [length, rows, hidden]. To take a
// single step, give the hidden and cell states [rows, hidden] in state, which gets the new ones.
func (l lstm) forward(c *Context, x *torch.Tensor, state []*torch.Tensor) *torch.Tensor {
	return l.run(c, l.tensors(c, nil), x, state)[0]
}

// run is forward with the weights given. Over a whole sequence it also returns the last hidden and
// cell states [1, rows, hidden].
func (l lstm) run(c *Context, weights []*torch.Tensor, x *torch.Tensor, state []*torch.Tensor) []*torch.Tensor {
	if state != nil {
		copy(state, c.LSTMCell(c.Reshape(x, -1, x.Shape()[2]), state, weights))
		return []*torch.Tensor{c.Unsqueeze(state[0], 0)}
	}
	zero := c.Zeros(x.DType(), 1, x.Shape()[1], l.hidden)
	return c.LSTM(x, []*torch.Tensor{zero, zero}, weights, c.training != nil)
}

// toEnd is forward that also returns each row's hidden and cell states at its own end.
//
// libtorch's fast LSTM knows nothing of padding. So padding gets an input of its own, which shuts
// the input gate and opens the forget gate, and the cell state passes through it unchanged.
func (l lstm) toEnd(c *Context, x *torch.Tensor, lengths []int) (states, hidden, cell *torch.Tensor) {
	const saturated = 60
	positions, rows := x.Shape()[0], len(lengths)
	gates, padding, last := make([]float32, 4*l.hidden), make([]float32, positions*rows), make([]int, rows)
	for i := range l.hidden {
		gates[i], gates[l.hidden+i] = -saturated, saturated
	}
	for r, n := range lengths {
		last[r] = (n-1)*rows + r
		for i := n; i < positions; i++ {
			padding[i*rows+r] = 1
		}
	}
	x = c.Cat(2, x, c.lower(c.Floats(padding, positions, rows, 1)))
	out := l.run(c, l.tensors(c, c.lower(c.Floats(gates, -1, 1))), x, nil)
	return out[0], pick(c, out[0], last, rows), c.Reshape(out[2], rows, -1)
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
