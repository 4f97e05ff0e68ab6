package evidence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// firmness is the strength of the pull towards the prior. A small table's few tests move it only a little.
const firmness = 100

// trial is a held-out cell's candidates.
type trial struct {
	hearing
	weight float64 // of its outcome
	right  []bool
}

// Learn fits the trust to the cells of each fold. without returns the networks that left one out.
func (l *Lexicon) Learn(folds int, without func(fold int) Networks) (Trust, error) {
	var trials []trial
	weights := l.likenessToGaps()
	for fold := range folds {
		hearings, err := l.hear(l.heldOut(fold, folds), Prior, without(fold))
		if err != nil {
			return Trust{}, err
		}
		for _, h := range hearings {
			next := trial{hearing: h, weight: weights[h.Index]}
			for _, form := range h.forms {
				next.right = append(next.right, isAmong(form, l.Attested(h.Target)))
			}
			if len(h.forms) > 0 {
				trials = append(trials, next)
			}
		}
	}
	t := Prior
	t.fitWeights(trials)
	t.fitCalibration(trials)
	// If all of n words have gone one way, the next does so with a chance of (n+1)/(n+2), by Laplace's rule.
	words := float64(l.countWords())
	t.Ceiling = min((words+1)/(words+2), Prior.Ceiling)
	return t, nil
}

// likenessToGaps says how much each word's held-out cells count. Those of a whole paradigm are easier than
// any gap, so a word counts by the gaps that it has for each attested cell. Its paradigm is taken to be
// as large as that of the fullest word with which it shares a slot.
func (l *Lexicon) likenessToGaps() []float64 {
	paradigms := make([]int, len(l.Words))
	for _, holders := range l.holders {
		fullest := 0
		for _, w := range holders {
			fullest = max(fullest, len(l.Words[w].Cells))
		}
		for _, w := range holders {
			paradigms[w] = max(paradigms[w], fullest)
		}
	}
	weights := make([]float64, len(l.Words))
	for w, word := range l.Words {
		gaps := paradigms[w] - len(word.Cells) + 1 // The held-out cell is one.
		weights[w] = min(float64(gaps)/float64(len(word.Cells)), 1)
	}
	return weights
}

// countWords takes words that share a lemma for one.
func (l *Lexicon) countWords() int {
	n := len(l.byLemma)
	for _, word := range l.Words {
		if word.Lemma == "" {
			n++
		}
	}
	return n
}

func (l *Lexicon) heldOut(fold, folds int) (targets []Target) {
	for w := range l.Words {
		for _, cell := range l.Words[w].Cells {
			if l.Fold(cell, folds) == fold {
				targets = append(targets, Target{&l.Words[w], w, cell.Tags})
			}
		}
	}
	return targets
}

// fitWeights makes the right forms likely, where they are among the candidates.
func (t *Trust) fitWeights(trials []trial) {
	fit(t.Weights[:], func(weights, gradient []float64) (loss float64) {
		for _, trial := range trials {
			shares := Trust{Weights: features(weights)}.shares(trial.features)
			onRight := 0.0
			for i, share := range shares {
				if trial.right[i] {
					onRight += share
				}
			}
			if onRight == 0 {
				continue
			}
			loss -= trial.weight * math.Log(onRight)
			for i, share := range shares {
				if trial.right[i] {
					share -= share / onRight
				}
				floats.AddScaled(gradient, trial.weight*share, trial.features[i][:])
			}
		}
		return loss
	})
}

// fitCalibration is a logistic regression of being right on its signs.
func (t *Trust) fitCalibration(trials []trial) {
	var seen []signs
	var outcomes []float64
	for _, trial := range trials {
		shares := t.shares(trial.features)
		best := floats.MaxIdx(shares)
		seen = append(seen, trial.signs(shares[best], trial.features[best]))
		outcomes = append(outcomes, 0)
		t.Tested++
		if trial.right[best] {
			outcomes[len(outcomes)-1] = 1
			t.Right++
		}
	}
	fit(t.Calibration[:], func(weights, gradient []float64) (loss float64) {
		for i, s := range seen {
			odds := floats.Dot(weights, s[:])
			weight := trials[i].weight
			loss += weight * (floats.LogSumExp([]float64{0, odds}) - outcomes[i]*odds)
			floats.AddScaled(gradient, weight*(sigmoid(odds)-outcomes[i]), s[:])
		}
		return loss
	})
}

// fit moves weights to where a loss is least, with a pull towards where they began. loss adds to gradient.
func fit(weights []float64, loss func(weights, gradient []float64) float64) {
	prior := slices.Clone(weights)
	withPull := func(x, gradient []float64) float64 {
		floats.SubTo(gradient, x, prior)
		pull := firmness * floats.Dot(gradient, gradient) / 2
		floats.Scale(firmness, gradient)
		return pull + loss(x, gradient)
	}
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return withPull(x, make([]float64, len(x))) },
		Grad: func(gradient, x []float64) { withPull(x, gradient) },
	}
	// A search that rounding ends early still gives the best point that it found.
	if result, _ := optimize.Minimize(problem, prior, &optimize.Settings{GradientThreshold: 1e-4}, nil); result != nil {
		copy(weights, result.X)
	}
}
