package train

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
)

func describe(t *dataset.Table) record.DataFile {
	return record.DataFile{Path: t.Name, SHA256: t.SHA256, Rows: len(t.Rows), Columns: t.Layout.String()}
}

func (r *run) newResult() *record.Result {
	result := &record.Result{
		Format:     saved.Format,
		Config:     r.Config,
		Parameters: r.model.Parameters(),
		Data:       map[string]record.DataFile{"train": describe(r.inputs.Train)},
		Versions:   map[string]string{"flexion": record.Version(), "go": runtime.Version()},
		Device:     r.device.String(),
		Precision:  r.dtype.Precision(),
		Threads:    r.threads,
	}
	if r.libtorch != "" {
		result.Versions["libtorch"] = r.libtorch
	}
	for name, table := range r.inputs.HeldOut() {
		result.Data[name] = describe(table)
	}
	if rows := r.inputs.Train.HelperRows(); rows > 0 {
		result.Data["helpers"] = record.DataFile{Rows: rows}
	}
	if words := r.inputs.Words; words != nil {
		result.Data["aux-words"] = record.DataFile{Path: words.Name, SHA256: words.SHA256, Rows: len(words.Forms)}
	}
	if corpus := r.inputs.Corpus; corpus != nil {
		result.Data["text"] = record.DataFile{Path: strings.Join(corpus.Names, ", "), SHA256: corpus.ID(), Rows: corpus.Tokens}
	}
	if base := r.inputs.Base; base != nil {
		result.Data["init"] = record.DataFile{Path: r.Init, SHA256: base.SHA256}
	}
	return result
}

func (r *run) recordTraining() {
	state := r.trainer.state
	r.result.CUDAGraphs = r.graphs
	var seconds []float64
	r.result.TrainSeconds = 0
	for _, epoch := range state.History {
		r.result.TrainSeconds += epoch.Seconds
		if epoch.Stage != config.Pretrain {
			seconds = append(seconds, epoch.Seconds)
		}
	}
	slices.Sort(seconds)
	epochs := len(seconds)
	r.result.SecondsPerEpoch = (seconds[epochs/2] + seconds[(epochs-1)/2]) / 2
	r.result.BestEpoch = cmp.Or(state.BestEpoch, epochs)
	r.result.BestPretrainEpoch = state.BestPretrainEpoch
}
