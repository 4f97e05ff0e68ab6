package train

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/migrate/runs"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/eval"
	"github.com/flexion/flexion/torch"
)

// state is how far a run has come. The schedule, the order of the data and all random numbers
// follow from a member's step.
type state struct {
	Identity          config.Identity `json:"identity"`
	Request           config.Identity `json:"request"`           // as [inputs.Inputs.Request] has it
	Literal           bool            `json:"literal,omitempty"` // how its files are read
	Members           []memberState   `json:"members"`
	History           []record.Epoch  `json:"history"`
	BestEpoch         int             `json:"best_epoch"` // of the stage under way; 0 until one is scored
	BestPretrainEpoch int             `json:"best_pretrain_epoch"`
	Seconds           float64         `json:"seconds"`           // spent on the epoch under way
	Trained           bool            `json:"trained,omitempty"` // Only scoring is left, and the optimisers are gone.
}

type memberState struct {
	Step      int               `json:"step"` // in the stage under way
	Loss      [tasks]float64    `json:"loss"` // summed over the epoch under way
	Targets   [tasks]int        `json:"targets"`
	Optimizer nn.OptimizerState `json:"optimizer"`
}

func (s state) latestDev() *eval.Scores {
	for _, epoch := range slices.Backward(s.History) {
		if epoch.Dev != nil {
			return epoch.Dev
		}
	}
	return nil
}

const bestPrefix = "best."

type checkpoint struct {
	*saved.File
	state state
}

// findCheckpoint returns the folder's checkpoint, if it is of this run. One of another run is an
// error, unless it may be overwritten.
func (r *run) findCheckpoint() (*checkpoint, error) {
	path := filepath.Join(r.Out, record.CheckpointName)
	if r.Out == "" || !files.Exists(path) {
		return nil, nil
	}
	if err := r.lockFolder(); err != nil {
		return nil, err
	}
	found := new(checkpoint)
	var err error
	found.File, err = saved.Read(path)
	if err == nil {
		err = runs.Checkpoint(found.File, r.Data, r.Config, r.inputs)
	}
	if err == nil {
		err = found.Part(record.StateKey, &found.state)
	}
	if err != nil {
		return nil, fault.Occupied.Errorf("%w; delete it, or choose another %v", err, outOption)
	}
	changed, differ := found.state.Identity.Differences(r.inputs.Identity(r.Config).WithoutTest())
	switch {
	case !differ, maps.Equal(found.state.Request, r.inputs.Request(r.Config)):
		return found, nil // Resuming this very run replaces nothing, so Overwrite does not forgo it.
	case r.Overwrite:
		return nil, nil
	}
	return nil, fault.Occupied.At(fault.In(path), "this unfinished run differs in %v; choose another %v, or start again with %v",
		changed, outOption, overwriteOption)
}

// adopt gives the run the settings that a checkpoint was begun with, and returns its vocabulary and state.
func (r *run) adopt(c *checkpoint) (origin model.Origin, err error) {
	kept, err := c.Model()
	if err != nil {
		return origin, err
	}
	asked := r.Config
	r.Config = kept.Config
	r.Config.Device, r.Config.Threads, r.Config.CUDAGraphs = asked.Device, asked.Threads, asked.CUDAGraphs
	if c.state.Literal != r.Data.Literal {
		r.Data.Literal = c.state.Literal
		if r.inputs, err = inputs.Read(r.Data, r.Config, r.inputs.Base); err != nil {
			return origin, err
		}
	}
	origin.Vocabulary = kept.Vocabulary
	origin.State, err = model.ReadState(kept)
	return origin, err
}

// save writes a checkpoint, if the run has a folder.
func (t *trainer) save() error {
	if t.folder == nil {
		return nil
	}
	// The copies below are the run's largest Go values, and would set the heap's size from then on.
	defer debug.FreeOSMemory()
	tensors, err := t.tensors()
	if err != nil {
		return err
	}
	parts := t.model.Parts()
	parts[record.StateKey] = t.state
	return files.Write(t.folder.path(record.CheckpointName), saved.Content(tensors, parts))
}

func (t *trainer) tensors() (saved.Weights, error) {
	if t.state.Trained {
		return t.model.Weights()
	}
	tensors := saved.Weights{}
	for name, tensor := range t.best {
		tensors[bestPrefix+name] = tensor
	}
	err := torch.Run(torch.Job{Device: t.device}, func(s *torch.Scope) {
		for i, optimizer := range t.optimizers {
			t.state.Members[i].Optimizer = optimizer.Save(s, t.model.Members[i].Prefix, tensors)
		}
	})
	return tensors, err
}

// resume carries on from a checkpoint of this run.
func (t *trainer) resume(c *checkpoint) error {
	if err := t.load(c); err != nil {
		return saved.Unusable(c.Path, err)
	}
	return nil
}

func (t *trainer) load(c *checkpoint) error {
	if len(c.state.Members) != len(t.model.Members) {
		return saved.ErrMismatch
	}
	err := t.model.SetWeights(c.Weights)
	if err == nil && !c.state.Trained {
		err = t.beginStage()
	}
	t.state = c.state
	if err != nil || c.state.Trained {
		return err
	}
	for name, tensor := range c.Weights {
		name, isBest := strings.CutPrefix(name, bestPrefix)
		if isBest && t.best == nil {
			t.best = saved.Weights{}
		}
		if isBest {
			t.best[name] = tensor
		}
	}
	var failure error
	err = torch.Run(torch.Job{Device: t.device}, func(s *torch.Scope) {
		for i, optimizer := range t.optimizers {
			failure = cmp.Or(failure, optimizer.Load(s, t.model.Members[i].Prefix, c.Weights, c.state.Members[i].Optimizer))
		}
	})
	return cmp.Or(failure, err)
}
