package nn

import (
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
)

// actions numbers a lattice model's edits: the plain ones, an insertion from each bank of written
// symbols, then a substitution from each. In an alphabet of ordinary size a bank is one symbol.
type actions struct {
	written  []int
	index    []int // of each symbol among the written, or -1
	passes   int   // over the source
	plain    int
	banks    int
	bankSize int
}

// The plain actions.
const (
	copyAction = iota
	deleteAction
	endAction
	// turnAction, in a model with two passes, leaves the first for the second. In the second pass
	// its logit scores a position as the place to land.
	turnAction
)

func newActions(alphabet edits.Alphabet, symbols int) actions {
	a := actions{
		written:  alphabet.Written,
		index:    slices.Repeat([]int{-1}, symbols),
		passes:   1,
		plain:    turnAction,
		bankSize: 1,
	}
	for k, symbol := range a.written {
		a.index[symbol] = k
	}
	if alphabet.Repeats {
		a.passes++
		a.plain++
	}
	if alphabet.Banked {
		a.bankSize = edits.BankSize
	}
	a.banks = (len(a.written) + a.bankSize - 1) / a.bankSize
	return a
}

func (a actions) banked() bool            { return a.bankSize > 1 }
func (a actions) count() int              { return a.plain + 2*a.banks }
func (a actions) insert(bank int) int     { return a.plain + bank }
func (a actions) substitute(bank int) int { return a.plain + a.banks + bank }

// blockIllegal leaves a cell's illegal actions no chance.
func (a actions) blockIllegal(chances []float32, m meeting) {
	if m.inSecondPass {
		chances[turnAction] = 0
	}
	if !m.atEnd {
		chances[endAction] = 0
		return
	}
	chances[copyAction] = 0
	chances[deleteAction] = 0
	for bank := range a.banks {
		chances[a.substitute(bank)] = 0
	}
}
