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

// DrawRows keeps n rows at random, of each language but the helpers. A language's are those that it would keep alone.
func (t *Table) DrawRows(n int, seed uint64) error {
	var kept []int
	for language, indices := range t.ByLanguage() {
		if t.Helpers[language] > 0 {
			kept = append(kept, indices...)
			continue
		}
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
