package eval

import (
	"strings"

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

func (o Outcomes) seen(row int) byte { return (o[row] - '0') &^ isRight }

// Sample returns the outcomes of one set of predictions, as [Gold.Outcomes] takes them, with their lemmas.
func (g *Gold) Sample(predicted []string, train []dataset.Row) Sample {
	return Sample{g.Lemmas(), []Outcomes{g.Outcomes(predicted, train)}}
}
