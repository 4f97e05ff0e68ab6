package nn

import (
	"cmp"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// packer is a network that packs long examples with short ones into a few arrays. Its loss depends on
// a batch through those alone, so one CUDA graph serves all batches of a shape.
type packer interface {
	// arrays pads the lengths to multiples of unit.
	arrays(c *Context, examples []vocab.Example, unit int) []*torch.Tensor
	lossOf(c *Context, arrays []*torch.Tensor) *torch.Tensor
}

// Learn adds the gradient of weight times the examples' loss to a lane's, and returns the loss.
func (o *Optimizer) Learn(c *Context, laneIndex int, m Network, examples []vocab.Example, weight float64) *torch.Tensor {
	r, ok := m.(packer)
	if !ok || o.graphs == nil {
		loss := c.Local(func() *torch.Tensor { return m.Loss(c, examples) })
		o.Backward(c, laneIndex, loss, weight)
		return c.Detach(loss)
	}
	const unit = 8 // leaves a few shapes, which suit tensor cores
	l := &o.lanes[laneIndex]
	inputs := append(r.arrays(c, examples, unit), c.Floats([]float32{float32(weight)}))
	loss := o.graphs.Run(c.Scope, inputs, func(s *torch.Scope, inputs []*torch.Tensor) *torch.Tensor {
		c, last := c.training.in(s), len(inputs)-1
		loss := c.Local(func() *torch.Tensor { return r.lossOf(c, inputs[:last]) })
		o.latest.set(s, c.gradients(c.Mul(c.Mul(loss, inputs[last]), l.scale), o.leaves))
		return c.Detach(loss)
	})
	if l.used {
		c.Accumulate(l.flat, o.latest.flat)
	} else {
		c.Copy(l.flat, o.latest.flat)
	}
	l.used = true
	return loss
}

// UseGraphs makes [Optimizer.Learn] run a transformer's passes as CUDA graphs. It suits one lane only.
func (o *Optimizer) UseGraphs(s *torch.Scope) {
	o.graphs = new(torch.Graphs)
	o.latest = o.newGradient(s)
}

// GraphFailure returns why some passes run without a CUDA graph, if a recording has failed.
func (o *Optimizer) GraphFailure() error {
	if o.graphs == nil {
		return nil
	}
	return o.graphs.Failure
}

// use is one product of a layer that recurs.
type use struct {
	layer         linear
	input, output *torch.Tensor
}

// gradients returns the gradient of loss for each of the leaves, or nil, and ends the pass.
func (c *Context) gradients(loss *torch.Tensor, leaves []*torch.Tensor) []*torch.Tensor {
	uses, cuts := c.training.uses, c.training.cuts
	c.training.uses = nil
	c.training.cuts = nil
	clear(c.training.joined)
	defer c.training.kept.Sweep()

	wanted := slices.Clone(leaves)
	for _, u := range uses {
		wanted = append(wanted, u.output)
	}
	for _, k := range cuts {
		wanted = append(wanted, k.inside...)
	}
	found := c.Grad(loss, wanted)
	gradients := found[:len(leaves)]
	c.addRecurring(gradients, leaves, uses, found[len(leaves):])
	c.addBeforeCuts(gradients, leaves, cuts, found[len(leaves)+len(uses):])
	return gradients
}

// addRecurring adds the gradients of the layers that recur, from those of their outputs.
func (c *Context) addRecurring(gradients, leaves []*torch.Tensor, uses []use, ofOutputs []*torch.Tensor) {
	inputs := map[linear][]*torch.Tensor{}
	errors := map[linear][]*torch.Tensor{}
	for k, u := range uses {
		inputs[u.layer] = append(inputs[u.layer], u.input)
		errors[u.layer] = append(errors[u.layer], ofOutputs[k])
	}
	for layer := range inputs {
		all := c.Cat(0, errors[layer]...) // [steps·rows, out]
		if i := slices.Index(leaves, layer.weight.leaf); i >= 0 {
			gradients[i] = c.plus(gradients[i], c.MM(c.Transpose(all, 0, 1), c.Cat(0, inputs[layer]...)))
		}
		if i := slices.Index(leaves, layer.bias.leaf); i >= 0 {
			gradients[i] = c.plus(gradients[i], c.Sum(all, 0))
		}
	}
}

// addBeforeCuts adds the gradients that come from before a loop.
func (c *Context) addBeforeCuts(gradients, leaves []*torch.Tensor, cuts []*cut, inside []*torch.Tensor) {
	if cuts == nil {
		return
	}
	// The gradient of Σ x·g for x is g.
	var outsides, wanted []*torch.Tensor
	for _, k := range cuts {
		outside, gradient := k.join(inside[:len(k.inside)])
		inside = inside[len(k.inside):]
		outsides = append(outsides, c.Reshape(c.toWorking(outside), -1))
		wanted = append(wanted, c.Reshape(gradient, -1))
	}
	for i, gradient := range c.Grad(c.Dot(c.Cat(0, outsides...), c.Cat(0, wanted...)), leaves) {
		gradients[i] = c.plus(gradients[i], gradient)
	}
}

// plus adds two gradients, of which either may be nil.
func (c *Context) plus(a, b *torch.Tensor) *torch.Tensor {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return c.Add(a, b)
}
