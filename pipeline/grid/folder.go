package grid

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
)

// The files that an experiment adds: one to its folder, and the others to each run's.
const (
	planName    = "experiment.json"
	runName     = "run.json"
	failureName = "failed.txt"
	LogName     = "train.log"
)

// Folder is the path of an experiment's folder.
type Folder string

// Path returns the path of a run's folder, or of a file in it.
func (f Folder) Path(r Run, name ...string) string {
	return filepath.Join(string(f), r.Name(), filepath.Join(name...))
}

// State is how far a run has come.
type State string

// The states of a run.
const (
	Pending State = "pending"
	Started State = "started"
	Failed  State = "failed"
	Done    State = "done"
	// Unscored is a run that is done, but was scored on another test file than the grid now has.
	Unscored State = "unscored"
)

// State looks at a run's files.
func (f Folder) State(r Run) State {
	switch {
	case files.Exists(f.Path(r, record.ResultName)) && f.hasOtherTest(r):
		return Unscored
	case files.Exists(f.Path(r, record.ResultName)):
		return Done
	case files.Exists(f.Path(r, failureName)):
		return Failed
	case files.Exists(f.Path(r, record.CheckpointName)):
		return Started
	}
	return Pending
}

func (f Folder) hasWork(r Run) bool {
	return f != "" && (files.Exists(f.Path(r, record.ResultName)) || files.Exists(f.Path(r, record.CheckpointName)))
}

func (f Folder) hasOtherTest(r Run) bool {
	var old Run
	err := files.ReadJSON(f.Path(r, runName), &old)
	return err == nil && r.Identity != nil && old.Identity[dataset.TestFile] != r.Identity[dataset.TestFile]
}

// withoutTest leaves out the one part of an identity that has no effect on the weights.
func withoutTest(id config.Identity) config.Identity {
	without := config.Identity{}
	maps.Copy(without, id)
	delete(without, dataset.TestFile)
	return without
}

// Check refuses runs that the folder holds work for, if that had other settings or data. A grid
// may grow or shrink, a test file may change, and so may a run that left nothing.
func (f Folder) Check(runs ...Run) error {
	for _, r := range runs {
		if !f.hasWork(r) {
			continue
		}
		done, planned, err := f.identities(r)
		if err != nil {
			return err
		}
		if changed, differ := withoutTest(done).Differences(withoutTest(planned)); differ {
			return fault.Occupied.At(fault.In(f.Path(r)), "was run with a different %v; choose another %v, or delete the runs that changed",
				changed, fault.Option("out"))
		}
	}
	return nil
}

// Stale reports whether a run's folder holds the work of an earlier plan, as a job that waited in a
// queue can leave. It reads no data, so it cannot tell of work in format 1.
func (f Folder) Stale(r Run) bool {
	var old Run
	err := files.ReadJSON(f.Path(r, runName), &old)
	return err == nil && r.Identity != nil && old.Format > 0 && r.Format > 0 && !maps.Equal(withoutTest(old.Identity), withoutTest(r.Identity))
}

// identities returns those of the work in a run's folder and of the run as planned, in the same terms.
func (f Folder) identities(r Run) (done, planned config.Identity, err error) {
	var old Run
	if err := files.ReadJSON(f.Path(r, runName), &old); err != nil {
		return nil, nil, err
	}
	if old.Format > 0 {
		return old.Identity, r.Identity, saved.CheckFormat(f.Path(r, runName), old.Format)
	}
	done, err = f.format1Identity(old)
	if err != nil || maps.Equal(withoutTest(done), withoutTest(r.Identity)) {
		return done, r.Identity, err
	}
	// Format 1 took every cell for a form, so it may have counted other rows and fitted other sizes.
	in, cfg, err := r.read(true)
	if err != nil {
		return nil, nil, err
	}
	planned = in.Identity(cfg)
	planned[dataset.LanguageRules] = r.Identity[dataset.LanguageRules]
	return done, planned, nil
}

// format1Identity replaces each Auto in a run's identity by the value that its work shows.
func (f Folder) format1Identity(old Run) (config.Identity, error) {
	var fitted config.Identity
	if files.Exists(f.Path(old, record.ResultName)) {
		result, err := record.Read(f.Path(old))
		if err != nil {
			return nil, err
		}
		fitted = result.Config.Identity()
	} else {
		var state struct{ Identity config.Identity }
		checkpoint, err := saved.Read(f.Path(old, record.CheckpointName))
		if err != nil {
			return nil, err
		}
		if err := checkpoint.Part(record.StateKey, &state); err != nil {
			return nil, err
		}
		fitted = state.Identity
	}
	for key, value := range old.Identity {
		if !strings.HasPrefix(key, "--") {
			fitted[key] = value
		}
	}
	return fitted, nil
}

// Save makes the plan the folder's.
func (f Folder) Save(p *Plan) error {
	path := filepath.Join(string(f), planName)
	if _, err := f.Plan(); err != nil && files.Exists(path) {
		return fault.Occupied.Errorf("%w; move it, or choose another %v", err, fault.Option("out"))
	}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	return files.Write(path, files.JSON(p))
}

// Plan returns what Save saved.
func (f Folder) Plan() (*Plan, error) {
	path := filepath.Join(string(f), planName)
	if !files.Exists(path) {
		return nil, fmt.Errorf("%s: is not the folder of an experiment: it has no %s", f, planName)
	}
	p := new(Plan)
	if err := files.ReadJSON(path, p); err != nil {
		return nil, err
	}
	if err := saved.CheckFormat(path, p.Format); err != nil {
		return nil, err
	}
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("%s: is damaged: %w", path, err)
	}
	return p, nil
}

// Begin records what a run is about to do, and forgets that it failed before.
func (f Folder) Begin(r Run) error {
	if f.hasWork(r) { // Its record stands, in the format that it began in.
		return os.RemoveAll(f.Path(r, failureName))
	}
	return errors.Join(files.Write(f.Path(r, runName), files.JSON(r)), os.RemoveAll(f.Path(r, failureName)))
}

// End records that a run has been scored on the test file that it is planned with.
func (f Folder) End(r Run) error {
	if !f.hasOtherTest(r) {
		return nil
	}
	var begun Run
	if err := files.ReadJSON(f.Path(r, runName), &begun); err != nil {
		return err
	}
	begun.Files = r.Files
	begun.Identity = withoutTest(begun.Identity)
	if test := r.Identity[dataset.TestFile]; test != "" {
		begun.Identity[dataset.TestFile] = test
	}
	return files.Write(f.Path(r, runName), files.JSON(begun))
}

// Fail records why a run failed.
func (f Folder) Fail(r Run, cause error) error {
	if err := os.MkdirAll(f.Path(r), 0o777); err != nil {
		return err
	}
	return os.WriteFile(f.Path(r, failureName), []byte(cause.Error()+"\n"), 0o666)
}

// Failure returns what Fail recorded.
func (f Folder) Failure(r Run) string {
	text, _ := os.ReadFile(f.Path(r, failureName))
	return strings.TrimSpace(string(text))
}
