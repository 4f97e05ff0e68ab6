package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/augment"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/metrics"
	"github.com/flexion/flexion/pipeline/record"
	"github.com/flexion/flexion/torch"
)

// trainer takes all members through each epoch side by side.
type trainer struct {
	hardware
	model      *model.Model
	optimizers []*nn.Optimizer
	inventor   *augment.Inventor
	dev        *data.Table
	perEpoch   int           // updates
	turns      chan struct{} // holds a token for each job that is running
	identity   config.Identity

	state state
	best  model.Weights // those of state.BestEpoch, unless that is the last epoch
}

func newTrainer(m *model.Model, splits data.Splits, h hardware) (*trainer, error) {
	t := &trainer{
		hardware: h, model: m, dev: splits.Dev, identity: m.Config.Identity(),
		inventor: augment.NewInventor(m.Vocab.Examples(splits.Train.Rows)),
		perEpoch: (len(splits.Train.Rows) + m.Config.BatchSize - 1) / m.Config.BatchSize,
		turns:    make(chan struct{}, h.threads),
	}
	t.identity["the train file"] = splits.Train.Fingerprint()
	if t.dev != nil {
		t.identity["the dev file"] = t.dev.Fingerprint()
	}
	return t, t.reset()
}

// reset starts the run from fresh weights.
func (t *trainer) reset() error {
	t.free()
	cfg := t.model.Config
	t.state, t.best = state{Identity: t.identity, Members: make([]memberState, cfg.Ensemble)}, nil
	return torch.Run(torch.Job{Device: t.device}, func(s *torch.Scope) {
		for i, member := range t.model.Members {
			member.Params.Init(s, t.random(i, forWeights, 0, 0).Uint64())
			t.optimizers = append(t.optimizers, nn.NewOptimizer(s, &member.Params, t.dtype, t.lanes(), cfg.Clip, cfg.WeightDecay))
		}
	})
}

func (t *trainer) free() {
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
)

// random derives a stream from the seed and a place in the run, so a checkpoint need not hold any.
func (t *trainer) random(member, purpose, index, part int) *rand.Rand {
	var seed [32]byte
	for i, word := range []int{t.model.Config.Seed, member<<8 | purpose, index, part} {
		for b := range 8 {
			seed[8*i+b] = byte(word >> (8 * b))
		}
	}
	return rand.New(rand.NewChaCha8(seed))
}

// fit trains to the last epoch, and leaves the model with the weights that were best on dev.
func (t *trainer) fit(ctx context.Context, out *folder, o Options) error {
	epochs, first := t.model.Config.Epochs, len(t.state.History)
	started, saved := time.Now(), time.Now()
	for epoch := first + 1; epoch <= epochs; epoch++ {
		if err := t.epoch(ctx, epoch); ctx.Err() != nil && len(t.state.History) < epoch {
			return cmp.Or(t.save(out), fmt.Errorf("stopped in epoch %d; the same command resumes it: %w", epoch, ctx.Err()))
		} else if err != nil {
			return err
		}
		if time.Since(saved) > cmp.Or(o.CheckpointEvery, time.Minute) {
			if err := t.save(out); err != nil {
				return err
			}
			saved = time.Now()
		}
		left := time.Since(started) / time.Duration(epoch-first) * time.Duration(epochs-epoch)
		o.Progress(Progress{epoch, epochs, t.state.History[epoch-1].Loss, t.state.latestDev(), left})
	}
	if t.best == nil {
		return nil
	}
	return t.model.SetWeights(t.best)
}

// epoch finishes an epoch that may have been begun, and records it.
func (t *trainer) epoch(ctx context.Context, epoch int) error {
	started := time.Now()
	err := t.trainMembers(ctx, epoch)
	t.state.Seconds += time.Since(started).Seconds()
	if err != nil {
		return err
	}
	cfg, step := t.model.Config, epoch*t.perEpoch
	row := record.Epoch{Step: step, Rate: nn.Rate(cfg, step, cfg.Epochs*t.perEpoch), Seconds: t.state.Seconds}
	if t.dev != nil && (epoch == cfg.Epochs || cfg.EvalEvery > 0 && epoch%cfg.EvalEvery == 0) {
		if row.Dev, err = t.evaluate(ctx, epoch); err != nil {
			return err
		}
	}
	for i := range t.state.Members {
		member := &t.state.Members[i]
		row.Loss += member.Loss / float64(member.Targets*cfg.Ensemble)
		member.Loss, member.Targets = 0, 0
	}
	t.state.History, t.state.Seconds = append(t.state.History, row), 0
	return nil
}

// evaluate scores dev as predict would, and remembers the weights if they are the best so far.
func (t *trainer) evaluate(ctx context.Context, epoch int) (*metrics.Scores, error) {
	predictions, err := t.model.Predict(ctx, t.dev.Rows, model.Options{Threads: t.threads})
	if err != nil {
		return nil, err
	}
	scores := score(t.dev, model.Forms(predictions))
	if best := t.state.BestEpoch; best > 0 {
		old := t.state.History[best-1].Dev
		if cmp.Or(cmp.Compare(scores.Accuracy, old.Accuracy), cmp.Compare(old.EditDistance, scores.EditDistance)) < 0 {
			return scores, nil
		}
	}
	t.state.BestEpoch, t.best = epoch, nil
	if epoch < t.model.Config.Epochs {
		t.best, err = t.model.Weights()
	}
	return scores, err
}
