package runs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// Ledger lists those of some files that a run wrote in a folder, if the list lacks them. Format 1 kept
// none, so each file must show by its content that it belongs to the run there. That run's result may
// still be in a staging folder.
func Ledger(dir, staging string, names []string) error {
	ledger := files.Ledger(dir)
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return ledger.Knows(name) || !files.Exists(filepath.Join(dir, name)) })
	if len(names) == 0 {
		return nil
	}
	result, err := record.Read(dir)
	if err != nil {
		result, err = record.Read(staging)
	}
	if err != nil {
		return nil //nolint:nilerr // No run has ended there.
	}
	hashes := map[string]string{}
	for _, name := range names {
		if hash, err := files.Hash(filepath.Join(dir, name)); err == nil && belongs(dir, name, result) {
			hashes[name] = hash
		}
	}
	return ledger.Announce(hashes)
}

func belongs(dir, name string, result *record.Result) bool {
	switch name {
	case record.ResultName:
		_, err := record.Read(dir)
		return err == nil
	case record.ModelName:
		m, err := saved.ReadModel(dir)
		return err == nil && m.Config == result.Config
	case record.MetricsName:
		return record.IsEpochs(filepath.Join(dir, name))
	case record.ErrorsName:
		var analysis eval.Errors
		return files.ReadJSON(filepath.Join(dir, name), &analysis) == nil && analysis.Split != ""
	}
	return holdsPredictions(dir, name, result.Data[strings.TrimSuffix(name, ".tsv")])
}

// holdsPredictions reports whether a file has as many rows as the run predicted, and the forms that its model gives them.
func holdsPredictions(dir, name string, input record.DataFile) bool {
	m, err := model.Load(dir, "cpu")
	if err != nil {
		return false
	}
	defer m.Free()
	hints := dataset.Hints{Options: dataset.Options{Literal: true}, Model: m.Vocab.Layout, Query: true}
	table, err := dataset.ReadFile(filepath.Join(dir, name), hints)
	if err != nil || len(table.Rows) != input.Rows {
		return false
	}
	predictions, err := m.Predict(context.Background(), table.Rows, model.Options{})
	// A poor model of format 1 could write on for longer than any does now.
	isItsAnswer := func(row dataset.Row, form string) bool {
		return row.Form == form || len([]rune(row.Form)) >= dataset.MaxWord/2
	}
	return err == nil && slices.EqualFunc(table.Rows, model.Forms(predictions), isItsAnswer)
}
