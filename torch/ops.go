package torch

import (
	"math"
	"slices"
)

// Operators keep PyTorch's names and meanings.

// Reshape returns x with another shape; one size may be -1.
func (s *Scope) Reshape(x *Tensor, shape ...int) *Tensor { return s.op("reshape", x, shape) }

// Permute reorders dimensions.
func (s *Scope) Permute(x *Tensor, dims ...int) *Tensor { return s.op("permute", x, dims) }

// Transpose swaps two dimensions.
func (s *Scope) Transpose(x *Tensor, a, b int) *Tensor { return s.op("transpose.int", x, a, b) }

// Unsqueeze inserts a dimension of size 1.
func (s *Scope) Unsqueeze(x *Tensor, dim int) *Tensor { return s.op("unsqueeze", x, dim) }

// Expand repeats dimensions of size 1 without copying; -1 keeps a size.
func (s *Scope) Expand(x *Tensor, shape ...int) *Tensor { return s.op("expand", x, shape) }

// Narrow views length items of a dimension, from start.
func (s *Scope) Narrow(x *Tensor, dim, start, length int) *Tensor {
	return s.op("narrow", x, dim, start, length)
}

// Unbind views each item of the first dimension.
func (s *Scope) Unbind(x *Tensor) []*Tensor { return s.ops(x.Shape()[0], "unbind.int", x, 0) }

// Chunk views n equal parts of the last dimension.
func (s *Scope) Chunk(x *Tensor, n int) []*Tensor { return s.ops(n, "chunk", x, n, -1) }

// Cat joins tensors along a dimension. One alone is not copied.
func (s *Scope) Cat(dim int, parts ...*Tensor) *Tensor {
	if len(parts) == 1 {
		return s.op("alias", parts[0])
	}
	return s.op("cat", parts, dim)
}

// Contiguous returns x in row-major memory.
func (s *Scope) Contiguous(x *Tensor) *Tensor { return s.op("contiguous", x) }

// To converts x to another element type.
func (s *Scope) To(x *Tensor, dtype DType) *Tensor { return s.op("to.dtype", x, dtype) }

// Detach views x outside the autograd graph.
func (s *Scope) Detach(x *Tensor) *Tensor { return s.op("detach", x) }

// Leaf views x as a tensor that [Scope.Grad] can differentiate for.
func (s *Scope) Leaf(x *Tensor) *Tensor { return s.op("requires_grad_", s.Detach(x), true) }

// IndexSelect picks items of a dimension.
func (s *Scope) IndexSelect(x *Tensor, dim int, index *Tensor) *Tensor {
	return s.op("index_select", x, dim, index)
}

// IndexSelectInto is IndexSelect into memory that is there.
func (s *Scope) IndexSelectInto(to, x *Tensor, dim int, index *Tensor) {
	s.op("index_select.out", x, dim, index, to)
}

// Embedding looks up rows of table. Row 0 is padding and gets no gradient.
func (s *Scope) Embedding(table, ids *Tensor) *Tensor { return s.op("embedding", table, ids, 0) }

// Gather picks items of the last dimension.
func (s *Scope) Gather(x, index *Tensor) *Tensor { return s.op("gather", x, -1, index) }

// Add returns x + y.
func (s *Scope) Add(x, y *Tensor) *Tensor { return s.op("add.Tensor", x, y) }

// Mul returns x * y.
func (s *Scope) Mul(x, y *Tensor) *Tensor { return s.op("mul.Tensor", x, y) }

// Scale returns x * factor.
func (s *Scope) Scale(x *Tensor, factor float64) *Tensor { return s.op("mul.Scalar", x, factor) }

// Shift returns x + offset.
func (s *Scope) Shift(x *Tensor, offset float64) *Tensor { return s.op("add.Scalar", x, offset) }

// AddMul returns base + x * y.
func (s *Scope) AddMul(base, x, y *Tensor) *Tensor { return s.op("addcmul", base, x, y) }

// Log returns the natural logarithm.
func (s *Scope) Log(x *Tensor) *Tensor { return s.op("log", x) }

// Sqrt returns the square root.
func (s *Scope) Sqrt(x *Tensor) *Tensor { return s.op("sqrt", x) }

// Maximum returns the larger of x and y.
func (s *Scope) Maximum(x, y *Tensor) *Tensor { return s.op("maximum", x, y) }

// Less returns x < bound.
func (s *Scope) Less(x *Tensor, bound float64) *Tensor { return s.op("lt.Scalar", x, bound) }

// NotEqual returns x != y.
func (s *Scope) NotEqual(x, y *Tensor) *Tensor { return s.op("ne.Tensor", x, y) }

// AboveDiagonal zeroes the rest of a matrix.
func (s *Scope) AboveDiagonal(x *Tensor) *Tensor { return s.op("triu", x, 1) }

// Sum adds up the given dimensions, or all if none is given.
func (s *Scope) Sum(x *Tensor, dims ...int) *Tensor { return s.op("sum.dim_IntList", x, dims) }

// ArgMax returns the index of the largest value along the last dimension.
func (s *Scope) ArgMax(x *Tensor) *Tensor { return s.op("argmax", x, -1) }

// Dot returns the inner product of two vectors.
func (s *Scope) Dot(x, y *Tensor) *Tensor { return s.op("dot", x, y) }

// ReLUInPlace overwrites x with max(x, 0) and returns it.
func (s *Scope) ReLUInPlace(x *Tensor) *Tensor { return s.op("relu_", x) }

// Softmax normalises the last dimension.
func (s *Scope) Softmax(x *Tensor) *Tensor {
	const vector = 16 // The CPU's kernel takes ten times as long on rows shorter than this.
	shape := x.Shape()
	if n := shape[len(shape)-1]; n < vector && s.Device == CPU {
		return s.Narrow(s.op("softmax.int", s.op("constant_pad_nd", x, []int{0, vector - n}, math.Inf(-1)), -1), -1, 0, n)
	}
	return s.op("softmax.int", x, -1)
}

// LogSoftmax normalises the last dimension, in the log domain.
func (s *Scope) LogSoftmax(x *Tensor) *Tensor { return s.op("log_softmax.int", x, -1) }

// Sigmoid returns 1 / (1 + exp(-x)).
func (s *Scope) Sigmoid(x *Tensor) *Tensor { return s.op("sigmoid", x) }

// Tanh returns the hyperbolic tangent.
func (s *Scope) Tanh(x *Tensor) *Tensor { return s.op("tanh", x) }

// MM multiplies two matrices.
func (s *Scope) MM(x, y *Tensor) *Tensor { return s.op("mm", x, y) }

// BMM multiplies two batches of matrices.
func (s *Scope) BMM(x, y *Tensor) *Tensor { return s.op("bmm", x, y) }

// BAddBMM returns base + alpha·BMM(x, y).
func (s *Scope) BAddBMM(base, x, y *Tensor, alpha float64) *Tensor {
	return s.op("baddbmm", base, x, y, 1, alpha)
}

// AddBMMInPlace adds BMM(x, y) to base, and returns that.
func (s *Scope) AddBMMInPlace(base, x, y *Tensor) *Tensor { return s.op("baddbmm_", base, x, y) }

// Copies returns n copies of x, made at once. Each may be changed in place.
func (s *Scope) Copies(x *Tensor, n int) []*Tensor {
	repeats := slices.Repeat([]int{1}, len(x.Shape()))
	repeats[0] = n
	return s.ops(n, "unsafe_chunk", s.op("repeat", x, repeats), n, 0)
}

// LayerNorm normalises the last dimension.
func (s *Scope) LayerNorm(x, weight, bias *Tensor) *Tensor {
	return s.op("layer_norm", x, weight.Shape(), weight, bias)
}

// CrossEntropy sums the label-smoothed loss of logits [n, classes] over the targets that are not 0.
func (s *Scope) CrossEntropy(logits, targets *Tensor, smoothing float64) *Tensor {
	const sum = 2
	return s.op("cross_entropy_loss", logits, targets, nil, sum, 0, smoothing)
}

// Copy overwrites to with from, converting its type.
func (s *Scope) Copy(to, from *Tensor) { s.op("copy_", to, from) }

// CopyEach is Copy for pairs of tensors. On a GPU, pairs of the same two types take one kernel.
func (s *Scope) CopyEach(to, from []*Tensor) { s.ops(0, "_foreach_copy_", to, from) }

// Accumulate adds from to to, in place.
func (s *Scope) Accumulate(to, from *Tensor) { s.op("add_.Tensor", to, from) }

// Zero overwrites x with zeros.
func (s *Scope) Zero(x *Tensor) { s.op("zero_", x) }

// AdamW holds the settings of one update. Its tensors are fp32 scalars.
type AdamW struct {
	Rate, Beta1, Beta2, Epsilon, Decay float64
	Step                               *Tensor // from 1
	Divisor                            *Tensor // gradients are divided by this first
	Skip                               *Tensor // 1 to change nothing
}

// AdamW updates weights and the two moments in place, in one fused pass.
func (s *Scope) AdamW(o AdamW, weights, gradients, mean, variance *Tensor) {
	s.ops(0, "_fused_adamw_", []*Tensor{weights}, []*Tensor{gradients}, []*Tensor{mean}, []*Tensor{variance},
		[]*Tensor{}, []*Tensor{o.Step}, o.Rate, o.Beta1, o.Beta2, o.Decay, o.Epsilon, false, false, o.Divisor, o.Skip)
}

// UpdateScale halves a loss scale if overflow is 1, and doubles it when the int32 count of calls
// since reaches stretch.
func (s *Scope) UpdateScale(scale, count, overflow *Tensor, stretch int) {
	s.op("_amp_update_scale_", scale, count, overflow, 2.0, 0.5, stretch)
}
