package torch

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Backward takes the gradients of a custom operator's outputs, with nil for one that was not used,
// and returns those of its inputs. All are on the CPU.
type Backward func(s *Scope, gradients []*Tensor) []*Tensor

// backwards holds those of the custom operators in open scopes, by number.
var backwards struct {
	sync.Map
	last atomic.Int64
}

// Custom makes autograd take outputs, which Go has computed from inputs, for an operator's results.
// The saved tensors stay alive until the backward pass, and so do the matrices that view them.
func (s *Scope) Custom(inputs, outputs, saved []*Tensor, backward Backward) {
	if !s.tracks {
		return
	}
	number := int(backwards.last.Add(1))
	backwards.Store(number, backward)
	s.customs = append(s.customs, number)
	call(fnCustom, nil, inputs, outputs, saved, backwardEntry(), number)
}

// runBackward is called by the shim. It takes over the references in handles, and gives one away for
// each gradient that it writes to results. It returns a failure's message.
func runBackward(number int, handles, results []uint64) (failure string) {
	s := &Scope{Device: CPU}
	defer s.free()
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Sprintf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	backward, _ := backwards.Load(number)
	for i, gradient := range backward.(Backward)(s, s.ownAll(handles)) {
		results[i] = gradient.live()
		gradient.handle = 0
	}
	return ""
}
