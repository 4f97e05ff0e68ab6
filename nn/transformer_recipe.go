package nn

import (
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/vocab"
)

func init() {
	register(Architecture{
		Architecture: config.Architecture{
			Name:    "transformer",
			Own:     []string{"layers", "heads", "smoothing", "cuda-graphs"},
			Recipe:  transformerSmall,
			Presets: map[string]config.Config{"wu2021": wu2021, "transformer-small": transformerSmall},
			Check:   checkTransformer,
		},
		NewNetwork: func(ps *Params, cfg config.Config, v vocab.Inventory, _ State) Network {
			return NewTransformer(ps, cfg, v)
		},
	})
}

// This is the recipe of Wu et al. (2021), as Purushothama et al. (2024) run it.
var wu2021 = config.Config{
	Width: 256, Hidden: 1024, Layers: 4, Heads: 4, Ensemble: 1,
	Epochs: 800, BatchSize: 400, EvalEvery: 16,
	LearningRate: 0.001, Schedule: "inverse-sqrt", Warmup: 4000, Beta2: 0.98, Clip: 1,
	Dropout: 0.3, Smoothing: 0.1,
	Beam: 1, Seed: 1, Precision: "auto", Device: "auto", CUDAGraphs: true,
}

// More members repay their time better than more epochs.
var transformerSmall = config.Config{
	Width: 128, Hidden: 512, Layers: 2, Heads: 4, Ensemble: 4,
	Epochs: 100, BatchSize: 32, EvalEvery: 25,
	LearningRate: 0.004, Schedule: "cosine", Warmup: 400, WeightDecay: 0.1, Beta2: 0.98, Clip: 1,
	Dropout: 0.03, Smoothing: 0.1, Invent: 0.8, Decompose: true,
	Beam: 4, Seed: 1, Precision: "auto", Device: "auto", CUDAGraphs: true,
}

func checkTransformer(c config.Config) error {
	if c.Width%c.Heads != 0 || c.Width%2 != 0 {
		return fault.Setting.Errorf("%v must be even and a multiple of %v", fault.Option("width"), fault.Option("heads"))
	}
	return nil
}

// Hints implements [Network].
func (t *Transformer) Hints() Hints {
	return Hints{
		Packs: true,
		Depth: min(max(len(t.encoder)/2, 1), 2),
		RowSize: func(beam, _ int) int {
			if beam > 1 { // Each path holds every layer's keys and values.
				return 2 * t.width
			}
			return t.width
		},
	}
}
