package train

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/torch"
)

// trainer takes all members of a run's model through each epoch side by side.
type trainer struct {
	*run
	optimizers []*nn.Optimizer
	inventor   *examples.Inventor
	pairs      *evidence.Pairs // nil without evidence
	weights    []float64       // nil if all examples count alike
	secondary  examples.Task
	hints      nn.Hints
	stages     []config.Stage
	turns      chan struct{} // holds a token for each job that is running

	state state
	best  saved.Weights // those of state.BestEpoch, unless that is its stage's last
}

func (r *run) newTrainer(material model.Material, begun state) *trainer {
	return &trainer{
		run:       r,
		inventor:  examples.NewInventor(material.Examples),
		pairs:     material.Pairs,
		weights:   material.Weights,
		secondary: material.Secondary,
		hints:     r.model.Members[0].Hints(),
		stages:    r.Config.Stages(r.inputs.Size(r.Config)),
		turns:     make(chan struct{}, r.threads),
		state:     begun,
	}
}

// begin draws the first weights, and lays those of base over them if there is one.
func (t *trainer) begin(base *model.Model) error {
	defer debug.FreeOSMemory() // Drawing the weights would set the heap's size from then on.
	err := torch.Run(torch.Job{Device: t.device}, func(s *torch.Scope) {
		for i, member := range t.model.Members {
			member.Params.Init(s, t.random(i, forWeights, 0, 0).Uint64())
			if base != nil {
				member.Params.Inherit(s, &base.Members[i].Params)
			}
		}
	})
	if err != nil {
		return err
	}
	return t.beginStage()
}

// beginStage gives the members fresh optimisers, and so a fresh schedule.
func (t *trainer) beginStage() error {
	t.free()
	t.state.Members = make([]memberState, len(t.model.Members))
	t.state.BestEpoch = 0
	t.best = nil
	return torch.Run(torch.Job{Device: t.device}, func(s *torch.Scope) {
		for _, member := range t.model.Members {
			optimizer := nn.NewOptimizer(s, &member.Params, t.dtype, t.lanes(), t.Config)
			if t.graphs {
				optimizer.UseGraphs(s)
			}
			t.optimizers = append(t.optimizers, optimizer)
		}
	})
}

// free frees the optimisers. A nil trainer has none.
func (t *trainer) free() {
	if t == nil {
		return
	}
	for _, o := range t.optimizers {
		o.Free()
	}
	t.optimizers = nil
}

// What a stream of random numbers is for.
const (
	forWeights = iota
	forEpoch
	forStep
	forFixedMasks
)

// random derives a stream from the seed and a place in the run, so a checkpoint need not hold any.
func (t *trainer) random(member, purpose, index, part int) *rand.Rand {
	var seed [32]byte
	for i, word := range []int{t.Config.Seed, member<<8 | purpose, index, part} {
		binary.LittleEndian.PutUint64(seed[8*i:], uint64(word))
	}
	return rand.New(rand.NewChaCha8(seed))
}

// fit trains to the last epoch, and leaves the model with the weights that were best on dev.
func (t *trainer) fit(ctx context.Context) error {
	last := t.stages[len(t.stages)-1]
	epochs := last.EpochsBefore + last.Epochs
	first := len(t.state.History)
	started, lastSaved := time.Now(), time.Now()
	for done := first; done < epochs; done++ {
		if cause := t.whyStop(); cause != "" {
			t.tell(fault.Running.At(fault.Place{}, "stopped after epoch %d of %d: %s", done, epochs, cause))
			break
		}
		err := t.nextEpoch(ctx)
		if ctx.Err() != nil && len(t.state.History) == done {
			return t.stop(ctx, done+1)
		} else if err != nil {
			return err
		}
		t.checkGraphs()
		if time.Since(lastSaved) > cmp.Or(t.CheckpointEvery, time.Minute) {
			if err := t.save(); err != nil {
				return err
			}
			lastSaved = time.Now()
		}
		perEpoch := time.Since(started) / time.Duration(done+1-first)
		t.report(epochs, perEpoch*time.Duration(epochs-done-1))
	}
	t.free() // to make room for scoring
	err := t.restoreBest()
	t.state.Trained = true
	return err
}

func (t *trainer) stop(ctx context.Context, epoch int) error {
	if t.folder == nil {
		return ctx.Err()
	}
	return cmp.Or(t.save(), fault.Other.Errorf("stopped in epoch %d; the same command resumes it: %w", epoch, ctx.Err()))
}

func (t *trainer) report(epochs int, left time.Duration) {
	if t.Progress == nil {
		return
	}
	done := len(t.state.History)
	row := t.state.History[done-1]
	loss := cmp.Or(row.Loss, row.SecondaryLoss)
	t.Progress(Progress{Epoch: done, Epochs: epochs, Stage: row.Stage, Loss: *loss, Dev: t.state.latestDev(), Left: left})
}

// nextEpoch runs the first epoch that is not recorded, and goes on to the next stage if it ends one.
func (t *trainer) nextEpoch(ctx context.Context) error {
	done := len(t.state.History)
	last := t.stages[len(t.stages)-1]
	if done >= last.EpochsBefore {
		return t.epoch(ctx, last, done+1-last.EpochsBefore)
	}
	if err := t.epoch(ctx, t.stages[0], done+1); err != nil || done+1 < last.EpochsBefore {
		return err
	}
	t.state.BestPretrainEpoch = t.state.BestEpoch
	return cmp.Or(t.restoreBest(), t.beginStage())
}

// epoch finishes a stage's epoch, which may have been begun, and records it.
func (t *trainer) epoch(ctx context.Context, stage config.Stage, epoch int) error {
	started := time.Now()
	err := t.trainMembers(ctx, stage, epoch)
	t.state.Seconds += time.Since(started).Seconds()
	if err != nil {
		return err
	}
	step := stage.StepsBy(epoch)
	row := record.Epoch{
		Stage:         stage.Name,
		Epoch:         epoch,
		Step:          step,
		Rate:          t.rate(stage, step),
		Seconds:       t.state.Seconds,
		Loss:          t.meanLoss(inflection),
		SecondaryLoss: t.meanLoss(secondaryTask),
	}
	isLast := epoch == stage.Epochs || t.leavesNoTime(epoch, t.spent()+row.Seconds)
	if isLast || t.Config.EvalEvery > 0 && epoch%t.Config.EvalEvery == 0 {
		if err := t.evaluate(ctx, stage, &row); err != nil {
			return err
		}
	}
	for i := range t.state.Members {
		t.state.Members[i].Loss = [tasks]float64{}
		t.state.Members[i].Targets = [tasks]int{}
	}
	t.state.History = append(t.state.History, row)
	t.state.Seconds = 0
	return nil
}

func (t *trainer) rate(stage config.Stage, step int) float64 {
	var scores []float64
	if t.Config.Schedule == "plateau" {
		for _, epoch := range t.state.History {
			if epoch.Dev != nil {
				scores = append(scores, epoch.Dev.Accuracy)
			}
		}
	}
	return nn.Rate(t.Config, t.hastened(stage, step), stage.Steps) * nn.Plateaus(scores)
}

// meanLoss returns nil if the epoch under way has had none of the task.
func (t *trainer) meanLoss(task int) *float64 {
	mean := 0.0
	for _, member := range t.state.Members {
		if member.Targets[task] == 0 {
			return nil
		}
		mean += member.Loss[task] / float64(member.Targets[task]*len(t.state.Members))
	}
	return &mean
}
