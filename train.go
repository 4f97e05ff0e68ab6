package flexion

import (
	"cmp"
	"context"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
)

// TrainOptions describe a run. Only its training data must be given.
type TrainOptions struct {
	// Config is the model and its recipe. The zero value is the default model, or the recipe of Init.
	Config Config

	// Train, Dev and Test are paths of lists or paradigm tables. The best epoch is selected on Dev.
	Train, Dev, Test string
	// TrainRows, DevRows and TestRows each stand in for one of those files.
	TrainRows, DevRows, TestRows []Row
	// Languages stand in for all of those, to train one model on several.
	Languages []Language
	// Helpers are trained on beside the Languages, of which there must then be at least one.
	Helpers []Helper
	// Example uses the built-in sample for all three.
	Example bool
	// Read says how to read the files.
	Read ReadOptions
	// Columns is short for Read.Columns.
	Columns string
	// AuxWords is a word list or a CoNLL-U file for Config.Aux. By default the words are the training data's.
	AuxWords string
	// Texts are files of running text, of words and their counts, or of interlinear text, which help to choose among
	// forms. They turn on Config.Evidence. The model holds their words, and none of their sentences.
	Texts []string
	// Init is a model to finetune, or its folder. Config must have its architecture and sizes.
	Init string

	// Out is the run's folder, which gets the model, scores and predictions. An unfinished run there is resumed.
	Out string
	// Overwrite replaces a finished run in Out, or an unfinished one with other settings. It never
	// replaces an input, or a file that Flexion did not write.
	Overwrite bool
	// Rescore trains nothing. It scores the finished run in Out on the test data, in the place of any that it had.
	Rescore bool
	// CheckpointEvery bounds the work that a killed run loses, to that time and an epoch; 0 is a minute.
	CheckpointEvery time.Duration

	// Note, if set, receives what the user should know.
	Note func(Note)
	// Progress, if set, is called after each epoch.
	Progress func(Progress)
}

// Language holds the paths of one language's files. Only Dev and Test may be empty.
type Language struct{ Name, Train, Dev, Test string }

// Helper is a language that is only trained on. Config.Rows and Config.Folds leave its rows whole.
type Helper struct {
	Name, Train string
	Weight      float64 // how often each of its rows is shown, relative to the others'; 0 for 1
}

// Progress is the state of training after an epoch.
type Progress struct {
	Epoch, Epochs int           // over all stages
	Stage         string        // supervised, multitask, pretrain or finetune
	Loss          float64       // of inflection or, in pretraining, of the secondary task
	Dev           *Scores       // the latest, or nil
	Left          time.Duration // an estimate
}

// Fit trains a model, and scores it on any dev and test data. The caller closes it.
//
// With Out it also writes the run's folder. If ctx then ends first, it saves a checkpoint there, from
// which the same options carry on. Without Out it writes nothing.
func Fit(ctx context.Context, options TrainOptions) (*Model, *Result, error) {
	run, err := options.internal()
	if err != nil {
		return nil, nil, public(err)
	}
	trained, result, err := train.Run(ctx, run)
	if err != nil {
		return nil, nil, public(err)
	}
	return newModel(trained), publicResult(result), nil
}

// Train is [Fit] for a caller who wants only the run's folder, and so must give Out.
func Train(ctx context.Context, options TrainOptions) (*Result, error) {
	if options.Out == "" {
		return nil, public(fault.Setting.Errorf("no folder was given as %v", fault.Option("out")))
	}
	model, result, err := Fit(ctx, options)
	if err == nil {
		model.Close()
	}
	return result, err
}

func (o TrainOptions) internal() (train.Options, error) {
	run := train.Options{
		Config:          config.Config(o.Config),
		Init:            o.Init,
		Out:             o.Out,
		Overwrite:       o.Overwrite,
		Rescore:         o.Rescore,
		CheckpointEvery: o.CheckpointEvery,
	}
	if o.Note != nil {
		run.Note = func(note fault.Note) { notifier(o.Note).tell(note) }
	}
	if o.Progress != nil {
		run.Progress = func(p train.Progress) {
			o.Progress(Progress{Epoch: p.Epoch, Epochs: p.Epochs, Stage: p.Stage, Loss: p.Loss, Dev: (*Scores)(p.Dev), Left: p.Left})
		}
	}
	var err error
	run.Data, err = o.sources()
	return run, err
}

func (o TrainOptions) sources() (s dataset.Sources, err error) {
	o.Read.Columns = cmp.Or(o.Read.Columns, o.Columns)
	s.Words = o.AuxWords
	s.Texts = o.Texts
	s.Options, err = o.Read.internal()
	source := func(field, path string, rows []Row) dataset.Source {
		if o.Example && (path != "" || rows != nil) {
			err = fault.Setting.Errorf("%v brings its own data; leave out %v", fault.Option("example"), fault.Option(field))
		} else if path != "" && rows != nil {
			err = fault.Setting.Errorf("give %v or %v, not both", fault.Option(field), fault.Option(field+"-rows"))
		}
		if rows == nil {
			return dataset.Source{Name: path}
		}
		return dataset.Source{Name: fault.GoStyle(field + "-rows"), Rows: internalRows(rows)}
	}
	s.Train = source("train", o.Train, o.TrainRows)
	s.Dev = source("dev", o.Dev, o.DevRows)
	s.Test = source("test", o.Test, o.TestRows)
	for _, l := range o.Languages {
		s.Languages = append(s.Languages, dataset.LanguageSources{
			Name: l.Name, Train: dataset.Source{Name: l.Train}, Dev: dataset.Source{Name: l.Dev}, Test: dataset.Source{Name: l.Test},
		})
	}
	for _, h := range o.Helpers {
		s.Languages = append(s.Languages, dataset.LanguageSources{Name: h.Name, Train: dataset.Source{Name: h.Train}, Weight: cmp.Or(h.Weight, 1)})
	}
	if o.Helpers != nil && o.Languages == nil {
		err = fault.Setting.Errorf("%v need %v to help", fault.Option("helpers"), fault.Option("languages"))
	}
	if o.Example {
		s.Train, s.Dev, s.Test = dataset.Example()
	}
	return s, err
}
