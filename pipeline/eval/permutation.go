package eval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Flips is how many random sign flips a test draws, if it cannot try them all.
const Flips = 100_000

// mostExact is the most pairs whose flips are fewer than that.
const mostExact = 16

// PairedTest returns the two-sided p-value of the mean of the differences between pairs, and
// whether it is exact. The same differences always give the same value.
func PairedTest(differences []float64) (p float64, exact bool) {
	// sums[k][flips] is the sum of the k-th eight differences under those flips.
	sums := make([][256]float64, (len(differences)+7)/8)
	observed, size := 0.0, 0.0
	for i, d := range differences {
		observed = observed + d
		size = size + math.Abs(d)
		for flips := range 256 {
			sums[i/8][flips] += d * float64(1-2*(flips>>(i%8)&1))
		}
	}
	least := math.Abs(observed) - 1e-9*size // so that rounding breaks no tie
	exact = len(differences) <= mostExact
	trials := Flips
	extreme := 0
	rng := rand.NewPCG(1, 1)
	if exact {
		trials = 1 << len(differences)
	}
	for trial := range trials {
		sum, flips := 0.0, uint64(trial)
		for k := range sums {
			if !exact && k%8 == 0 {
				flips = rng.Uint64()
			}
			sum = sum + sums[k][byte(flips)]
			flips = flips >> 8
		}
		if math.Abs(sum) >= least {
			extreme++
		}
	}
	if exact {
		return float64(extreme) / float64(trials), true
	}
	return float64(extreme+1) / (Flips + 1), false
}

// Holm adjusts the p-values of several tests, so that each can be held against a level as if it were the only one.
func Holm(ps []*float64) {
	ps = slices.SortedStableFunc(slices.Values(ps), func(a, b *float64) int { return cmp.Compare(*a, *b) })
	highest := 0.0
	for rank, p := range ps {
		highest = max(highest, min(*p*float64(len(ps)-rank), 1))
		*p = highest
	}
}
