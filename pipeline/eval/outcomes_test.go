package eval

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
)

func TestTheItemTestAgreesWithTryingEverySwap(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		rows, seeds := rapid.IntRange(1, 10).Draw(t, "rows"), rapid.IntRange(1, 3).Draw(t, "seeds")
		var systems [2][]Outcomes
		differences := make([]int, rows)
		for s := range systems {
			for range seeds {
				outcomes := rapid.StringMatching(fmt.Sprintf("[0-7]{%d}", rows)).Draw(t, "outcomes")
				systems[s] = append(systems[s], Outcomes(outcomes))
				for row, digit := range outcomes {
					differences[row] += (2*s - 1) * int(digit%2)
				}
			}
		}
		sumAfter := func(swaps int) (sum int) {
			for row, d := range differences {
				sum += d * (1 - 2*(swaps>>row&1))
			}
			return max(sum, -sum)
		}
		want := 0.0
		for swaps := range 1 << rows {
			if sumAfter(swaps) >= sumAfter(0) {
				want += 1 / float64(int(1)<<rows)
			}
		}
		if got := ItemTest(systems[0], systems[1]); math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// At each end of Wilson's interval, the observed share is 1.96 of that end's standard errors away.
func TestTheIntervalIsWilsons(t *testing.T) {
	part := NewPart(81, 263)
	for _, end := range []float64{part.Low / 100, part.High / 100} {
		if z := math.Abs(81.0/263-end) / math.Sqrt(end*(1-end)/263); math.Abs(z-1.96) > 1e-3 || part.Low >= part.High {
			t.Errorf("%+v has an end at %v", part, z)
		}
	}
}

func TestErrorsAreRankedByShareAndShowNoExampleTwice(t *testing.T) {
	var rows []dataset.Row
	var predicted []string
	for i := range 100 {
		row := dataset.Row{Lemma: fmt.Sprint("w", i), Tags: "V;SG", Form: "right"}
		answer := "right"
		if i < 8 {
			row.Tags = "V;DU"
		}
		if i < 20 {
			answer = "wrong"
		}
		rows = append(rows, row)
		predicted = append(predicted, answer)
	}
	table, err := dataset.Of("rows", rows, nil)
	testenv.Must(t, err)
	groups := Analyse("dev", table, NewGold(table, false), predicted).Tags
	shown := map[Mistake]bool{}
	for _, g := range groups {
		for _, m := range g.Examples {
			shown[m] = true
		}
	}
	if groups[0].Name != "DU" || len(shown) != 3*mostExamples {
		t.Errorf("got %+v", groups)
	}
}
