package eval

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
)

// Correlation is how well scores follow ratings.
type Correlation struct {
	Rows              int
	Spearman, Pearson float64
}

// Correlate compares a column of one file with the last column of another, row by row.
func Correlate(ratedPath, scoredPath, column string) (c Correlation, notes []fault.Note, err error) {
	ratings, err := dataset.ReadNumbers(ratedPath, column)
	if err != nil {
		return c, nil, err
	}
	scores, err := dataset.ReadNumbers(scoredPath, "")
	switch {
	case err != nil:
		return c, nil, err
	case len(scores) != len(ratings):
		return c, nil, fault.Input.At(fault.In(scoredPath), "has %d rows, but %s has %d", len(scores), ratedPath, len(ratings))
	case ratedPath == scoredPath && slices.Equal(ratings, scores):
		return c, nil, fault.Input.At(fault.In(scoredPath), "has the ratings in its last column, where flexion score would put the scores")
	}
	var finiteRatings, finiteScores []float64
	for i, score := range scores {
		if !math.IsInf(score, 0) {
			finiteRatings = append(finiteRatings, ratings[i])
			finiteScores = append(finiteScores, score)
		}
	}
	if left := len(scores) - len(finiteScores); left > 0 {
		notes = append(notes, fault.Reading.At(fault.In(scoredPath), "%d of the scores are infinite; they have ranks, but are left out of Pearson's r", left))
	}
	c = Correlation{len(scores), stat.Correlation(ranks(ratings), ranks(scores), nil), stat.Correlation(finiteRatings, finiteScores, nil)}
	if math.IsNaN(c.Spearman + c.Pearson) {
		return Correlation{}, nil, fault.Input.At(fault.In(scoredPath), "there is no correlation unless both the ratings and the scores vary")
	}
	return c, notes, nil
}

// ranks gives values that tie the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]float64, len(values))
	for i, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		end := sort.Search(len(sorted), func(k int) bool { return sorted[k] > value })
		ranks[i] = float64(first+1+end) / 2
	}
	return ranks
}
