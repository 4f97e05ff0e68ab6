package augment

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flexion/flexion/pipeline/vocab"
)

func TestInventedStemsKeepTheirAffixes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	inflect := func(stem []int) []int { return slices.Concat([]int{20}, stem, []int{21, 22}) }
	var examples []vocab.Example
	for range 1000 {
		stem := make([]int, 1+rng.IntN(9))
		for i := range stem {
			stem[i] = 4 + rng.IntN(8)
		}
		examples = append(examples, vocab.Example{Source: append(stem, 23), Target: inflect(stem), Tags: []int{1}})
	}
	changed := 0
	for i, e := range NewInventor(examples).Draw(0.5, rng) {
		old, n := examples[i].Source, len(e.Source)
		if !slices.Equal(e.Target, inflect(e.Source[:n-1])) || e.Source[0] != old[0] || !slices.Equal(e.Source[n-2:], old[len(old)-2:]) || len(e.Tags) != 1 {
			t.Fatalf("%v became %v", examples[i], e)
		}
		if !slices.Equal(e.Source, old) {
			changed++
		}
	}
	if changed < 250 || changed > 500 {
		t.Errorf("%d of 1000 changed", changed)
	}
}
