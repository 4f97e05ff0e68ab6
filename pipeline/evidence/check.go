package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
)

// check asks the networks two more questions of the candidates that vie for a target. The first is how
// likely each is from the nearest sources that did not propose it. The second is whether it leads back to the
// word's known forms, as a candidate of the wrong class does not.
func check(hearings []hearing, trust Trust, networks Networks) error {
	rivals := make([][]int, len(hearings))
	var rows []dataset.Row
	for i, h := range hearings {
		rivals[i] = trust.rivals(h)
		for _, candidate := range rivals[i] {
			h.checked(candidate, func(row dataset.Row) float64 { // This pass only gathers the questions.
				rows = append(rows, row)
				return 0
			})
		}
	}
	scores, err := networks.Score(rows)
	if err != nil {
		return err
	}
	next := func(dataset.Row) float64 {
		score := scores[0]
		scores = scores[1:]
		return score
	}
	for i, h := range hearings {
		h.addChecks(rivals[i], next)
	}
	return nil
}

// rivals returns the few candidates that could win. Most targets have only one, and then it returns none.
func (t Trust) rivals(h hearing) (rivals []int) {
	const leastShare, most = 0.005, 4
	if len(h.forms) < 2 {
		return nil
	}
	shares := t.shares(h.features)
	for candidate, share := range shares {
		if share >= leastShare {
			rivals = append(rivals, candidate)
		}
	}
	if len(rivals) < 2 {
		return nil
	}
	slices.SortStableFunc(rivals, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return rivals[:min(most, len(rivals))]
}

// addChecks gives the candidates that are no rivals the least of the rivals' values, so that a check cannot favour them.
func (h hearing) addChecks(rivals []int, score func(dataset.Row) float64) {
	var leastWorst, leastBack float64
	for _, candidate := range rivals {
		worst, back := h.checked(candidate, score)
		h.features[candidate][fromWorst] = worst
		h.features[candidate][backToForms] = back
		leastWorst = min(leastWorst, worst)
		leastBack = min(leastBack, back)
	}
	for candidate := range h.features {
		if !slices.Contains(rivals, candidate) {
			h.features[candidate][fromWorst] = leastWorst
			h.features[candidate][backToForms] = leastBack
		}
	}
}

// checked returns a candidate's features fromWorst and backToForms.
func (h hearing) checked(candidate int, score func(dataset.Row) float64) (worst, back float64) {
	const sources, worstFloor, backFloor = 4, 1e-8, 1e-4
	form, forms := h.forms[candidate], 0.0
	for _, o := range h.opinions[:min(sources, len(h.opinions))] {
		probability := o.probability(form)
		if probability == 0 {
			row := h.row(o.source)
			row.Form = form
			probability = score(row)
		}
		worst = min(worst, math.Log(probability+worstFloor))
		if o.cell != nil {
			back += math.Log(score(h.reversed(o.source, form)) + backFloor)
			forms++
		}
	}
	return worst, back / max(forms, 1)
}
