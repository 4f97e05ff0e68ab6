package examples

import (
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Task is to write each word, given a copy in which some symbols may be masked.
type Task struct {
	Words   [][]int
	Masking Masking // the zero value is autoencoding
}

// Masking selects each symbol with probability Rate. Of the selected, the share Hidden become the
// mask, the share Random become any ordinary symbol below Symbols, and the rest stay.
type Masking struct {
	Rate, Hidden, Random float64
	Symbols              int
	// Place, if set, has most of the selected in a word's last third or its first, and Delete leaves out what would be
	// masked (Wiemerslage and von der Wense 2025).
	Place  string
	Delete bool
}

// NewTask returns a recipe's task. With no words given, it takes the lemma and the form of each
// example, duplicates included.
func NewTask(cfg config.Config, v *vocab.Vocabulary, examples []vocab.Example, words []string) (t Task) {
	if cfg.Aux == "" {
		return t
	}
	if cfg.Aux == config.Masking {
		t.Masking = Masking{cfg.MaskRate, cfg.MaskHidden, cfg.MaskRandom, v.Size(), cfg.MaskPlace, cfg.MaskDelete}
	}
	for _, word := range words {
		t.Words = append(t.Words, v.Query(dataset.Row{Lemma: word}).Source)
	}
	if words == nil {
		for _, e := range examples {
			t.Words = append(t.Words, e.Source, e.Target)
		}
	}
	return t
}

// Draw returns an example for each word, with fresh masks.
func (t Task) Draw(rng *rand.Rand) []vocab.Example {
	examples := make([]vocab.Example, len(t.Words))
	for i, word := range t.Words {
		examples[i] = vocab.Example{Source: t.Masking.Apply(word, rng), Target: word}
	}
	return examples
}

// Hardest returns the examples with all that can be masked masked. They show which symbols a model
// must be able to write without copying.
func (t Task) Hardest() []vocab.Example {
	if t.Masking.Rate > 0 {
		t.Masking = Masking{Rate: 1, Hidden: 1}
	}
	return t.Draw(rand.New(rand.NewPCG(0, 0)))
}

// Apply returns a masked copy of a word. Special symbols are never selected or drawn.
func (m Masking) Apply(word []int, rng *rand.Rand) []int {
	word = slices.Clone(word)
	for i, symbol := range word {
		if symbol < vocab.Specials || rng.Float64() >= m.rateAt(i, len(word)) {
			continue
		}
		if u := rng.Float64(); u < m.Hidden {
			word[i] = vocab.Mask
		} else if u < m.Hidden+m.Random {
			word[i] = vocab.Specials + rng.IntN(m.Symbols-vocab.Specials)
		}
	}
	if !m.Delete {
		return word
	}
	if left := slices.DeleteFunc(slices.Clone(word), func(symbol int) bool { return symbol == vocab.Mask }); len(left) > 0 {
		return left
	}
	return word // A source cannot be empty.
}

// rateAt returns the chance that a position in a word of some length is selected.
func (m Masking) rateAt(position, length int) float64 {
	const inPlace = 0.95
	third := (length + 2) / 3
	if m.Place == "" || third == length {
		return m.Rate
	}
	if m.Place == "suffix" {
		position = length - 1 - position
	}
	selected := m.Rate * float64(length)
	if position < third {
		return selected * inPlace / float64(third)
	}
	return selected * (1 - inPlace) / float64(length-third)
}
