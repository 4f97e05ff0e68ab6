package eval

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Sample is one system's outcomes on some rows, for each of its seeds.
//
// A score could have been different in two ways: on other lemmas, and with another seed. The rows
// of one lemma tend to be right or wrong together, so it is the lemmas that count as draws.
type Sample struct {
	Lemmas Lemmas
	Seeds  []Outcomes
}

// Part is the accuracy on some of the rows, with its 95% confidence interval. All are percentages.
type Part struct {
	Rows     int     `json:"rows"`
	Accuracy float64 `json:"accuracy"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Breakdown divides the rows by what training had of them, as SIGMORPHON 2022 did.
type Breakdown struct {
	Both    Part `json:"both"`
	Lemma   Part `json:"lemma_only"`
	Tags    Part `json:"tags_only"`
	Neither Part `json:"neither"`
}

// PartNames heads [Breakdown.Parts].
var PartNames = []string{"lemma and tags seen", "only lemma seen", "only tags seen", "neither seen"}

// Parts lists them.
func (b Breakdown) Parts() []Part { return []Part{b.Both, b.Lemma, b.Tags, b.Neither} }

// All returns the mean accuracy over the seeds.
func (s Sample) All() Part { return s.part(s.rows(func(byte) bool { return true })) }

// Break returns the same for each part of the rows.
func (s Sample) Break() Breakdown {
	part := func(wanted byte) Part { return s.part(s.rows(func(seen byte) bool { return seen == wanted })) }
	return Breakdown{part(hasSeenLemma | hasSeenTags), part(hasSeenLemma), part(hasSeenTags), part(0)}
}

func (s Sample) rows(wanted func(seen byte) bool) (rows []int) {
	for row := range len(s.Seeds[0]) {
		if wanted(s.Seeds[0].seen(row)) {
			rows = append(rows, row)
		}
	}
	return rows
}

// part gives Wilson's interval for as many independent rows as would vary this much (Korn and Graubard 1998).
func (s Sample) part(rows []int) Part {
	if rows == nil {
		return Part{}
	}
	accuracy, overLemmas := s.Lemmas.mean(rows, s.right)
	whole := sum(overLemmas, s.overSeeds(rows))
	independent := overLemmas.freedom + 1 // A score of 0 or 100 shows no variance, so each lemma counts once.
	if spread := accuracy * (1 - accuracy); spread > 1e-12 && overLemmas.freedom > 0 {
		independent = min(spread/whole.size, float64(len(rows)))
	}
	quantile := distuv.StudentsT{Sigma: 1, Nu: max(whole.freedom, 1)}.Quantile(0.975)
	low, high := wilson(accuracy, independent, quantile)
	return Part{Rows: len(rows), Accuracy: 100 * accuracy, Low: 100 * low, High: 100 * high}
}

func wilson(share, n, z float64) (low, high float64) {
	centre := (share*n + z*z/2) / (n + z*z)
	reach := z * math.Sqrt(n*share*max(1-share, 0)+z*z/4) / (n + z*z)
	return max(centre-reach, 0), min(centre+reach, 1)
}

// right is the share of the seeds that have a row right.
func (s Sample) right(row int) (share float64) {
	for _, outcomes := range s.Seeds {
		share += outcomes.right(row)
	}
	return share / float64(len(s.Seeds))
}

// variance is that of a mean, with the degrees of freedom of its estimate.
type variance struct{ size, freedom float64 }

// sum adds independent variances. Their freedom follows by Satterthwaite's rule.
func sum(parts ...variance) (whole variance) {
	uncertainty := 0.0
	for _, part := range parts {
		if part.size > 0 {
			whole.size += part.size
			uncertainty += part.size * part.size / part.freedom
		}
	}
	if whole.size == 0 {
		return parts[0]
	}
	whole.freedom = whole.size * whole.size / uncertainty
	return whole
}

// overSeeds is nothing for one seed, which cannot show it.
func (s Sample) overSeeds(rows []int) variance {
	if len(s.Seeds) < 2 {
		return variance{}
	}
	accuracies := make([]float64, len(s.Seeds))
	for i, outcomes := range s.Seeds {
		for _, row := range rows {
			accuracies[i] += outcomes.right(row) / float64(len(rows))
		}
	}
	seeds := float64(len(s.Seeds))
	return variance{stat.Variance(accuracies, nil) / seeds, seeds - 1}
}

// mean returns that of a value over some rows, and its variance over draws of lemmas.
func (l Lemmas) mean(rows []int, value func(row int) float64) (mean float64, v variance) {
	n := float64(len(rows))
	for _, row := range rows {
		mean += value(row)
	}
	mean /= n
	deviations := l.totals(rows, func(row int) float64 { return value(row) - mean })
	v.freedom = float64(len(deviations) - 1)
	for _, deviation := range deviations {
		v.size += deviation * deviation / (n * n) * (v.freedom + 1) / max(v.freedom, 1)
	}
	if v.freedom == 0 {
		v.size = 0
	}
	return mean, v
}

// totals sums a value for each lemma that some rows have.
func (l Lemmas) totals(rows []int, value func(row int) float64) (totals []float64) {
	at := map[int]int{}
	for _, row := range rows {
		if _, seen := at[l[row]]; !seen {
			at[l[row]] = len(totals)
			totals = append(totals, 0)
		}
		totals[at[l[row]]] += value(row)
	}
	return totals
}

// SystemTest returns the two-sided p-value of the difference between two systems on the same rows.
// It is a t-test whose variance is that over lemmas plus that over each system's seeds. A system that
// has any randomness needs two seeds or more.
func SystemTest(a, b Sample) float64 {
	rows := a.rows(func(byte) bool { return true })
	difference, overLemmas := a.Lemmas.mean(rows, func(row int) float64 { return b.right(row) - a.right(row) })
	whole := sum(overLemmas, a.overSeeds(rows), b.overSeeds(rows))
	if whole.size < 1e-18 || overLemmas.freedom == 0 { // All lemmas and seeds agree, so only their number speaks.
		return FileTest(a, b)
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: whole.freedom}.Survival(math.Abs(difference)/math.Sqrt(whole.size))
}

// FileTest returns the two-sided p-value of the difference between two files of predictions, by
// [PairedTest] over lemmas. It says nothing of what other seeds would give.
func FileTest(a, b Sample) float64 {
	var differences []float64
	for _, d := range a.Lemmas.totals(a.rows(func(byte) bool { return true }), func(row int) float64 { return b.right(row) - a.right(row) }) {
		if math.Abs(d) > 1e-9 {
			differences = append(differences, d)
		}
	}
	p, _ := PairedTest(differences)
	return p
}
