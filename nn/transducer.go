package nn

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

func init() {
	register(Architecture{
		Architecture: config.Architecture{
			Name:    "transducer",
			Recipe:  guriel2023Transducer,
			Presets: map[string]config.Config{"guriel2023-transducer": guriel2023Transducer},
		},
		NewNetwork: func(ps *Params, cfg config.Config, v vocab.Inventory, _ State) Network {
			return NewTransducer(ps, cfg, v)
		},
		Recurrent: true,
	})
}

// These are their sizes and epochs. Batches leave a twentieth of the updates, too few for their dropout of 0.5.
var guriel2023Transducer = config.Config{
	Width: 100, Hidden: 200, Ensemble: 1,
	Epochs: 5, BatchSize: 20, EvalEvery: 1,
	LearningRate: 0.01, Schedule: "cosine", Warmup: config.Auto, WeightDecay: 0.3, Beta2: 0.98, Clip: 5,
	Dropout: 0.05,
	Beam:    1, Seed: 1, Precision: "auto", Device: "auto",
}

// Transducer is Makarov and Clematide's (2018) edit transducer, trained on a static oracle. The
// oracle fixes all the decoder's inputs, so in training it runs once over a whole batch.
type Transducer struct {
	edits.Script
	symbol                       sourceEmbedding // then the two actions; an insertion has its symbol's
	tag                          embedding
	absent, slots                *Param
	rightward, leftward, decoder lstm
	output                       linear

	v       vocab.Inventory
	dropout float64
}

// tagWidth is the size of a tag's slot in a bundle's vector.
const tagWidth = 20

// NewTransducer registers a transducer.
func NewTransducer(ps *Params, cfg config.Config, v vocab.Inventory) *Transducer {
	const actions = 2
	width, hidden := cfg.Width, cfg.Hidden
	t := &Transducer{
		Script:    edits.Script{Symbols: v.Symbols, Space: v.Space},
		symbol:    newSourceEmbedding(ps, "symbol", v, actions, width, 1),
		tag:       newEmbedding(ps, "tag", v.Tags, tagWidth, 1),
		absent:    ps.add("tag.absent", constant(0), 1, 1, tagWidth),
		slots:     ps.add("decoder.weight_tags", uniform(1/math.Sqrt(float64(hidden))), v.Tags, tagWidth, 4*hidden),
		rightward: newLSTM(ps, "rightward", width, hidden),
		leftward:  newLSTM(ps, "leftward", width, hidden),
		decoder:   newLSTM(ps, "decoder", 2*hidden+width, hidden),
		output:    newDense(ps, "output", hidden, v.Symbols+actions),
		v:         v,
		dropout:   cfg.Dropout,
	}
	t.output.weight.blocks = []int{v.Symbols, actions}
	t.output.bias.blocks = t.output.weight.blocks
	return t
}

// Hints implements [Network].
func (t *Transducer) Hints() Hints { return paddingHints(t.symbol.table.shape[1]) }

// Reads implements [Network].
func (t *Transducer) Reads(e vocab.Example) [][]Token {
	return positionsOf(slices.Concat([]int{vocab.Start}, e.Source, []int{vocab.End})...)
}

// Embeddings implements [Network].
func (t *Transducer) Embeddings(c *Context) (symbols, tags *torch.Tensor) {
	return t.symbol.vectors(c), c.weight(t.tag.table)
}

// encoded is a batch that the decoder is ready to read.
type encoded struct {
	examples []vocab.Example
	states   *torch.Tensor // [positions, rows, 2·hidden], with the start symbol first
	bundles  *torch.Tensor // [rows, 2·tags]: for each tag, whether it is present and whether absent
	reader   *torch.Tensor // [4·hidden, 2·tags]: the decoder's weights for those
}

func (t *Transducer) encode(c *Context, examples []vocab.Example) encoded {
	rows, lengths := len(examples), make([]int, len(examples))
	for r, e := range examples {
		lengths[r] = len(e.Source) + 2
	}
	ids := newGrid(slices.Max(lengths), rows)
	bundles := slices.Repeat([]float32{0, 1}, rows*t.v.Tags)
	for r, e := range examples {
		for i, symbol := range slices.Concat([]int{vocab.Start}, e.Source, []int{vocab.End}) {
			ids.row(i)[r] = known(symbol, t.Symbols)
		}
		for _, tag := range e.Tags {
			copy(bundles[2*(r*t.v.Tags+tag):], []float32{1, 0})
		}
	}
	table, ordinary := t.symbol.vectors(c), t.Symbols-vocab.Specials
	mean := c.Scale(c.Sum(c.Narrow(table, 0, vocab.Specials, ordinary), 0), 1/float64(ordinary))
	x := c.toWorking(c.Embedding(replaceRows(c, table, vocab.Unknown, c.Unsqueeze(mean, 0)), ids.tensor(c)))
	states := c.Cat(2, t.rightward.forward(c, x), mirror(c, t.leftward.forward(c, mirror(c, x, lengths)), lengths))
	c.showStates(states)

	// A slot holds one of two vectors, so its weights are applied to both, and the decoder reads
	// only which: the same function as reading the slots, with a tenth of the inputs.
	both := c.Cat(1, c.Unsqueeze(c.toWorking(c.weight(t.tag.table)), 1), c.Expand(c.weight(t.absent), t.v.Tags, -1, -1)) // [tags, 2, tagWidth]
	gates := c.Reshape(c.BMM(both, c.weight(t.slots)), 2*t.v.Tags, -1)                                                   // [2·tags, 4·hidden]
	return encoded{examples, states, c.toWorking(c.Floats(bundles, rows, -1)), c.Transpose(gates, 0, 1)}
}

// The legal actions depend on what the pointer is at.
const (
	atSymbol = iota
	atSpecial
	atEnd
	places
)

func (t *Transducer) legality(c *Context) *torch.Tensor {
	var table []float32
	for place := range places {
		row := append(slices.Repeat([]float32{blocked}, vocab.Specials), make([]float32, t.Symbols-vocab.Specials+2)...)
		if place != atSymbol {
			row[t.Copy()] = blocked
		}
		if place == atEnd {
			row[t.Delete()] = blocked
			row[vocab.End] = 0
		}
		table = append(table, row...)
	}
	return c.Floats(table, places, -1)
}

// logits scores the actions that follow previous [length, rows], at the pointers that those led to.
// inputs gives each row's example, and decode runs the decoder.
func (t *Transducer) logits(c *Context, batch encoded, inputs []int, previous, pointers grid, decode func(x *torch.Tensor) *torch.Tensor) *torch.Tensor {
	length, rows := previous.rows, previous.width
	at, place := make([]int, length*rows), make([]int, length*rows)
	for k, pointer := range pointers.cells {
		input := inputs[k%rows]
		at[k] = (pointer+1)*len(batch.examples) + input
		if source := batch.examples[input].Source; pointer == len(source) {
			place[k] = atEnd
		} else if source[pointer] < vocab.Specials {
			place[k] = atSpecial
		}
	}
	x := c.Cat(2, pick(c, batch.states, at, length, rows), c.toWorking(t.symbol.embedding.forward(c, previous.tensor(c))))
	x = decode(c.steadyDropout(x, t.dropout))
	logits := c.To(t.output.forward(c, c.Reshape(c.steadyDropout(x, t.dropout), length*rows, -1)), torch.Float32)
	return c.Add(logits, c.IndexSelect(t.legality(c), 0, c.Ints(place, -1)))
}

// Loss implements [Network]: the cross-entropy of the oracle's actions.
func (t *Transducer) Loss(c *Context, examples []vocab.Example) *torch.Tensor {
	scripts := make([][]int, len(examples))
	inputs := make([]int, len(examples))
	for r, e := range examples {
		scripts[r] = t.Steps(e.Source, e.Target)
		inputs[r] = r
	}
	previous, next := shifted(scripts, t.Copy())
	pointers := newGrid(next.rows, next.width)
	for r, script := range scripts {
		for j, action := range script {
			pointers.row(j + 1)[r] = t.Advance(pointers.row(j)[r], action)
		}
	}
	batch := t.encode(c, examples)
	logits := t.logits(c, batch, inputs, previous, pointers, func(x *torch.Tensor) *torch.Tensor {
		x = c.Cat(2, x, c.Expand(batch.bundles, next.rows, -1, -1))
		states, _ := t.decoder.run(c, x, c.Cat(1, c.weight(t.decoder.input.weight), batch.reader))
		return states
	})
	return c.CrossEntropy(logits, c.Ints(next.cells, -1), 0)
}

type transducerStepper struct {
	*Transducer
	c        *Context
	batch    encoded
	state    []*torch.Tensor
	tags     memory // what the bundles add to the decoder's gates
	pointers []int  // of each row
}

// Start implements [Network]. Its stepper scores actions.
func (t *Transducer) Start(c *Context, examples []vocab.Example) search.Stepper {
	rows, batch := len(examples), t.encode(c, examples)
	zero := c.Zeros(torch.Float32, rows, t.decoder.hidden)
	return &transducerStepper{t, c, batch, []*torch.Tensor{zero, zero}, newMemory(rows, c.Linear(batch.bundles, batch.reader, nil)), make([]int, rows)}
}

// Step implements [search.Stepper].
func (s *transducerStepper) Step(parents, actions []int) []float32 {
	c := s.c
	previous := newGrid(1, len(parents))
	pointers := newGrid(1, len(parents))
	for row, parent := range parents {
		pointers.cells[row] = s.Advance(s.pointers[parent], actions[row])
		previous.cells[row] = actions[row]
		if actions[row] == vocab.Start {
			previous.cells[row] = s.Copy() // of the start symbol
		}
	}
	s.pointers = pointers.cells
	if c.Watch != nil {
		chances := make([]float32, s.batch.states.Shape()[0])
		chances[1+s.pointers[0]] = 1
		c.showPlace(chances, 1)
	}
	s.tags.follow(c, parents)
	reorder(c, parents, s.state)
	c.Sweep(slices.Concat(s.state, s.tags.tensors, []*torch.Tensor{s.batch.states})...)
	return c.Values(c.Softmax(s.logits(c, s.batch, s.tags.inputs, previous, pointers, func(x *torch.Tensor) *torch.Tensor {
		return s.decoder.step(c, s.state, s.tags.tensors[0], c.Reshape(x, len(parents), -1))
	})))
}
