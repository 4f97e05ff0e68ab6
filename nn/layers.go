package nn

import (
	"math"
	"math/rand/v2"

	"github.com/flexion/flexion/torch"
)

type linear struct{ weight, bias *Param }

func newLinear(ps *Params, path string, in, out int, init initializer) linear {
	return linear{ps.add(path+".weight", init, out, in), ps.add(path+".bias", constant(0), out)}
}

// newDense starts as PyTorch's linear layer does.
func newDense(ps *Params, path string, in, out int) linear {
	return newLinear(ps, path, in, out, uniform(1/math.Sqrt(float64(in))))
}

func (l linear) forward(c *Context, x *torch.Tensor) *torch.Tensor {
	if c.training == nil {
		return c.PackedLinear(x, l.weight.master, l.bias.master, &l.weight.packed)
	}
	return c.Linear(x, l.weight.leaf, l.bias.leaf)
}

// recur is forward for a layer that a pass applies at every step, to a matrix. Autograd would find
// a whole gradient for each step and add them up; [Context.gradients] finds their sum in one product.
func (l linear) recur(c *Context, x *torch.Tensor) *torch.Tensor {
	if c.training == nil {
		return l.forward(c, x)
	}
	kept := c.training.kept
	y := kept.Linear(x, kept.Detach(l.weight.leaf), kept.Detach(l.bias.leaf))
	c.training.uses = append(c.training.uses, use{l, kept.Detach(x), y})
	return y
}

// trackGradient makes autograd follow a tensor that depends on no weight. The zero state of an LSTM
// that goes a step at a time needs that, since [linear.recur] asks for the gradient of each result.
func (c *Context) trackGradient(x *torch.Tensor) *torch.Tensor {
	if c.training == nil {
		return x
	}
	return c.Leaf(x)
}

// embedding gives fp32 vectors. Row 0 is padding, and stays zero.
type embedding struct{ table *Param }

func newEmbedding(ps *Params, path string, count, width int, deviation float64) embedding {
	table := ps.add(path+".weight", func(rng *rand.Rand, index int) float64 {
		if index < width {
			return 0
		}
		return deviation * rng.NormFloat64()
	}, count, width)
	table.exact = exactAnywhere
	return embedding{table}
}

func (e embedding) forward(c *Context, ids *torch.Tensor) *torch.Tensor {
	return c.Embedding(c.weight(e.table), ids)
}

type layerNorm struct{ weight, bias *Param }

func newLayerNorm(ps *Params, path string, width int) layerNorm {
	n := layerNorm{ps.add(path+".weight", constant(1), width), ps.add(path+".bias", constant(0), width)}
	n.weight.exact = exactOnCPU
	n.bias.exact = exactOnCPU
	return n
}

func (n layerNorm) forward(c *Context, x *torch.Tensor) *torch.Tensor {
	return c.LayerNorm(x, c.weight(n.weight), c.weight(n.bias))
}

type feedForward struct {
	in, out linear
	dropout float64
}

func newFeedForward(ps *Params, path string, width, hidden int, dropout float64) feedForward {
	init := xavier(width, hidden)
	return feedForward{newLinear(ps, path+".in", width, hidden, init), newLinear(ps, path+".out", hidden, width, init), dropout}
}

// forward takes a matrix. On more dimensions the product is a view, which is slow to change in place.
func (f feedForward) forward(c *Context, x *torch.Tensor) *torch.Tensor {
	return f.out.forward(c, c.dropout(c.ReLUInPlace(f.in.forward(c, x)), f.dropout))
}
