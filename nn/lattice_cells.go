package nn

import (
	"github.com/viterin/vek/vek32"

	"github.com/flexion/flexion/torch"
)

// meeting is a cell of the grid, by what meets there.
type meeting struct {
	prefix, place int32 // rows of a [cellScorer]'s prefixes and places
	atEnd         bool  // of the source
	inSecondPass  bool
}

// cellScorer chooses among the actions in cells. It works on the host, as the sum over paths and
// the search do, so training and decoding share it on every device.
type cellScorer struct {
	actions
	scope  *torch.Scope
	places torch.Matrix // each place's share of a cell
	// prefixes holds the share that each output so far has: a shift of the place's, and then a gain,
	// by which it can choose what to look at.
	prefixes torch.Matrix
	output   choice
	inBank   []choice     // only with banks
	scratch  torch.Matrix // for two chunks of states

	// inputs are the tensors of the places, of the output's weights and, with banks, of theirs.
	inputs []*torch.Tensor
}

func (l *Lattice) newCellScorer(c *Context, places *torch.Tensor) *cellScorer {
	s := &cellScorer{actions: l.actions, scope: c.Child()}
	onHost := func(x *torch.Tensor) torch.Matrix {
		input, matrix := s.scope.OnHost(x)
		s.inputs = append(s.inputs, input)
		return matrix
	}
	s.places = onHost(places)
	s.output = newChoice(s.scope, onHost(c.weight(l.output.weight)), onHost(c.weight(l.output.bias)).Values())
	if l.banked() {
		weight, bias := onHost(c.weight(l.withinBank.weight)), onHost(c.weight(l.withinBank.bias)).Values()
		for first := 0; first < weight.Rows; first += l.bankSize {
			s.inBank = append(s.inBank, newChoice(s.scope, weight.Slice(first, l.bankSize), bias[first:][:l.bankSize]))
		}
	}
	_, s.scratch = s.scope.NewMatrix(2*chunk, l.cellSize)
	return s
}

func (s *cellScorer) shiftAndGain(prefixes torch.Matrix, m meeting) (shift, gain []float32) {
	both := prefixes.Row(int(m.prefix))
	return both[:len(both)/2], both[len(both)/2:]
}

// states returns those of at most a chunk of cells. They last until the next call.
func (s *cellScorer) states(cells []meeting) torch.Matrix {
	states := s.scratch.Slice(0, len(cells))
	for n, m := range cells {
		shift, gain := s.shiftAndGain(s.prefixes, m)
		state := vek32.Mul_Into(states.Row(n), gain, s.places.Row(int(m.place)))
		vek32.Add_Inplace(state, shift)
	}
	// The rectifier is (x + |x|) / 2, which takes half as long as vek's maximum.
	vek32.Add_Inplace(states.Values(), vek32.Abs_Into(s.scratch.Slice(chunk, len(cells)).Values(), states.Values()))
	vek32.MulNumber_Inplace(states.Values(), 0.5)
	return states
}

// chances returns each action's probability in some cells, in a matrix of a scope. With two passes
// it also returns the logit of landing on each.
func (s *cellScorer) chances(scope *torch.Scope, cells []meeting) (chances torch.Matrix, landings []float32) {
	_, chances = scope.NewMatrix(len(cells), s.count())
	for first := 0; first < len(cells); first += chunk {
		part := cells[first:min(first+chunk, len(cells))]
		logits := chances.Slice(first, len(part))
		s.output.score(logits, s.states(part))
		for n := 0; n < len(part) && s.passes > 1; n++ {
			landings = append(landings, logits.Row(n)[turnAction])
		}
		exponentiate(logits)
		for n, m := range part {
			s.blockIllegal(logits.Row(n), m)
			normalise(logits.Row(n))
		}
	}
	return chances, landings
}

// shares returns the probability of each symbol within a bank, in some cells.
func (s *cellScorer) shares(scope *torch.Scope, cells []meeting, bank int) torch.Matrix {
	_, shares := scope.NewMatrix(len(cells), s.bankSize)
	for first := 0; first < len(cells); first += chunk {
		part := cells[first:min(first+chunk, len(cells))]
		s.inBank[bank].score(shares.Slice(first, len(part)), s.states(part))
	}
	exponentiate(shares)
	for n := range cells {
		normalise(shares.Row(n))
	}
	return shares
}

// cellGradients are those of a scorer's inputs and, last, of its prefixes.
type cellGradients struct {
	tensors          []*torch.Tensor
	places, prefixes torch.Matrix
	output           choiceGradient
	inBank           []choiceGradient
}

func (s *cellScorer) newGradients(scope *torch.Scope) (g cellGradients) {
	zeros := func(rows, columns int) torch.Matrix {
		tensor, matrix := scope.ZeroMatrix(rows, columns)
		g.tensors = append(g.tensors, tensor)
		return matrix
	}
	zeroVector := func(length int) []float32 {
		tensor, matrix := scope.ZeroMatrix(1, length)
		g.tensors = append(g.tensors, scope.Reshape(tensor, length))
		return matrix.Values()
	}
	size := s.places.Columns
	g.places = zeros(s.places.Rows, size)
	g.output = choiceGradient{zeros(s.count(), size), zeroVector(s.count())}
	if s.banked() {
		weight, bias := zeros(s.banks*s.bankSize, size), zeroVector(s.banks*s.bankSize)
		for first := 0; first < weight.Rows; first += s.bankSize {
			g.inBank = append(g.inBank, choiceGradient{weight.Slice(first, s.bankSize), bias[first:][:s.bankSize]})
		}
	}
	g.prefixes = zeros(s.prefixes.Rows, 2*size)
	return g
}

// learn adds to the gradients what comes from one choice in some cells. ofLogits writes the gradient
// of the n-th cell's logits.
func (s *cellScorer) learn(scope *torch.Scope, g cellGradients, c choice, ofChoice choiceGradient, cells []meeting, ofLogits func(n int, to []float32)) {
	_, ofAllLogits := scope.NewMatrix(chunk, len(c.bias))
	_, ofStates := scope.NewMatrix(chunk, s.places.Columns)
	for first := 0; first < len(cells); first += chunk {
		part := cells[first:min(first+chunk, len(cells))]
		clear(ofStates.Values())
		clear(ofAllLogits.Values())
		for n := range part {
			ofLogits(first+n, ofAllLogits.Row(n))
		}
		// A last chunk is padded with rows that have no gradient, so that its products have the usual shape.
		states := s.states(part).Slice(0, chunk)
		clear(states.Values()[len(part)*states.Columns:])
		c.learn(scope, ofChoice, ofStates, ofAllLogits, states)
		vek32.Mul_Inplace(ofStates.Values(), s.slopes(states))
		for n, m := range part {
			s.learnState(g, m, ofStates.Row(n), states.Row(n))
		}
	}
}

// slopes overwrites a chunk of states with the rectifier's slopes: x / (x + ε) is 1 above zero, and 0 there.
func (s *cellScorer) slopes(states torch.Matrix) []float32 {
	const tiny = 1e-30
	vek32.Div_Inplace(states.Values(), vek32.AddNumber_Into(s.scratch.Slice(chunk, chunk).Values(), states.Values(), tiny))
	return states.Values()
}

// learnState passes the gradient of a cell's state on to what met there. product is scratch space.
func (s *cellScorer) learnState(g cellGradients, m meeting, ofState, product []float32) {
	_, gain := s.shiftAndGain(s.prefixes, m)
	ofShift, ofGain := s.shiftAndGain(g.prefixes, m)
	vek32.Add_Inplace(ofShift, ofState)
	vek32.Add_Inplace(ofGain, vek32.Mul_Into(product, ofState, s.places.Row(int(m.place))))
	vek32.Add_Inplace(g.places.Row(int(m.place)), vek32.Mul_Into(product, ofState, gain))
}
