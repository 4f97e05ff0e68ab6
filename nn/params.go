package nn

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/tensorfile"
	"github.com/flexion/flexion/torch"
)

// Param is a named array of weights.
type Param struct {
	name   string
	shape  []int
	init   initializer
	offset int // in the flat buffer
	exact  exactness
	// blocks are the lengths of its runs of rows, if it has several that grow with the vocabulary.
	blocks []int

	master *torch.Tensor // fp32
	leaf   *torch.Tensor // in the working precision; set by an optimiser
	packed torch.Packed  // master, as prediction multiplies by it
}

// exactness says where training keeps a parameter in fp32, because its gradient sums many small terms.
type exactness int

const (
	exactAnywhere exactness = iota + 1
	exactOnCPU              // A card's kernel takes only one type, and sums in fp32 by itself.
)

// Params registers a model's weights by path, and holds them in one flat fp32 buffer so that an
// update is a few large operators. Registering allocates nothing. The zero value is ready.
type Params struct {
	list  []*Param
	size  int
	slow  [2]int // the stretch of the flat buffer whose rate [slowRate] bounds
	flat  *torch.Tensor
	store torch.Store
}

// initializer draws the weight at an index.
type initializer func(rng *rand.Rand, index int) float64

func constant(value float64) initializer { return func(*rand.Rand, int) float64 { return value } }

func uniform(bound float64) initializer {
	return func(rng *rand.Rand, _ int) float64 { return bound * (2*rng.Float64() - 1) }
}

func xavier(in, out int) initializer { return uniform(math.Sqrt(6 / float64(in+out))) }

const cacheLine = 32 // in 16-bit weights

func (ps *Params) add(name string, init initializer, shape ...int) *Param {
	p := &Param{name: name, shape: shape, init: init, offset: ps.size}
	ps.list = append(ps.list, p)
	ps.size += (torch.Elements(shape) + cacheLine - 1) / cacheLine * cacheLine
	return p
}

// Count returns the number of weights.
func (ps *Params) Count() int {
	n := 0
	for _, p := range ps.list {
		n += torch.Elements(p.shape)
	}
	return n
}

func (p *Param) in(flat []float32) []float32 { return flat[p.offset:][:torch.Elements(p.shape)] }

func (p *Param) view(s *torch.Scope, flat *torch.Tensor) *torch.Tensor {
	return s.Reshape(s.Narrow(flat, 0, p.offset, torch.Elements(p.shape)), p.shape...)
}

// Init draws fresh weights. Paths that differ only in digits get the same ones: the layers of a
// stack start identical, as in Wu et al.
func (ps *Params) Init(s *torch.Scope, seed uint64) {
	flat := make([]float32, ps.size)
	for _, p := range ps.list {
		hash := fnv.New64a()
		hash.Write([]byte(strings.Join(strings.FieldsFunc(p.name, unicode.IsDigit), "")))
		rng, values := rand.New(rand.NewPCG(seed, hash.Sum64())), p.in(flat)
		for i := range values {
			values[i] = float32(p.init(rng, i))
		}
	}
	ps.set(s, flat)
}

func (ps *Params) set(s *torch.Scope, flat []float32) {
	if ps.flat != nil {
		ps.unpack()
		s.Copy(ps.flat, s.Floats(flat, -1))
		return
	}
	ps.flat = ps.store.Keep(s.Floats(flat, -1))
	for _, p := range ps.list {
		p.master = ps.store.Keep(p.view(s, ps.flat))
	}
}

// Inherit takes the weights of the same model over a vocabulary that this one extends. The rows
// of new symbols and tags keep the weights that they have, as do layers that the base lacks.
func (ps *Params) Inherit(s *torch.Scope, base *Params) {
	flat, baseFlat := s.Values(ps.flat), s.Values(base.flat)
	for _, p := range ps.list {
		at := slices.IndexFunc(base.list, func(q *Param) bool { return q.name == p.name })
		if at < 0 {
			continue
		}
		width := torch.Elements(p.shape[1:])
		to, from := p.in(flat), base.list[at].in(baseFlat)
		for k, rows := range base.list[at].blocks {
			copy(to, from[:rows*width])
			to = to[p.blocks[k]*width:]
			from = from[rows*width:]
		}
		copy(to, from)
	}
	ps.set(s, flat)
}

// Save adds a copy of the weights to tensors, under names that begin with prefix.
func (ps *Params) Save(s *torch.Scope, prefix string, tensors map[string]tensorfile.Tensor) {
	ps.save(s.Values(ps.flat), prefix, tensors)
}

func (ps *Params) save(flat []float32, prefix string, tensors map[string]tensorfile.Tensor) {
	for _, p := range ps.list {
		tensors[prefix+p.name] = tensorfile.Tensor{Shape: p.shape, Values: p.in(flat)}
	}
}

// Load takes the weights that Save wrote.
func (ps *Params) Load(s *torch.Scope, prefix string, tensors map[string]tensorfile.Tensor) error {
	flat, err := ps.gather(prefix, tensors)
	if err == nil {
		ps.set(s, flat)
	}
	return err
}

// gather allocates only once all shapes match, so a file's claims cost no more than its size.
func (ps *Params) gather(prefix string, tensors map[string]tensorfile.Tensor) ([]float32, error) {
	for _, p := range ps.list {
		if !slices.Equal(tensors[prefix+p.name].Shape, p.shape) {
			return nil, fmt.Errorf("tensor %s%s is missing or not of shape %v", prefix, p.name, p.shape)
		}
	}
	flat := make([]float32, ps.size)
	for _, p := range ps.list {
		copy(p.in(flat), tensors[prefix+p.name].Values)
	}
	return flat, nil
}

// unpack drops the copies that a change to the weights leaves stale.
func (ps *Params) unpack() {
	for _, p := range ps.list {
		p.packed.Free()
	}
}

// Free frees the weights.
func (ps *Params) Free() {
	ps.unpack()
	ps.store.Free()
}
