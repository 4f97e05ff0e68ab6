// Package train runs the one training loop, and keeps a run's folder.
package train

import (
	"context"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// Options describe a run.
type Options struct {
	Config config.Config // The zero value is the default model, or the recipe of Init.
	Data   dataset.Sources
	Init   string // a model to finetune, or its folder
	// Guessed are those of the training rows that nobody has attested.
	Guessed []dataset.Row

	Out             string // the run's folder; if empty, nothing is written
	Overwrite       bool
	Rescore         bool          // Score the finished run in Out on the test data, and train nothing.
	CheckpointEvery time.Duration // 0 is a minute

	Note     func(fault.Note) // may be nil
	Progress func(Progress)   // may be nil
	// Advance, if set, is told the share of the updates that are made, many times in a long epoch.
	Advance func(share float64)
}

func (o Options) tell(notes ...fault.Note) {
	for _, note := range notes {
		if o.Note != nil {
			o.Note(note)
		}
	}
}

// Progress is the state of training after an epoch.
type Progress struct {
	Epoch, Epochs int // over all stages
	Stage         string
	Loss          float64
	Dev           *eval.Scores // the latest, or nil
	Left          time.Duration
}

// Run trains, selects on dev, scores, and writes the run's folder. The caller frees the model.
// If ctx ends first, it saves a checkpoint, from which the same options carry on.
func Run(ctx context.Context, o Options) (*model.Model, *record.Result, error) {
	base, err := inputs.ReadBase(o.Init)
	if err != nil {
		return nil, nil, err
	}
	o.Config, err = o.Config.Complete(base.Settings())
	if err == nil && o.Data.Texts != nil {
		o.Config.Evidence = true
		o.Config, err = o.Config.Complete(base.Settings())
	}
	if err != nil {
		return nil, nil, err
	}
	in, err := inputs.Read(o.Data, o.Config, base)
	if err != nil {
		return nil, nil, err
	}
	h, err := chooseHardware(o.Config)
	if err != nil {
		return nil, nil, err
	}
	r := &run{Options: o, inputs: in, hardware: h}
	defer r.close()
	if err := r.carryOut(ctx); err != nil {
		r.model.Free()
		return nil, nil, err
	}
	return r.model, r.result, nil
}

// run is a run under way.
type run struct {
	Options
	hardware
	inputs  *inputs.Inputs
	folder  *folder // nil without Out
	model   *model.Model
	trainer *trainer // nil for a model without networks
	result  *record.Result
	// devPredictions are the last epoch's, if that is the best so far. They spare scoring dev twice.
	devPredictions []model.Prediction
}

func (r *run) carryOut(ctx context.Context) error {
	if r.Rescore {
		return r.rescore(ctx)
	}
	if err := r.prepare(); err != nil {
		return err
	}
	return r.finish(ctx)
}

func (r *run) close() {
	r.trainer.free()
	r.folder.release()
}

// prepare makes the model, new or from the folder's checkpoint. All that can be refused is refused here.
func (r *run) prepare() error {
	resumed, err := r.findCheckpoint()
	if err != nil {
		return err
	}
	begun := state{Identity: r.inputs.Identity(r.Config).WithoutTest(), Request: r.inputs.Request(r.Config), Literal: r.Data.Literal}
	var origin model.Origin
	if resumed == nil {
		r.Config = r.Config.Fit(r.inputs.Size(r.Config))
	} else if origin, err = r.adopt(resumed); err != nil {
		return err
	}
	if err := r.inputs.DrawRows(r.Config); err != nil {
		return err
	}
	r.tell(r.dataNotes()...)
	r.tell(r.hardwareNotes()...)

	origin.Config = r.Config
	origin.Data = r.inputs.Splits
	origin.Guessed = r.Guessed
	if r.inputs.Base != nil {
		origin.Base, err = model.Open(r.inputs.Base.Model, r.device.String())
		if err != nil {
			return err
		}
		defer origin.Base.Free()
	}
	started := time.Now()
	var material model.Material
	r.model, material, err = model.New(origin, r.device)
	if err != nil {
		return err
	}
	r.result = r.newResult()
	r.result.TrainSeconds = time.Since(started).Seconds()
	if err := r.claimFolder(); err != nil || len(r.model.Members) == 0 {
		return err
	}

	r.trainer = r.newTrainer(material, begun)
	if resumed == nil {
		return r.trainer.begin(origin.Base)
	}
	r.tell(fault.Running.At(fault.In(r.Out), "resuming after epoch %d", len(resumed.state.History)))
	return r.trainer.resume(resumed)
}

// dataNotes says what the user should know of the data.
func (r *run) dataNotes() (notes []fault.Note) {
	train := r.inputs.Train
	wasGuessed := r.Data.Train.Rows == nil && r.Data.Columns == nil && train.Header == nil && train.Words == nil && r.inputs.Languages == nil
	if first := train.Rows[0]; wasGuessed { // The content cannot always show which word is the lemma.
		notes = append(notes, fault.Reading.At(fault.At(train.Name, first.Line), "read as %s, so %s becomes %s", train.Layout, first.Lemma, first.Form))
	}
	notes = append(notes, r.inputs.Notes...)
	if r.inputs.Dev == nil && r.Config.EvalEvery > 0 {
		notes = append(notes, fault.Running.At(fault.Place{}, "without %v, no epoch is selected or lowers the rate: the last one is kept", fault.Option("dev")))
	}
	if corpus := r.inputs.Corpus; corpus != nil {
		notes = append(notes, fault.Running.At(fault.Place{}, "the texts have %d tokens; the model will hold their words, and none of their sentences", corpus.Tokens))
	}
	if r.Config.Evidence {
		const warning = "the model will hold its %d training rows, so share it only where you would share them"
		notes = append(notes, fault.Running.At(fault.Place{}, warning, len(train.Rows)))
	} else if r.devLemmasAreKnown() {
		notes = append(notes, fault.Running.At(fault.Place{}, "most dev lemmas occur in training; %v would use their known forms", fault.Option("evidence")))
	}
	if r.Note != nil {
		notes = append(notes, r.audit()...)
	}
	return notes
}

// audit looks at each language by itself, since two may share lemmas and differ in their letters.
func (r *run) audit() (notes []fault.Note) {
	if r.inputs.Languages == nil {
		return dataset.Summarise(dataset.Audit(r.inputs.Tables()...))
	}
	for _, language := range r.inputs.Languages {
		var parts []*dataset.Table
		for _, table := range r.inputs.Tables() {
			if indices := table.ByLanguage()[language]; indices != nil {
				parts = append(parts, table.Part(indices))
			}
		}
		notes = append(notes, dataset.Summarise(dataset.Audit(parts...))...)
	}
	return notes
}

// devLemmasAreKnown reports whether evidence would apply, and would have something to go on.
func (r *run) devLemmasAreKnown() bool {
	setting, _ := r.Config.Setting("evidence")
	layout := r.inputs.Train.Layout
	if r.inputs.Dev == nil || r.inputs.Languages != nil || setting.Applies() != nil || !layout.Has(dataset.Tags) || layout.Has(dataset.SourceTags) {
		return false
	}
	trained := map[string]bool{}
	for _, row := range r.inputs.Train.Rows {
		trained[row.Lemma] = true
	}
	known := 0
	for _, row := range r.inputs.Dev.Rows {
		if trained[row.Lemma] {
			known++
		}
	}
	return 2*known > len(r.inputs.Dev.Rows)
}

// finish trains, scores and saves. If that is stopped or fails after the last epoch, the weights are kept.
func (r *run) finish(ctx context.Context) error {
	if r.trainer != nil {
		if err := r.trainer.fit(ctx); err != nil {
			return err
		}
		r.recordTraining()
	}
	predicted, err := r.score(ctx)
	if err == nil && r.folder != nil {
		err = r.commit(predicted)
	}
	if err == nil || r.trainer == nil || r.folder == nil {
		return err
	}
	if r.trainer.save() == nil && ctx.Err() != nil {
		return fault.Other.Errorf("stopped while scoring; the same command resumes it: %w", err)
	}
	return err
}
