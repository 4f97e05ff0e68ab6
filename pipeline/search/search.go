// Package search decodes any model that can score the next symbol, and scores given outputs.
package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
)

// Stepper is a model partway through a batch. It starts with one row for each input.
type Stepper interface {
	// Step replaces the rows: new row i is old row parents[i] followed by symbols[i]. It returns
	// the probability of each next symbol, row after row. A row has a number for each symbol of the
	// vocabulary and, from a model that copies, for each unseen one in the batch. The caller may change
	// the result, which is valid until the next step.
	Step(parents, symbols []int) []float32
}

// Reserver is a stepper that must be told, before its first step, the most rows and steps that will come.
type Reserver interface{ Reserve(rows, steps int) }

func reserve(model Stepper, rows, steps int) {
	if r, ok := model.(Reserver); ok {
		r.Reserve(rows, steps)
	}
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
	// Sure, unless 0, is the probability from which [Pooled] takes its first direction's word for an output.
	Sure float64
}

// Filter reports whether an input's output may begin with some symbols or, if ended, be just those.
// It must not keep the slice.
type Filter func(input int, symbols []int, ended bool) bool

// path is an unfinished output. Paths share their prefixes.
type path struct {
	previous *path
	symbol   int
	score    float64
	input    int
	row      int // of previous, in the stepper
}

// appendSymbols adds a path's symbols, without the start and the end.
func (p *path) appendSymbols(to []int) []int {
	if p.previous == nil {
		return to
	}
	to = p.previous.appendSymbols(to)
	if p.symbol == vocab.End {
		return to
	}
	return append(to, p.symbol)
}

// beam is a search under way.
type beam struct {
	Options
	limits   []int
	allowed  Filter
	finished [][]Hypothesis
	scratch  []int
}

// Beam returns the best outputs of each input, best first. limits gives the most symbols in each
// input's outputs, and allowed may be nil. An input's result does not depend on the others.
// If ctx ends, it returns what it has.
func Beam(ctx context.Context, model Stepper, limits []int, allowed Filter, o Options) [][]Hypothesis {
	b := beam{Options: o, limits: limits, allowed: allowed, finished: make([][]Hypothesis, len(limits))}
	reserve(model, len(limits)*o.Beam, slices.Max(limits))
	live := make([]*path, len(limits))
	for i := range live {
		live[i] = &path{symbol: vocab.Start, input: i, row: i}
	}
	for length := 1; len(live) > 0 && ctx.Err() == nil; length++ {
		parents, symbols := make([]int, len(live)), make([]int, len(live))
		for i, p := range live {
			parents[i] = p.row
			symbols[i] = p.symbol
		}
		probabilities := model.Step(parents, symbols)

		// The paths of one input are next to each other.
		var next []*path
		for first := 0; first < len(live); {
			end := first + 1
			for end < len(live) && live[end].input == live[first].input {
				end++
			}
			next = b.sortOut(next, b.extend(live, first, end, probabilities), length)
			first = end
		}
		live = next
	}
	return b.finished
}

// sortOut records the finished ones among an input's best paths, and adds to next those that can still win.
func (b *beam) sortOut(next, extended []*path, length int) []*path {
	for _, p := range extended {
		done := b.finished[p.input]
		leader := extended[0].score
		if len(done) > 0 {
			leader = max(leader, done[0].Score)
		}
		if b.Margin > 0 && p.score < leader-b.Margin {
			break
		}
		// Scores only fall, so a path behind enough finished outputs is lost.
		if len(done) == b.Best && p.score <= done[b.Best-1].Score {
			break
		}
		if p.symbol == vocab.End || length >= b.limits[p.input] {
			b.finished[p.input] = keepBest(done, Hypothesis{p.appendSymbols(nil), p.score}, b.Best)
		} else {
			next = append(next, p)
		}
	}
	return next
}

// extend returns the best continuations of live[first:end], best first.
func (b *beam) extend(live []*path, first, end int, probabilities []float32) []*path {
	width := len(probabilities) / len(live)
	best := make([]*path, 0, b.Beam+1)
	for row := first; row < end; row++ {
		from := live[row]
		// The least probability that can enter the beam; it saves a logarithm for most symbols.
		floor := func() float64 {
			if len(best) < b.Beam {
				return 0
			}
			return math.Exp(best[b.Beam-1].score - from.score)
		}
		least := floor()
		if b.allowed != nil {
			b.scratch = from.appendSymbols(b.scratch[:0])
		}
		for symbol, probability := range probabilities[row*width:][:width] {
			if !(float64(probability) > least) || !b.mayFollow(from.input, symbol) {
				continue
			}
			p := &path{from, symbol, from.score + math.Log(float64(probability)), from.input, row}
			at := len(best)
			for at > 0 && best[at-1].score < p.score {
				at--
			}
			best = slices.Insert(best, at, p)
			best = best[:min(len(best), b.Beam)]
			least = floor()
		}
	}
	return best
}

// mayFollow reports whether a symbol may come after those in scratch.
func (b *beam) mayFollow(input, symbol int) bool {
	switch {
	case symbol < vocab.Specials && symbol != vocab.End:
		return false
	case b.allowed == nil:
		return true
	case symbol == vocab.End:
		return b.allowed(input, b.scratch, true)
	}
	longer := append(b.scratch, symbol)
	b.scratch = longer[:len(longer)-1]
	return b.allowed(input, longer, false)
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

// Reserve implements [Reserver].
func (m Mean) Reserve(rows, steps int) {
	for _, member := range m {
		reserve(member, rows, steps)
	}
}
