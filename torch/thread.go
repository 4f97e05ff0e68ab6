package torch

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// Job says where and how a function given to [Run] computes.
type Job struct {
	Device Device
	Grad   bool // record operators for [Scope.Grad]
}

// Run calls f with a new scope, frees the scope, and returns any operator's failure.
//
// Grad mode and oneDNN's kernels belong to an OS thread, so f runs on one of a few long-lived ones,
// one for each core. Callers beyond that wait; f must therefore not call Run. Operators use that
// thread alone: at these sizes, whole jobs side by side are faster than threads inside each.
func Run(job Job, f func(*Scope)) error {
	if _, err := load(); err != nil {
		return err
	}
	if job.Device != CPU && job.Grad {
		turn := turnOn(job.Device)
		turn.Lock()
		defer turn.Unlock()
	}
	w := acquire()
	defer release(w)
	done := make(chan error)
	w.work <- func() { done <- w.run(job, f) }
	return <-done
}

var turns sync.Map

// turnOn returns the lock that a job holds to train on a card. Such jobs seed the card's one generator,
// which nothing else may use while a graph is recorded.
func turnOn(card Device) *sync.Mutex {
	turn, _ := turns.LoadOrStore(card, new(sync.Mutex))
	return turn.(*sync.Mutex)
}

type worker struct {
	work  chan func()
	ready bool
}

var pool = struct {
	sync.Mutex
	idle  []*worker
	slots chan struct{}
}{slots: make(chan struct{}, runtime.GOMAXPROCS(0))}

// acquire takes the most recently used worker, whose caches are warm.
func acquire() *worker {
	pool.slots <- struct{}{}
	pool.Lock()
	defer pool.Unlock()
	if n := len(pool.idle); n > 0 {
		w := pool.idle[n-1]
		pool.idle = pool.idle[:n-1]
		return w
	}
	w := &worker{work: make(chan func())}
	go func() {
		runtime.LockOSThread()
		for f := range w.work {
			f()
		}
	}()
	return w
}

func release(w *worker) {
	pool.Lock()
	pool.idle = append(pool.idle, w)
	pool.Unlock()
	<-pool.slots
}

func (w *worker) run(job Job, f func(*Scope)) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case Error:
			err = failure
		default: // A bug in Go code. The caller could not recover it from this goroutine.
			err = fmt.Errorf("internal error: %v\n%s", failure, debug.Stack())
		}
	}()
	if !w.ready {
		call(fnThreads, nil, 1)
		w.ready = true
	}
	call(fnGradMode, nil, job.Grad)
	s := &Scope{Device: job.Device, tracks: job.Grad}
	defer s.free()
	if s.Device != CPU {
		s.Empty(Float32) // Pinning memory before the card is in use would take up room on card 0.
	}
	f(s)
	return nil
}
