package dataset

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/internal/fault"
)

// Split deals whole lemmas into parts, whose rows come as near to the given shares as that allows.
// The shares are positive, and each part gets at least one lemma.
//
// With frequencies, the shares are of tokens, and the first part is drawn by frequency, so that common
// words are trained on and rare ones tested (Sourada and Straková 2025).
func (t *Table) Split(shares []float64, seed uint64) ([]*Table, error) {
	lemmas, err := t.shuffledLemmas(len(shares), seed)
	if err != nil {
		return nil, err
	}
	if !t.Layout.Has(Frequency) || len(shares) == 1 {
		return t.tablesOf(deal(lemmas, shares, countRows)), nil
	}
	tokens := t.tokenCounter(lemmas)
	common, rest := drawByTokens(lemmas, tokens, shares, seed)
	return t.tablesOf(slices.Insert(deal(rest, shares[1:], tokens), 0, common)), nil
}

// HoldOut parts the table by lemma into folds of about as many rows. It returns one, numbered from 1, and the rest.
func (t *Table) HoldOut(fold, folds int, seed uint64) (rest, held *Table, err error) {
	lemmas, err := t.shuffledLemmas(folds, seed)
	if err != nil {
		return nil, nil, err
	}
	parts := deal(lemmas, slices.Repeat([]float64{1}, folds), countRows)
	tables := t.tablesOf([][]int{slices.Concat(slices.Concat(parts[:fold-1], parts[fold:])...), parts[fold-1]})
	tables[0].Notes = t.Notes
	tables[0].Bad = t.Bad
	return tables[0], tables[1], nil
}

func (t *Table) shuffledLemmas(parts int, seed uint64) (ordered [][]int, err error) {
	lemmas := t.lemmas()
	if len(lemmas) < parts {
		return nil, fault.Input.At(fault.In(t.Name), "has %d lemmas, too few for %d splits that share none", len(lemmas), parts)
	}
	for _, lemma := range shuffled(len(lemmas), seed) {
		ordered = append(ordered, lemmas[lemma])
	}
	return ordered, nil
}

func (t *Table) tablesOf(parts [][]int) (tables []*Table) {
	for _, indices := range parts {
		tables = append(tables, &Table{Format: t.Format, Name: t.Name, SHA256: t.SHA256, Words: t.Words, Rows: pick(t.Rows, indices)})
	}
	return tables
}

// A size measures the rows of a lemma, given by their indices.
type size func(lemma []int) float64

func countRows(lemma []int) float64 { return float64(len(lemma)) }

func (t *Table) tokenCounter(lemmas [][]int) size {
	rarest := t.rarest(slices.Concat(lemmas...))
	return func(lemma []int) (tokens float64) {
		for _, row := range lemma {
			tokens += t.Rows[row].Frequency
		}
		return max(tokens, rarest)
	}
}

// deal gives each part one lemma, and then each next one to the part that is furthest behind its share.
func deal(lemmas [][]int, shares []float64, sizeOf size) [][]int {
	parts := make([][]int, len(shares))
	sizes := make([]float64, len(shares))
	behind := make([]float64, len(shares))
	total, dealt := floats.Sum(shares), 0.0
	for n, lemma := range lemmas {
		part := n
		dealt += sizeOf(lemma)
		if n >= len(shares) {
			for i, share := range shares {
				behind[i] = share/total*dealt - sizes[i]
			}
			part = floats.MaxIdx(behind)
		}
		parts[part] = append(parts[part], lemma...)
		sizes[part] += sizeOf(lemma)
	}
	return parts
}

// drawByTokens draws lemmas in proportion to their tokens until they have the first share, and leaves one for each other.
func drawByTokens(lemmas [][]int, tokens size, shares []float64, seed uint64) (drawn []int, rest [][]int) {
	rng := rand.New(rand.NewPCG(seed, 2))
	turns := make([]float64, len(lemmas)) // Exponential waits give a weighted draw without replacement.
	order := make([]int, len(lemmas))
	wanted := 0.0
	for i, lemma := range lemmas {
		order[i] = i
		turns[i] = rng.ExpFloat64() / tokens(lemma)
		wanted += tokens(lemma) * shares[0] / floats.Sum(shares)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	for len(order) >= len(shares) && wanted > 0 {
		drawn = append(drawn, lemmas[order[0]]...)
		wanted -= tokens(lemmas[order[0]])
		order = order[1:]
	}
	return drawn, pick(lemmas, order)
}
