package nn

import (
	"math"

	"github.com/viterin/vek/vek32"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// gridCell is where a row has written j symbols, and consumed i in a pass over its source.
type gridCell struct {
	row, j, pass, i int32
	written         int32             // the target's next symbol among the written ones, or -1
	actions         [edits.Turn]int32 // behind each move, or -1 if none leads to the target
	// moves holds each move's log probability, and after the sum its use.
	moves [edits.Turn + 1]float32
}

// paths sums the ways in which edits lead to a batch's targets, and finds that sum's gradient.
type paths struct {
	*cellScorer
	batch    []vocab.Example
	cells    []gridCell // in the order of their fields
	meetings []meeting  // of each cell

	chancesIn torch.Matrix // each cell
	landings  []float32    // with two passes, the chance that a turn with its j lands on each cell
	sharesIn  [][]float32  // each cell, for the bank of its written symbol
}

func (l *Lattice) newPaths(batch []vocab.Example, scorer *cellScorer, source latticeSource, targets packing) *paths {
	const usualCells = 96
	p := &paths{cellScorer: scorer, batch: batch}
	p.cells = make([]gridCell, 0, usualCells*len(batch))
	p.meetings = make([]meeting, 0, usualCells*len(batch))
	for r, e := range batch {
		var inside []bool
		if l.band > 0 && l.passes == 1 { // A turn can lead anywhere.
			inside = edits.Band(e.Source, e.Target, l.band)
		}
		positions := len(e.Source) + 1
		for j := range len(e.Target) + 1 {
			for place := range l.passes * positions {
				pass, i := place/positions, place%positions
				if inside == nil || inside[j*positions+i] {
					p.cells = append(p.cells, l.newCell(e, r, pass, i, j))
					p.meetings = append(p.meetings, source.meeting(targets.token(r, j), r, pass, i))
				}
			}
		}
	}
	return p
}

func (a actions) newCell(e vocab.Example, row, pass, i, j int) gridCell {
	cell := gridCell{row: int32(row), j: int32(j), pass: int32(pass), i: int32(i), written: -1}
	cell.actions = [edits.Turn]int32{edits.Insert: -1, edits.Replace: -1, edits.Delete: deleteAction}
	if j == len(e.Target) {
		cell.actions[edits.Insert] = endAction
		return cell
	}
	if k := a.index[e.Target[j]]; k >= 0 {
		cell.written = int32(k)
		cell.actions[edits.Insert] = int32(a.insert(k / a.bankSize))
		cell.actions[edits.Replace] = int32(a.substitute(k / a.bankSize))
	}
	if i < len(e.Source) && e.Source[i] == e.Target[j] {
		cell.actions[edits.Replace] = copyAction
	}
	return cell
}

// eachRun yields the bounds of each run of cells that are alike in some way.
func (p *paths) eachRun(alike func(a, b *gridCell) bool) func(func(first, end int) bool) {
	return func(yield func(first, end int) bool) {
		for first, end := 0, 0; first < len(p.cells); first = end {
			for end < len(p.cells) && alike(&p.cells[first], &p.cells[end]) {
				end++
			}
			if !yield(first, end) {
				return
			}
		}
	}
}

func sameRow(a, b *gridCell) bool  { return a.row == b.row }
func samePass(a, b *gridCell) bool { return a.row == b.row && a.j == b.j && a.pass == b.pass }

// sum returns the log probability of the targets, and leaves each move's use in the cells.
func (p *paths) sum() (total float64) {
	p.chancesIn, p.landings = p.chances(p.scope, p.meetings)
	if p.passes > 1 {
		p.normaliseLandings()
	}
	if p.banked() {
		p.openBanks()
	}
	var grid edits.Grid
	for first, end := range p.eachRun(sameRow) {
		e := p.batch[p.cells[first].row]
		grid.Reset(len(e.Source), len(e.Target), p.passes)
		for n := first; n < end; n++ {
			p.scoreMoves(n, p.cells[n].in(&grid))
		}
		// An invented stem's second copy can hold a symbol that no edit writes. Such a row teaches nothing.
		if sum := grid.Sum(); !math.IsInf(sum, -1) {
			total += sum
		}
		for n := first; n < end; n++ {
			copy(p.cells[n].moves[:], p.cells[n].in(&grid))
		}
	}
	return total
}

func (c *gridCell) in(grid *edits.Grid) []float32 { return grid.Moves(int(c.pass), int(c.i), int(c.j)) }

func (p *paths) normaliseLandings() {
	for first, end := range p.eachRun(samePass) {
		landings := p.landings[first:end]
		vek32.SubNumber_Inplace(landings, vek32.Max(landings))
		torch.Exp(landings)
		normalise(landings)
	}
}

// byBank lists the cells that pass a test, by the bank of their written symbol.
func (p *paths) byBank(wanted func(*gridCell) bool) (numbers [][]int, meetings [][]meeting) {
	numbers, meetings = make([][]int, p.banks), make([][]meeting, p.banks)
	for n := range p.cells {
		if cell := &p.cells[n]; cell.written >= 0 && wanted(cell) {
			bank := int(cell.written) / p.bankSize
			numbers[bank] = append(numbers[bank], n)
			meetings[bank] = append(meetings[bank], p.meetings[n])
		}
	}
	return numbers, meetings
}

// openBanks scores in each cell only the bank that its target's next symbol is in.
func (p *paths) openBanks() {
	p.sharesIn = make([][]float32, len(p.cells))
	numbers, meetings := p.byBank(func(*gridCell) bool { return true })
	for bank := range numbers {
		if numbers[bank] == nil {
			continue
		}
		shares := p.shares(p.scope, meetings[bank], bank)
		for k, n := range numbers[bank] {
			p.sharesIn[n] = shares.Row(k)
		}
	}
}

// scoreMoves writes the log probability of each move out of a cell that leads to the target.
func (p *paths) scoreMoves(n int, scores []float32) {
	cell, chances := &p.cells[n], p.chancesIn.Row(n)
	for move, action := range cell.actions {
		if action < 0 {
			continue
		}
		chance := float64(chances[action])
		if p.banked() && int(action) >= p.plain {
			chance *= float64(p.sharesIn[n][int(cell.written)%p.bankSize])
		}
		scores[move] = float32(math.Log(chance))
	}
	if cell.pass > 0 {
		scores[edits.Turn] = float32(math.Log(float64(p.landings[n])))
	} else if p.passes > 1 {
		scores[edits.Turn] = float32(math.Log(float64(chances[turnAction])))
	}
}

// leastUse is the share of the paths below which a cell gets no gradient. After the first epochs
// nearly all of a row's probability is on one path, and three cells in four are spared.
const leastUse = 1e-3

// backward implements [torch.Backward].
func (p *paths) backward(s *torch.Scope, gradients []*torch.Tensor) []*torch.Tensor {
	scale := float32(s.Item(gradients[0]))
	g := p.newGradients(s)
	ofLandings := p.landingGradients()
	var used []int
	var meetings []meeting
	for n := range p.cells {
		if p.cells[n].use() >= leastUse || ofLandings != nil && ofLandings[n] >= leastUse {
			used = append(used, n)
			meetings = append(meetings, p.meetings[n])
		}
	}
	p.learn(s, g, p.output, g.output, meetings, func(k int, ofLogits []float32) {
		n := used[k]
		cell := &p.cells[n]
		vek32.MulNumber_Into(ofLogits, p.chancesIn.Row(n), scale*cell.use())
		for move, action := range cell.actions {
			if action >= 0 {
				ofLogits[action] -= scale * cell.moves[move]
			}
		}
		if cell.pass > 0 {
			ofLogits[turnAction] = scale * ofLandings[n]
		} else if p.passes > 1 {
			ofLogits[turnAction] -= scale * cell.moves[edits.Turn]
		}
	})
	if p.banked() {
		p.learnBanks(s, g, scale)
	}
	return g.tensors
}

// use is the share of the paths that go through a cell.
func (c *gridCell) use() float32 {
	use := c.moves[edits.Insert] + c.moves[edits.Replace] + c.moves[edits.Delete]
	if c.pass == 0 {
		use += c.moves[edits.Turn]
	}
	return use
}

// landingGradients returns those of the landings' logits, or nil with one pass.
func (p *paths) landingGradients() []float32 {
	if p.passes == 1 {
		return nil
	}
	gradients := make([]float32, len(p.cells))
	for first, end := range p.eachRun(samePass) {
		if p.cells[first].pass == 0 {
			continue
		}
		turned := float32(0)
		for _, cell := range p.cells[first:end] {
			turned += cell.moves[edits.Turn]
		}
		for n := first; n < end; n++ {
			gradients[n] = turned*p.landings[n] - p.cells[n].moves[edits.Turn]
		}
	}
	return gradients
}

func (p *paths) learnBanks(s *torch.Scope, g cellGradients, scale float32) {
	bankUse := func(cell *gridCell) (use float32) {
		for move, action := range cell.actions {
			if int(action) >= p.plain {
				use += cell.moves[move]
			}
		}
		return use
	}
	numbers, meetings := p.byBank(func(cell *gridCell) bool { return bankUse(cell) >= leastUse })
	for bank := range numbers {
		p.learn(s, g, p.inBank[bank], g.inBank[bank], meetings[bank], func(k int, ofLogits []float32) {
			n := numbers[bank][k]
			use := scale * bankUse(&p.cells[n])
			vek32.MulNumber_Into(ofLogits, p.sharesIn[n], use)
			ofLogits[int(p.cells[n].written)%p.bankSize] -= use
		})
	}
}
