package dataset

import (
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/fault"
)

// DefaultSeed draws a run's rows and words, so that all of an experiment's runs share them.
const DefaultSeed = 1

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 1)).Perm(n) }

// draw returns n items at random, in their order. A draw holds each smaller one of the same seed.
func draw[T any](items []T, n int, seed uint64) []T {
	return pick(items, shuffled(len(items), seed)[:n])
}

func pick[T any](items []T, indices []int) []T {
	chosen := make([]T, len(indices))
	for i, from := range slices.Sorted(slices.Values(indices)) {
		chosen[i] = items[from]
	}
	return chosen
}

func tooFew(name string, have int, what string, asked int) error {
	return fault.Input.At(fault.In(name), "has %d %s, fewer than the %d asked for", have, what, asked)
}

// DrawRows keeps n rows at random, of each language. A language's are those that it would keep alone.
func (t *Table) DrawRows(n int, seed uint64) error {
	var kept []int
	for language, indices := range t.ByLanguage() {
		if n > len(indices) {
			return tooFew(t.Name, len(indices), strings.TrimSpace(language+" rows"), n)
		}
		kept = append(kept, draw(indices, n, seed)...)
	}
	t.Rows = pick(t.Rows, kept)
	return nil
}

// DrawLemmas keeps all rows of n lemmas at random.
func (t *Table) DrawLemmas(n int, seed uint64) error {
	lemmas := t.lemmas()
	if n > len(lemmas) {
		return tooFew(t.Name, len(lemmas), "lemmas", n)
	}
	t.Rows = pick(t.Rows, slices.Concat(draw(lemmas, n, seed)...))
	return nil
}

// lemmas groups the rows' indices by lemma, in any Unicode normal form. Reinflection rows name no
// lemma, so there rows that are linked through their forms are one group.
func (t *Table) lemmas() (groups [][]int) {
	parent := map[string]string{}
	root := func(word string) string {
		word = norm.NFC.String(word)
		for parent[word] != "" {
			if above := parent[parent[word]]; above != "" {
				parent[word] = above
			}
			word = parent[word]
		}
		return word
	}
	if t.Layout.Has(SourceTags) {
		for _, row := range t.Rows {
			if a, b := root(row.Lemma), root(row.Form); a != b && b != "" {
				parent[b] = a
			}
		}
	}
	at := map[string]int{}
	for i, row := range t.Rows {
		key := root(row.Lemma)
		if _, seen := at[key]; !seen {
			at[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], i)
	}
	return groups
}

// Split deals whole lemmas into parts, whose rows come as near to the given shares as that allows.
// The shares are positive, and each part gets at least one lemma.
func (t *Table) Split(shares []float64, seed uint64) ([]*Table, error) {
	lemmas, total := t.lemmas(), 0.0
	if len(lemmas) < len(shares) {
		return nil, fault.Input.At(fault.In(t.Name), "has %d lemmas, too few for %d splits that share none", len(lemmas), len(shares))
	}
	for _, share := range shares {
		total += share
	}
	indices, dealt := make([][]int, len(shares)), 0
	for n, lemma := range shuffled(len(lemmas), seed) {
		// Once each has one, the next goes to the part that is furthest behind.
		part := n
		dealt += len(lemmas[lemma])
		if n >= len(shares) {
			behind := make([]float64, len(shares))
			for i, share := range shares {
				behind[i] = share/total*float64(dealt) - float64(len(indices[i]))
			}
			part = slices.Index(behind, slices.Max(behind))
		}
		indices[part] = append(indices[part], lemmas[lemma]...)
	}
	parts := make([]*Table, len(shares))
	for i := range parts {
		parts[i] = &Table{Format: t.Format, Rows: pick(t.Rows, indices[i])}
	}
	return parts, nil
}
