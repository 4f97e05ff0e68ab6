package evidence

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Trust says how far each kind of source is believed in one table.
type Trust struct {
	// Weights give each candidate a score from its features.
	Weights features `json:"weights"`
	// Calibration gives the log odds that the best candidate is right, from the signs of that.
	Calibration signs `json:"calibration"`
	// Ceiling is the most confidence that the table can support.
	Ceiling float64 `json:"ceiling"`
	// Tested and Right count the held-out cells.
	Tested int `json:"tested"`
	Right  int `json:"right"`
}

// Prior is the trust before any cell is tested. It was fitted to the gaps of 40 tables, which
// docs/results.md lists. Features that overlap can have a weight below zero.
var Prior = Trust{
	Weights: features{
		fromLemma:      0.33,
		fromForms:      -0.02,
		fromManyForms:  0.18,
		fromSurest:     0.22,
		likeLemmas:     -0.16,
		likeForms:      -0.09,
		unanimous:      -0.02,
		likeInRareSlot: 0.88,
		likeAllSources: 0.42,
		likeKin:        1.9,
		syncretic:      0.37,
		isLemma:        0.52,
		unproposed:     -0.72,
		fromWorst:      0.12,
		backToForms:    0.18,
	},
	Calibration: signs{0.57, 0.8, 0.07, -0.08, -1.02, -1.43, 0.15, 0.68},
	Ceiling:     0.99,
}

func (t Trust) shares(candidates []features) []float64 {
	shares := make([]float64, len(candidates))
	for i, f := range candidates {
		shares[i] = floats.Dot(t.Weights[:], f[:])
	}
	total := floats.LogSumExp(shares)
	for i := range shares {
		shares[i] = math.Exp(shares[i] - total)
	}
	return shares
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// rank orders forms. The runners-up get part of the probability that the best one leaves.
func (t Trust) rank(h hearing) []Candidate {
	shares := t.shares(h.features)
	best := floats.MaxIdx(shares)
	s := h.signs(shares[best], h.features[best])
	confidence := min(sigmoid(floats.Dot(t.Calibration[:], s[:])), t.Ceiling)
	scale := min(confidence/shares[best], (1-confidence)/max(1-shares[best], 1e-9))
	ranked := make([]Candidate, len(h.forms))
	for i, form := range h.forms {
		ranked[i] = Candidate{form, scale * shares[i]}
	}
	ranked[best].Probability = confidence
	ranked[0], ranked[best] = ranked[best], ranked[0]
	slices.SortStableFunc(ranked[1:], func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return ranked
}
