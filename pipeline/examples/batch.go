// Package examples prepares what a network trains on: it invents stems, makes the examples of the
// secondary tasks, and groups examples so that little work goes to padding.
package examples

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Tokens is the number of positions that an example takes in a model, at most.
func Tokens(e vocab.Example) int { return len(e.Tags) + len(e.Source) + len(e.Target) + 3 }

// Targets counts the symbols to predict, with each example's end symbol.
func Targets(examples []vocab.Example) int {
	n := len(examples)
	for _, e := range examples {
		n += len(e.Target)
	}
	return n
}

// Epoch shuffles examples into batches of size, the last of which may be smaller. With alike, a
// batch holds examples of about the same length.
func Epoch(examples []vocab.Example, size int, alike bool, rng *rand.Rand) [][]vocab.Example {
	examples = slices.Clone(examples)
	rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	if !alike {
		return slices.Collect(slices.Chunk(examples, size))
	}
	// The jitter keeps a batch from being all one paradigm cell, or the same in every epoch.
	const jitter = 6
	examples = SortedBy(examples, func(e vocab.Example) float64 {
		return float64(len(e.Source)+len(e.Target)) + jitter*rng.Float64()
	})
	batches := slices.Collect(slices.Chunk(examples, size))
	rng.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}

// Weighted returns as many indices as there are weights, each as often as its share of them, rounded at random.
func Weighted(weights []float64, rng *rand.Rand) (indices []int) {
	spacing := floats.Sum(weights) / float64(len(weights))
	next := rng.Float64() * spacing
	for _, i := range rng.Perm(len(weights)) {
		for ; next < weights[i]; next += spacing {
			indices = append(indices, i)
		}
		next -= weights[i]
	}
	return indices
}

// SortedBy returns items in the stable order of a key that is computed once for each.
func SortedBy[T any, K cmp.Ordered](items []T, key func(T) K) []T {
	keys, order := make([]K, len(items)), make([]int, len(items))
	for i, item := range items {
		keys[i] = key(item)
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	sorted := make([]T, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return sorted
}

// Slices cuts a batch, in its order, into runs of about equal cost and at most about budget: as many
// for each of lanes threads as is worthwhile. A run ends early where one costly example would
// inflate the others' padding.
func Slices(batch []vocab.Example, cost func(vocab.Example) int, budget, lanes int) [][]vocab.Example {
	const leastWorthAThread = 128 // tokens
	total := 0
	for _, e := range batch {
		total += cost(e)
	}
	lanes = max(1, min(lanes, total/leastWorthAThread))
	wanted := (total + budget*lanes - 1) / (budget * lanes) * lanes

	var runs [][]vocab.Example
	start := 0
	spent := 0
	costliest := 0
	evenCuts := 1
	for i, e := range batch {
		costliest = max(costliest, cost(e))
		full := spent*wanted >= evenCuts*total
		overpadded := costliest*(i+1-start) > 3*budget
		if i > start && (full || overpadded) {
			runs = append(runs, batch[start:i])
			start = i
			costliest = cost(e)
			if full {
				evenCuts++
			}
		}
		spent += cost(e)
	}
	return append(runs, batch[start:])
}
