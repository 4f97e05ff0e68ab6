package nn

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

func init() {
	register(Architecture{
		Architecture: config.Architecture{Name: "pointer", Recipe: pointerRecipe},
		NewNetwork: func(ps *Params, cfg config.Config, v vocab.Inventory, _ State) Network {
			return NewPointer(ps, cfg, v)
		},
		Recurrent: true,
	})
}

var pointerRecipe = config.Config{
	Width: 96, Hidden: 128, Ensemble: 2,
	Epochs: 40, BatchSize: 20, Bucket: true,
	LearningRate: 0.005, Schedule: "cosine", Warmup: config.Auto, WeightDecay: 0.1, Beta2: 0.98, Clip: 1,
	Dropout: 0.3, Invent: 0.5, Decompose: true,
	Beam: 4, Seed: 1, Precision: "auto", Device: "auto",
}

// Pointer is an LSTM pointer-generator (See et al. 2017). As in Sharma et al. (2018), the decoder
// attends to the source and to the tags apart. At each step a gate shares the probability between
// generating a symbol and copying the one attended to, which may be one that training never saw.
type Pointer struct {
	symbol                       sourceEmbedding
	tag                          embedding
	rightward, leftward, decoder lstm
	sourceKey, tagKey            linear
	combine, output, gate        linear

	symbols, width int
	dropout        float64
}

// NewPointer registers a pointer-generator.
func NewPointer(ps *Params, cfg config.Config, v vocab.Inventory) *Pointer {
	width := cfg.Width
	hidden := cfg.Hidden
	half := cfg.Hidden / 2
	return &Pointer{
		symbol:    newSourceEmbedding(ps, "symbol", v, 0, width, 0.3),
		tag:       newEmbedding(ps, "tag", v.Tags, width, 0.2),
		rightward: newLSTM(ps, "rightward", width, half),
		leftward:  newLSTM(ps, "leftward", width, half),
		decoder:   newLSTM(ps, "decoder", width+2*half, hidden),
		sourceKey: newDense(ps, "source_key", 2*half, hidden),
		tagKey:    newDense(ps, "tag_key", width, hidden),
		combine:   newDense(ps, "combine", hidden+2*half+width, hidden),
		output:    newDense(ps, "output", hidden, v.Symbols),
		gate:      newDense(ps, "gate", hidden, 1),
		symbols:   v.Symbols,
		width:     width,
		dropout:   cfg.Dropout,
	}
}

// Hints implements [Network].
func (p *Pointer) Hints() Hints { return paddingHints(2 * p.width) }

// attended is something that a decoder attends to, in fp32.
type attended struct {
	keys   *torch.Tensor // [rows, hidden, items]
	values *torch.Tensor // [rows, items, size]
	mask   *torch.Tensor // [rows, 1, items]
}

func newAttended(c *Context, key linear, values *torch.Tensor, lengths []int) attended {
	items := values.Shape()[1]
	mask := slices.Repeat([]float32{blocked}, len(lengths)*items)
	for r, n := range lengths {
		clear(mask[r*items:][:n])
	}
	return attended{
		keys:   c.To(c.Transpose(key.forward(c, values), 1, 2), torch.Float32),
		values: c.To(values, torch.Float32),
		mask:   c.Floats(mask, len(lengths), 1, items),
	}
}

// attend returns the weights [rows, queries, items] and the mixed values [rows, queries, size].
func (a attended) attend(c *Context, queries *torch.Tensor) (weights, mixed *torch.Tensor) {
	scale := 1 / math.Sqrt(float64(queries.Shape()[2]))
	weights = c.Softmax(c.BAddBMM(a.mask, c.To(queries, torch.Float32), a.keys, scale))
	return weights, c.toWorking(c.BMM(weights, a.values))
}

// pointerSource is what a pointer-generator computes once for each input.
type pointerSource struct {
	letters, tags attended
	bundle        *torch.Tensor // [rows, width]: the sum of the tags' vectors
}

func (s pointerSource) tensors() []*torch.Tensor {
	return []*torch.Tensor{s.letters.keys, s.letters.values, s.letters.mask, s.tags.keys, s.tags.values, s.tags.mask, s.bundle}
}

// pointerSourceOf undoes tensors.
func pointerSourceOf(t []*torch.Tensor) pointerSource {
	return pointerSource{
		letters: attended{keys: t[0], values: t[1], mask: t[2]},
		tags:    attended{keys: t[3], values: t[4], mask: t[5]},
		bundle:  t[6],
	}
}

// The places in the decoder's state. The one between them holds its LSTM's cell state.
const (
	hiddenState = 0
	lastContext = 2
)

// encode reads each source and its end. It also returns the decoder's first state: the hidden and
// cell states of its LSTM, and what it last attended to.
func (p *Pointer) encode(c *Context, batch []vocab.Example, show func(row, symbol int) int) (pointerSource, []*torch.Tensor) {
	rows := len(batch)
	sources := make([][]int, rows)
	lengths := make([]int, rows)
	tagCounts := make([]int, rows)
	for r, e := range batch {
		for _, symbol := range e.Source {
			sources[r] = append(sources[r], show(r, symbol))
		}
		lengths[r] = len(e.Source) + 1
		tagCounts[r] = max(len(e.Tags), 1) // A row without tags attends to the padding.
	}
	tagIDs := newGrid(rows, slices.Max(tagCounts))
	for r, e := range batch {
		copy(tagIDs.row(r), e.Tags)
	}
	tags := c.toWorking(p.tag.forward(c, tagIDs.tensor(c)))
	bundle := c.Sum(tags, 1)

	_, ended := shifted(sources, 0) // [positions, rows], with the end symbol after each source
	x := c.dropout(c.Add(c.toWorking(p.symbol.forward(c, ended.tensor(c))), bundle), p.dropout)
	right := p.rightward.forward(c, x)
	left := mirror(c, p.leftward.forward(c, mirror(c, x, lengths)), lengths)
	states := c.Contiguous(c.Transpose(c.dropout(c.Cat(2, right, left), p.dropout), 0, 1)) // [rows, positions, hidden]

	c.showStates(states)
	zero := c.trackGradient(c.Zeros(states.DType(), rows, p.decoder.hidden))
	first := []*torch.Tensor{zero, zero, c.Zeros(states.DType(), rows, states.Shape()[2])}
	return pointerSource{newAttended(c, p.sourceKey, states, lengths), newAttended(c, p.tagKey, tags, tagCounts), bundle}, first
}

// Reads implements [Network].
func (p *Pointer) Reads(e vocab.Example) [][]Token {
	return positionsOf(slices.Concat(e.Source, []int{vocab.End})...)
}

// Embeddings implements [Network].
func (p *Pointer) Embeddings(c *Context) (symbols, tags *torch.Tensor) {
	return p.symbol.vectors(c), c.weight(p.tag.table)
}

// read embeds the symbols [length, rows] that the decoder is fed.
func (p *Pointer) read(c *Context, source pointerSource, previous grid) *torch.Tensor {
	vectors := c.toWorking(p.symbol.embedding.forward(c, previous.tensor(c)))
	return c.dropout(c.Add(vectors, source.bundle), p.dropout)
}

// step moves the state on by one symbol's vector [rows, width], and returns the attention [rows, 1, positions].
func (p *Pointer) step(c *Context, source pointerSource, state []*torch.Tensor, x *torch.Tensor) *torch.Tensor {
	hidden := p.decoder.step(c, state, nil, x, state[lastContext])
	weights, context := source.letters.attend(c, c.Unsqueeze(hidden, 1))
	c.showAttention("attention", weights)
	state[lastContext] = c.Reshape(context, x.Shape()[0], -1)
	return weights
}

// choose takes the decoder's states and contexts [rows, length, size]. It returns the probability of
// generating each symbol [rows, length, symbols], and of copying instead [rows, length, 1].
func (p *Pointer) choose(c *Context, source pointerSource, hidden, contexts *torch.Tensor) (generated, copies *torch.Tensor) {
	_, tags := source.tags.attend(c, hidden)
	x := c.Tanh(p.combine.forward(c, c.dropout(c.Cat(2, hidden, contexts, tags), p.dropout)))
	gate := c.To(p.gate.forward(c, x), torch.Float32)
	symbols := c.Softmax(c.To(p.output.forward(c, x), torch.Float32))
	return c.Mul(symbols, c.Sigmoid(gate)), c.Sigmoid(c.Scale(gate, -1))
}

// Loss implements [Network]: minus the log of the summed probability of generating and of copying each symbol.
func (p *Pointer) Loss(c *Context, batch []vocab.Example) *torch.Tensor {
	show := hideCopied(c, batch, func() float64 { return hiddenShare(p.dropout) })
	source, state := p.encode(c, batch, show)
	shown := make([][]int, len(batch))
	for r, e := range batch {
		for _, symbol := range e.Target {
			shown[r] = append(shown[r], show(r, symbol))
		}
	}
	previous, _ := shifted(shown, vocab.Start)
	var hidden, contexts, attention []*torch.Tensor
	for _, x := range c.Unbind(p.read(c, source, previous)) {
		attention = append(attention, p.step(c, source, state, x))
		hidden = append(hidden, c.Unsqueeze(state[hiddenState], 1))
		contexts = append(contexts, c.Unsqueeze(state[lastContext], 1))
	}
	generated, copies := p.choose(c, source, c.Cat(1, hidden...), c.Cat(1, contexts...))

	rows := len(batch)
	length := previous.rows
	positions := source.letters.values.Shape()[1]
	wanted := newGrid(rows, length)
	counted := make([]float32, rows*length)
	matches := make([]float32, rows*length*positions)
	for r, e := range batch {
		for j, symbol := range slices.Concat(e.Target, []int{vocab.End}) {
			wanted.row(r)[j] = symbol
			counted[r*length+j] = 1
			for i, original := range slices.Concat(e.Source, []int{vocab.End}) {
				if original == symbol {
					matches[(r*length+j)*positions+i] = 1
				}
			}
		}
	}
	byGenerating := c.Gather(generated, c.Ints(wanted.cells, rows, length, 1))
	attendedToIt := c.Sum(c.Mul(c.Cat(1, attention...), c.Floats(matches, rows, length, positions)), 2)
	probability := c.AddMul(byGenerating, copies, c.Unsqueeze(attendedToIt, 2))
	const least = 1e-20 // keeps the log finite
	return c.Scale(c.Dot(c.Reshape(c.Log(c.Shift(probability, least)), -1), c.Floats(counted, -1)), -1)
}

type pointerStepper struct {
	*Pointer
	c      *Context
	batch  []vocab.Example
	memory memory
	state  []*torch.Tensor
}

// Start implements [Network].
func (p *Pointer) Start(c *Context, batch []vocab.Example) search.Stepper {
	source, state := p.encode(c, batch, func(_, symbol int) int { return known(symbol, p.symbols) })
	return &pointerStepper{p, c, batch, newMemory(len(batch), source.tensors()...), state}
}

// Step implements [search.Stepper].
func (s *pointerStepper) Step(parents, symbols []int) []float32 {
	c, rows := s.c, len(parents)
	s.memory.follow(c, parents)
	reorder(c, parents, s.state)
	c.Sweep(slices.Concat(s.memory.tensors, s.state)...)
	source := pointerSourceOf(s.memory.tensors)
	previous := newGrid(1, rows)
	for row, symbol := range symbols {
		previous.cells[row] = known(symbol, s.symbols)
	}
	attention := s.step(c, source, s.state, c.Reshape(s.read(c, source, previous), rows, -1))
	generating, copying := s.choose(c, source, c.Unsqueeze(s.state[hiddenState], 1), c.Unsqueeze(s.state[lastContext], 1))
	generated := c.Peek(generating)
	copied := c.Peek(c.Mul(attention, copying))

	width, positions := symbolsIn(s.batch, s.symbols), len(copied)/rows
	next := make([]float32, rows*width)
	for row := range rows {
		chances := next[row*width:][:width]
		copy(chances, generated[row*s.symbols:][:s.symbols])
		letters := s.batch[s.memory.inputs[row]].Source
		for i, symbol := range letters {
			chances[symbol] += copied[row*positions+i]
		}
		chances[vocab.End] += copied[row*positions+len(letters)]
	}
	return next
}
