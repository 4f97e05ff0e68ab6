package nn

import (
	"math/rand/v2"

	"github.com/flexion/flexion/torch"
)

// Context is the scope and mode of a pass. With only a scope, it predicts: fp32, no dropout.
type Context struct {
	*torch.Scope
	// Hasty lets a stepper ignore what is very unlikely, as a search for the best few outputs can.
	Hasty bool
	// Watch, if set, is shown a network's insides as it answers one row.
	Watch    func(Sight)
	training *training
}

type training struct {
	dtype  torch.DType
	rng    *rand.Rand
	noise  *torch.Noise
	uses   []use  // of layers that recur
	cuts   []*cut // around a loop
	joined map[lstm]joinedLSTM
	kept   *torch.Scope // owns their tensors until the backward pass
}

func (t training) in(s *torch.Scope) *Context {
	t.kept = s.Child()
	t.joined = map[lstm]joinedLSTM{}
	return &Context{Scope: s, training: &t}
}

// Predicting returns a context that computes from the fp32 weights, without dropout.
func Predicting(s *torch.Scope) *Context { return &Context{Scope: s} }

// weight returns the copy of p that this pass computes with.
func (c *Context) weight(p *Param) *torch.Tensor {
	if c.training != nil {
		return p.leaf
	}
	return p.master
}

// toWorking converts x to the pass's working precision.
func (c *Context) toWorking(x *torch.Tensor) *torch.Tensor {
	if c.training == nil {
		return x
	}
	return c.To(x, c.training.dtype)
}

func (c *Context) dropout(x *torch.Tensor, p float64) *torch.Tensor {
	if c.training == nil {
		return x
	}
	return c.Dropout(x, p, c.training.noise)
}

// steadyDropout drops the same units of x [length, rows, width] at every step.
func (c *Context) steadyDropout(x *torch.Tensor, p float64) *torch.Tensor {
	if c.training == nil || p == 0 {
		return x
	}
	return c.Mul(x, c.dropout(c.Shift(c.Zeros(x.DType(), x.Shape()[1:]...), 1), p))
}

// chance is true with probability p in training, and never in prediction.
func (c *Context) chance(p float64) bool { return c.training != nil && c.training.rng.Float64() < p }
