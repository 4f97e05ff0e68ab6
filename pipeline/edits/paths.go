// Package edits holds the ways in which edits turn a source into a target: shared stems, repeated
// stretches, a transducer's oracle, the sum over all edit paths, and the rule baseline.
package edits

import (
	"math"
	"slices"
)

// The moves out of a cell, in which i source symbols are consumed and j target symbols written.
const (
	Insert  = iota // write: to (i, j+1)
	Replace        // consume and write, by copying or substituting: to (i+1, j+1)
	Delete         // consume: to (i+1, j)
	// Turn is only in a grid of two passes. A path may leave the first pass once, and land on any
	// cell of the second that has the same j. In the first pass this scores leaving a cell; in the
	// second, landing on it.
	Turn
)

// Grid holds the log probability of each move out of each cell, -Inf where a move cannot be made.
// A path starts at (0, 0) of the first pass, and leaves by inserting the end symbol in the last cell of a pass.
type Grid struct {
	source, target int
	passes         int       // over the source: 1 or 2
	scores         []float32 // [j, pass, i, move]
	ofCells        []float64 // scratch space
}

// Moves is the number of scores for each cell of a grid with that many passes.
func Moves(passes int) int { return Turn + passes - 1 }

var impossible = math.Inf(-1)

// Reset makes it the grid of a source and a target of those lengths, in which no move can be made.
func (g *Grid) Reset(source, target, passes int) {
	g.source = source
	g.target = target
	g.passes = passes
	size := (target + 1) * g.down() * Moves(passes)
	g.scores = slices.Grow(g.scores[:0], size)[:size]
	for i := range g.scores {
		g.scores[i] = float32(impossible)
	}
}

// down is the number of cells that have the same j.
func (g *Grid) down() int { return g.passes * (g.source + 1) }

func (g *Grid) cell(pass, i, j int) int { return j*g.down() + pass*(g.source+1) + i }

// Moves returns a cell's scores, through which they can be changed.
func (g *Grid) Moves(pass, i, j int) []float32 {
	moves := Moves(g.passes)
	return g.scores[g.cell(pass, i, j)*moves:][:moves]
}

// Sum returns the log of the summed probability of all paths. It replaces each score by its move's
// use: the share of that probability that goes through the move, which is the sum's gradient.
func (g *Grid) Sum() float64 {
	total := g.sumBackwards()
	g.flowForwards()
	return total
}

// zeros returns a number for each cell, and for those that a move could reach beyond the last.
func (g *Grid) zeros() []float64 {
	size := (g.target+2)*g.down() + 1
	g.ofCells = slices.Grow(g.ofCells[:0], size)[:size]
	clear(g.ofCells)
	return g.ofCells
}

// sumBackwards turns each score into a share: the probability of the move, given that a whole path passes its cell.
func (g *Grid) sumBackwards() float64 {
	down := g.down()
	rest := g.zeros() // sums the paths from a cell to the end
	for j := g.target; j >= 0; j-- {
		landed := impossible // sums the paths from a landing to the end
		for pass := g.passes - 1; pass >= 0; pass-- {
			for i := g.source; i >= 0; i-- {
				at := g.cell(pass, i, j)
				score := g.Moves(pass, i, j)
				ways := [...]float64{impossible, impossible, impossible, impossible}
				if j < g.target {
					ways[Insert] = float64(score[Insert]) + rest[at+down]
				} else if i == g.source {
					ways[Insert] = float64(score[Insert])
				}
				if i < g.source && j < g.target {
					ways[Replace] = float64(score[Replace]) + rest[at+down+1]
				}
				if i < g.source {
					ways[Delete] = float64(score[Delete]) + rest[at+1]
				}
				waysOut := Turn
				if pass+1 < g.passes {
					ways[Turn] = float64(score[Turn]) + landed
					waysOut++
				}
				rest[at] = normalise(ways[:waysOut], score)
			}
			if pass > 0 {
				landed = g.sumLandings(j, rest)
			}
		}
	}
	return rest[0]
}

func (g *Grid) sumLandings(j int, rest []float64) float64 {
	ways := make([]float64, g.source+1)
	landings := make([]float32, g.source+1)
	for i := range ways {
		ways[i] = float64(g.Moves(1, i, j)[Turn]) + rest[g.cell(1, i, j)]
	}
	total := normalise(ways, landings)
	for i, share := range landings {
		g.Moves(1, i, j)[Turn] = share
	}
	return total
}

// flowForwards pushes the whole probability through the shares, and so turns them into uses.
func (g *Grid) flowForwards() {
	down := g.down()
	reach := g.zeros()
	reach[0] = 1
	for j := range g.target + 1 {
		turned := 0.0
		for pass := range g.passes {
			for i := range g.source + 1 {
				at := g.cell(pass, i, j)
				cell := g.Moves(pass, i, j)
				if pass > 0 {
					landing := turned * float64(cell[Turn])
					reach[at] += landing
					cell[Turn] = float32(landing)
				} else if g.passes > 1 {
					leaving := reach[at] * float64(cell[Turn])
					turned += leaving
					cell[Turn] = float32(leaving)
				}
				if reach[at] == 0 {
					clear(cell[:Turn])
					continue
				}
				for move, step := range [...]int{Insert: down, Replace: down + 1, Delete: 1} {
					flow := reach[at] * float64(cell[move])
					reach[at+step] += flow
					cell[move] = float32(flow)
				}
			}
		}
	}
}

// normalise returns the log of the sum of the ways' probabilities, and fills in each one's share.
// It overwrites the ways.
func normalise(ways []float64, shares []float32) float64 {
	const negligible = -30
	top := impossible
	for _, way := range ways {
		if way > top || math.IsNaN(way) {
			top = way
		}
	}
	if top == impossible {
		clear(shares[:len(ways)])
		return top
	}
	sum := 0.0
	for k, way := range ways {
		switch {
		case way == top:
			ways[k] = 1
		case way-top < negligible:
			ways[k] = 0
		default:
			ways[k] = math.Exp(way - top)
		}
		sum += ways[k]
	}
	for k, way := range ways {
		shares[k] = float32(way / sum)
	}
	return top + math.Log(sum)
}
