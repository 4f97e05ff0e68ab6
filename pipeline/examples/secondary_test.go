package examples

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/vocab"
)

func TestMaskingFollowsItsRatesAndSparesSpecialSymbols(t *testing.T) {
	const characters = 100_000
	testenv.Property(t, func(t *rapid.T) {
		rate, hidden, random := 0.2, 0.8, 0.1
		m := Masking{Rate: rate, Hidden: hidden, Random: random, Symbols: vocab.Specials + rapid.IntRange(2, 50).Draw(t, "letters")}
		if rapid.Bool().Draw(t, "other rates") {
			rate, hidden = rapid.Float64Range(0, 1).Draw(t, "rate"), rapid.Float64Range(0, 1).Draw(t, "hidden")
			random = (1 - hidden) * rapid.Float64Range(0, 1).Draw(t, "random")
			m.Rate, m.Hidden, m.Random = rate, hidden, random
		}
		word := slices.Repeat([]int{vocab.Specials}, characters)
		for special := range vocab.Specials {
			word = append(word, slices.Repeat([]int{special}, 100)...)
		}
		masked, counts := m.Apply(word, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))), make([]float64, m.Symbols)
		if !slices.Equal(masked[characters:], word[characters:]) {
			t.Fatal("a special symbol was masked")
		}
		for _, symbol := range masked[:characters] {
			counts[symbol]++
		}
		each := rate * random / float64(m.Symbols-vocab.Specials)
		want := append(make([]float64, vocab.Specials), slices.Repeat([]float64{each}, m.Symbols-vocab.Specials)...)
		want[vocab.Mask], want[vocab.Specials] = rate*hidden, each+1-rate*(hidden+random)
		for symbol, p := range want {
			if deviation := math.Sqrt(characters * max(0, p*(1-p))); p == 0 && counts[symbol] > 0 || math.Abs(counts[symbol]-characters*p) > 5*deviation+3 {
				t.Fatalf("symbol %d came %v times, want %.0f", symbol, counts[symbol], characters*p)
			}
		}
	})
}

func TestWordsComeFromBothSidesAndMasksAreFresh(t *testing.T) {
	const a = vocab.Specials
	lemma, form := slices.Repeat([]int{a}, 60), slices.Repeat([]int{a}, 70)
	examples, rng := slices.Repeat([]vocab.Example{{Source: lemma, Target: form, Tags: []int{1}}}, 2), rand.New(rand.NewPCG(1, 1))
	for aux, masked := range map[string]bool{config.Autoencoding: false, config.Masking: true} {
		task := NewTask(config.Config{Aux: aux, MaskRate: 0.2, MaskHidden: 1}, new(vocab.Vocabulary), examples, nil)
		first, second := task.Draw(rng), task.Draw(rng)
		for i, want := range [][]int{lemma, form, lemma, form} {
			if e := first[i]; !slices.Equal(e.Target, want) || e.Tags != nil || slices.Contains(e.Source, vocab.Mask) != masked || slices.Equal(e.Source, second[i].Source) == masked {
				t.Errorf("%s, word %d: %v", aux, i, e)
			}
		}
	}
}

func TestMaskingCanFavourAnEndAndDelete(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	word := []int{10, 11, 12, 13, 14, 15, 16, 17, 18}
	for place, third := range map[string]int{"prefix": 0, "suffix": 2} {
		var gone [3]float64
		for range 10_000 {
			left := Masking{Rate: 0.2, Hidden: 1, Place: place, Delete: true}.Apply(word, rng)
			if slices.Contains(left, vocab.Mask) {
				t.Fatalf("got %v", left)
			}
			for i, symbol := range word {
				if !slices.Contains(left, symbol) {
					gone[i/3]++
				}
			}
		}
		if all := gone[0] + gone[1] + gone[2]; math.Abs(all/90_000-0.2) > 0.01 || math.Abs(gone[third]/all-0.95) > 0.01 {
			t.Errorf("%s: got %v", place, gone)
		}
	}
}
