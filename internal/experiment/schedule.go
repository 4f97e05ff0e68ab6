// Package experiment runs a grid's runs, each as a process of its own: here, or through Slurm.
package experiment

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/grid"
)

// Machine is what the runs share.
type Machine struct {
	Cores  int
	GPUs   int
	PerGPU int // runs on each card at a time
}

// WantsGPU reports whether a run would take any card that is free.
func WantsGPU(r grid.Run) bool {
	cfg, _ := config.Parse(r.Flags)
	return cfg.Device == "auto" || cfg.Device == "cuda"
}

// Schedule calls start for each run, as cores and cards come free, with the flags that place it.
// It returns when all that started are over, and starts none once ctx has ended.
func (m Machine) Schedule(ctx context.Context, runs []grid.Run, start func(r grid.Run, placement map[string]string)) {
	cores, cards := semaphore.NewWeighted(int64(m.Cores)), make(chan int, m.GPUs*m.PerGPU)
	for i := range cap(cards) {
		cards <- i % m.GPUs
	}
	var group sync.WaitGroup
	// Each kind has its own queue, so that a run waiting for a card holds up no core.
	for _, onGPU := range []bool{true, false} {
		queue := slices.DeleteFunc(slices.Clone(runs), func(r grid.Run) bool { return (m.GPUs > 0 && WantsGPU(r)) != onGPU })
		group.Go(func() {
			for i, r := range queue {
				cfg, _ := config.Parse(r.Flags)
				placement, weight, card := map[string]string{}, int64(min(max(cfg.Threads, 1), m.Cores)), -1
				if onGPU {
					card, weight = <-cards, 1
					placement["device"] = fmt.Sprint("cuda:", card)
				} else if cfg.Threads == 0 {
					placement["threads"] = strconv.Itoa(m.threads(cfg, len(queue)-i))
				}
				if cores.Acquire(ctx, weight) != nil {
					return
				}
				group.Go(func() {
					start(r, placement)
					if cores.Release(weight); onGPU {
						cards <- card
					}
				})
			}
		})
	}
	group.Wait()
}

// threads is one, which is the most efficient, until the last runs would leave cores idle. It is
// never more than one a member, since more would change the weights with the machine.
func (m Machine) threads(cfg config.Config, left int) int {
	if left > m.Cores {
		return 1
	}
	return max(1, min(cfg.Ensemble, m.Cores))
}
