package eval

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/flexion/flexion/pipeline/dataset"
)

// Outcomes has a digit for each row that was scored. It is the sum of 1 if the answer was right, 2
// if training had the row's lemma, and 4 if it had its tags.
type Outcomes string

const (
	isRight = 1 << iota
	hasSeenLemma
	hasSeenTags
)

// Outcomes takes a prediction for each row of the table. As in the shared tasks, a bundle counts as
// seen if training has it written the same way.
func (g *Gold) Outcomes(predicted []string, train []dataset.Row) Outcomes {
	lemmas, bundles := map[[2]string]bool{}, map[[2]string]bool{}
	for _, row := range train {
		inputs := row.Inputs()
		lemmas[[2]string{row.Language, inputs[0]}] = true
		bundles[[2]string{row.Language, inputs[2]}] = true
	}
	var digits strings.Builder
	for i, row := range g.Rows() {
		digit, inputs := byte('0'), row.Inputs()
		if g.Accepts(i, predicted[i]) {
			digit += isRight
		}
		if lemmas[[2]string{row.Language, inputs[0]}] {
			digit += hasSeenLemma
		}
		if bundles[[2]string{row.Language, inputs[2]}] {
			digit += hasSeenTags
		}
		digits.WriteByte(digit)
	}
	return Outcomes(digits.String())
}

func (o Outcomes) right(row int) float64 { return float64((o[row] - '0') & isRight) }

// Part is the accuracy on some of the rows, with its 95% confidence interval. All are percentages.
type Part struct {
	Rows     int     `json:"rows"`
	Accuracy float64 `json:"accuracy"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// NewPart uses Wilson's interval. right need not be whole, if it is a mean over seeds.
func NewPart(right float64, rows int) Part {
	if rows == 0 {
		return Part{}
	}
	const z = 1.959964
	n := float64(rows)
	centre := (right + z*z/2) / (n + z*z)
	reach := z * math.Sqrt(right*max(n-right, 0)/n+z*z/4) / (n + z*z)
	return Part{Rows: rows, Accuracy: 100 * right / n, Low: 100 * max(centre-reach, 0), High: 100 * min(centre+reach, 1)}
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

// Break returns the mean of some seeds' outcomes on the same rows.
func Break(seeds ...Outcomes) (all Part, parts Breakdown) {
	rows, right := map[byte]int{}, map[byte]float64{}
	total := 0.0
	for row := range len(seeds[0]) {
		seen := (seeds[0][row] - '0') &^ isRight
		rows[seen]++
		mean := meanRight(seeds, row)
		right[seen] += mean
		total += mean
	}
	part := func(seen byte) Part { return NewPart(right[seen], rows[seen]) }
	return NewPart(total, len(seeds[0])), Breakdown{part(hasSeenLemma | hasSeenTags), part(hasSeenLemma), part(hasSeenTags), part(0)}
}

func meanRight(seeds []Outcomes, row int) (mean float64) {
	for _, outcomes := range seeds {
		mean += outcomes.right(row)
	}
	return mean / float64(len(seeds))
}

// ItemTest returns the two-sided p-value of the difference between two systems, paired by row. Each
// has the outcomes of one seed or more, on the same rows.
//
// It is the permutation test of [PairedTest] on each row's mean over the seeds. Where all differences
// have one size, as with one seed, that is McNemar's exact test, and is worked out so.
func ItemTest(a, b []Outcomes) float64 {
	var differences []float64
	gains, isUniform := 0, true
	for row := range len(a[0]) {
		d := meanRight(b, row) - meanRight(a, row)
		if math.Abs(d) < 1e-9 {
			continue
		}
		differences = append(differences, d)
		isUniform = isUniform && math.Abs(math.Abs(d)-math.Abs(differences[0])) < 1e-9
		if d > 0 {
			gains++
		}
	}
	n := len(differences)
	if n == 0 || !isUniform {
		p, _ := PairedTest(differences)
		return p
	}
	return min(1, 2*distuv.Binomial{N: float64(n), P: 0.5}.CDF(float64(min(gains, n-gains))))
}
