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
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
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
	old, err := f.record(r)
	return err == nil && r.Identity != nil && old.Identity[config.TestFile] != r.Identity[config.TestFile]
}

// Check refuses runs that the folder holds work for, if that had other settings or data. A grid
// may grow or shrink, a test file may change, and so may a run that left nothing.
func (f Folder) Check(runs ...Run) error {
	for _, r := range runs {
		if !f.hasWork(r) {
			continue
		}
		done, err := f.record(r)
		if err != nil {
			return err
		}
		if changed, differ := done.Identity.WithoutTest().Differences(r.Identity.WithoutTest()); differ {
			return fault.Occupied.At(fault.In(f.Path(r)), "was run with a different %v; choose another %v, or delete the runs that changed",
				changed, fault.Option("out"))
		}
	}
	return nil
}

// Stale reports whether a run's folder holds the work of an earlier plan, as a job that waited in a
// queue can leave.
func (f Folder) Stale(r Run) bool {
	old, err := f.record(r)
	return err == nil && r.Identity != nil && !maps.Equal(old.Identity.WithoutTest(), r.Identity.WithoutTest())
}

// record returns what [Folder.Begin] recorded of a run.
func (f Folder) record(r Run) (begun Run, err error) {
	path := f.Path(r, runName)
	if err := files.ReadJSON(path, &begun); err != nil {
		return begun, err
	}
	err = saved.CheckFormat(path, max(begun.Format, 1))
	begun.migrate()
	return begun, err
}

func (r *Run) migrate() {
	migrate.Run(r.Format, &r.Flags, r.Identity)
	r.Format = saved.Format
}

// keepBegun gives a run the identity of the work in its folder, if that records only what was asked for,
// and the same is asked for now.
func (f Folder) keepBegun(r *Run) {
	var begun Run
	if r.Identity == nil || !f.hasWork(*r) || files.ReadJSON(f.Path(*r, runName), &begun) != nil || !migrate.LacksAutomaticSettings(begun.Format) {
		return
	}
	if begun.migrate(); !maps.Equal(begun.request(), r.request()) {
		return
	}
	test, hasTest := r.Identity[config.TestFile]
	r.Identity = begun.Identity.WithoutTest()
	if hasTest {
		r.Identity[config.TestFile] = test
	}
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
	var flags []config.Choices
	for i := range p.Runs {
		flags = append(flags, p.Runs[i].Flags)
		p.Runs[i].migrate()
	}
	p.Defaults = p.Of(p.Format, flags)
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("%s: is damaged: %w", path, err)
	}
	return p, nil
}

// Begin records what a run is about to do, and forgets that it failed before.
func (f Folder) Begin(r Run) error {
	if f.hasWork(r) { // Its record stands.
		return os.RemoveAll(f.Path(r, failureName))
	}
	return errors.Join(files.Write(f.Path(r, runName), files.JSON(r)), os.RemoveAll(f.Path(r, failureName)))
}

// End records that a run has been scored on the test file that it is planned with.
func (f Folder) End(r Run) error {
	if !f.hasOtherTest(r) {
		return nil
	}
	var begun Run // Its record stays in the format that it began in.
	if err := files.ReadJSON(f.Path(r, runName), &begun); err != nil {
		return err
	}
	begun.Files = r.Files
	begun.Identity = begun.Identity.WithoutTest()
	if test := r.Identity[config.TestFile]; test != "" {
		begun.Identity[config.TestFile] = test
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
