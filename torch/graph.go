package torch

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
)

// Graphs runs one function as CUDA graphs: its kernels are recorded once for each shape of its
// inputs, and then launched together. The zero value is ready. It is not for concurrent use.
type Graphs struct {
	byShape map[string]*graph
	id      int // of the shim's set of graphs, which share their scratch memory; 0 before the first
	store   Store
	// Failure is why a recording failed, if one has. No more are made then, and the others stay in use.
	Failure error
}

type graph struct {
	inputs []*Tensor // where the kernels read
	replay func(*Scope) *Tensor
}

// constants are what a function uploads for itself. A recording cannot hold a copy from the host,
// so it is given those of the run before it.
type constants struct {
	store   *Store
	tensors []*Tensor
	next    int
}

func (c *constants) get(upload func() *Tensor) *Tensor {
	if c.next++; c.next > len(c.tensors) {
		c.tensors = append(c.tensors, c.store.Keep(upload()))
	}
	return c.tensors[c.next-1]
}

var graphSets atomic.Int64

// recording is held to make or free graphs, which libtorch allows one thread to do at a time.
var recording sync.Mutex

// HasGraphs reports whether the shim was built with CUDA's headers, which graphs need.
func HasGraphs() bool { return has("flexion::graph_begin") }

// Run returns f(inputs). Beyond the inputs' values, f may depend only on their shapes and on
// tensors that outlive the graphs, and it may not read a value back. The CPU has no graphs: there,
// a replay runs the f of the first call again, which keeps to the same terms.
func (g *Graphs) Run(s *Scope, inputs []*Tensor, f func(s *Scope, inputs []*Tensor) *Tensor) *Tensor {
	const most = 64
	key := ""
	for _, input := range inputs {
		key += fmt.Sprint(input.Shape())
	}
	if known := g.byShape[key]; known != nil {
		for i, input := range inputs {
			s.Copy(known.inputs[i], input)
		}
		return known.replay(s)
	}
	if len(g.byShape) == most || g.Failure != nil {
		return f(s, inputs)
	}
	made, uploads := &graph{}, &constants{store: &g.store}
	for _, input := range inputs {
		made.inputs = append(made.inputs, g.store.Keep(s.op("clone", input)))
	}
	made.replay = func(s *Scope) *Tensor {
		s = s.Child()
		s.constants = uploads
		uploads.next = 0
		// An autograd graph that outlived the first run would tie the recording to that run's stream.
		return s.Local(func() *Tensor { return f(s, made.inputs) })
	}
	result := made.replay(s) // A first, ordinary run also lets cuBLAS set itself up.
	if s.Device != CPU {
		made.replay = g.record(s, made.replay)
	}
	if g.Failure != nil {
		return result
	}
	if g.byShape == nil {
		g.byShape = map[string]*graph{}
	}
	g.byShape[key] = made
	return result
}

// record captures f's kernels without running them, and returns what launches them.
func (g *Graphs) record(s *Scope, f func(*Scope) *Tensor) func(*Scope) *Tensor {
	if g.id == 0 {
		g.id = int(graphSets.Add(1))
	}
	index := len(g.byShape)
	recording.Lock()
	defer recording.Unlock()
	var output *Tensor
	g.Failure = capture(
		func() { s.ops(0, "flexion::graph_begin", g.id, s.Device.gpu()) },
		func() { output = g.store.Keep(f(s)) },
		func() { s.ops(0, "flexion::graph_end", g.id) },
	)
	return func(s *Scope) *Tensor {
		s.ops(0, "flexion::graph_replay", g.id, index)
		return s.op("clone", output) // The next graph may write over it.
	}
}

// capture returns the failure of a recording that could still be ended, such as a lack of memory. None of its
// kernels has run, so work can go on without it. If it cannot be begun or ended, libtorch's allocator and
// generator are left in a state that is not safe to use, and it panics.
func capture(begin, work, end func()) error {
	var failure error
	fatal := attempt(begin)
	if fatal == nil {
		failure = attempt(work)
		fatal = attempt(end)
	}
	if fatal != nil {
		panic(Error(fmt.Sprintf("%v; recording a CUDA graph failed, so try again with them turned off", cmp.Or(failure, fatal))))
	}
	return failure
}

// attempt returns the error with which libtorch stops f, if it does.
func attempt(f func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	f()
	return nil
}

// Free frees the graphs, if there are any.
func (g *Graphs) Free() {
	if g == nil {
		return
	}
	g.store.Free()
	if g.id != 0 {
		recording.Lock()
		defer recording.Unlock()
		call(find("flexion::graph_free"), nil, g.id)
	}
	*g = Graphs{}
}
