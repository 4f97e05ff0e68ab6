package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/examples"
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

// job waits for one of the run's threads. Members take turns a job at a time, so that no core
// idles when they do not divide evenly among them.
func (t *trainer) job(f func(*torch.Scope)) error {
	t.turns <- struct{}{}
	defer func() { <-t.turns }()
	return torch.Run(torch.Job{Device: t.device, Grad: true}, f)
}

// The tasks. An update has a batch of each that its stage trains on.
const (
	inflection = iota
	secondaryTask
	tasks
)

type update [tasks][]vocab.Example

// updates returns a member's for an epoch. The task with fewer batches starts again when they run out.
func (t *trainer) updates(member int, stage config.Stage, epoch int) []update {
	updates := make([]update, stage.StepsBy(epoch)-stage.StepsBy(epoch-1))
	fill := func(task, symbol int, draw func(*rand.Rand) []vocab.Example) {
		rng := t.random(member, forEpoch, stage.EpochsBefore+epoch, task)
		var batches [][]vocab.Example
		for k := range updates {
			if len(batches) == 0 {
				drawn := t.model.Members[member].Present(symbol, draw(rng))
				batches = examples.Epoch(drawn, t.Config.BatchSize, t.Config.Bucket, rng)
			}
			updates[k][task] = batches[0]
			batches = batches[1:]
		}
	}
	if stage.Inflection {
		fill(inflection, vocab.Inflect, func(rng *rand.Rand) []vocab.Example { return t.draw(member, rng) })
	}
	if stage.Secondary {
		fill(secondaryTask, vocab.Secondary, t.secondary.Draw)
	}
	return updates
}

// draw returns a member's examples of inflection for one pass.
func (t *trainer) draw(member int, rng *rand.Rand) (drawn []vocab.Example) {
	var rows []int
	switch {
	case t.pairs != nil:
		rows = t.pairs.Epoch(evidence.FoldOf(member), rng)
	case t.weights != nil:
		rows = examples.Weighted(t.weights, rng)
	default:
		return t.inventor.Draw(t.Config.Invent, rng)
	}
	for _, row := range rows {
		drawn = append(drawn, t.inventor.DrawOne(row, t.Config.Invent, rng))
	}
	return drawn
}

// trainMembers takes each member through what is left of an epoch.
func (t *trainer) trainMembers(ctx context.Context, stage config.Stage, epoch int) error {
	const readEvery = 64 // steps
	group, ctx := errgroup.WithContext(ctx)
	for member := range t.model.Members {
		group.Go(func() error {
			done := t.state.Members[member].Step - stage.StepsBy(epoch-1)
			for stretch := range slices.Chunk(t.updates(member, stage, epoch)[done:], readEvery) {
				if err := t.trainStretch(ctx, member, stage, stretch); err != nil {
					return err
				}
				if member == 0 && t.Advance != nil {
					last := t.stages[len(t.stages)-1]
					t.Advance(float64(stage.StepsBefore+t.state.Members[0].Step) / float64(last.StepsBefore+last.Steps))
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// trainStretch makes some updates, and only then waits for their losses.
func (t *trainer) trainStretch(ctx context.Context, member int, stage config.Stage, updates []update) error {
	var ran []*slice
	var err error
	for _, u := range updates {
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			break
		}
		parts := t.split(u)
		ran = append(ran, parts...)
		err = t.step(member, stage, parts)
	}
	return cmp.Or(t.readLosses(member, ran), err)
}

// slice is a part of an update that runs in one pass.
type slice struct {
	task     int
	examples []vocab.Example
	weight   float64       // of its summed loss
	loss     *torch.Tensor // once it has run; left on the device, so that a step need not wait for it
	store    torch.Store
}

// readLosses adds slices' losses to a member's, and checks that it has not diverged.
func (t *trainer) readLosses(member int, parts []*slice) error {
	progress := &t.state.Members[member]
	parts = slices.DeleteFunc(parts, func(part *slice) bool { return part.loss == nil })
	if len(parts) == 0 {
		return nil
	}
	var diverged error
	err := t.job(func(s *torch.Scope) {
		losses := make([]*torch.Tensor, len(parts))
		for k, part := range parts {
			losses[k] = s.Reshape(part.loss, 1)
		}
		for k, loss := range s.Peek(s.Cat(0, losses...)) { // A GPU is waited for once.
			progress.Loss[parts[k].task] += float64(loss)
			progress.Targets[parts[k].task] += examples.Targets(parts[k].examples)
			parts[k].store.Free()
		}
		diverged = t.optimizers[member].Check(s)
	})
	return cmp.Or(err, diverged)
}

func (t *trainer) sliceTokens() int {
	if t.device != torch.CPU {
		return gpuSlice
	}
	return cpuSlice / t.hints.Depth
}

// cost is the room that an example takes in a slice, in tokens.
func (t *trainer) cost(e vocab.Example) int {
	if t.hints.Extra == nil {
		return examples.Tokens(e)
	}
	return max(examples.Tokens(e), t.hints.Extra(e))
}

// split cuts an update into slices, and weights them so that their losses add up to the weighted sum of the tasks' means.
func (t *trainer) split(u update) (parts []*slice) {
	weights := [tasks]float64{1, 1}
	if t.Config.Setup == config.MultiTask {
		weights = [tasks]float64{t.Config.InflectionWeight, t.Config.AuxWeight}
	}
	for task, batch := range u {
		if len(batch) == 0 {
			continue
		}
		if !t.hints.Packs {
			batch = examples.SortedBy(batch, examples.Tokens)
		}
		weight := weights[task] / float64(examples.Targets(batch))
		for _, part := range examples.Slices(batch, t.cost, t.sliceTokens(), t.lanes()) {
			parts = append(parts, &slice{task: task, examples: part, weight: weight})
		}
	}
	return parts
}

// step updates one member, in three phases.
func (t *trainer) step(member int, stage config.Stage, parts []*slice) error {
	network := t.model.Members[member].Network
	optimizer := t.optimizers[member]
	t.state.Members[member].Step++
	step := t.state.Members[member].Step
	lanes, rate := t.lanes(), t.rate(stage, step)
	learn := func(s *torch.Scope, lane int) {
		for k := lane; k < len(parts); k += lanes {
			c := optimizer.Training(s, t.random(member, forStep, stage.StepsBefore+step, k))
			loss := optimizer.Learn(c, lane, network, parts[k].examples, parts[k].weight)
			parts[k].loss = parts[k].store.Keep(loss)
			s.Sweep()
		}
	}
	apply := func(s *torch.Scope, lane int) { optimizer.Apply(s, lane, rate) }
	phases := []func(*torch.Scope, int){learn, optimizer.Gather, apply}

	if lanes == 1 || len(parts) == 1 { // In one job, the gradient stays in this core's cache.
		return t.job(func(s *torch.Scope) {
			for _, phase := range phases {
				for lane := range lanes {
					phase(s, lane)
				}
			}
		})
	}
	for _, phase := range phases {
		var group errgroup.Group
		for lane := range lanes {
			group.Go(func() error { return t.job(func(s *torch.Scope) { phase(s, lane) }) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}
