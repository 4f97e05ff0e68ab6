package torch

import "unsafe"

// Matrix views fp32 numbers in the memory of a CPU tensor, for Go to compute on. It is valid for as
// long as that tensor is.
type Matrix struct {
	Rows, Columns int
	values        []float32
	stride        int // from one row to the next
}

// NewMatrix returns a tensor on the CPU whose elements are yet to be written, and a view of it.
func (s *Scope) NewMatrix(rows, columns int) (*Tensor, Matrix) {
	t := s.op("empty.memory_format", []int{rows, columns}, Float32, nil, CPU)
	return t, Matrix{rows, columns, data[float32](t), columns}
}

// ZeroMatrix is NewMatrix filled with zeros.
func (s *Scope) ZeroMatrix(rows, columns int) (*Tensor, Matrix) {
	t, m := s.NewMatrix(rows, columns)
	clear(m.values)
	return t, m
}

// OnHost returns x in fp32 and in row-major order on the CPU, and a view with a row for each vector
// of its last dimension. It makes a copy only where it must, and gradients pass through it.
func (s *Scope) OnHost(x *Tensor) (*Tensor, Matrix) {
	x = s.Contiguous(s.op("to.device", x, CPU, Float32))
	shape := x.Shape()
	last := len(shape) - 1
	return x, Matrix{Elements(shape[:last]), shape[last], data[float32](x), shape[last]}
}

// Row returns one, through which it can be changed.
func (m Matrix) Row(i int) []float32 { return m.values[i*m.stride:][:m.Columns] }

// Values returns all the elements of a matrix whose rows are whole.
func (m Matrix) Values() []float32 { return m.values[:m.Rows*m.Columns] }

// Slice views n rows, from the first on.
func (m Matrix) Slice(first, n int) Matrix {
	return Matrix{n, m.Columns, m.values[first*m.stride:], m.stride}
}

// Transposed returns a copy of m with rows for its columns. Those are not whole.
func (s *Scope) Transposed(m Matrix) Matrix {
	const cacheLine = 16 // Rows that lie a power of two apart would evict one another from the cache.
	_, t := s.NewMatrix(m.Columns, m.Rows+cacheLine)
	t.Columns = m.Rows
	t.SetTransposed(m)
	return t
}

// SetTransposed overwrites m with the transpose of another matrix.
func (m Matrix) SetTransposed(from Matrix) {
	i := 0
	for ; i+4 <= from.Rows; i += 4 { // Four rows at a time take half as long.
		a, b, c, d := from.Row(i), from.Row(i+1), from.Row(i+2), from.Row(i+3)
		for j := range a {
			*(*[4]float32)(m.values[j*m.stride+i:]) = [4]float32{a[j], b[j], c[j], d[j]}
		}
	}
	for ; i < from.Rows; i++ {
		for j, value := range from.Row(i) {
			m.values[j*m.stride+i] = value
		}
	}
}

// AddProduct adds a·b to m. It uses oneDNN's innermost kernel, which rearranges nothing, so a
// product of a few rows costs no more than its arithmetic. oneDNN compiles a kernel for each shape,
// and blocks keep those few.
func (m Matrix) AddProduct(a, b Matrix) {
	const blockRows, blockColumns, blockDepth = 24, 256, 256
	if m.Rows != a.Rows || a.Columns != b.Rows || b.Columns != m.Columns {
		panic(Error("the shapes of a product do not fit"))
	}
	address := func(of Matrix, i, j int) int { return int(uintptr(unsafe.Pointer(&of.values[i*of.stride+j]))) }
	for j := 0; j < m.Columns; j += blockColumns {
		for k := 0; k < b.Rows; k += blockDepth {
			for i := 0; i < m.Rows; i += blockRows {
				call(fnProduct, nil, []int{
					min(blockRows, m.Rows-i), min(blockColumns, m.Columns-j), min(blockDepth, b.Rows-k),
					a.stride, b.stride, m.stride,
					address(a, i, k), address(b, k, j), address(m, i, j),
				})
			}
		}
	}
}

// OnDevice returns a CPU tensor on the scope's device. Gradients pass through it.
func (s *Scope) OnDevice(x *Tensor) *Tensor { return s.op("to.device", x, s.Device, x.DType()) }
