package train

import (
	"cmp"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/inputs"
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
	Members           []memberState   `json:"members"`
	History           []record.Epoch  `json:"history"`
	BestEpoch         int             `json:"best_epoch"` // of the stage under way; 0 until one is scored
	BestPretrainEpoch int             `json:"best_pretrain_epoch"`
	Seconds           float64         `json:"seconds"`           // spent on the epoch under way
	Trained           bool            `json:"trained,omitempty"` // Only scoring is left, and the optimisers are gone.
	Format1           bool            `json:"format1,omitempty"` // It was begun in format 1, and ends as it would have then.
	// FullByDefault says that it was begun before format 3, when the full lattice model was the default.
	FullByDefault bool `json:"full_by_default,omitempty"`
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

func readCheckpoint(path string) (*checkpoint, error) {
	file, err := saved.Read(path)
	if err != nil {
		return nil, err
	}
	c := &checkpoint{File: file}
	err = file.Part(record.StateKey, &c.state)
	c.state.Format1 = c.state.Format1 || file.Format == 1
	c.state.FullByDefault = c.state.FullByDefault || file.Format < 3
	return c, err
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
	found, err := readCheckpoint(path)
	if err != nil {
		return nil, fault.Occupied.Errorf("%w; delete it, or choose another %v", err, outOption)
	}
	in, cfg := r.inputs, r.Config
	if found.state.FullByDefault {
		cfg = cfg.AsBeforeFormat3()
	}
	if found.state.Format1 {
		in, err = inputs.Read(r.Data, r.Config, in.Base, true)
		if err != nil {
			return nil, err
		}
	}
	changed, differ := found.state.Identity.Differences(identityOf(cfg, in))
	switch {
	case !differ: // Resuming this very run replaces nothing, so Overwrite does not forgo it.
		r.inputs = in
		r.Config = cfg
		return found, nil
	case r.Overwrite:
		return nil, nil
	}
	return nil, fault.Occupied.At(fault.In(path), "this unfinished run differs in %v; choose another %v, or start again with %v",
		changed, outOption, overwriteOption)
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
	return files.Write(t.folder.path(record.CheckpointName), saved.Content(tensors, map[string]any{record.StateKey: t.state}))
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
