// Package record holds the files that a run leaves beside its model, which reports read.
package record

import (
	"path/filepath"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// The files of a run's folder.
const (
	ResultName     = "result.json" // written last: a run is finished when it exists
	ModelName      = saved.ModelName
	MetricsName    = "metrics.csv"
	ErrorsName     = "errors.json"
	CheckpointName = "checkpoint.safetensors"
)

// StateKey names the part of a checkpoint that says which run it is of, and how far that has come.
const StateKey = "state"

// Result is the content of result.json.
type Result struct {
	Format int `json:"format"`
	Scored
	Languages map[string]Scored `json:"languages,omitempty"` // of a model of several

	Calibration *eval.Calibration `json:"dev_calibration,omitempty"`

	TrainSeconds      float64 `json:"train_seconds"`                 // without evaluation
	SecondsPerEpoch   float64 `json:"seconds_per_epoch"`             // median, without evaluation
	BestEpoch         int     `json:"best_epoch"`                    // whose weights were kept
	BestPretrainEpoch int     `json:"best_pretrain_epoch,omitempty"` // from which finetuning began
	Parameters        int     `json:"parameters"`

	Config    config.Config       `json:"config"`
	Data      map[string]DataFile `json:"data"`
	Versions  map[string]string   `json:"versions"`
	Device    string              `json:"device"`
	Precision string              `json:"precision"`
	Threads   int                 `json:"threads"`
	// CUDAGraphs says that the passes ran as those to the end. Config says only whether they were wanted.
	CUDAGraphs bool `json:"cuda_graphs_ran,omitempty"`
}

// Scored holds the scores of a run, or of one of its languages.
type Scored struct {
	Dev  *eval.Scores `json:"dev"`  // nil without a dev file
	Test *eval.Scores `json:"test"` // nil without a test file, or if it has no forms
	// These are by split. A result may lack them, if it is old.
	Rates     map[string]eval.Rates     `json:"rates,omitempty"`
	Breakdown map[string]eval.Breakdown `json:"breakdown,omitempty"`
	Outcomes  map[string]eval.Outcomes  `json:"outcomes,omitempty"`
	Lemmas    map[string]eval.Lemmas    `json:"lemmas,omitempty"`
}

// Of returns a split's scores, or nil.
func (s Scored) Of(split string) *eval.Scores {
	if split == "dev" {
		return s.Dev
	}
	return s.Test
}

// Add scores a split's predictions.
func (s *Scored) Add(split string, gold *eval.Gold, predicted []string, train []dataset.Row) {
	scores, _ := gold.Score(predicted)
	if split == "dev" {
		s.Dev = &scores
	} else {
		s.Test = &scores
	}
	if s.Outcomes == nil || s.Breakdown == nil {
		s.Outcomes = map[string]eval.Outcomes{}
		s.Breakdown = map[string]eval.Breakdown{}
	}
	if s.Lemmas == nil {
		s.Lemmas = map[string]eval.Lemmas{}
	}
	if s.Rates == nil {
		s.Rates = map[string]eval.Rates{}
	}
	s.Rates[split] = gold.Rates(predicted)
	sample := gold.Sample(predicted, train)
	s.Outcomes[split] = sample.Seeds[0]
	s.Lemmas[split] = sample.Lemmas
	s.Breakdown[split] = sample.Break()
}

// ForgetTest drops all that comes from the test file.
func (r *Result) ForgetTest() {
	without := func(s Scored) Scored {
		s.Test = nil
		delete(s.Rates, "test")
		delete(s.Breakdown, "test")
		delete(s.Outcomes, "test")
		delete(s.Lemmas, "test")
		return s
	}
	delete(r.Data, "test")
	r.Scored = without(r.Scored)
	for language, scored := range r.Languages {
		r.Languages[language] = without(scored)
	}
}

// DataFile identifies an input.
type DataFile struct {
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Rows    int    `json:"rows,omitempty"` // that were used
	Columns string `json:"columns,omitempty"`
}

// Read reads the result in a run's folder.
func Read(dir string) (*Result, error) {
	path := filepath.Join(dir, ResultName)
	r := new(Result)
	if err := files.ReadJSON(path, r); err != nil {
		return nil, err
	}
	migrate.Lemmas(r.Format, dir, r.Outcomes, &r.Lemmas)
	r.Config = migrate.Settings(r.Format, r.Config)
	return r, saved.CheckFormat(path, r.Format)
}
