package train

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/eval"
)

const rescoreOption = fault.Option("rescore")

// rescore gives the folder's finished run the scores of another test file, or of none. It trains nothing.
func (r *run) rescore(ctx context.Context) (err error) {
	if r.Overwrite || r.Out == "" {
		return fault.Setting.Errorf("%v needs the %v of a finished run, and takes no %v", rescoreOption, outOption, overwriteOption)
	}
	r.result, err = record.Read(r.Out)
	if err != nil {
		return err
	}
	if r.result.Data["train"].SHA256 != r.inputs.Train.SHA256 {
		return fault.Occupied.At(fault.In(r.Out), "was trained on another file than %s", r.inputs.Train.Name)
	}
	if trained := r.result.Config; trained.Fold != r.Config.Fold || trained.Folds != r.Config.Folds {
		return fault.Occupied.At(fault.In(r.Out), "was trained with another %v or %v", fault.Option("fold"), fault.Option("folds"))
	}
	if err := r.lockFolder(); err != nil {
		return err
	}
	r.Overwrite = true
	ours, err := r.replaceable()
	if err != nil {
		return err
	}
	r.model, err = model.Load(r.Out, r.Config.Device)
	if err != nil {
		return err
	}
	if err := r.inputs.DrawRows(r.model.Config); err != nil {
		return err
	}
	outputs, err := r.scoreTest(ctx)
	if err != nil {
		return err
	}
	return r.replace(ours, outputs)
}

// scoreTest returns the files that depend on the test file.
func (r *run) scoreTest(ctx context.Context) (map[string]files.Content, error) {
	r.result.Format = saved.Format
	r.result.ForgetTest()
	outputs := map[string]files.Content{record.ResultName: files.JSON(r.result)}
	test := r.inputs.Test
	if test == nil {
		return outputs, nil
	}
	r.result.Data["test"] = describe(test)
	forms, err := r.scoreSplit(ctx, "test", test)
	maps.Copy(outputs, answers("test", test, forms))
	if err == nil && r.inputs.Dev == nil && !test.Covered() {
		outputs[record.ErrorsName] = files.JSON(eval.Analyse("test", r.inputs.Train, r.gold(test), forms))
	}
	return outputs, err
}

// replace writes some of a finished run's files anew, the result last. ours are those that a run wrote.
func (r *run) replace(ours []string, outputs map[string]files.Content) error {
	ledger := files.Ledger(r.Out)
	for _, name := range ours {
		if outputs[name] != nil || !strings.HasPrefix(name, "test.") {
			continue
		}
		if err := os.Remove(r.folder.path(name)); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(r.outputNames()) {
		if outputs[name] == nil {
			continue
		}
		var content bytes.Buffer
		if err := outputs[name](&content); err != nil {
			return err
		}
		if err := ledger.Write(name, content.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
