package evidence

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/pipeline/loglinear"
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

//go:embed prior.json
var priorFile []byte

// Prior is the trust before any cell is tested. bench/ranker fits it to the gaps of the tables that it
// lists. Features that overlap can have a weight below zero.
var Prior = readPrior()

// mostConfidence is that of any guess.
const mostConfidence = 0.99

// Named is a trust's weights, by the names of what they weigh.
type Named struct {
	Weights     map[string]float64 `json:"weights"`
	Calibration map[string]float64 `json:"calibration"`
}

func readPrior() Trust {
	var named Named
	if err := json.Unmarshal(priorFile, &named); err != nil {
		panic(err)
	}
	t := Trust{Ceiling: mostConfidence}
	for i, name := range featureNames {
		t.Weights[i] = named.Weights[name]
	}
	for i, name := range signNames {
		t.Calibration[i] = named.Calibration[name]
	}
	return t
}

// Named returns the trust as the file of the prior has it.
func (t Trust) Named() Named {
	named := Named{map[string]float64{}, map[string]float64{}}
	rounded := func(weight float64) float64 { return math.Round(100*weight) / 100 }
	for i, name := range featureNames {
		named.Weights[name] = rounded(t.Weights[i])
	}
	for i, name := range signNames {
		named.Calibration[name] = rounded(t.Calibration[i])
	}
	return named
}

func (t Trust) shares(candidates []features) []float64 {
	shares := make([]float64, len(candidates))
	for i, f := range candidates {
		shares[i] = floats.Dot(t.Weights[:], f[:])
	}
	return loglinear.Softmax(shares)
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
