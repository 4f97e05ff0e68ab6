package report

import (
	"fmt"
	"slices"

	"github.com/flexion/flexion/pipeline/eval"
)

// sample returns the outcomes of each seed and draw, unless some lack them or have other rows. The
// folds of a test are joined, so that it covers the whole training file.
func (r *Report) sample(k key, split string) (s eval.Sample, found bool) {
	runs := r.runs[k]
	folds := 1
	if len(runs) > 0 && split == "test" {
		folds = max(runs[0].Flags.Values().Folds, 1)
	}
	for repeat := range slices.Chunk(runs, folds) {
		var outcomes eval.Outcomes
		var lemmas eval.Lemmas
		for _, run := range repeat {
			own := run.Outcomes[split]
			if own == "" || len(own) != len(run.Lemmas[split]) {
				return s, false
			}
			for _, lemma := range run.Lemmas[split] {
				lemmas = append(lemmas, len(outcomes)+lemma)
			}
			outcomes += own
		}
		if s.Seeds != nil && len(lemmas) != len(s.Lemmas) {
			return s, false
		}
		s.Lemmas = lemmas
		s.Seeds = append(s.Seeds, outcomes)
	}
	return s, s.Seeds != nil
}

// test is a p-value, or else the reason why there is none. Both are empty where no test applies.
type test struct {
	p    *float64
	mark string
}

// needsSeeds marks a comparison in which a difference could be the seed's.
const needsSeeds = "one seed"

// test pairs a variant with the baseline by dataset or, on one dataset, by lemma.
func (r *Report) test(sys system, datasets []string, size int, split string) test {
	if sys.published != nil || sys.name == r.Baseline {
		return test{}
	}
	if len(datasets) == 1 {
		return r.testOnLemmas(key{datasets[0], sys.name, size}, key{datasets[0], r.Baseline, size}, split)
	}
	var differences []float64 // Each has its own seeds' luck in it, so one seed will do.
	for _, dataset := range datasets {
		a := r.score(sys, dataset, size, split)
		b := r.score(system{name: r.Baseline}, dataset, size, split)
		if a.mark+b.mark != "" {
			return test{}
		}
		differences = append(differences, a.mean()-b.mean())
	}
	p, _ := eval.PairedTest(differences)
	return test{p: &p}
}

func (r *Report) testOnLemmas(first, second key, split string) test {
	a, hasFirst := r.sample(first, split)
	b, hasSecond := r.sample(second, split)
	hasOneSeed := func(s eval.Sample, k key) bool { return len(s.Seeds) == 1 && r.runs[k][0].Seeded() }
	switch {
	case !hasFirst || !hasSecond || !slices.Equal(a.Lemmas, b.Lemmas) || r.Metric != Accuracy:
		return test{}
	case hasOneSeed(a, first) || hasOneSeed(b, second):
		return test{mark: needsSeeds}
	}
	return test{p: new(eval.SystemTest(a, b))}
}

// tests returns one for each of a section's systems, by split.
func (r *Report) tests(s section) map[string][]test {
	bySplit := map[string][]test{}
	for _, split := range r.Splits {
		for _, sys := range s.systems {
			bySplit[split] = append(bySplit[split], r.test(sys, s.datasets, s.size, split))
		}
	}
	adjust(bySplit)
	return bySplit
}

// adjust allows for there being several tests on each split.
func adjust(bySplit map[string][]test) {
	for _, tests := range bySplit {
		var ps []*float64
		for _, t := range tests {
			if t.p != nil {
				ps = append(ps, t.p)
			}
		}
		eval.Holm(ps)
	}
}

func (t test) cell() cell {
	switch {
	case t.p == nil:
		return cell{Text: t.mark}
	case *t.p < 0.001:
		return cell{Text: "<0.001"}
	}
	return cell{Text: fmt.Sprintf("%.3f", *t.p)}
}
