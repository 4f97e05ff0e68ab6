package torch

import (
	"math/bits"
	"sync"

	"github.com/klauspost/cpuid/v2"
)

// oneDNN reports whether libtorch has oneDNN, and the CPU the instructions that make it fast.
var oneDNN = sync.OnceValue(func() bool { return cpuid.CPU.Has(cpuid.AVX2) && has("mkldnn::_linear_pointwise") })

// halfSpeedMKL says that MKL, which does libtorch's fp32 products, leaves this CPU's AVX-512 unused.
var halfSpeedMKL = cpuid.CPU.VendorID == cpuid.AMD && cpuid.CPU.Has(cpuid.AVX512F)

// Linear returns x·weightᵀ + bias; bias may be nil.
func (s *Scope) Linear(x, weight, bias *Tensor) *Tensor {
	const leastRows, leastWeights = 256, 1 << 16 // that repay rearranging the weights, and a kernel for each shape
	if halfSpeedMKL && s.Device == CPU && x.DType() == Float32 && oneDNN() && Elements(weight.Shape()) >= leastWeights {
		if shape := x.Shape(); Elements(shape[:len(shape)-1]) >= leastRows {
			return s.convolve(x, weight, bias)
		}
	}
	return s.op("linear", x, weight, bias)
}

// convolve is Linear as a 1×1 convolution, the only way into oneDNN's fp32 product that has a
// gradient. The dilation changes nothing but keeps the backward pass there too.
func (s *Scope) convolve(x, weight, bias *Tensor) *Tensor {
	shape, size := x.Shape(), weight.Shape()
	image := s.Permute(s.Reshape(x, 1, -1, 1, size[1]), 0, 3, 1, 2) // [1, in, rows, 1], channels last
	image = s.op("mkldnn_convolution", image, s.Reshape(weight, size[0], size[1], 1, 1), bias, []int{0, 0}, []int{1, 1}, []int{2, 2}, 1)
	// The result must not be a view, which autograd is slow to change in place.
	return s.op("_unsafe_view", s.Permute(image, 0, 2, 3, 1), append(shape[:len(shape)-1], size[0]))
}

// Packed keeps a copy of an fp32 weight matrix in the layout of oneDNN's kernels, made when first
// needed. The zero value is ready, and products can share it.
type Packed struct {
	mutex  sync.Mutex
	store  Store
	weight *Tensor
}

// Free forgets the copy, as it must be once the weights change.
func (p *Packed) Free() {
	p.store.Free()
	p.weight = nil
}

func (p *Packed) of(s *Scope, weight *Tensor) *Tensor {
	const typicalRows = 64
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.weight == nil {
		p.weight = p.store.Keep(s.op("mkldnn::_reorder_linear_weight", weight, typicalRows))
	}
	return p.weight
}

// PackedLinear is Linear without a gradient, for a weight that p serves alone.
func (s *Scope) PackedLinear(x, weight, bias *Tensor, p *Packed) *Tensor {
	const leastRows = 8 // Fewer would not repay packing, when a process answers one word.
	shape := x.Shape()
	outer, in := shape[:len(shape)-1], shape[len(shape)-1]
	rows := Elements(outer)
	if s.Device != CPU || rows < leastRows || !oneDNN() {
		return s.Linear(x, weight, bias)
	}
	return s.Local(func() *Tensor {
		// oneDNN compiles a kernel for each number of rows, so only eight in each doubling are used.
		unit := 1 << max(bits.Len(uint(rows))-4, 2)
		x, padding := s.Reshape(x, rows, in), (unit-rows%unit)%unit
		if padding > 0 {
			x = s.Cat(0, x, s.Zeros(Float32, padding, in))
		}
		y := s.op("mkldnn::_linear_pointwise", x, p.of(s, weight), bias, "none", []int{}, "")
		return s.Reshape(s.Narrow(y, 0, 0, rows), append(outer, -1)...)
	})
}
