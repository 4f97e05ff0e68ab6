// Package loglinear fits the weights by which a choice is made among options that have features.
package loglinear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Choice is some options, each with its features, of which some are right.
type Choice struct {
	Options [][]float64
	Right   []bool
	Weight  float64
}

// Softmax turns scores into shares.
func Softmax(scores []float64) []float64 {
	total := floats.LogSumExp(scores)
	for i := range scores {
		scores[i] = math.Exp(scores[i] - total)
	}
	return scores
}

// shares returns that of each option, and that of the right ones together.
func (c Choice) shares(weights []float64) (shares []float64, onRight float64) {
	for _, option := range c.Options {
		shares = append(shares, floats.Dot(weights, option))
	}
	for i, share := range Softmax(shares) {
		if c.Right[i] {
			onRight += share
		}
	}
	return shares, max(onRight, math.SmallestNonzeroFloat64)
}

// addSlopes adds the gradient of the choice's loss, and the covariance of its features, which is that loss's curvature.
func (c Choice) addSlopes(weights, gradient []float64, curvature *mat.SymDense) {
	const negligible = 1e-3
	shares, onRight := c.shares(weights)
	mean, apart := make([]float64, len(weights)), mat.NewVecDense(len(weights), nil)
	for i, option := range c.Options {
		floats.AddScaled(mean, shares[i], option)
		if c.Right[i] {
			floats.AddScaled(gradient, -c.Weight*shares[i]/onRight, option)
		}
	}
	floats.AddScaled(gradient, c.Weight, mean)
	for i, option := range c.Options {
		if shares[i] > negligible {
			floats.SubTo(apart.RawVector().Data, option, mean)
			curvature.SymRankOne(curvature, c.Weight*shares[i], apart)
		}
	}
}

// Fit moves weights to where the right options are likeliest, by Newton's method, with a pull towards where they began.
func Fit(weights []float64, choices []Choice, firmness float64) {
	const mostSteps, mostHalvings, leastGain = 30, 10, 0.01
	choices = slices.DeleteFunc(choices, func(c Choice) bool { return len(c.Options) < 2 || !slices.Contains(c.Right, true) })
	prior, n := slices.Clone(weights), len(weights)
	lossAt := func(weights []float64) float64 {
		loss := firmness * math.Pow(floats.Distance(weights, prior, 2), 2) / 2
		for _, c := range choices {
			_, onRight := c.shares(weights)
			loss -= c.Weight * math.Log(onRight)
		}
		return loss
	}
	loss := lossAt(weights)
	for range mostSteps {
		gradient, curvature := make([]float64, n), mat.NewSymDense(n, nil)
		for i := range weights {
			gradient[i] = firmness * (weights[i] - prior[i])
			curvature.SetSym(i, i, firmness)
		}
		for _, c := range choices {
			c.addSlopes(weights, gradient, curvature)
		}
		var step mat.VecDense
		if step.SolveVec(curvature, mat.NewVecDense(n, gradient)) != nil {
			return
		}
		before, next := loss, make([]float64, n)
		for halvings := 0; halvings < mostHalvings && loss == before; halvings++ {
			floats.AddScaledTo(next, weights, -math.Ldexp(1, -halvings), step.RawVector().Data)
			if lower := lossAt(next); lower < loss {
				loss = lower
				copy(weights, next)
			}
		}
		if before-loss < leastGain {
			return
		}
	}
}
