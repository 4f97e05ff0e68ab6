package nn

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/flexion/flexion/internal/tensorfile"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

var networks = map[string]func(*Params) Network{
	"transformer":                    func(ps *Params) Network { return NewTransformer(ps, tiny, inventory) },
	"lstm":                           func(ps *Params) Network { return NewEncoderDecoder(ps, tiny, inventory) },
	"transducer":                     func(ps *Params) Network { return NewTransducer(ps, tiny, withPhonemes) },
	"pointer":                        func(ps *Params) Network { return NewPointer(ps, tiny, inventory) },
	"lattice":                        func(ps *Params) Network { return tinyLattice(ps, false, false) },
	"lattice with repeats and banks": func(ps *Params) Network { return tinyLattice(ps, true, true) },
}

func TestCachedDecodingEqualsUncached(t *testing.T) {
	var ps Params
	m := NewTransformer(&ps, tiny, inventory)
	train(t, &ps, fixture(t, "transformer"), torch.Float32, func(c *Context, _ *Optimizer) {
		stepper, rows := m.Start(Predicting(c.Child()), sample), slices.Clone(sample)
		stepper.(search.Reserver).Reserve(6, 6)
		for i := range rows {
			rows[i].Target = nil
		}
		// Rows are kept, swapped, repeated and dropped, as a beam does.
		for step, parents := range [][]int{{0, 1, 2, 3, 4}, {0, 0, 2, 2, 4, 3}, {1, 0, 3, 2, 4, 5}, {5, 1, 1}, {0, 1, 2}, {2}} {
			var next []vocab.Example
			symbols := slices.Repeat([]int{vocab.Start}, len(parents))
			for i, parent := range parents {
				e := rows[parent]
				if step > 0 {
					symbols[i] = vocab.Specials + (step+i)%6
					e.Target = append(slices.Clone(e.Target), symbols[i])
				}
				next = append(next, e)
			}
			rows = next
			cached := stepper.Step(parents, symbols)
			for i := range rows {
				uncached := c.Values(c.Softmax(m.logits(c, m.arrays(c, rows[i:i+1], 1))))
				near(t, "probabilities", cached[i*testSymbols:][:testSymbols], uncached[step*testSymbols:][:testSymbols], 1e-4)
			}
		}
	})
}

// Decoding takes a row alone and a step at a time; the loss takes a padded batch at once.
func TestRecurrentDecodingGivesTheProbabilityOfTheLoss(t *testing.T) {
	for _, name := range []string{"lstm", "transducer", "pointer"} {
		var ps Params
		m := networks[name](&ps)
		train(t, &ps, nil, torch.Float32, func(c *Context, _ *Optimizer) {
			total := 0.0
			for i, e := range sample {
				stepper, parent, previous := m.Start(Predicting(c.Child()), sample), i, vocab.Start
				steps := e.Target
				if editor, edits := m.(search.Editor); edits {
					steps = editor.Steps(e.Source, e.Target)
				}
				for _, step := range slices.Concat(steps, []int{vocab.End}) {
					total -= math.Log(float64(stepper.Step([]int{parent}, []int{previous})[step]))
					parent, previous = 0, step
				}
			}
			near(t, name, c.Values(m.Loss(c, sample)), []float32{float32(total)}, 1e-5)
		})
	}
}

func TestPlateausLowerTheRate(t *testing.T) {
	for flat, want := range map[int]float64{7: 1, 8: 0.82, 14: 0.82, 15: 0.82 * 0.82} {
		if got := Plateaus(append([]float64{1, 1, 1}, slices.Repeat([]float64{2}, flat)...)); math.Abs(got-want) > 1e-12 {
			t.Errorf("%d equal scores give %v, want %v", flat, got, want)
		}
	}
}

func TestSlicesSumToTheWholeBatch(t *testing.T) {
	for name, build := range networks {
		var ps Params
		m := build(&ps)
		train(t, &ps, nil, torch.Float32, func(c *Context, o *Optimizer) {
			o.Backward(c, 0, m.Loss(c, sample), 0.1)
			whole := c.Values(o.gather(c.Scope))
			for i, slice := range [][]vocab.Example{sample[:1], sample[1:3], sample[3:]} {
				o.Backward(c, i%2, m.Loss(c, slice), 0.1)
			}
			near(t, name, c.Values(o.gather(c.Scope)), whole, 1e-5)
		})
	}
}

// The CPU's stand-in for a graph reruns the first batch's function, so whatever that holds of the
// batch, other than its inputs, shows as a wrong gradient.
func TestGraphsGiveTheGradientsOfPlainPasses(t *testing.T) {
	var ps Params
	m := NewTransformer(&ps, tiny, withPhonemes)
	train(t, &ps, nil, torch.Float32, func(c *Context, o *Optimizer) {
		results := func() (all []float32) {
			for _, update := range [][][]vocab.Example{{sample[:1]}, {sample[1:2], sample[4:]}, {sample}, {sample[3:4]}} {
				for k, slice := range update {
					all = append(all, c.Values(o.Learn(c, 0, m, slice, 1/float64(k+len(update))))...)
				}
				all = append(all, c.Values(o.gather(c.Scope))...)
			}
			return all
		}
		plain := results()
		o.UseGraphs(c.Scope)
		near(t, "losses and gradients", results(), plain, 1e-5)
	})
}

func TestAttentionOverFeaturesLearnsSlowly(t *testing.T) {
	var ps Params
	m := NewTransducer(&ps, tiny, withPhonemes)
	train(t, &ps, nil, torch.Float32, func(c *Context, o *Optimizer) {
		before := c.Values(ps.flat)
		o.slowed, o.decay = 0.1, 0
		o.Learn(c, 0, m, sample, 1)
		o.update(c.Scope, 0.01)
		after := c.Values(ps.flat)
		// Adam's first step is as long as the rate.
		for p, want := range map[*Param]float32{m.symbol.table: 0.01, m.symbol.features.table: 0.001, m.symbol.attend.out.bias: 0.001, m.tag.table: 0.01, m.output.bias: 0.01} {
			var longest float32
			for i, was := range p.in(before) {
				longest = max(longest, p.in(after)[i]-was, was-p.in(after)[i])
			}
			near(t, p.name, []float32{longest}, []float32{want}, 0.001)
		}
	})
}

func TestHalfPrecisionsFollowFP32(t *testing.T) {
	for name, build := range networks {
		gradients := map[torch.DType][]float32{}
		for _, dtype := range []torch.DType{torch.Float32, torch.BFloat16, torch.Float16} {
			var ps Params
			m := build(&ps)
			train(t, &ps, nil, dtype, func(c *Context, o *Optimizer) {
				o.Backward(c, 0, m.Loss(c, sample), 0.01)
				gradients[dtype] = c.Values(c.Scale(o.gather(c.Scope), 1/c.Item(o.lanes[0].scale)))
			})
			near(t, name+" in "+dtype.Precision(), gradients[dtype], gradients[torch.Float32], 0.1)
		}
	}
}

func TestOverflowSkipsAnUpdateInFP16AndIsAnErrorElsewhere(t *testing.T) {
	for dtype, want := range map[torch.DType]error{torch.Float16: nil, torch.Float32: ErrDiverged} {
		var ps Params
		m := NewTransformer(&ps, tiny, inventory)
		train(t, &ps, nil, dtype, func(c *Context, o *Optimizer) {
			before, scale := c.Values(ps.flat), c.Item(o.lanes[0].scale)
			o.Backward(c, 0, m.Loss(c, sample), 1e30)
			o.update(c.Scope, 0.1)
			after := c.Item(o.lanes[1].scale)
			if err := o.Check(c.Scope); !errors.Is(err, want) || !slices.Equal(before, c.Values(ps.flat)) || want == nil && after != scale/2 {
				t.Errorf("%s: error %v, scale %v", dtype.Precision(), err, after)
			}
		})
	}
}

func TestTransformerStartsAsWuEtAlDo(t *testing.T) {
	cfg, _ := config.New("", "wu2021")
	cfg.Layers = 2
	var ps Params
	NewTransformer(&ps, cfg, vocab.Inventory{Symbols: 100, Tags: 20})
	weights := map[string]tensorfile.Tensor{}
	train(t, &ps, nil, torch.Float32, func(c *Context, _ *Optimizer) { ps.Save(c.Scope, "", weights) })
	for name, variance := range map[string]float64{
		"source.weight": 1.0 / 256, "encoder.0.self.qkv.weight": 2.0 / 1024, "decoder.0.cross.q.weight": 2.0 / 1024,
		"decoder.1.self.out.weight": 1.0 / 256 / 3, "encoder.1.feed.in.weight": 2.0 / 1280, "output.weight": 2.0 / 356, "output.bias": 0,
	} {
		sum := 0.0
		for _, w := range weights[name].Values {
			sum += float64(w * w)
		}
		if got := sum / float64(len(weights[name].Values)); !(math.Abs(got-variance) <= 0.04*variance) {
			t.Errorf("%s has variance %g, want %g", name, got, variance)
		}
	}
	same := func(a, b string) bool { return slices.Equal(weights[a].Values, weights[b].Values) }
	if !same("encoder.0.feed.in.weight", "encoder.1.feed.in.weight") || same("encoder.0.feed.in.weight", "decoder.0.feed.in.weight") {
		t.Error("layers must start identical within a stack, and only there")
	}
}

func TestWarmupCountsSteps(t *testing.T) {
	cfg, _ := config.New("", "wu2021")
	for step, want := range map[int]float64{1: 2.5e-7, 2400: 0.0006, 4000: 0.001, 16000: 0.0005} {
		if got := Rate(cfg, step, 20000); math.Abs(got-want) > 1e-12 {
			t.Errorf("step %d: rate %g, want %g", step, got, want)
		}
	}
	cfg.Schedule = "cosine"
	if middle, last := Rate(cfg, 12000, 19999), Rate(cfg, 19999, 19999); math.Abs(middle-0.0005) > 1e-12 || last <= 0 || last > 1e-9 {
		t.Errorf("cosine: %g halfway, %g at the end", middle, last)
	}
}

func TestMemoryIsFlatOver10000Steps(t *testing.T) {
	var ps Params
	defer ps.Free()
	embed, norm, feed := newEmbedding(&ps, "embed", 10, 16, 1), newLayerNorm(&ps, "norm", 16), newFeedForward(&ps, "feed", 16, 32, 0.1)
	var o *Optimizer
	testenv.Must(t, torch.Run(torch.Job{}, func(s *torch.Scope) {
		ps.Init(s, 1)
		o = NewOptimizer(s, &ps, torch.Float32, 1, tiny)
	}))
	defer o.Free()
	var settled int
	for step := range 11_000 {
		if step == 1000 {
			settled = testenv.LiveMemory(t)
		}
		testenv.Must(t, torch.Run(torch.Job{Grad: true}, func(s *torch.Scope) {
			c, ids := o.Training(s, seeded()), s.Ints(slices.Repeat([]int{1, 2, 3, 4}, 4+step%7), -1)
			o.Backward(c, 0, s.CrossEntropy(feed.forward(c, norm.forward(c, embed.forward(c, ids))), ids, 0.1), 1)
			o.update(s, 0.001)
		}))
	}
	// One leaked activation a step would be 17 MB.
	if grown := testenv.LiveMemory(t) - settled; grown > 4<<10 {
		t.Errorf("memory grew by %d KB", grown)
	}
}
