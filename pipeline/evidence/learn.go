package evidence

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/pipeline/loglinear"
)

// firmness is the strength of the pull towards the prior. A small table's few tests move it only a little.
const firmness = 100

// Trial is the candidates for a cell whose forms are known.
type Trial struct {
	hearing
	Weight float64 // of its outcome
	right  []bool
}

// Try hears targets, and gives each the weight 1. answers returns the right forms of one.
func (l *Lexicon) Try(targets []Target, networks Networks, answers func(Target) []string) (trials []Trial, err error) {
	hearings, err := l.hear(targets, Prior, networks)
	for _, h := range hearings {
		next := Trial{hearing: h, Weight: 1}
		for _, form := range h.forms {
			next.right = append(next.right, isAmong(form, answers(h.Target)))
		}
		if len(h.forms) > 0 {
			trials = append(trials, next)
		}
	}
	return trials, err
}

// Outcome returns whether a trial's best candidate is right, and the confidence in it.
func (t Trust) Outcome(trial Trial) (right bool, confidence float64) {
	best := t.rank(trial.hearing)[0]
	return trial.right[slices.Index(trial.forms, best.Form)], best.Probability
}

// Fitted returns the trust that suits some trials best, with a pull of some strength towards this one.
func (t Trust) Fitted(trials []Trial, firmness float64) Trust {
	t.fitWeights(trials, firmness)
	t.fitCalibration(trials, firmness)
	return t
}

// Learn fits the trust to the cells of each fold. without returns the networks that left one out.
func (l *Lexicon) Learn(folds int, without func(fold int) Networks) (Trust, error) {
	var trials []Trial
	for fold := range folds {
		more, err := l.Try(l.heldOut(fold, folds), without(fold), l.Attested)
		if err != nil {
			return Trust{}, err
		}
		trials = append(trials, more...)
	}
	weights := l.likenessToGaps()
	for i := range trials {
		trials[i].Weight = weights[trials[i].Index]
	}
	t := Prior.Fitted(trials, firmness)
	// If all of n words have gone one way, the next does so with a chance of (n+1)/(n+2), by Laplace's rule.
	words := float64(l.countWords())
	t.Ceiling = min((words+1)/(words+2), mostConfidence)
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
func (t *Trust) fitWeights(trials []Trial, firmness float64) {
	var choices []loglinear.Choice
	for i := range trials {
		trial := &trials[i]
		next := loglinear.Choice{Right: trial.right, Weight: trial.Weight}
		for k := range trial.features {
			next.Options = append(next.Options, trial.features[k][:])
		}
		choices = append(choices, next)
	}
	loglinear.Fit(t.Weights[:], choices, firmness)
}

// fitCalibration is a logistic regression of being right on its signs.
func (t *Trust) fitCalibration(trials []Trial, firmness float64) {
	var choices []loglinear.Choice
	for _, trial := range trials {
		shares := t.shares(trial.features)
		best := floats.MaxIdx(shares)
		isRight, signs := trial.right[best], trial.signs(shares[best], trial.features[best])
		choices = append(choices, loglinear.Choice{Options: [][]float64{signs[:], make([]float64, len(signs))}, Right: []bool{isRight, !isRight}, Weight: trial.Weight})
		if t.Tested++; isRight {
			t.Right++
		}
	}
	loglinear.Fit(t.Calibration[:], choices, firmness)
}
