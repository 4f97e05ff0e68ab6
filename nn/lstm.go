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

// forward reads x [length, rows, in] and returns the states [length, rows, hidden]. To take a
// single step, give the hidden and cell states [rows, hidden] in state, which gets the new ones.
func (l lstm) forward(c *Context, x *torch.Tensor, state []*torch.Tensor) *torch.Tensor {
	var weights []*torch.Tensor
	for _, p := range l.weights {
		weights = append(weights, c.weight(p))
	}
	if state != nil {
		next := c.LSTMCell(c.Reshape(x, -1, x.Shape()[2]), state, weights)
		copy(state, next)
		return c.Unsqueeze(next[0], 0)
	}
	zero := c.Zeros(x.DType(), 1, x.Shape()[1], l.hidden)
	return c.LSTM(x, []*torch.Tensor{zero, zero}, weights, c.training != nil)
}
