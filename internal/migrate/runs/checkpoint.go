// Package runs is the part of the package migrate that needs a run's data or its model.
package runs

import (
	"encoding/json"
	"maps"

	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/torch"
)

// Checkpoint gives one from before format 5 the parts that it lacks, if it is of the run that is asked
// for. They follow from that run's data.
func Checkpoint(file *saved.File, sources dataset.Sources, asked config.Config, in *inputs.Inputs) error {
	if file.Format >= 5 {
		return nil
	}
	var state map[string]json.RawMessage
	if err := file.Part(record.StateKey, &state); err != nil {
		return err
	}
	text, _ := json.Marshal(state)
	old, err := migrate.ReadCheckpoint(file.Format, text)
	if err != nil {
		return saved.Unusable(file.Path, err)
	}
	request := in.Request(asked)
	cfg := old.Settings(asked)
	sources.Literal = sources.Literal || old.Format1
	if in, err = inputs.Read(sources, cfg, in.Base); err != nil {
		return err
	}
	identity := in.Identity(cfg).WithoutTest()
	if old.Format1 {
		delete(identity, "--literal")
	}
	state["identity"], _ = json.Marshal(old.Identity)
	if maps.Equal(identity, old.Identity) {
		state["request"], _ = json.Marshal(request)
		state["literal"], _ = json.Marshal(sources.Literal)
		err = addModel(file, old, cfg.Fit(in.Size(cfg)), in)
	}
	file.SetPart(record.StateKey, state)
	return err
}

func addModel(file *saved.File, old migrate.Checkpoint, cfg config.Config, in *inputs.Inputs) (err error) {
	if err := in.DrawRows(cfg); err != nil {
		return err
	}
	origin := model.Origin{Config: cfg, Data: in.Splits}
	if in.Base != nil {
		if origin.Base, err = model.Open(in.Base.Model, "cpu"); err != nil {
			return err
		}
		defer origin.Base.Free()
	}
	options := origin.VocabularyOptions()
	old.Vocabulary(&options, in.Train.Rows)
	origin.Vocabulary = origin.BuildVocabulary(options)
	m, _, err := model.New(origin, torch.CPU)
	if err != nil {
		return err
	}
	for key, part := range m.Parts() {
		file.SetPart(key, part)
	}
	var alphabet map[string]any
	if old.Format1 && file.Part("alphabet", &alphabet) == nil { // It had no second pass, and no banks.
		delete(alphabet, "repeats")
		delete(alphabet, "banked")
		file.SetPart("alphabet", alphabet)
	}
	return nil
}
