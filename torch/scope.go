package torch

import (
	"slices"
	"strings"
	"sync"
)

// Scope runs operators and owns their results until [Run] returns. It is not for concurrent use.
type Scope struct {
	Device    Device // where new tensors are made
	owned     []*Tensor
	children  []*Scope
	constants *constants // set under [Graphs.Run]
	tracks    bool       // Autograd follows its operators.
	customs   []int      // the numbers of its custom operators
}

// Child returns a scope that ends with s but can be swept apart from it.
func (s *Scope) Child() *Scope {
	child := &Scope{Device: s.Device, constants: s.constants, tracks: s.tracks}
	s.children = append(s.children, child)
	return child
}

// Sweep frees the scope's tensors, except keep.
func (s *Scope) Sweep(keep ...*Tensor) { s.sweepFrom(0, keep...) }

// Local calls f and frees the tensors it made, except the one it returns.
func (s *Scope) Local(f func() *Tensor) *Tensor {
	mark := len(s.owned)
	result := f()
	s.sweepFrom(mark, result)
	return result
}

func (s *Scope) sweepFrom(mark int, keep ...*Tensor) {
	var dead []*Tensor
	made := s.owned[mark:]
	s.owned = s.owned[:mark]
	for _, t := range made {
		if slices.Contains(keep, t) {
			s.owned = append(s.owned, t)
		} else {
			dead = append(dead, t)
		}
	}
	free(dead)
}

func (s *Scope) free() {
	for _, child := range s.children {
		child.free()
	}
	s.Sweep()
	for _, number := range s.customs {
		backwards.Delete(number)
	}
}

func free(tensors []*Tensor) {
	tensors = slices.DeleteFunc(tensors, func(t *Tensor) bool { return t.handle == 0 })
	if len(tensors) == 0 {
		return
	}
	call(fnFree, nil, tensors)
	for _, t := range tensors {
		t.handle = 0
	}
}

// Store owns tensors that outlive a scope, such as weights. The zero value is ready.
type Store struct{ owned []*Tensor }

// Keep moves t into the store. Only the returned tensor may be used afterwards.
func (st *Store) Keep(t *Tensor) *Tensor {
	kept := &Tensor{handle: t.live()}
	t.handle = 0
	st.owned = append(st.owned, kept)
	return kept
}

// Free frees all that the store holds.
func (st *Store) Free() {
	free(st.owned)
	st.owned = nil
}

// operators maps "name.overload" to the dispatcher's handle.
var operators sync.Map

func find(name string) uint64 {
	if handle, ok := operators.Load(name); ok {
		return handle.(uint64)
	}
	base, overload, _ := strings.Cut(name, ".")
	if !strings.Contains(base, "::") {
		base = "aten::" + base
	}
	handle := call(fnFind, make([]uint64, 1), base, overload)[0]
	operators.Store(name, handle)
	return handle
}

// has reports whether this build has an operator.
func has(name string) (found bool) {
	defer func() { _ = recover() }()
	return find(name) != 0
}

// op calls the ATen operator that has one result. Arguments follow its schema in PyTorch's
// native_functions.yaml; trailing ones that have defaults may be left out.
func (s *Scope) op(name string, args ...any) *Tensor {
	var results [1]uint64
	return s.own(call(find(name), results[:], args...)[0])
}

// ops calls an operator that has up to n results.
func (s *Scope) ops(n int, name string, args ...any) []*Tensor {
	return s.ownAll(call(find(name), make([]uint64, n), args...))
}

func (s *Scope) own(handle uint64) *Tensor {
	if handle == 0 {
		return nil
	}
	t := &Tensor{handle: handle}
	s.owned = append(s.owned, t)
	return t
}

func (s *Scope) ownAll(handles []uint64) []*Tensor {
	tensors := make([]*Tensor, len(handles))
	for i, handle := range handles {
		tensors[i] = s.own(handle)
	}
	return tensors
}
