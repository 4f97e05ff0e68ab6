package fill

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
)

// Train returns a model that holds a table's attested forms as evidence. The caller frees it.
func Train(ctx context.Context, table *dataset.Paradigms, o Options) (*model.Model, error) {
	return trainOn(ctx, sortCells(table, o.LemmasOnly).table(), o, 1)
}

// trainOn reports its progress as that share of all the work.
func trainOn(ctx context.Context, table *dataset.Table, o Options, share float64) (*model.Model, error) {
	init := o.Saved.ModelPath()
	cfg, warm, err := recipe(table.Rows, init, o)
	if err != nil {
		return nil, err
	}
	if !warm {
		init = ""
	}
	if isFinished(o.Work, table, cfg) { // It was stopped while it guessed.
		return model.Load(o.Work, "")
	}
	m, _, err := train.Run(ctx, train.Options{
		Config:    cfg,
		Data:      dataset.Sources{Train: dataset.Source{Name: table.Name, Table: table}},
		Init:      init,
		Out:       o.Work,
		Overwrite: true,
		Advance:   func(done float64) { o.Progress(share * done) },
	})
	return m, err
}

// recipe is that of train with evidence. A saved model that has learnt most of the rows needs only a
// little of it, and warm says that training starts from that model.
func recipe(rows []dataset.Row, savedPath string, o Options) (cfg config.Config, warm bool, err error) {
	base, err := inputs.ReadBase(savedPath)
	if err != nil {
		return cfg, false, err
	}
	newShare, err := shareNewTo(base, rows)
	if err != nil {
		return cfg, false, err
	}
	chosen := config.Config{Evidence: true, Ensemble: 2 * o.Folds, Seed: o.Seed, Threads: o.Threads}
	if base != nil && o.Folds == 0 {
		chosen.Ensemble = base.Config.Ensemble
	}
	names := []string{"evidence", "seed", "threads"}
	if chosen.Ensemble > 0 {
		names = append(names, "ensemble")
	}
	if newShare > 0.5 {
		base = nil
	}
	cfg, err = config.Resolve(base.Settings(), config.Pick(chosen, names...))
	if err != nil {
		return cfg, false, err
	}
	cfg = cfg.Fit(config.Size{Rows: len(rows)})
	if base != nil {
		const leastShare, slower = 0.1, 3
		share := max(newShare, leastShare)
		cfg.Epochs = max(int(share*float64(cfg.Epochs)), 1)
		cfg.Warmup = int(share * float64(cfg.Warmup))
		cfg.LearningRate /= slower
	}
	return cfg, base != nil, nil
}

// shareNewTo returns the share of some rows that a model does not hold. With no model, that is all.
func shareNewTo(base *inputs.Base, rows []dataset.Row) (float64, error) {
	if base == nil {
		return 1, nil
	}
	held, err := model.ReadEvidence(base.Model)
	if err != nil {
		return 0, err
	}
	known := map[[2]string]bool{}
	for _, word := range held.Words {
		for _, cell := range word.Cells {
			for _, form := range cell.Forms {
				known[[2]string{cell.Tags, form}] = true
			}
		}
	}
	unknown := 0
	for _, row := range rows {
		if !known[[2]string{row.Tags, row.Form}] {
			unknown++
		}
	}
	return float64(unknown) / float64(len(rows)), nil
}

func isFinished(dir string, table *dataset.Table, cfg config.Config) bool {
	if dir == "" {
		return false
	}
	result, err := record.Read(dir)
	return err == nil && result.Data["train"].SHA256 == table.SHA256 && result.Config == cfg
}

// validateRules returns the rule baseline's accuracy on each quarter of the cells that have a lemma, learnt from the rest.
func validateRules(ctx context.Context, known []dataset.Row) (float64, error) {
	const folds = 4
	cfg, _ := config.New("rules", "")
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [folds][]dataset.Row // with each variant
	var cells [folds][]dataset.Row
	variants := map[[2]string][]string{}
	for _, word := range evidence.Group(known) {
		for _, cell := range word.Cells {
			if word.Lemma == "" {
				break
			}
			fold := rng.IntN(folds)
			cells[fold] = append(cells[fold], dataset.Row{Lemma: word.Lemma, Tags: cell.Tags})
			variants[[2]string{word.Lemma, cell.Tags}] = cell.Forms
			for _, form := range cell.Forms {
				rows[fold] = append(rows[fold], dataset.Row{Lemma: word.Lemma, Tags: cell.Tags, Form: form})
			}
		}
	}
	right, tested := 0, 0
	for fold := range folds {
		others := slices.Concat(slices.Concat(rows[:fold]...), slices.Concat(rows[fold+1:]...))
		tested += len(cells[fold])
		if len(others) == 0 {
			continue
		}
		m, _, err := train.Run(ctx, train.Options{Config: cfg, Data: dataset.Sources{Train: dataset.Source{Name: "the table", Rows: others}}})
		if err != nil {
			return 0, err
		}
		predictions, err := m.Predict(ctx, cells[fold], model.Options{})
		if err != nil {
			return 0, err
		}
		for i, form := range model.Forms(predictions) {
			if slices.Contains(variants[[2]string{cells[fold][i].Lemma, cells[fold][i].Tags}], form) {
				right++
			}
		}
	}
	return 100 * float64(right) / float64(max(tested, 1)), nil
}
