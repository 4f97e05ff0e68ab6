package nn

import (
	"cmp"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
)

func init() {
	register(Architecture{
		Architecture: config.Architecture{Name: "lattice", Default: true, Own: []string{"design", "evidence"}, Recipe: latticeRecipe, Fit: fitLattice},
		NewState:     func() State { return new(latticeAlphabet) },
		NewNetwork: func(ps *Params, cfg config.Config, v vocab.Inventory, state State) Network {
			return NewLattice(ps, cfg, v, state.(*latticeAlphabet).Alphabet)
		},
		Recurrent: true,
	})
}

var latticeRecipe = config.Config{
	Width: config.Auto, Hidden: config.Auto, Ensemble: 4,
	Epochs: config.Auto, BatchSize: config.Auto, Bucket: true,
	LearningRate: config.Auto, Warmup: config.Auto, WeightDecay: 0.1, Beta2: 0.98, Clip: 1,
	Dropout: 0.3, Invent: config.Auto, Decompose: true,
	Beam: 4, Seed: 1, Precision: "auto",
	Device: "cpu", // Its steps are too small for a GPU, and each needs the host for its path sum.
}

// latticeDesign is what differs between the compact model and the full one.
type latticeDesign struct {
	prefixSize, cellSize       int
	band                       int // as in [edits.Band]; 0 for the whole grid
	inputDropout, stateDropout float64
}

func designOf(cfg config.Config) latticeDesign {
	if cfg.Design != config.Compact {
		return latticeDesign{prefixSize: cfg.Hidden, cellSize: cfg.Hidden / 2, inputDropout: cfg.Dropout, stateDropout: cfg.Dropout}
	}
	return latticeDesign{
		prefixSize:   cfg.Hidden / 2,
		cellSize:     cfg.Hidden * 3 / 4,
		band:         2,
		inputDropout: cfg.Dropout,
		stateDropout: cfg.Dropout / 2,
	}
}

// mostCompactRows is where the compact design begins to cost accuracy. With evidence, someone is
// waiting for the guesses, so it is used at any size.
const mostCompactRows = 4000

// latticeSizes are the automatic settings that differ between the designs.
type latticeSizes struct {
	width, epochs, batch, rate float64
	schedule                   string
}

// sizesOf is given scaled, which takes the number of rows, in thousands, to a power.
func sizesOf(c *config.Config, scaled func(power float64) float64) latticeSizes {
	const mostEpochs = 240
	if c.Design == config.Full {
		sizes := latticeSizes{width: 96, epochs: 40 * max(scaled(-0.4), scaled(-0.6)), batch: 20 * scaled(0.2), rate: 0.01, schedule: "cosine"}
		if c.Evidence { // A form has many sources to be learnt from.
			sizes.epochs = 46 * scaled(-0.45)
		}
		sizes.epochs = min(sizes.epochs, mostEpochs)
		return sizes
	}
	// Few rows learn more from small batches and wide embeddings than from more epochs.
	sizes := latticeSizes{
		width:    32 * min(max(math.Round(2*scaled(-0.18)), 2), 3),
		epochs:   27 * scaled(-0.125),
		batch:    max(14*min(scaled(0.45), scaled(0.3)), 3),
		rate:     0.012 * min(max(scaled(0.18), 0.6), 1),
		schedule: "trapezoid",
	}
	if c.Evidence {
		sizes.epochs = 44 * min(scaled(-0.25), scaled(-0.55))
	}
	sizes.epochs = min(sizes.epochs, mostEpochs)
	return sizes
}

// fitLattice scales the values that suit 1,000 rows.
func fitLattice(c *config.Config, size config.Size) {
	scaled := func(power float64) float64 { return math.Pow(float64(size.Rows)/1000, power) }
	if size.Rows > mostCompactRows && !c.Evidence {
		c.Design = cmp.Or(c.Design, config.Full)
	}
	c.Design = cmp.Or(c.Design, config.Compact)
	sizes := sizesOf(c, scaled)
	epochs := sizes.epochs
	if c.Epochs == config.Auto {
		// A stage gets as many updates however many words the secondary task has.
		overWords := epochs * float64(size.Rows) / float64(max(size.Rows, size.Words))
		config.FitCount(&c.PretrainEpochs, overWords)
		if c.Setup == config.MultiTask {
			epochs = overWords
		}
		config.FitCount(&c.Epochs, epochs)
	}
	c.Schedule = cmp.Or(c.Schedule, sizes.schedule)
	config.FitCount(&c.Width, sizes.width)
	config.FitCount(&c.BatchSize, sizes.batch)
	if c.Design == config.Compact {
		config.FitCount(&c.Hidden, 128)
	}
	config.FitCount(&c.Hidden, 64*min(max(2, math.Round(2*scaled(0.15))), 4))
	if c.LearningRate == config.Auto {
		c.LearningRate = math.Round(1e4*sizes.rate*min(1, scaled(-0.1))) / 1e4
	}
	// The second pass needs no invented stems to copy new ones, and where it is the rule they cost accuracy.
	if c.Invent == config.Auto && (size.Phones || size.Repeats) {
		c.Invent = 0
	} else if c.Invent == config.Auto {
		c.Invent = math.Round(100*min(max(0.5*scaled(-0.25), 0.5), 0.9)) / 100
	}
}

// latticeAlphabet is a lattice model's state.
type latticeAlphabet struct{ edits.Alphabet }

func (*latticeAlphabet) Key() string { return "alphabet" }

func (a *latticeAlphabet) Learn(data Data) {
	a.Alphabet = edits.NewAlphabet(slices.Concat(data.Examples, data.Secondary))
	if base, ok := data.Base.(*latticeAlphabet); ok {
		a.Alphabet = base.Extend(a.Alphabet, data.BaseSymbols)
	}
}

func (a *latticeAlphabet) Symbols() []int { return slices.Concat(a.Written, a.Rare) }

// Hints implements [Network]. The grid grows with the square of a word's length, which tells only on long words.
func (l *Lattice) Hints() Hints {
	const numbersInAToken, numbersInAWidth = 8000, 64
	inCell := l.count() + l.cellSize
	inPlace := inCell
	if l.banked() {
		inCell += l.bankSize
		inPlace += len(l.written)
	}
	width := l.tag.table.shape[1]
	return Hints{
		Depth: 1,
		Extra: func(e vocab.Example) int {
			return l.passes * (len(e.Source) + 1) * (len(e.Target) + 1) * inCell / numbersInAToken
		},
		RowSize: func(_, sourceLength int) int {
			return max(width, l.passes*(sourceLength+1)*inPlace/numbersInAWidth)
		},
	}
}
