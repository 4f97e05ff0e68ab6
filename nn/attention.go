package nn

import (
	"math"

	"github.com/flexion/flexion/torch"
)

// attention is multi-head attention, less the projections of its inputs, which differ between
// attending to oneself and to another sequence. States are matrices: [rows·length, width].
type attention struct {
	out          linear
	heads, width int
	dropout      float64
	shownAs      string // the name of its weights for whoever watches; empty to keep them in
}

func newAttention(ps *Params, path string, width, heads int, dropout float64) attention {
	return attention{out: newDense(ps, path+".out", width, width), heads: heads, width: width, dropout: dropout}
}

// newProjection makes parts of the joint query, key and value matrix, scaled as the whole would be.
func newProjection(ps *Params, path string, width, parts int) linear {
	return newLinear(ps, path, width, parts*width, xavier(width, 3*width))
}

// split cuts a projection [rows·length, parts·width] into parts [rows, heads, length, size].
func (a attention) split(c *Context, x *torch.Tensor, rows int) []*torch.Tensor {
	parts := x.Shape()[1] / a.width
	x = c.Reshape(x, rows, -1, parts, a.heads, a.width/a.heads) // [rows, length, parts, heads, size]
	return c.Unbind(c.Permute(x, 2, 0, 3, 1, 4))
}

// forward attends with split parts. mask [rows·heads, queries, keys] is added to the scores.
func (a attention) forward(c *Context, query, key, value, mask *torch.Tensor) *torch.Tensor {
	rows, size := query.Shape()[0], a.width/a.heads
	merged := func(x *torch.Tensor) *torch.Tensor { return c.Reshape(x, rows*a.heads, -1, size) }
	scores := c.BAddBMM(mask, merged(query), c.Transpose(merged(key), 1, 2), 1/math.Sqrt(float64(size)))
	weights := c.Softmax(scores)
	c.showAttention(a.shownAs, weights)
	mixed := c.BMM(c.dropout(weights, a.dropout), merged(value))         // [rows·heads, queries, size]
	mixed = c.Transpose(c.Reshape(mixed, rows, a.heads, -1, size), 1, 2) // [rows, queries, heads, size]
	return a.out.forward(c, c.Reshape(mixed, -1, a.width))
}

// blocked removes a choice from a softmax. It is finite, even in fp16, so padding gives no NaN.
const blocked = -1e4

// attentionMask lets a query see the keys of its own example; if causal, only those up to itself.
// queries [rows, length] and keys give the example at each position.
func attentionMask(c *Context, queries, keys *torch.Tensor, heads int, causal bool) *torch.Tensor {
	length, width := queries.Shape()[1], keys.Shape()[1]
	apart := c.To(c.NotEqual(c.Unsqueeze(queries, 2), c.Unsqueeze(keys, 1)), torch.Float32)
	if causal {
		apart = c.Maximum(apart, c.AboveDiagonal(c.Shift(c.Zeros(torch.Float32, length, width), 1)))
	}
	each := c.Unsqueeze(c.toWorking(c.Scale(apart, blocked)), 1) // [rows, 1, length, width]
	return c.Reshape(c.Expand(each, -1, heads, -1, -1), -1, length, width)
}
