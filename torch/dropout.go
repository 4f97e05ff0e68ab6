package torch

import (
	"math"
	"math/bits"
)

// Noise is a seeded stream of dropout masks.
type Noise struct{ state uint64 }

// NewNoise starts a stream. On a GPU it seeds the device's own generator.
func (s *Scope) NewNoise(seed uint64) *Noise {
	if s.Device != CPU {
		call(fnSeed, nil, s.Device, int(seed>>1))
	}
	return &Noise{seed}
}

// Dropout zeroes each element with probability p and scales the others by 1/(1-p).
//
// libtorch's CPU dropout spends over 10 ns on each element's random number, so there the mask is
// drawn here, four elements from each 64-bit number.
func (s *Scope) Dropout(x *Tensor, p float64, noise *Noise) *Tensor {
	if p == 0 {
		return x
	}
	if s.Device != CPU {
		return s.op("dropout", x, p, true)
	}
	shape, dtype := x.Shape(), x.DType()
	n := Elements(shape)
	// A mask of bf16 serves all dtypes; the scale is rounded only where the data is too.
	scale := 1 / (1 - p)
	kept := float32(1)
	if dtype == BFloat16 {
		kept = float32(scale)
	}
	words := (n + 3) / 4
	mask := s.host(BFloat16, 4*words)
	noise.fill(memory[uint64](mask.describe()[1], words), p, uint64((math.Float32bits(kept)+0x8000)>>16))
	mask = s.Reshape(s.Narrow(mask, 0, 0, n), shape...)
	if dtype != BFloat16 {
		mask = s.op("mul_.Scalar", s.To(mask, dtype), scale)
	}
	return s.Mul(x, mask)
}

// fill sets each 16-bit lane of mask to 0 with probability p, else to kept.
func (n *Noise) fill(mask []uint64, p float64, kept uint64) {
	const lanes = 0x0001_0001_0001_0001
	threshold := uint64(math.Round(p*0x8000)) * lanes
	state := n.state
	for i := range mask {
		// The wyrand generator, inlined: the standard library's cost several times as much.
		state += 0xa0761d6478bd642f
		high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
		// A lane's top bit survives the subtraction if its other 15 bits reach the threshold.
		mask[i] = ((((high ^ low) | lanes<<15) - threshold) >> 15 & lanes) * kept
	}
	n.state = state
}
