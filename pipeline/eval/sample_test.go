package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
)

func TestTheFileTestAgreesWithTryingEverySwapOfLemmas(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		const mostLemmas = 8
		lemmas := Lemmas(rapid.SliceOfN(rapid.IntRange(0, mostLemmas-1), 1, 20).Draw(t, "lemmas"))
		var files [2]Sample
		var differences [mostLemmas]int
		for f := range files {
			outcomes := rapid.StringMatching(fmt.Sprintf("[0-7]{%d}", len(lemmas))).Draw(t, "outcomes")
			files[f] = Sample{lemmas, []Outcomes{Outcomes(outcomes)}}
			for row, digit := range outcomes {
				differences[lemmas[row]] += (2*f - 1) * int(digit%2)
			}
		}
		sumAfter := func(swaps int) (sum int) {
			for lemma, d := range differences {
				sum += d * (1 - 2*(swaps>>lemma&1))
			}
			return max(sum, -sum)
		}
		want := 0.0
		for swaps := range 1 << mostLemmas {
			if sumAfter(swaps) >= sumAfter(0) {
				want += 1.0 / (1 << mostLemmas)
			}
		}
		if got := FileTest(files[0], files[1]); math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// At each end of Wilson's interval, the observed share is about 1.96 of that end's standard errors away.
func TestTheIntervalIsWilsonsOnAsManyRowsAsThereAreLemmas(t *testing.T) {
	for _, repeats := range []int{1, 10} {
		var s Sample
		for lemma := range 263 {
			s.Lemmas = append(s.Lemmas, slices.Repeat([]int{lemma}, repeats)...)
		}
		s.Seeds = []Outcomes{Outcomes(strings.Repeat("1", 81*repeats) + strings.Repeat("0", 182*repeats))}
		part := s.All()
		for _, end := range []float64{part.Low / 100, part.High / 100} {
			if z := math.Abs(81.0/263-end) / math.Sqrt(end*(1-end)/263); math.Abs(z-1.97) > 0.01 || part.Low >= part.High {
				t.Errorf("%+v has an end at %v", part, z)
			}
		}
	}
}

// simulate returns a system on 60 lemmas of ten rows. A seed has its own skill, and its own luck with each lemma.
func simulate(rng *rand.Rand, difficulties []float64, skill float64, seeds int) (s Sample) {
	for row := range 10 * len(difficulties) {
		s.Lemmas = append(s.Lemmas, row/10)
	}
	for range seeds {
		own := skill + 0.25*rng.NormFloat64()
		var digits []byte
		for _, difficulty := range difficulties {
			odds := math.Exp(own - difficulty + rng.NormFloat64())
			for range 10 {
				digits = append(digits, "10"[min(int(rng.Float64()*(1+odds)/odds), 1)])
			}
		}
		s.Seeds = append(s.Seeds, Outcomes(digits))
	}
	return s
}

func TestASystemSeldomDiffersFromItselfAndATrueGapIsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	const trials = 400
	var wrongly, rightly, covered int
	for range trials {
		difficulties := make([]float64, 60)
		for i := range difficulties {
			difficulties[i] = 1.5 * rng.NormFloat64()
		}
		base := simulate(rng, difficulties, 0, 3)
		if SystemTest(base, simulate(rng, difficulties, 0, 3)) < 0.05 {
			wrongly++
		}
		if SystemTest(base, simulate(rng, difficulties, 1.2, 3)) < 0.05 {
			rightly++
		}
		if all := base.All(); all.Low < 50 && 50 < all.High {
			covered++
		}
	}
	if wrongly > trials/20 || rightly < trials*9/10 || covered < trials*93/100 {
		t.Errorf("of %d trials, %d find a false gap, %d a true one, and %d intervals hold the truth", trials, wrongly, rightly, covered)
	}
}

func TestHolmsAdjustment(t *testing.T) {
	ps := []float64{0.04, 0.01, 0.03, 0.6}
	Holm([]*float64{&ps[0], &ps[1], &ps[2], &ps[3]})
	if got := fmt.Sprintf("%.2f", ps); got != "[0.09 0.04 0.09 0.60]" {
		t.Errorf("got %s", got)
	}
}

func TestRowsOfReinflectionThatShareAFormAreOneWord(t *testing.T) {
	var rows []dataset.Row
	for _, pair := range [][2]string{{"go", "went"}, {"am", "was"}, {"gone", "goes"}, {"goes", "went"}} {
		rows = append(rows, dataset.Row{Lemma: pair[0], SourceTags: "A", Tags: "B", Form: pair[1]})
	}
	table, err := dataset.Of("rows", rows, nil)
	testenv.Must(t, err)
	if got := NewGold(table, false).Lemmas(); !slices.Equal(got, Lemmas{0, 1, 0, 0}) {
		t.Errorf("got %v", got)
	}
}
