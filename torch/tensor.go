package torch

// Tensor is a handle to a libtorch tensor. Using it after its owner freed it panics.
type Tensor struct{ handle uint64 }

// DType is an element type, numbered as libtorch does.
type DType int

// The element types in use.
const (
	Int32    DType = 3
	Int64    DType = 4
	Float16  DType = 5
	Float32  DType = 6
	BFloat16 DType = 15
)

func (t *Tensor) live() uint64 {
	if t == nil || t.handle == 0 {
		panic(Error("a tensor was used after its scope ended"))
	}
	return t.handle
}

// describe returns the dtype, the data's address (0 unless contiguous on the CPU) and the sizes.
func (t *Tensor) describe() []uint64 { return call(fnDescribe, make([]uint64, 10), t) }

// DType returns the element type.
func (t *Tensor) DType() DType { return DType(t.describe()[0]) }

// Shape returns the size of each dimension.
func (t *Tensor) Shape() []int {
	sizes := t.describe()[2:]
	shape := make([]int, len(sizes))
	for i, size := range sizes {
		shape[i] = int(size)
	}
	return shape
}

// Elements returns the number of elements in a tensor of that shape.
func Elements(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// data views the elements of a contiguous CPU tensor whose dtype has T's size.
func data[T any](t *Tensor) []T {
	description, n := t.describe(), 1
	for _, size := range description[2:] {
		n *= int(size)
	}
	return memory[T](description[1], n)
}

// host returns a tensor for Go to fill. For a GPU it is pinned, so that copying it holds nothing up.
func (s *Scope) host(dtype DType, shape ...int) *Tensor {
	return s.op("empty.memory_format", shape, dtype, nil, CPU, s.Device != CPU)
}

func upload[T any](s *Scope, dtype DType, values []T, shape []int) *Tensor {
	send := func() *Tensor {
		const nonBlocking = true
		t := s.host(dtype, len(values))
		copy(data[T](t), values)
		if s.Device == CPU {
			return t
		}
		return s.op("to.device", t, s.Device, dtype, nonBlocking)
	}
	if s.constants != nil {
		return s.Reshape(s.constants.get(send), shape...)
	}
	return s.Reshape(send(), shape...)
}

// Floats copies values into a new fp32 tensor.
func (s *Scope) Floats(values []float32, shape ...int) *Tensor {
	return upload(s, Float32, values, shape)
}

// Ints copies values into a new int64 tensor.
func (s *Scope) Ints(values []int, shape ...int) *Tensor { return upload(s, Int64, values, shape) }

// Zeros returns a new tensor of zeros.
func (s *Scope) Zeros(dtype DType, shape ...int) *Tensor {
	return s.op("zeros", shape, dtype, nil, s.Device)
}

// Empty returns a new tensor whose elements are yet to be written.
func (s *Scope) Empty(dtype DType, shape ...int) *Tensor {
	return s.op("empty.memory_format", shape, dtype, nil, s.Device)
}

// Peek returns t's elements as fp32, in row-major order, without a copy where it can. The slice is
// valid only while the tensors now in the scope are, and must not be changed.
func (s *Scope) Peek(t *Tensor) []float32 {
	return data[float32](s.Contiguous(s.op("to.device", s.Detach(t), CPU, Float32)))
}

// Values returns a copy of t's elements as fp32, in row-major order.
func (s *Scope) Values(t *Tensor) []float32 { return append([]float32(nil), s.Peek(t)...) }

// Item returns the value of a tensor of one element.
func (s *Scope) Item(t *Tensor) float64 { return float64(s.Peek(t)[0]) }

// Grad returns the gradient of output, a scalar, for each input; nil where it does not depend on it.
func (s *Scope) Grad(output *Tensor, inputs []*Tensor) []*Tensor {
	gradients := make([]uint64, len(inputs))
	differentiate(encode(encode(nil, output), inputs), gradients)
	return s.ownAll(gradients)
}
