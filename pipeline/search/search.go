// Package search decodes any model that can score the next symbol.
package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Stepper is a model partway through a batch. It starts with one row for each input.
type Stepper interface {
	// Step replaces the rows: new row i is old row parents[i] followed by symbols[i]. It returns
	// the probability of each next symbol, row after row. The caller may change the result, which
	// is valid until the next step.
	Step(parents, symbols []int) []float32
}

// Hypothesis is a finished output.
type Hypothesis struct {
	Symbols []int   // without the end symbol
	Score   float64 // log probability
}

// Options shape a search.
type Options struct {
	Beam int // 1 is greedy
	Best int // outputs wanted for each input, at most Beam
	// Margin, unless 0, drops outputs whose log probability is that far below the best one's.
	Margin float64
}

// path is an unfinished output. Paths share their prefixes.
type path struct {
	previous *path
	symbol   int
	score    float64
	input    int
	row      int // of previous, in the stepper
}

func (p *path) symbols() []int {
	var symbols []int
	for ; p.previous != nil; p = p.previous {
		if p.symbol != vocab.End {
			symbols = append(symbols, p.symbol)
		}
	}
	slices.Reverse(symbols)
	return symbols
}

// Beam returns the best outputs of each input, best first. limits gives the most symbols in each
// input's outputs. An input's result does not depend on the others, and finished rows are dropped.
func Beam(model Stepper, limits []int, o Options) [][]Hypothesis {
	finished := make([][]Hypothesis, len(limits))
	live := make([]*path, len(limits))
	for i := range live {
		live[i] = &path{symbol: vocab.Start, input: i, row: i}
	}
	for length := 1; len(live) > 0; length++ {
		parents, symbols := make([]int, len(live)), make([]int, len(live))
		for i, p := range live {
			parents[i], symbols[i] = p.row, p.symbol
		}
		probabilities := model.Step(parents, symbols)
		var next []*path
		for first, last := 0, 0; first < len(live); first = last {
			input := live[first].input
			for last < len(live) && live[last].input == input {
				last++
			}
			extended := extend(live, first, last, probabilities, o.Beam)
			for _, p := range extended {
				leader := extended[0].score
				if len(finished[input]) > 0 {
					leader = max(leader, finished[input][0].Score)
				}
				if o.Margin > 0 && p.score < leader-o.Margin {
					break
				}
				// Scores only fall, so a path behind enough finished outputs is lost.
				if done := finished[input]; len(done) == o.Best && p.score <= done[o.Best-1].Score {
					break
				}
				if p.symbol == vocab.End || length >= limits[input] {
					finished[input] = keepBest(finished[input], Hypothesis{p.symbols(), p.score}, o.Best)
				} else {
					next = append(next, p)
				}
			}
		}
		live = next
	}
	return finished
}

// extend returns the best continuations of live[first:last], best first.
func extend(live []*path, first, last int, probabilities []float32, beam int) []*path {
	width := len(probabilities) / len(live)
	best := make([]*path, 0, beam+1)
	for row := first; row < last; row++ {
		from := live[row]
		// The least probability that can enter the beam; it saves a logarithm for most symbols.
		floor := func() float64 {
			if len(best) < beam {
				return 0
			}
			return math.Exp(best[beam-1].score - from.score)
		}
		least := floor()
		for symbol, probability := range probabilities[row*width : (row+1)*width] {
			if !(float64(probability) > least) || symbol < vocab.Specials && symbol != vocab.End {
				continue
			}
			p := &path{from, symbol, from.score + math.Log(float64(probability)), from.input, row}
			at := len(best)
			for at > 0 && best[at-1].score < p.score {
				at--
			}
			best = slices.Insert(best, at, p)
			best = best[:min(len(best), beam)]
			least = floor()
		}
	}
	return best
}

func keepBest(list []Hypothesis, h Hypothesis, n int) []Hypothesis {
	list = append(list, h)
	slices.SortStableFunc(list, func(a, b Hypothesis) int { return cmp.Compare(b.Score, a.Score) })
	return list[:min(len(list), n)]
}

// Mean is an ensemble: each step's probabilities are the mean of its members'.
type Mean []Stepper

// Step implements [Stepper].
func (m Mean) Step(parents, symbols []int) []float32 {
	mean := m[0].Step(parents, symbols)
	for n, member := range m[1:] {
		for i, probability := range member.Step(parents, symbols) {
			mean[i] += (probability - mean[i]) / float32(n+2)
		}
	}
	return mean
}
