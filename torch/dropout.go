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
	scale := math.Float32bits(float32(1 / (1 - p)))
	if dtype == BFloat16 {
		mask := s.host(BFloat16, shape...)
		fillMask(data[uint16](mask), p, uint16((scale+0x8000)>>16), noise)
		return s.Mul(x, mask)
	}
	mask := s.host(Float32, shape...)
	fillMask(data[uint32](mask), p, scale, noise)
	return s.Mul(x, s.To(mask, dtype))
}

// fillMask sets each element to 0 with probability p, else to kept.
func fillMask[Bits uint16 | uint32](mask []Bits, p float64, kept Bits, noise *Noise) {
	const lanes = 0x0001_0001_0001_0001
	threshold := uint64(math.Round(p*0x8000)) * lanes
	state := noise.state
	for len(mask) > 0 {
		// The wyrand generator, inlined: the standard library's cost several times as much.
		state += 0xa0761d6478bd642f
		high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
		// A lane's top bit survives the subtraction if its other 15 bits reach the threshold.
		keeps := (((high ^ low) | lanes<<15) - threshold) >> 15
		four := [4]Bits{Bits(keeps&1) * kept, Bits(keeps>>16&1) * kept, Bits(keeps>>32&1) * kept, Bits(keeps>>48&1) * kept}
		if len(mask) < 4 {
			copy(mask, four[:])
			break
		}
		mask[0], mask[1], mask[2], mask[3] = four[0], four[1], four[2], four[3]
		mask = mask[4:]
	}
	noise.state = state
}
