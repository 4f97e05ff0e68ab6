package train

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/data"
)

// The files of a run's folder, beside the model.
const (
	resultName     = "result.json" // written last: a run is finished when it exists
	metricsName    = "metrics.csv"
	checkpointName = "checkpoint.safetensors"
	lockName       = ".lock"
	stagingName    = ".finishing" // exists while the outputs are being put in place
)

var outputNames = []string{resultName, model.FileName, metricsName, "dev.tsv", "test.tsv"}

// folder is a run's folder, held by this process alone.
type folder struct {
	dir  string
	lock *flock.Flock
}

func (f *folder) path(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// claim locks dir for a run that may write there.
func claim(dir string, overwrite bool) (*folder, error) {
	if dir == "" {
		return nil, errors.New("no folder was given for the run")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &folder{dir, flock.New(filepath.Join(dir, lockName))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%s: cannot be locked: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s: another process is training in this folder", dir)
	}
	if err := f.checkFree(overwrite); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *folder) checkFree(overwrite bool) error {
	switch {
	case f.has(resultName) && !overwrite:
		return fmt.Errorf("%s: holds a finished run; choose another --out, or replace it with --overwrite", f.dir)
	case f.has(resultName), f.has(stagingName):
		return nil
	}
	// Without a run here, a dev.tsv is the user's own data, which not even --overwrite may replace.
	for _, name := range outputNames {
		if f.has(name) {
			return fmt.Errorf("%s: is not part of a run, and training would replace it; choose another --out", f.path(name))
		}
	}
	return nil
}

func (f *folder) release() { _ = f.lock.Unlock() }

// commit writes the outputs aside, then moves them in. A run being replaced stays whole until then.
func (f *folder) commit(m *model.Model, history []epochRecord, s splits, predicted map[string][]string, result *Result) error {
	if err := os.MkdirAll(f.path(stagingName), 0o777); err != nil {
		return err
	}
	if err := m.Save(f.path(stagingName, model.FileName)); err != nil {
		return err
	}
	files := map[string]func(io.Writer) error{
		metricsName: func(w io.Writer) error { return writeMetrics(w, history) },
		resultName:  func(w io.Writer) error { return writeResult(w, result) },
	}
	for name, table := range s.heldOut() {
		files[name+".tsv"] = func(w io.Writer) error { return writePredictions(w, table, predicted[name]) }
	}
	for name, write := range files {
		if err := model.WriteFile(f.path(stagingName, name), write); err != nil {
			return err
		}
	}
	for _, name := range outputNames {
		if err := os.Remove(f.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for i := len(outputNames) - 1; i >= 0; i-- {
		if name := outputNames[i]; files[name] != nil || name == model.FileName {
			if err := os.Rename(f.path(stagingName, name), f.path(name)); err != nil {
				return err
			}
		}
	}
	return errors.Join(os.RemoveAll(f.path(checkpointName)), os.RemoveAll(f.path(stagingName)))
}

func writeResult(w io.Writer, result *Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func writePredictions(w io.Writer, table *data.Table, forms []string) error {
	format := table.Format
	format.Separator = '\t'
	writer := data.NewWriter(w, format)
	for i, row := range table.Rows {
		writer.Write(row, forms[i])
	}
	return writer.Flush()
}

func writeMetrics(w io.Writer, history []epochRecord) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }
	rows := [][]string{{"stage", "epoch", "step", "rate", "inflection_loss", "seconds", "dev_accuracy", "dev_edit_distance"}}
	for i, r := range history {
		accuracy, distance := "", ""
		if r.Dev != nil {
			accuracy, distance = number(r.Dev.Accuracy), number(r.Dev.EditDistance)
		}
		rows = append(rows, []string{"supervised", strconv.Itoa(i + 1), strconv.Itoa(r.Step), number(r.Rate), number(r.Loss), number(r.Seconds), accuracy, distance})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
