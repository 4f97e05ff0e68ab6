// Package eval scores predictions against gold forms, and tests whether two systems differ.
package eval

// Scores are the two measures of the shared tasks.
type Scores struct {
	Accuracy     float64 `json:"accuracy"`      // percent of exact matches
	EditDistance float64 `json:"edit_distance"` // mean, in symbols
}

// Rates are percentages of something other than rows.
type Rates struct {
	SymbolErrorRate float64  `json:"symbol_error_rate"`        // edits for each hundred symbols of the gold forms
	TokenAccuracy   *float64 `json:"token_accuracy,omitempty"` // with each row weighted by its frequency, if rows have one
}

// EditDistance is the fewest insertions, deletions and substitutions that turn a into b.
func EditDistance[T comparable](a, b []T) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal = 1 + min(diagonal, row[j], row[j+1])
			}
			diagonal, row[j+1] = row[j+1], diagonal // The old cell is the next one's diagonal.
		}
	}
	return row[len(b)]
}
