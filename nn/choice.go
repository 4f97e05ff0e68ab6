package nn

import (
	"github.com/viterin/vek/vek32"

	"github.com/flexion/flexion/torch"
)

// choice is a softmax layer that Go computes on the host, a few cells at a time, so that they stay in the cache.
type choice struct {
	weight, transposed torch.Matrix // [options, cell size], and the other way
	bias               []float32
}

// chunk is how many cells go through a choice together.
const chunk = 48

func newChoice(s *torch.Scope, weight torch.Matrix, bias []float32) choice {
	return choice{weight, s.Transposed(weight), bias}
}

// score writes the logits of some states.
func (c choice) score(logits, states torch.Matrix) {
	for row := range logits.Rows {
		copy(logits.Row(row), c.bias)
	}
	logits.AddProduct(states, c.transposed)
}

// exponentiate turns each row of logits into numbers that are in proportion to their probabilities.
func exponentiate(logits torch.Matrix) {
	for row := range logits.Rows {
		vek32.SubNumber_Inplace(logits.Row(row), vek32.Max(logits.Row(row)))
	}
	torch.Exp(logits.Values())
}

// normalise makes some numbers sum to 1.
func normalise(x []float32) { vek32.MulNumber_Inplace(x, 1/vek32.Sum(x)) }

// choiceGradient sums the gradients of a choice's weights.
type choiceGradient struct {
	weight torch.Matrix
	bias   []float32
}

// learn takes the gradient of some states' logits. It adds to those of the weights and of the states.
func (c choice) learn(s *torch.Scope, g choiceGradient, ofStates, ofLogits, states torch.Matrix) {
	ofStates.AddProduct(ofLogits, c.weight)
	g.weight.AddProduct(s.Transposed(ofLogits), states)
	for row := range ofLogits.Rows {
		vek32.Add_Inplace(g.bias, ofLogits.Row(row))
	}
}
