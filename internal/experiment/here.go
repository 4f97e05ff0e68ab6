package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/torch"
)

// Job is some runs of an experiment, and the program that trains them.
type Job struct {
	Program string
	Folder  grid.Folder
	Task
}

// Task is the share of a grid that one machine runs.
type Task struct {
	Runs     []grid.Run `json:"runs"`
	PerGPU   int        `json:"per_gpu"`
	NeedsGPU bool       `json:"needs_gpu"` // Its machine was asked for one, so the CPU is no substitute.
}

// Tally counts the runs that are over.
type Tally struct{ Done, Failed, Busy int }

// Over is their sum.
func (t Tally) Over() int { return t.Done + t.Failed + t.Busy }

// RunHere takes the job's runs to their end on this machine, with that many cores, or all for 0.
// It calls over after each, one call at a time, with the cause if that run failed.
func (j Job) RunHere(ctx context.Context, cores int, over func(r grid.Run, failure error, tally Tally)) error {
	gpus, err := j.countGPUs()
	if err != nil {
		return err
	}
	machine := Machine{Cores: cmp.Or(cores, runtime.GOMAXPROCS(0)), GPUs: gpus, PerGPU: j.PerGPU}
	var mutex sync.Mutex
	var tally Tally
	byGeneration := slices.SortedStableFunc(slices.Values(j.Runs), func(a, b grid.Run) int { return a.Generation() - b.Generation() })
	machine.Schedule(ctx, byGeneration, func(r grid.Run, placement Placement) {
		err := j.train(ctx, r, placement)
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case errors.Is(err, context.Canceled):
			return
		case errors.Is(err, errBusy):
			tally.Busy++
			err = nil
		case err != nil:
			tally.Failed++
		default:
			tally.Done++
		}
		over(r, err, tally)
	})
	all := len(j.Runs)
	switch {
	case tally.Done == all:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("stopped with %d of %d runs to go; the same command resumes them", all-tally.Done, all)
	case tally.Busy > 0:
		return fmt.Errorf("%d of %d runs failed, and %d are being run by another process", tally.Failed, all, tally.Busy)
	}
	return fmt.Errorf("%d of %d runs failed; the same command tries them again", tally.Failed, all)
}

// countGPUs loads libtorch only if a run could use a card. If one is needed and there is none, each
// such run is marked as failed, so that the report says why.
func (j Job) countGPUs() (int, error) {
	if !slices.ContainsFunc(j.Runs, WantsGPU) {
		return 0, nil
	}
	libtorch, err := torch.Describe()
	if err == nil && j.NeedsGPU {
		_, err = libtorch.Device("cuda")
	}
	for _, r := range j.Runs {
		if err != nil && j.NeedsGPU && j.Folder.State(r) != grid.Done {
			_ = j.Folder.Fail(r, err)
		}
	}
	return len(libtorch.GPUs), err
}
