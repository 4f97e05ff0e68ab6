package torch

import "github.com/viterin/vek/vek32"

// recurrence is the part of an LSTM that goes a step at a time. Its matrices have a row for each token.
type recurrence struct {
	counts    []int
	recurrent Matrix // the weights
	gates     Matrix // at first the inputs' share of them
	cells     Matrix
	squashed  Matrix // the hyperbolic tangent of the cells
	states    Matrix
}

func (r recurrence) forward(s *Scope) {
	recurrent := s.Transposed(r.recurrent)
	_, zeros := s.ZeroMatrix(r.counts[0], r.cells.Columns)
	r.step(0, zeros)
	before, first := 0, r.counts[0] // the first tokens of the step before, and of this one
	for _, rows := range r.counts[1:] {
		r.gates.Slice(first, rows).AddProduct(r.states.Slice(before, rows), recurrent)
		r.step(first, r.cells.Slice(before, rows))
		before = first
		first += rows
	}
}

// step finds the states of some tokens, from the first on, whose gates are summed. previous has a cell for each.
func (r recurrence) step(first int, previous Matrix) {
	rows := previous.Rows
	activate(r.gates.Slice(first, rows))
	for row := range rows {
		updateCell(r.cells.Row(first+row), previous.Row(row), r.gates.Row(first+row))
	}
	squashed := r.squashed.Slice(first, rows).Values()
	copy(squashed, r.cells.Slice(first, rows).Values())
	tanh(squashed)
	for token := first; token < first+rows; token++ {
		_, _, _, output := quarters(r.gates.Row(token))
		vek32.Mul_Into(r.states.Row(token), output, r.squashed.Row(token))
	}
}

func quarters(gates []float32) (input, forget, candidate, output []float32) {
	n := len(gates) / 4
	return gates[:n], gates[n:][:n], gates[2*n:][:n], gates[3*n:][:n]
}

func updateCell(cell, previous, gates []float32) {
	input, forget, candidate, _ := quarters(gates)
	cell = cell[:len(input)]
	previous = previous[:len(input)]
	for i := range input {
		cell[i] = forget[i]*previous[i] + input[i]*candidate[i]
	}
}

// activate takes the sigmoid of each gate, and the hyperbolic tangent of the candidates, which is 2σ(2x) - 1.
func activate(gates Matrix) {
	for row := range gates.Rows {
		_, _, candidate, _ := quarters(gates.Row(row))
		vek32.MulNumber_Inplace(candidate, 2)
	}
	sigmoid(gates.Values(), 1)
	for row := range gates.Rows {
		_, _, candidate, _ := quarters(gates.Row(row))
		stretch(candidate)
	}
}

// sigmoid overwrites x with σ(slope·x).
func sigmoid(x []float32, slope float32) {
	vek32.MulNumber_Inplace(x, -slope)
	Exp(x)
	vek32.AddNumber_Inplace(x, 1)
	vek32.Inv_Inplace(x)
}

func tanh(x []float32) {
	sigmoid(x, 2)
	stretch(x)
}

// stretch takes numbers from between 0 and 1 to between -1 and 1.
func stretch(x []float32) {
	vek32.MulNumber_Inplace(x, 2)
	vek32.SubNumber_Inplace(x, 1)
}

// recurrenceGradients are those of a recurrence's matrices. Each step adds to those of the one before it.
type recurrenceGradients struct {
	gates, cells, states Matrix
	result               *Tensor // that gates views
}

// newGradients starts from those of the states and the cells as outputs.
func (r recurrence) newGradients(s *Scope, ofOutputs []*Tensor) (g recurrenceGradients) {
	copyOf := func(gradient *Tensor) Matrix {
		_, m := s.ZeroMatrix(r.cells.Rows, r.cells.Columns)
		if gradient != nil {
			copy(m.Values(), s.Peek(gradient))
		}
		return m
	}
	g.states = copyOf(ofOutputs[0])
	g.cells = copyOf(ofOutputs[1])
	g.result, g.gates = s.NewMatrix(r.gates.Rows, r.gates.Columns)
	return g
}

// backward implements [Backward], from the states and cells to the inputs' share of the gates and the weights.
func (r recurrence) backward(s *Scope, gradients []*Tensor) []*Tensor {
	g := r.newGradients(s, gradients)
	statesRead, read := s.ZeroMatrix(r.states.Rows, r.states.Columns) // by each token
	first := r.states.Rows
	for step := len(r.counts) - 1; step > 0; step-- {
		rows := r.counts[step]
		first -= rows
		before := first - r.counts[step-1]
		r.stepBack(g, first, r.cells.Slice(before, rows), g.cells.Slice(before, rows))
		g.states.Slice(before, rows).AddProduct(g.gates.Slice(first, rows), r.recurrent)
		copy(read.Slice(first, rows).Values(), r.states.Slice(before, rows).Values())
	}
	_, unused := s.ZeroMatrix(first, r.cells.Columns)
	r.stepBack(g, 0, read.Slice(0, first), unused) // The first step read zeros.
	return []*Tensor{g.result, s.MM(s.Transpose(g.result, 0, 1), statesRead)}
}

// stepBack finds the gradient of a step's gates, and adds to that of the cells before it.
func (r recurrence) stepBack(g recurrenceGradients, first int, previous, ofPrevious Matrix) {
	for row := range previous.Rows {
		r.tokenBack(g, first+row, previous.Row(row), ofPrevious.Row(row))
	}
}

func (r recurrence) tokenBack(g recurrenceGradients, token int, previous, ofPrevious []float32) {
	input, forget, candidate, output := quarters(r.gates.Row(token))
	n := len(input)
	ofInput, ofForget, ofCandidate, ofOutput := quarters(g.gates.Row(token)[:4*n])
	squashed, ofState, ofCell := r.squashed.Row(token)[:n], g.states.Row(token)[:n], g.cells.Row(token)[:n]
	previous = previous[:n]
	ofPrevious = ofPrevious[:n]
	for i := range input {
		throughOutput := ofState[i] * output[i]
		whole := ofCell[i] + throughOutput*(1-squashed[i]*squashed[i])
		throughInput, throughForget := whole*input[i], whole*forget[i]
		ofOutput[i] = throughOutput * squashed[i] * (1 - output[i])
		ofInput[i] = throughInput * candidate[i] * (1 - input[i])
		ofCandidate[i] = throughInput * (1 - candidate[i]*candidate[i])
		ofForget[i] = throughForget * previous[i] * (1 - forget[i])
		ofPrevious[i] += throughForget
	}
}

// Exp overwrites x with its exponential, which it keeps between 1e-35 and 1e35.
func Exp(x []float32) {
	// vek's kernel is wrong a little beyond these bounds. Looking is faster than clamping.
	const most = 80
	if vek32.Min(x) < -most || vek32.Max(x) > most {
		vek32.MaximumNumber_Inplace(x, -most)
		vek32.MinimumNumber_Inplace(x, most)
	}
	vek32.Exp_Inplace(x)
}
