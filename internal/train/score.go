package train

import (
	"context"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// score fills in the result's scores, and returns the forms predicted for dev and test, by name.
func (r *run) score(ctx context.Context) (predicted map[string][]string, err error) {
	if r.model.Evidence != nil {
		r.devPredictions = nil
		if err := r.model.LearnTrust(ctx, model.Options{Threads: r.threads}); err != nil {
			return nil, err
		}
	}
	predicted = map[string][]string{}
	for name, table := range r.inputs.HeldOut() {
		predicted[name], err = r.scoreSplit(ctx, name, table)
		if err != nil {
			return nil, err
		}
	}
	return predicted, nil
}

// scoreSplit predicts a table's forms and, if it has gold ones, adds its scores to the result.
func (r *run) scoreSplit(ctx context.Context, split string, table *dataset.Table) ([]string, error) {
	predictions, err := r.predict(ctx, table)
	if err != nil {
		return nil, err
	}
	var unknown model.UnknownsTally
	for i, p := range predictions {
		unknown.Add(table.Rows[i].Line, p.Unknowns)
	}
	r.tell(unknown.Notes(table.Name)...)
	forms := model.Forms(predictions)
	if table.Covered() {
		return forms, nil
	}

	gold := r.gold(table)
	r.tell(gold.Notes(forms)...)
	r.result.Add(split, gold, forms, r.inputs.Train.Rows)
	if table == r.inputs.Dev && r.trainer != nil {
		r.result.Calibration = calibrate(gold, predictions)
	}
	if r.inputs.Languages != nil {
		r.scoreLanguages(split, table, forms)
	}
	return forms, nil
}

func (r *run) scoreLanguages(split string, table *dataset.Table, forms []string) {
	if r.result.Languages == nil {
		r.result.Languages = map[string]record.Scored{}
	}
	for language, indices := range table.ByLanguage() {
		var own []string
		for _, i := range indices {
			own = append(own, forms[i])
		}
		scored := r.result.Languages[language]
		if part := table.Part(indices); !part.Covered() {
			scored.Add(split, r.gold(part), own, r.inputs.Train.Rows)
		}
		r.result.Languages[language] = scored
	}
}

func (r *run) predict(ctx context.Context, table *dataset.Table) ([]model.Prediction, error) {
	if table == r.inputs.Dev && r.devPredictions != nil {
		return r.devPredictions, nil
	}
	return r.model.Predict(ctx, table.Rows, model.Options{Threads: r.threads})
}

func (r *run) gold(table *dataset.Table) *eval.Gold { return eval.NewGold(table, r.Data.Literal) }

func calibrate(gold *eval.Gold, predictions []model.Prediction) *eval.Calibration {
	var confidence []float64
	var right []bool
	for i := range gold.Rows() {
		best := predictions[i].Candidates[0]
		confidence = append(confidence, best.Probability)
		right = append(right, gold.Accepts(i, best.Form))
	}
	return eval.Calibrate(confidence, right)
}
