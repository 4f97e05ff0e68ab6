package guess

import (
	"context"
	"os"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// Trainer is [train.Run], or what stands in for it.
type Trainer func(context.Context, train.Options) (*model.Model, *record.Result, error)

// Training says how to train.
type Training struct {
	Trainer    Trainer
	Folds      int // each left out by one pair of networks; 0 for the default, or for those of the earlier model
	Seed       int
	LemmasOnly bool
	Earlier    string // the path of a model that training may start from, if there is one
	// Checkpoints is a folder for those, if the run is to be resumable. The caller removes it.
	Checkpoints string
	Corpus      *texts.Corpus
	Rounds      int // that the model which made the project's guesses has had
	Work
}

// Limits on training.
const (
	FewestForms = 2
	MostFolds   = 32
)

// Train returns a model that holds a project's attested forms as evidence. It also learns the project's
// guesses that the texts bear out. The caller frees it.
func Train(ctx context.Context, p *lexicon.Project, t Training) (*model.Model, error) {
	if forms := len(examplesOf(p, false, nil)); forms < FewestForms {
		return nil, fault.Input.At(fault.In(p.Name), "the table has %d attested forms, and at least %d are needed", forms, FewestForms)
	}
	var confirmed map[int][]model.Confirmed
	if t.Corpus != nil && !t.LemmasOnly {
		confirmed = stillIn(t.Corpus, confirmedIn(p))
	}
	var guessed []dataset.Row
	for _, guesses := range confirmed {
		for _, c := range guesses {
			guessed = append(guessed, dataset.Row{Tags: c.Tags, Form: c.Form})
		}
	}
	m, err := t.run(ctx, tableOf(p.Name, examplesOf(p, t.LemmasOnly, confirmed)), guessed)
	if err == nil {
		setApart(m, p, confirmed, t)
	}
	return m, err
}

func (t Training) run(ctx context.Context, table *dataset.Table, guessed []dataset.Row) (*model.Model, error) {
	cfg, init, err := t.recipe(table.Rows)
	if err != nil {
		return nil, err
	}
	if t.Checkpoints != "" {
		if result, err := record.Read(t.Checkpoints); err == nil && result.Data["train"].SHA256 == table.SHA256 && result.Data["text"].SHA256 == t.Corpus.ID() && result.Config == cfg {
			return model.Load(t.Checkpoints, "") // It was stopped while it guessed.
		}
		if err := os.MkdirAll(t.Checkpoints, 0o700); err != nil {
			return nil, err
		}
	}
	options := train.Options{
		Config:    cfg,
		Data:      dataset.Sources{Train: dataset.Source{Name: table.Name, Table: table}, Corpus: t.Corpus},
		Guessed:   guessed,
		Init:      init,
		Out:       t.Checkpoints,
		Overwrite: true,
		Advance:   t.Progress,
	}
	m, _, err := t.Trainer(ctx, options)
	if kind, _ := fault.Describe(err); t.Checkpoints != "" && (kind == fault.Occupied || kind == fault.Model) {
		os.RemoveAll(t.Checkpoints) // What is there is damaged, and can be made again.
		m, _, err = t.Trainer(ctx, options)
	}
	return m, err
}

// recipe is that of train with evidence. An earlier model that has learnt most of the rows needs only a
// little of it, and init is then that model's path.
func (t Training) recipe(rows []dataset.Row) (cfg config.Config, init string, err error) {
	chosen := config.Config{Evidence: true, Ensemble: 2 * t.Folds, Seed: t.Seed, Threads: t.Threads}
	base, _ := inputs.ReadBase(t.Earlier) // One that is damaged is made again.
	if base != nil && t.Folds == 0 {
		chosen.Ensemble = base.Config.Ensemble
	}
	newShare := shareNewTo(base, rows)
	if newShare > 0.5 || base.Config.Ensemble != chosen.Ensemble {
		base = nil
	}
	names := []string{"evidence", "seed", "threads"}
	if chosen.Ensemble > 0 {
		names = append(names, "ensemble")
	}
	cfg, err = config.Resolve(base.Settings(), config.Pick(chosen, names...))
	cfg = cfg.Fit(config.Size{Rows: len(rows)})
	if base == nil {
		return cfg, "", err
	}
	const leastShare, slower = 0.1, 3
	share := max(newShare, leastShare)
	cfg.Epochs = max(int(share*float64(cfg.Epochs)), 1)
	cfg.Warmup = int(share * float64(cfg.Warmup))
	cfg.LearningRate /= slower
	return cfg, t.Earlier, err
}

// shareNewTo returns the share of some rows that a model does not hold. It is all of them if training
// must start afresh: when the forms have doubled since it last did, or the model has learnt some
// under tags that are gone, and so could be tested on them under others.
func shareNewTo(base *inputs.Base, rows []dataset.Row) float64 {
	if base == nil {
		return 1
	}
	held, err := model.ReadEvidence(base.Model)
	if err != nil || len(rows) >= 2*held.FreshForms {
		return 1
	}
	bundles := map[string]bool{}
	for _, row := range rows {
		bundles[row.Tags] = true
	}
	known := map[[2]string]bool{}
	for _, word := range held.Words {
		for _, cell := range word.Cells {
			if !bundles[cell.Tags] {
				return 1
			}
			for _, form := range cell.Forms {
				known[[2]string{cell.Tags, form}] = true
			}
		}
	}
	for _, guesses := range held.Confirmed {
		for _, c := range guesses {
			known[[2]string{c.Tags, c.Form}] = true
		}
	}
	unknown := 0
	for _, row := range rows {
		if !known[[2]string{row.Tags, row.Form}] {
			unknown++
		}
	}
	return float64(unknown) / float64(len(rows))
}
