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
		Architecture: config.Architecture{
			Name:    "lstm",
			Own:     []string{"teacher-forcing"},
			Recipe:  guriel2023LSTM,
			Presets: map[string]config.Config{"guriel2023-lstm": guriel2023LSTM},
		},
		NewNetwork: func(ps *Params, cfg config.Config, v vocab.Inventory, _ State) Network {
			return NewEncoderDecoder(ps, cfg, v)
		},
		Recurrent: true,
	})
}

var guriel2023LSTM = config.Config{
	Width: 300, Hidden: 256, Ensemble: 1,
	Epochs: 50, BatchSize: 32, EvalEvery: 1,
	LearningRate: 0.0003, Schedule: "plateau", Beta2: 0.999, Clip: 1,
	Dropout: 0.1, TeacherForcing: 0.5,
	Beam: 1, Seed: 1, Precision: "auto", Device: "auto",
}

// EncoderDecoder is the LSTM with global attention of Silfverberg and Hulden (2018).
type EncoderDecoder struct {
	source                       sourceEmbedding
	target                       embedding
	rightward, leftward, decoder lstm
	firstHidden, firstCell       linear
	key, output                  linear

	v                       vocab.Inventory
	dropout, teacherForcing float64
}

// NewEncoderDecoder registers an LSTM encoder-decoder.
func NewEncoderDecoder(ps *Params, cfg config.Config, v vocab.Inventory) *EncoderDecoder {
	width, hidden := cfg.Width, cfg.Hidden
	return &EncoderDecoder{
		source:         newSourceEmbedding(ps, "source", v, v.Tags, width, 1),
		target:         newEmbedding(ps, "target", v.Symbols, width, 1),
		rightward:      newLSTM(ps, "rightward", width, hidden),
		leftward:       newLSTM(ps, "leftward", width, hidden),
		decoder:        newLSTM(ps, "decoder", 2*hidden+width, hidden),
		firstHidden:    newDense(ps, "first_hidden", 2*hidden, hidden),
		firstCell:      newDense(ps, "first_cell", 2*hidden, hidden),
		key:            newDense(ps, "key", 2*hidden, hidden),
		output:         newDense(ps, "output", hidden, v.Symbols),
		v:              v,
		dropout:        cfg.Dropout,
		teacherForcing: cfg.TeacherForcing,
	}
}

// Hints implements [Network].
func (m *EncoderDecoder) Hints() Hints { return paddingHints(m.target.table.shape[1]) }

// positions lays out an example: start, source tags, divider, source, divider, target tags, end.
// A position holds one row of the source's table, or all those of a bundle of features.
func (m *EncoderDecoder) positions(e vocab.Example) [][]int {
	divider := []int{m.v.Symbols} // the padding tag's row, which has no other use
	var tags [2][][]int
	for _, tag := range e.Tags {
		side := 1
		if m.v.OfSource[tag] {
			side = 0
		}
		tags[side] = append(tags[side], []int{m.v.Symbols + tag})
	}
	var source [][]int
	open := false
	for _, symbol := range e.Source {
		switch {
		case symbol == m.v.Separator:
		case open:
			source[len(source)-1] = append(source[len(source)-1], known(symbol, m.v.Symbols))
		default:
			source = append(source, []int{known(symbol, m.v.Symbols)})
		}
		open = m.v.Separator >= 0 && symbol != m.v.Separator && symbol != vocab.Inflect && symbol != vocab.Secondary
	}
	return slices.Concat([][]int{{vocab.Start}}, tags[0], [][]int{divider}, source, [][]int{divider}, tags[1], [][]int{{vocab.End}})
}

// Reads implements [Network]. A divider is the tag 0.
func (m *EncoderDecoder) Reads(e vocab.Example) (positions [][]Token) {
	for _, rows := range m.positions(e) {
		var tokens []Token
		for _, row := range rows {
			token := Token{Number: row}
			if row >= m.v.Symbols {
				token = Token{row - m.v.Symbols, true}
			}
			tokens = append(tokens, token)
		}
		positions = append(positions, tokens)
	}
	return positions
}

// Embeddings implements [Network].
func (m *EncoderDecoder) Embeddings(c *Context) (symbols, tags *torch.Tensor) {
	return m.source.withTags(c, m.v.Symbols)
}

// embed returns the vectors [n, width] of the batch's symbols and tags, each position's share of
// each [positions, rows, n], and each row's length. A batch has far fewer of them than a vector has
// numbers, so the encoder reads the shares.
func (m *EncoderDecoder) embed(c *Context, examples []vocab.Example) (shares, vectors *torch.Tensor, lengths []int) {
	const unit = 32 // oneDNN compiles a kernel for each shape.
	rows := len(examples)
	laid := make([][][]int, rows)
	var ids []int
	for r, e := range examples {
		laid[r] = m.positions(e)
		ids = append(ids, slices.Concat(laid[r]...)...)
		lengths = append(lengths, len(laid[r]))
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	n := len(ids)/unit*unit + unit - 1 // The encoder adds an input.
	cells := make([]float32, slices.Max(lengths)*rows*n)
	for r := range laid {
		for i, group := range laid[r] {
			for _, id := range group {
				k, _ := slices.BinarySearch(ids, id)
				cells[(i*rows+r)*n+k] += 1 / float32(len(group))
			}
		}
	}
	vectors = m.source.forward(c, c.Ints(append(ids, make([]int, n-len(ids))...), n))
	return c.toWorking(c.Floats(cells, -1, rows, n)), c.toWorking(vectors), lengths
}

// encode returns the decoder's first state, and what it attends to: keys [rows, hidden, positions],
// values [rows, positions, 2·hidden] and the mask of padding [rows, 1, positions].
func (m *EncoderDecoder) encode(c *Context, examples []vocab.Example) (state, source []*torch.Tensor) {
	x, vectors, lengths := m.embed(c, examples)
	right, rightHidden, rightCell := m.rightward.toEnd(c, x, vectors, lengths)
	left, leftHidden, leftCell := m.leftward.toEnd(c, mirror(c, x, lengths), vectors, lengths)
	values := c.Contiguous(c.Transpose(c.Cat(2, right, mirror(c, left, lengths)), 0, 1))
	c.showStates(values)
	query := newGrid(len(examples), 1)
	owners := newGrid(len(examples), slices.Max(lengths))
	for r, n := range lengths {
		query.cells[r] = 1
		copy(owners.row(r), slices.Repeat([]int{1}, n))
	}
	hidden := m.firstHidden.forward(c, c.Cat(1, rightHidden, leftHidden))
	cell := m.firstCell.forward(c, c.toWorking(c.Cat(1, rightCell, leftCell)))
	keys := c.Transpose(m.key.forward(c, values), 1, 2)
	mask := attentionMask(c, query.tensor(c), owners.tensor(c), 1, false)
	return []*torch.Tensor{hidden, cell}, []*torch.Tensor{c.forOneQuery(keys), c.forOneQuery(values), c.forOneQuery(mask)}
}

// step attends with the state, moves it on by the previous symbols' vectors [rows, width], and returns the new one.
func (m *EncoderDecoder) step(c *Context, state []*torch.Tensor, keys, values *steady, mask, previous *torch.Tensor) *torch.Tensor {
	state[0] = c.dropout(state[0], m.dropout)
	scores := keys.times(c, c.Unsqueeze(c.forOneQuery(state[0]), 1), mask)
	weights := c.Softmax(scores)
	c.showAttention("attention", weights)
	context := c.Reshape(values.times(c, weights, nil), -1, 2*m.decoder.hidden)
	return m.decoder.step(c, state, nil, context, previous)
}

func (m *EncoderDecoder) keyScale() float64 { return 1 / math.Sqrt(float64(m.decoder.hidden)) }

// Loss implements [Network]: cross-entropy, with the decoder at some steps reading its own guesses.
func (m *EncoderDecoder) Loss(c *Context, examples []vocab.Example) *torch.Tensor {
	state, source := m.encode(c, examples)
	targets := make([][]int, len(examples))
	for r, e := range examples {
		targets[r] = e.Target
	}
	previous, next := shifted(targets, vocab.Start)
	keys := c.steady(source[0], m.keyScale())
	values := c.steady(source[1], 1)
	state = c.enterLoop(state...)
	read := c.lookUpInLoop(m.target, previous.tensor(c))
	states := make([]*torch.Tensor, next.rows)
	for j := range states {
		var guesses *torch.Tensor
		if j > 0 && c.chance(1-m.teacherForcing) {
			guesses = c.ArgMax(m.output.forward(c, states[j-1]))
		}
		states[j] = m.step(c, state, keys, values, source[2], read(j, guesses))
	}
	return c.CrossEntropy(c.To(m.output.forward(c, c.Cat(0, states...)), torch.Float32), c.Ints(next.cells, -1), 0)
}

type encoderDecoderStepper struct {
	*EncoderDecoder
	c      *Context
	state  []*torch.Tensor
	memory memory
}

// Start implements [Network].
func (m *EncoderDecoder) Start(c *Context, examples []vocab.Example) search.Stepper {
	state, source := m.encode(c, examples)
	return &encoderDecoderStepper{m, c, state, newMemory(len(examples), source...)}
}

// Step implements [search.Stepper].
func (s *encoderDecoderStepper) Step(parents, symbols []int) []float32 {
	c := s.c
	s.memory.follow(c, parents)
	reorder(c, parents, s.state)
	c.Sweep(slices.Concat(s.memory.tensors, s.state)...)
	source := s.memory.tensors
	previous := s.target.forward(c, c.Ints(symbols, -1))
	hidden := s.step(c, s.state, c.steady(source[0], s.keyScale()), c.steady(source[1], 1), source[2], previous)
	return c.Values(c.Softmax(s.output.forward(c, hidden)))
}
