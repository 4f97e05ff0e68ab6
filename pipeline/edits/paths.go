// Package edits sums over the ways in which edits can turn a source into a target.
package edits

import "math"

// The moves out of a cell, in which i source symbols are consumed and j target symbols written.
const (
	Insert  = iota // write: to (i, j+1)
	Replace        // consume and write, by copying or substituting: to (i+1, j+1)
	Delete         // consume: to (i+1, j)
	Moves
)

// Grid holds the log probability of each move out of each cell, -Inf where a move cannot be made.
// A path starts at (0, 0) and leaves by inserting the end symbol at (Source, Target).
type Grid struct {
	Source, Target int
	// Stride is the number of cells from one j to the next, at least Source+1.
	Stride int
	Scores []float32 // [j, i, move]
}

// Sum returns the log of the summed probability of all paths. It fills use, laid out as Scores,
// with the share of that probability that goes through each move, which is the sum's gradient.
func (g Grid) Sum(use []float32) float64 {
	n, m := g.Source, g.Target
	impossible := math.Inf(-1)
	score := func(i, j, move int) float64 { return float64(g.Scores[(j*g.Stride+i)*Moves+move]) }

	// rest[j*(n+1)+i] sums the paths from a cell to the end.
	rest := make([]float64, (m+1)*(n+1))
	// use holds, for now, the probability of each move given that a whole path passes its cell.
	for j := m; j >= 0; j-- {
		for i := n; i >= 0; i-- {
			at, ways := j*(n+1)+i, [Moves]float64{impossible, impossible, impossible}
			switch {
			case j < m:
				ways[Insert] = score(i, j, Insert) + rest[at+n+1]
			case i == n:
				ways[Insert] = score(i, j, Insert)
			}
			if i < n && j < m {
				ways[Replace] = score(i, j, Replace) + rest[at+n+2]
			}
			if i < n {
				ways[Delete] = score(i, j, Delete) + rest[at+1]
			}
			rest[at] = normalise(ways, use[(j*g.Stride+i)*Moves:][:Moves])
		}
	}

	// Push the whole probability forward through those choices.
	reach := make([]float64, (m+2)*(n+2))
	reach[0] = 1
	for j := range m + 1 {
		for i := range n + 1 {
			at, cell := j*(n+2)+i, use[(j*g.Stride+i)*Moves:][:Moves]
			for move, step := range [Moves]int{Insert: n + 2, Replace: n + 3, Delete: 1} {
				flow := reach[at] * float64(cell[move])
				reach[at+step] += flow
				cell[move] = float32(flow)
			}
		}
	}
	return rest[0]
}

// normalise returns the log of the sum of the ways' probabilities, and fills in each one's share.
func normalise(ways [Moves]float64, shares []float32) float64 {
	const negligible = -30
	top, sum := max(ways[0], ways[1], ways[2]), 0.0
	if math.IsInf(top, -1) {
		clear(shares)
		return top
	}
	for move, way := range ways {
		switch {
		case way == top:
			ways[move] = 1
		case way-top < negligible:
			ways[move] = 0
		default:
			ways[move] = math.Exp(way - top)
		}
		sum += ways[move]
	}
	for move, way := range ways {
		shares[move] = float32(way / sum)
	}
	return top + math.Log(sum)
}
