package torch

// LSTMWeights are those of one layer. Their gates are in PyTorch's order: input, forget, cell and output.
type LSTMWeights struct{ Input, Recurrent, InputBias, RecurrentBias *Tensor }

// LSTM runs one layer from zero states. x [tokens, in] holds the first token of each row, then the
// second, and so on. counts says how many rows each step has: those that go on come first. On a card,
// all steps must have all rows.
//
// It returns the hidden states [tokens, hidden], and the last step's cell states.
func (s *Scope) LSTM(x *Tensor, counts []int, w LSTMWeights) (states, lastCells *Tensor) {
	if s.Device == CPU {
		return s.hostLSTM(x, counts, w)
	}
	const biases, layers, dropout, bidirectional, batchFirst = true, 1, 0.0, false, false
	hidden := w.Recurrent.Shape()[1]
	zero := s.Zeros(x.DType(), 1, counts[0], hidden)
	weights := []*Tensor{w.Input, w.Recurrent, w.InputBias, w.RecurrentBias}
	x = s.Reshape(x, len(counts), counts[0], -1)
	out := s.ops(3, "lstm.input", x, []*Tensor{zero, zero}, weights, biases, layers, dropout, s.tracks, bidirectional, batchFirst)
	return s.Reshape(out[0], -1, hidden), s.Reshape(out[2], -1, hidden)
}

// hostLSTM reads all inputs in one product, and then takes the steps in Go. libtorch's LSTM for CPUs
// rearranges its weights and looks for kernels at each call, which takes as long as a small batch does.
func (s *Scope) hostLSTM(x *Tensor, counts []int, w LSTMWeights) (states, lastCells *Tensor) {
	fromInput, gates := s.OnHost(s.Linear(x, w.Input, s.Add(w.InputBias, w.RecurrentBias)))
	weight, recurrent := s.OnHost(w.Recurrent)
	r := recurrence{counts: counts, recurrent: recurrent, gates: gates}
	var cells, squashed *Tensor
	states, r.states = s.NewMatrix(gates.Rows, recurrent.Columns)
	cells, r.cells = s.NewMatrix(gates.Rows, recurrent.Columns)
	squashed, r.squashed = s.NewMatrix(gates.Rows, recurrent.Columns)
	r.forward(s)
	s.Custom([]*Tensor{fromInput, weight}, []*Tensor{states, cells}, []*Tensor{fromInput, weight, states, cells, squashed}, r.backward)
	last := counts[len(counts)-1]
	return s.To(states, x.DType()), s.To(s.Narrow(cells, 0, gates.Rows-last, last), x.DType())
}

// LSTMCell takes two shares of the gates [rows, 4·hidden] and the cell state, and returns the next
// hidden and cell states. On a GPU that is one kernel; the CPU has no such operator.
func (s *Scope) LSTMCell(fromInput, fromHidden, cell *Tensor) (nextHidden, nextCell *Tensor) {
	if s.Device != CPU {
		states := s.ops(3, "_thnn_fused_lstm_cell", fromInput, fromHidden, s.To(cell, fromInput.DType()))
		return states[0], states[1]
	}
	sum, gates := s.OnHost(s.Add(fromInput, fromHidden))
	cell, previous := s.OnHost(cell)
	r := recurrence{gates: gates}
	var squashed *Tensor
	nextHidden, r.states = s.NewMatrix(gates.Rows, previous.Columns)
	nextCell, r.cells = s.NewMatrix(gates.Rows, previous.Columns)
	squashed, r.squashed = s.NewMatrix(gates.Rows, previous.Columns)
	r.step(0, previous)
	s.Custom([]*Tensor{sum, cell}, []*Tensor{nextHidden, nextCell}, []*Tensor{sum, cell, squashed}, func(s *Scope, gradients []*Tensor) []*Tensor {
		g := r.newGradients(s, gradients)
		cellGradient, ofPrevious := s.ZeroMatrix(previous.Rows, previous.Columns)
		r.stepBack(g, 0, previous, ofPrevious)
		return []*Tensor{g.result, cellGradient}
	})
	return s.To(nextHidden, fromInput.DType()), nextCell
}
