package train

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate/runs"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

const (
	lockName    = ".lock"
	stagingName = ".finishing" // exists while the outputs are being put in place
)

var fixedOutputs = []string{record.ResultName, record.ModelName, record.MetricsName, record.ErrorsName, "dev.tsv", "test.tsv"}

// A model of several languages also writes each one's predictions, as test.NAME.tsv.
var languageOutput = regexp.MustCompile(`^(dev|test)\..+\.tsv$`)

// outputNames lists the files that this run or an earlier one writes. They are put in place from the last to the first.
func (r *run) outputNames() []string {
	var names []string
	for split, table := range r.inputs.HeldOut() {
		for language := range table.Parts() {
			names = append(names, languageFile(split, language))
		}
	}
	entries, _ := os.ReadDir(r.Out)
	for _, entry := range entries {
		if languageOutput.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.Concat(fixedOutputs, slices.Compact(names))
}

func languageFile(split, language string) string {
	return split + "." + strings.ReplaceAll(language, "/", "%2F") + ".tsv"
}

const (
	outOption       = fault.Option("out")
	overwriteOption = fault.Option("overwrite")
)

// folder is a run's folder, held by this process alone. A nil one stands for none.
type folder struct {
	dir  string
	lock *flock.Flock
}

func (f *folder) path(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }

func (f *folder) has(name string) bool { return files.Exists(f.path(name)) }

func (f *folder) release() {
	if f != nil {
		_ = f.lock.Unlock()
	}
}

// lockFolder makes the folder, if there is to be one, and keeps other processes out of it.
func (r *run) lockFolder() error {
	if r.Out == "" || r.folder != nil {
		return nil
	}
	if err := os.MkdirAll(r.Out, 0o777); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(r.Out, lockName))
	locked, err := lock.TryLock()
	if err != nil {
		return fault.Other.At(fault.In(r.Out), "cannot be locked: %w", err)
	} else if !locked {
		return fault.Occupied.At(fault.In(r.Out), "another process is training in this folder")
	}
	r.folder = &folder{r.Out, lock}
	return runs.Ledger(r.Out, r.folder.path(stagingName), fixedOutputs)
}

// A process that is killed while it saves leaves a part of a checkpoint under such a name.
var partOfCheckpoint = regexp.MustCompile(`^\.` + regexp.QuoteMeta(record.CheckpointName) + `\d+$`)

// claimFolder makes sure, before any training, that the run will be able to write its files.
func (r *run) claimFolder() error {
	if err := r.lockFolder(); err != nil || r.folder == nil {
		return err
	}
	if _, err := r.replaceable(); err != nil {
		return err
	}
	entries, _ := os.ReadDir(r.Out)
	for _, entry := range entries {
		if partOfCheckpoint.MatchString(entry.Name()) {
			_ = os.Remove(r.folder.path(entry.Name()))
		}
	}
	return files.CheckWritable(r.folder.path(record.ResultName), 1)
}

// writes reports whether the run has an output of that name.
func (r *run) writes(name string) bool {
	for split, table := range r.inputs.HeldOut() {
		if answers(split, table, nil)[name] != nil {
			return true
		}
	}
	if name == record.ErrorsName {
		return r.inputs.Dev != nil || r.inputs.Test != nil && !r.inputs.Test.Covered()
	}
	return !strings.HasSuffix(name, ".tsv")
}

// replaceable lists the files of an earlier run, which this one removes. It refuses a run that
// would replace one of its own inputs, or any file that Flexion did not write.
func (r *run) replaceable() (names []string, err error) {
	for _, name := range r.outputNames() {
		if !r.folder.has(name) {
			continue
		}
		path := r.folder.path(name)
		isInput := slices.ContainsFunc(r.inputs.Paths, func(input string) bool { return files.Same(input, path) })
		isOurs := !isInput && files.Ledger(r.Out).Lists(name)
		switch {
		case isOurs && name == record.ResultName && !r.Overwrite:
			return nil, fault.Occupied.At(fault.In(r.Out), "holds a finished run; choose another %v, or replace it with %v", outOption, overwriteOption)
		case isOurs:
			names = append(names, name)
		case !r.writes(name):
		case isInput:
			return nil, fault.Occupied.At(fault.In(path), "is one of the run's inputs, and training would replace it; choose another %v", outOption)
		default:
			return nil, fault.Occupied.At(fault.In(path), "is not as a run wrote it, and training would replace it; move it, or choose another %v", outOption)
		}
	}
	return names, nil
}

// outputs returns what the run's folder is to hold, by name.
func (r *run) outputs(predicted map[string][]string) (map[string]files.Content, error) {
	modelFile, err := r.model.Content()
	var history []record.Epoch
	if r.trainer != nil {
		history = r.trainer.state.History
	}
	outputs := map[string]files.Content{
		record.ModelName:   modelFile,
		record.ResultName:  files.JSON(r.result),
		record.MetricsName: func(w io.Writer) error { return record.WriteEpochs(w, history) },
	}
	for name, table := range r.inputs.HeldOut() {
		maps.Copy(outputs, answers(name, table, predicted[name]))
		// Errors are read to make decisions, so they come from test only if there is no dev.
		if outputs[record.ErrorsName] == nil && !table.Covered() {
			outputs[record.ErrorsName] = files.JSON(eval.Analyse(name, r.inputs.Train, r.gold(table), predicted[name]))
		}
	}
	return outputs, err
}

// answers returns the files that hold a split's predictions, by name.
func answers(split string, table *dataset.Table, forms []string) map[string]files.Content {
	contents := map[string]files.Content{split + ".tsv": func(w io.Writer) error { return table.WriteAnswers(w, forms) }}
	for language, own := range table.Parts() {
		contents[languageFile(split, language)] = func(w io.Writer) error {
			first := slices.IndexFunc(table.Rows, func(row dataset.Row) bool { return row.Language == language })
			return own.WriteAnswers(w, forms[first:])
		}
	}
	return contents
}

// commit writes the outputs aside, then moves them in. A run being replaced stays whole until then.
func (r *run) commit(predicted map[string][]string) error {
	f := r.folder
	outputs, err := r.outputs(predicted)
	if err != nil {
		return err
	}
	hashes, err := f.stage(outputs)
	if err != nil {
		return err
	}
	old, err := r.replaceable() // again, since the user may have added files meanwhile
	if err != nil {
		return err
	}
	if err := files.Ledger(f.dir).Announce(hashes); err != nil {
		return err
	}
	for _, name := range old {
		if err := os.Remove(f.path(name)); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(r.outputNames()) {
		if outputs[name] == nil {
			continue
		}
		if err := os.Rename(f.path(stagingName, name), f.path(name)); err != nil {
			return err
		}
	}
	if err := os.Remove(f.path(record.CheckpointName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(f.path(stagingName))
}

// stage writes outputs into the staging folder, and returns their hashes.
func (f *folder) stage(outputs map[string]files.Content) (hashes map[string]string, err error) {
	if err := os.MkdirAll(f.path(stagingName), 0o777); err != nil {
		return nil, err
	}
	hashes = map[string]string{}
	for name, content := range outputs {
		path := f.path(stagingName, name)
		err = files.Write(path, content)
		if err == nil {
			hashes[name], err = files.Hash(path)
		}
		if err != nil {
			_ = os.RemoveAll(f.path(stagingName)) // On a full disk, the checkpoint needs the room.
			return nil, err
		}
	}
	return hashes, nil
}
