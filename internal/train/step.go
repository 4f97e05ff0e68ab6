package train

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/batch"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// A batch runs in slices of about this many tokens, whose gradients are summed. On a CPU that
// keeps the activations in its caches.
const (
	cpuSlice = 2048
	gpuSlice = 65536
)

// maxLanes bounds the threads of one member, each of which costs a copy of the gradient.
const maxLanes = 8

// lanes returns how many slices of a member's batch run side by side.
func (t *trainer) lanes() int { return max(1, min(t.threads/len(t.model.Members), maxLanes)) }

// run waits for one of the run's threads. Members take turns a job at a time, so that no core
// idles when they do not divide evenly among them.
func (t *trainer) run(f func(*torch.Scope)) error {
	t.turns <- struct{}{}
	defer func() { <-t.turns }()
	return torch.Run(torch.Job{Device: t.device, Grad: true}, f)
}

// trainMembers takes each member through what is left of an epoch.
func (t *trainer) trainMembers(ctx context.Context, epoch int) error {
	cfg := t.model.Config
	group, ctx := errgroup.WithContext(ctx)
	for i, member := range t.model.Members {
		group.Go(func() error {
			rng := t.random(i, forEpoch, epoch, 0)
			batches := batch.Epoch(member.Orient(t.inventor.Draw(cfg.Invent, rng)), cfg.BatchSize, cfg.Bucket, rng)
			for _, examples := range batches[t.state.Members[i].Step-(epoch-1)*t.perEpoch:] {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := t.step(i, examples); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// step updates one member on one batch.
func (t *trainer) step(i int, examples []vocab.Example) error {
	cfg, member, optimizer, progress := t.model.Config, t.model.Members[i], t.optimizers[i], &t.state.Members[i]
	progress.Step++
	budget := cpuSlice
	if t.device != torch.CPU {
		budget = gpuSlice
	}
	slices, targets := batch.Slices(examples, budget, t.lanes()), batch.Targets(examples)
	losses, lanes := make([]float64, len(slices)), min(t.lanes(), len(slices))
	backward := func(s *torch.Scope, lane int) {
		for k := lane; k < len(slices); k += lanes {
			c := optimizer.Training(s, t.random(i, forStep, progress.Step, k))
			loss := s.Local(func() *torch.Tensor { return member.Loss(c, slices[k]) })
			optimizer.Backward(s, lane, loss, 1/float64(targets))
			losses[k] = s.Item(loss)
			s.Sweep()
		}
	}
	if lanes > 1 {
		var group errgroup.Group
		for lane := range lanes {
			group.Go(func() error { return t.run(func(s *torch.Scope) { backward(s, lane) }) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	var diverged error
	err := t.run(func(s *torch.Scope) {
		if lanes == 1 { // In the same job, the gradient is still in this core's cache.
			backward(s, 0)
		}
		diverged = optimizer.Update(s, nn.Rate(cfg, progress.Step, cfg.Epochs*t.perEpoch))
	})
	for _, loss := range losses {
		progress.Loss += loss
	}
	progress.Targets += targets
	return cmp.Or(err, diverged)
}
