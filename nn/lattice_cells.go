package nn

import (
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// gridCell is where a row has written j symbols, and consumed i in a pass over its source.
type gridCell struct{ row, j, pass, i int32 }

// cellsOf lists the cells that training scores, in the order of their fields.
func (l *Lattice) cellsOf(batch []vocab.Example) []gridCell {
	cells := make([]gridCell, 0, 128*len(batch))
	for r, e := range batch {
		var inside []bool
		if l.band > 0 && l.passes == 1 { // A turn can lead anywhere.
			inside = edits.Band(e.Source, e.Target, l.band)
		}
		positions := len(e.Source) + 1
		for j := range len(e.Target) + 1 {
			for pass := range l.passes {
				for i := range positions {
					if inside == nil || inside[j*positions+i] {
						cells = append(cells, gridCell{int32(r), int32(j), int32(pass), int32(i)})
					}
				}
			}
		}
	}
	return cells
}

// runs lay cells out in a matrix, with a row for each run of them that differs only in i.
type runs struct {
	cells  grid  // the cells' numbers; after the end of a run, one more than the last of all
	places []int // of each cell in the matrix
	firsts []gridCell
}

func runsOf(cells []gridCell) runs {
	var r runs
	runOf := make([]int, len(cells))
	slotOf := make([]int, len(cells))
	for n, cell := range cells {
		if n > 0 && cell.row == cells[n-1].row && cell.j == cells[n-1].j && cell.pass == cells[n-1].pass {
			slotOf[n] = slotOf[n-1] + 1
		} else {
			r.firsts = append(r.firsts, cell)
		}
		runOf[n] = len(r.firsts) - 1
	}
	width := slices.Max(slotOf) + 1
	r.cells = grid{slices.Repeat([]int{len(cells)}, len(r.firsts)*width), len(r.firsts), width}
	for n := range cells {
		r.places = append(r.places, runOf[n]*width+slotOf[n])
		r.cells.cells[r.places[n]] = n
	}
	return r
}

// spread turns x [cells, size] into [runs, width, size], which is padded with a value.
func (r runs) spread(c *Context, x *torch.Tensor, padding float64) *torch.Tensor {
	padded := c.Cat(0, x, c.Shift(c.Zeros(x.DType(), 1, x.Shape()[1]), padding))
	return c.Reshape(c.IndexSelect(padded, 0, c.Ints(r.cells.cells, -1)), r.cells.rows, r.cells.width, -1)
}

// collect turns x [runs, width] into [cells, 1].
func (r runs) collect(c *Context, x *torch.Tensor) *torch.Tensor {
	return c.IndexSelect(c.Reshape(x, -1, 1), 0, c.Ints(r.places, -1))
}
