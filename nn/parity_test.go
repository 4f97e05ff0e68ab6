package nn

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/flexion/flexion/internal/tensorfile"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// The sizes and examples of testdata/generate.py.
const testSymbols, testTags = 13, 4

var (
	tiny         = config.Config{Width: 8, Hidden: 12, Heads: 2, Layers: 2, Smoothing: 0.1, Clip: 1, WeightDecay: 0.1, Beta2: 0.98, TeacherForcing: 1}
	inventory    = vocab.Inventory{Symbols: testSymbols, Tags: testTags, OfSource: []bool{false, true, false, false}, Space: -1, Separator: -1}
	withPhonemes = vocab.Inventory{Symbols: testSymbols, Tags: testTags, Space: -1, Features: 5, Bundles: [][]int{{1, 2, 4}, {1, 3, 4}, {2, 3, 1}, {2, 4, 4}, {3, 4, 4}, {3, 2, 1}}}
	sample       = []vocab.Example{
		{Source: []int{7, 8, 9}, Tags: []int{1, 3}, Target: []int{7, 8, 10, 11}},
		{Source: []int{12}, Tags: []int{2}, Target: []int{12, 12}},
		{Source: []int{9, 10, 11, 12, 7}, Tags: []int{3, 2, 1}, Target: []int{8}},
		{Source: []int{8, 8}, Target: []int{9, 10, 11, 12, 7, 8}},
		{Source: []int{10, 7, 11}, Tags: []int{1}, Target: []int{11, 7, 10}},
	}
)

func fixture(t *testing.T, name string) map[string]tensorfile.Tensor {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".safetensors")
	if err != nil {
		t.Fatal(err)
	}
	file, err := tensorfile.Read(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return file.Tensors
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// train runs f with ps ready for training. With no weights given, they are drawn.
func train(t *testing.T, ps *Params, weights map[string]tensorfile.Tensor, dtype torch.DType, f func(*Context, *Optimizer)) {
	t.Helper()
	defer ps.Free()
	err := torch.Run(torch.Job{Grad: true}, func(s *torch.Scope) {
		if weights == nil {
			ps.Init(s, 1)
		} else if err := ps.Load(s, "", weights); err != nil {
			t.Error(err)
			return
		}
		o := NewOptimizer(s, ps, dtype, 2, tiny)
		defer o.Free()
		f(o.Training(s, seeded()), o)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// gather returns the summed gradient, and forgets it.
func (o *Optimizer) gather(s *torch.Scope) *torch.Tensor {
	for lane := range o.lanes {
		o.Gather(s, lane)
	}
	for lane := range o.lanes {
		o.lanes[lane].used = false
	}
	return o.lanes[0].flat
}

func (o *Optimizer) update(s *torch.Scope, rate float64) {
	for lane := range o.lanes {
		o.Gather(s, lane)
	}
	for lane := range o.lanes {
		o.Apply(s, lane, rate)
	}
}

// near compares to within a share of the largest wanted value.
func near(t *testing.T, name string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%s: %d values, want %d", name, len(got), len(want))
		return
	}
	scale := 0.01
	for _, w := range want {
		scale = max(scale, math.Abs(float64(w)))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*scale) {
			t.Errorf("%s[%d] = %g, want %g", name, i, got[i], want[i])
			return
		}
	}
}

type forward func(c *Context, x, memory *torch.Tensor) *torch.Tensor

func TestLayersMatchPyTorch(t *testing.T) {
	mask := func(c *Context, keys int, causal bool) *torch.Tensor {
		return attentionMask(c, newGrid(2, 3).tensor(c), newGrid(2, keys).tensor(c), tiny.Heads, causal)
	}
	unary := func(f func(*Context, *torch.Tensor) *torch.Tensor) forward {
		return func(c *Context, x, _ *torch.Tensor) *torch.Tensor { return f(c, x) }
	}
	for name, build := range map[string]func(*Params) forward{
		"linear": func(ps *Params) forward { return unary(newLinear(ps, "linear", 8, 12, nil).forward) },
		"norm":   func(ps *Params) forward { return unary(newLayerNorm(ps, "norm", 8).forward) },
		"feed":   func(ps *Params) forward { return unary(newFeedForward(ps, "feed", 8, 12, 0).forward) },
		"embedding": func(ps *Params) forward {
			e := newEmbedding(ps, "embedding", testSymbols, 8, 1)
			return func(c *Context, _, _ *torch.Tensor) *torch.Tensor { return e.forward(c, c.Ints([]int{3, 0, 3, 9}, -1)) }
		},
		"lstm": func(ps *Params) forward {
			l := newLSTM(ps, "lstm", 8, 12)
			return func(c *Context, x, _ *torch.Tensor) *torch.Tensor { return l.forward(c, c.Reshape(x, 2, 3, 8)) }
		},
		"attention": func(ps *Params) forward {
			qkv, a := newProjection(ps, "self.qkv", 8, 3), newAttention(ps, "self", 8, tiny.Heads, 0)
			return func(c *Context, x, _ *torch.Tensor) *torch.Tensor {
				parts := a.split(c, qkv.forward(c, x), 2)
				return a.forward(c, parts[0], parts[1], parts[2], mask(c, 3, true))
			}
		},
		"encoder": func(ps *Params) forward {
			l := newEncoderLayer(ps, "encoder", tiny)
			return func(c *Context, x, _ *torch.Tensor) *torch.Tensor { return l.forward(c, x, mask(c, 3, false), 2) }
		},
		"decoder": func(ps *Params) forward {
			l := newDecoderLayer(ps, "decoder", tiny)
			return func(c *Context, x, memory *torch.Tensor) *torch.Tensor {
				return l.forward(c, x, nil, l.remember(c, memory, 2), mask(c, 3, true), mask(c, 4, false))
			}
		},
		"phonemes": func(ps *Params) forward {
			e := newSourceEmbedding(ps, "source", withPhonemes, 2, 8, 1)
			return func(c *Context, _, _ *torch.Tensor) *torch.Tensor {
				return e.forward(c, c.Ints([]int{1, 7, 12, 7, 9, 14}, -1))
			}
		},
		"encoder_decoder": func(ps *Params) forward {
			grouped := inventory
			grouped.Separator = 8
			m := NewEncoderDecoder(ps, tiny, grouped)
			return func(c *Context, _, _ *torch.Tensor) *torch.Tensor { return m.Loss(c, sample) }
		},
		"transformer": func(ps *Params) forward {
			m := NewTransformer(ps, tiny, inventory)
			return func(c *Context, _, _ *torch.Tensor) *torch.Tensor { return m.Loss(c, sample) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			var ps Params
			want, f := fixture(t, name), build(&ps)
			train(t, &ps, want, torch.Float32, func(c *Context, _ *Optimizer) {
				leaves := map[string]*torch.Tensor{}
				for _, p := range ps.list {
					leaves[p.name] = p.leaf
				}
				for _, input := range []string{"x", "memory"} {
					if tensor, ok := want[input]; ok {
						leaves[input] = c.Leaf(c.Floats(tensor.Values, -1, tiny.Width))
					}
				}
				for name, leaf := range leaves {
					output := f(c, leaves["x"], leaves["memory"])
					near(t, "output", c.Values(output), want["output"].Values, 1e-5)
					probed := c.Sum(c.Mul(output, c.Floats(want["probe"].Values, output.Shape()...)))
					near(t, "gradient of "+name, c.Values(c.gradients(probed, []*torch.Tensor{leaf})[0]), want["grad."+name].Values, 1e-4)
				}
			})
		})
	}
}

func TestOptimizerMatchesPyTorch(t *testing.T) {
	var ps Params
	want, layer := fixture(t, "adamw"), newLinear(&ps, "linear", 8, 12, nil)
	train(t, &ps, want, torch.Float32, func(c *Context, o *Optimizer) {
		x := c.Floats(want["x"].Values, -1, 8)
		for range 5 {
			y := layer.forward(c, x)
			o.Backward(c, 0, c.Sum(c.Mul(y, y)), 1)
			o.update(c.Scope, 0.05)
		}
		near(t, "output after five updates", c.Values(layer.forward(c, x)), want["output"].Values, 1e-5)
	})
}

func TestTheAttentionThatIsShownMatchesPyTorch(t *testing.T) {
	grouped := inventory
	grouped.Separator = 8
	for name, build := range map[string]func(*Params) Network{
		"transformer":     func(ps *Params) Network { return NewTransformer(ps, tiny, inventory) },
		"encoder_decoder": func(ps *Params) Network { return NewEncoderDecoder(ps, tiny, grouped) },
	} {
		var ps Params
		network := build(&ps)
		shown := map[string][]float32{}
		train(t, &ps, fixture(t, name), torch.Float32, func(training *Context, _ *Optimizer) {
			d := search.Direction{Sources: [][]int{sample[0].Source}, Start: func([]int) search.Stepper {
				c := Predicting(training.Child())
				c.Watch = func(sight Sight) { shown[sight.Name] = append(shown[sight.Name], sight.Values...) }
				return network.Start(c, sample[:1])
			}}
			d.Follow(0, slices.Concat(sample[0].Target, []int{vocab.End}))
		})
		for layer, want := range fixture(t, name+"_attention") {
			near(t, name+" "+layer, shown[layer], want.Values, 1e-5)
		}
	}
}
