package guess

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// RuleAccuracy returns the rule baseline's accuracy on each quarter of the cells that have a lemma, learnt from the rest.
func RuleAccuracy(ctx context.Context, p *lexicon.Project) (float64, error) {
	const folds = 4
	cfg, _ := config.New("rules", "")
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [folds][]dataset.Row // with each variant
	var cells [folds][]dataset.Row
	variants := map[[2]string][]string{}
	for _, word := range evidence.Group(examplesOf(p, false, nil)) {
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
