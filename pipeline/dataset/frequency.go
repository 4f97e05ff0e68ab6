package dataset

import (
	"errors"
	"math"
	"slices"
	"strconv"
)

func namesFrequency(heading string) bool {
	return slices.Contains([]string{"frequency", "freq", "count", "token-frequency"}, plainName(heading))
}

// parseFrequency takes an empty cell for a form that was never met. A comma could part thousands or
// decimals, so it is refused.
func parseFrequency(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value >= 0) || math.IsInf(value, 0) {
		return 0, errors.New("the frequency must be a number such as 1200 or 0.5, and is " + strconv.Quote(text))
	}
	return value, nil
}

// findFrequency gives that meaning to an unread column whose heading names it, and which holds numerals.
func findFrequency(layout Layout, header []string, body [][]string) {
	at := slices.IndexFunc(header, namesFrequency)
	if at >= 0 && at < len(layout) && layout[at] == Skip && share(nonEmpty(columnOf(body, at)), hasNumeral) > 0.5 {
		layout[at] = Frequency
	}
}

// Weights returns how often each row is shown in training, relative to the others, or nil if all are alike.
// That is its frequency to some power, scaled to a mean of 1 in each language, times its language's weight.
func (t *Table) Weights(power float64) []float64 {
	if t.Helpers == nil && !t.Layout.Has(Frequency) {
		return nil
	}
	weights := make([]float64, len(t.Rows))
	for language, indices := range t.ByLanguage() {
		rarest := t.rarest(indices)
		total := 0.0
		for _, i := range indices {
			weights[i] = math.Pow(max(t.Rows[i].Frequency, rarest), power)
			total += weights[i]
		}
		scale := float64(len(indices)) / total
		if weight, helps := t.Helpers[language]; helps {
			scale *= weight
		}
		for _, i := range indices {
			weights[i] *= scale
		}
	}
	return weights
}

// rarest returns the least frequency above 0 among some rows, or 1. A form that was never met counts as that.
func (t *Table) rarest(indices []int) float64 {
	least := math.Inf(1)
	for _, i := range indices {
		if frequency := t.Rows[i].Frequency; frequency > 0 {
			least = min(least, frequency)
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return least
}
