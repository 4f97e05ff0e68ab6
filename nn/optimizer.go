package nn

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/tensorfile"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/torch"
)

// Optimizer is AdamW on fp32 weights, with gradient clipping. Passes compute from a copy of the
// weights in the working precision. In fp16 it scales the loss, so that gradients do not vanish.
//
// An update is [Optimizer.Backward] on the first lanes, then [Optimizer.Gather] on all, then
// [Optimizer.Apply] on all. Within each of those, lanes can run side by side. None reads a value
// back from the device, so a GPU never waits for the host.
type Optimizer struct {
	params             *Params
	dtype              torch.DType
	clip, decay, beta2 float64
	slowed             float64 // the share of the rate that slow weights get

	lanes                   []lane
	working, mean, variance *torch.Tensor // flat, like the weights
	squares                 *torch.Tensor // the gradient's squared length in each lane's share
	leaves                  []*torch.Tensor
	graphs                  *torch.Graphs // nil unless passes run as CUDA graphs
	latest                  gradient      // where a graph leaves the gradient of its pass
	store                   torch.Store
}

// gradient is laid out like the weights.
type gradient struct {
	flat  *torch.Tensor
	views []*torch.Tensor // of each parameter
}

func (o *Optimizer) newGradient(s *torch.Scope) gradient {
	g := gradient{flat: o.store.Keep(s.Zeros(torch.Float32, o.params.size))}
	for _, p := range o.params.list {
		g.views = append(g.views, o.store.Keep(p.view(s, g.flat)))
	}
	return g
}

// set overwrites the gradient with each parameter's, where nil is zero.
func (g gradient) set(s *torch.Scope, parts []*torch.Tensor) {
	to := map[torch.DType][]*torch.Tensor{}
	from := map[torch.DType][]*torch.Tensor{}
	for i, part := range parts {
		if part == nil {
			s.Zero(g.views[i])
			continue
		}
		dtype := part.DType()
		to[dtype] = append(to[dtype], g.views[i])
		from[dtype] = append(from[dtype], part)
	}
	for dtype := range to {
		s.CopyEach(to[dtype], from[dtype])
	}
}

func (g gradient) add(s *torch.Scope, parts []*torch.Tensor) {
	for i, part := range parts {
		if part != nil {
			s.Accumulate(g.views[i], part)
		}
	}
}

// lane sums gradients on one thread, and updates one share of the weights.
type lane struct {
	gradient
	used bool // since the last update

	// All lanes count alike, each for itself, so that none waits for another.
	updates, skipped, scale, sinceScaled *torch.Tensor
}

// Loss scaling halves at an overflow, and doubles after a stretch without one.
const (
	firstScale   = 1 << 14
	scaleStretch = 1000
)

// NewOptimizer prepares initialised weights for training in a precision, on that many lanes.
func NewOptimizer(s *torch.Scope, ps *Params, dtype torch.DType, lanes int, cfg config.Config) *Optimizer {
	o := &Optimizer{params: ps, dtype: dtype, clip: cfg.Clip, decay: cfg.WeightDecay, beta2: cfg.Beta2, slowed: min(1, slowRate/cfg.LearningRate)}
	zeros := func(shape ...int) *torch.Tensor { return o.store.Keep(s.Zeros(torch.Float32, shape...)) }
	o.mean = zeros(ps.size)
	o.variance = zeros(ps.size)
	o.squares = zeros(lanes)
	o.working = o.store.Keep(s.To(ps.flat, dtype))
	for _, p := range ps.list {
		from := o.working
		if p.exact == exactAnywhere || p.exact == exactOnCPU && s.Device == torch.CPU {
			from = ps.flat
		}
		p.leaf = o.store.Keep(s.Leaf(p.view(s, from)))
		o.leaves = append(o.leaves, p.leaf)
	}
	for range lanes {
		o.lanes = append(o.lanes, lane{
			gradient: o.newGradient(s),
			updates:  zeros(), skipped: zeros(), scale: zeros(),
			sinceScaled: o.store.Keep(s.Zeros(torch.Int32)),
		})
	}
	o.restore(s, OptimizerState{Scale: firstScale})
	return o
}

// Training returns a context for a pass whose randomness follows from rng.
func (o *Optimizer) Training(s *torch.Scope, rng *rand.Rand) *Context {
	return training{dtype: o.dtype, rng: rng, noise: s.NewNoise(rng.Uint64())}.in(s)
}

// Backward adds the gradient of weight·loss to a lane's.
func (o *Optimizer) Backward(c *Context, laneIndex int, loss *torch.Tensor, weight float64) {
	l := &o.lanes[laneIndex]
	parts := c.gradients(c.Mul(c.Scale(loss, weight), l.scale), o.leaves)
	if l.used {
		l.add(c.Scope, parts)
	} else {
		l.set(c.Scope, parts)
	}
	l.used = true
}

// share returns the bounds of a lane's part of the flat buffers.
func (o *Optimizer) share(laneIndex int) (from, to int) {
	bound := func(i int) int { return o.params.size / cacheLine * i / len(o.lanes) * cacheLine }
	return bound(laneIndex), bound(laneIndex + 1)
}

// Gather adds the other lanes' gradients to the first one's, in one lane's share.
func (o *Optimizer) Gather(s *torch.Scope, laneIndex int) {
	from, to := o.share(laneIndex)
	sum := s.Narrow(o.lanes[0].flat, 0, from, to-from)
	for _, l := range o.lanes[1:] {
		if l.used {
			s.Accumulate(sum, s.Narrow(l.flat, 0, from, to-from))
		}
	}
	s.Copy(s.Narrow(o.squares, 0, laneIndex, 1), s.Dot(sum, sum))
}

// Apply updates one lane's share of the weights, unless the gradient is not finite.
func (o *Optimizer) Apply(s *torch.Scope, laneIndex int, rate float64) {
	l := &o.lanes[laneIndex]
	length, divisor := s.Sqrt(s.Sum(o.squares)), l.scale
	finite := s.To(s.Less(length, math.Inf(1)), torch.Float32)
	skip := s.Shift(s.Scale(finite, -1), 1)
	if o.clip > 0 {
		divisor = s.Maximum(divisor, s.Scale(length, 1/o.clip))
	}
	s.Accumulate(l.updates, finite)
	s.Accumulate(l.skipped, skip)
	first, last := o.share(laneIndex)
	bounds := []int{0, o.params.slow[0], o.params.slow[1], o.params.size}
	for i, rate := range []float64{rate, rate * o.slowed, rate} {
		from, to := max(bounds[i], first), min(bounds[i+1], last)
		if from >= to {
			continue
		}
		part := func(flat *torch.Tensor) *torch.Tensor { return s.Narrow(flat, 0, from, to-from) }
		s.AdamW(torch.AdamW{Rate: rate, Beta1: 0.9, Beta2: o.beta2, Epsilon: 1e-8, Decay: o.decay, Step: l.updates, Divisor: divisor, Skip: skip},
			part(o.params.flat), part(o.lanes[0].flat), part(o.mean), part(o.variance))
		if o.dtype != torch.Float32 {
			s.Copy(part(o.working), part(o.params.flat))
		}
	}
	if o.dtype == torch.Float16 {
		s.UpdateScale(l.scale, l.sinceScaled, skip, scaleStretch)
	}
	l.used = false
	if laneIndex == 0 {
		o.params.unpack()
	}
}

// ErrDiverged is returned when the gradient is no longer finite.
var ErrDiverged = fault.Diverged.Errorf("training diverged: the gradient is not finite; lower %v", fault.Option("learning-rate"))

// Check waits for the device, and reports whether an update was skipped that a lower loss scale
// would not have saved.
func (o *Optimizer) Check(s *torch.Scope) error {
	if l := o.lanes[0]; s.Item(l.skipped) > 0 && (o.dtype != torch.Float16 || s.Item(l.scale) < 1) {
		return ErrDiverged
	}
	return nil
}

// OptimizerState is the part of an optimiser's state that is not tensors.
type OptimizerState struct {
	Updates     int     `json:"updates"`
	Scale       float64 `json:"scale"`
	SinceScaled int     `json:"since_scaled"`
}

func (o *Optimizer) restore(s *torch.Scope, state OptimizerState) {
	if o.dtype != torch.Float16 {
		state.Scale = 1
	}
	values := s.Unbind(s.Floats([]float32{float32(state.Updates), float32(state.Scale), float32(state.SinceScaled)}, -1))
	for _, l := range o.lanes {
		for i, counter := range []*torch.Tensor{l.updates, l.scale, l.sinceScaled} {
			s.Copy(counter, values[i])
		}
	}
}

func (o *Optimizer) moments() map[string]*torch.Tensor {
	return map[string]*torch.Tensor{"mean.": o.mean, "variance.": o.variance}
}

// Save adds the weights and moments to tensors, under names that begin with prefix.
func (o *Optimizer) Save(s *torch.Scope, prefix string, tensors map[string]tensorfile.Tensor) OptimizerState {
	o.params.Save(s, prefix, tensors)
	for name, moment := range o.moments() {
		o.params.save(s.Values(moment), prefix+name, tensors)
	}
	l := o.lanes[0]
	return OptimizerState{int(s.Item(l.updates)), s.Item(l.scale), int(s.Item(l.sinceScaled))}
}

// Load carries on from what Save wrote.
func (o *Optimizer) Load(s *torch.Scope, prefix string, tensors map[string]tensorfile.Tensor, state OptimizerState) error {
	if !(state.Scale > 0) {
		return fmt.Errorf("the loss scale is %v", state.Scale)
	}
	for name, moment := range o.moments() {
		flat, err := o.params.gather(prefix+name, tensors)
		if err != nil {
			return err
		}
		s.Copy(moment, s.Floats(flat, -1))
	}
	o.restore(s, state)
	err := o.params.Load(s, prefix, tensors)
	s.Copy(o.working, o.params.flat)
	return err
}

// Free frees the optimiser's tensors, and leaves the weights.
func (o *Optimizer) Free() {
	o.graphs.Free()
	o.store.Free()
}
