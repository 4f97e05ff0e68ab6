package flexion

import (
	"context"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// PredictOptions shape a prediction. Zero stands for the model's default of each.
type PredictOptions struct {
	Beam      int // outputs kept while searching; 1 is greedy
	NBest     int // candidates to return for each row
	BatchSize int // rows decoded together; it changes speed and memory, not answers
	Threads   int // on the CPU
}

// Check refuses options that are out of range, as a prediction would.
func (o PredictOptions) Check() error { return public(model.Options(o).Check()) }

// Candidate is a possible form.
type Candidate struct {
	Form        string
	Probability float64 // 0 from the rule baseline, which has none
}

// Prediction is the answer for one row.
type Prediction struct {
	// Candidates holds at least one form, best first.
	Candidates []Candidate
	// Attested says that the candidates are training rows, which a model trained with Config.Evidence holds.
	Attested bool
	// UnknownTags are those that training never saw. With any, the probabilities are at most 0.1.
	UnknownTags []string
	// UncoveredLetters are those that the rules of Config.Phonology lack, and that passed through.
	UncoveredLetters []string
}

func publicPrediction(p model.Prediction) Prediction {
	converted := Prediction{Attested: p.Attested, UnknownTags: p.Tags, UncoveredLetters: p.Letters}
	for _, c := range p.Candidates {
		converted.Candidates = append(converted.Candidates, Candidate(c))
	}
	return converted
}

// queries refuses rows that the model cannot read.
func (m *Model) queries(rows []Row, withForms bool) ([]dataset.Row, error) {
	queries := internalRows(rows)
	for i, row := range queries {
		queries[i].Language = m.language
		err := row.CheckInputs(m.layout())
		if err == nil && withForms {
			err = row.CheckForm(m.layout())
		}
		if err != nil {
			return nil, fault.Input.At(fault.At("rows", row.Line), "%w", err)
		}
	}
	return queries, m.checkLanguage()
}

// Predict answers rows in their order. A row's answer does not depend on the others.
func (m *Model) Predict(ctx context.Context, rows []Row, options PredictOptions) (predictions []Prediction, err error) {
	err = m.whileOpen(func() error {
		queries, err := m.queries(rows, false)
		if err != nil {
			return err
		}
		found, err := m.inner.Predict(ctx, queries, model.Options(options))
		if err != nil {
			return err
		}
		predictions = make([]Prediction, len(found))
		for i, p := range found {
			predictions[i] = publicPrediction(p)
		}
		return nil
	})
	return predictions, err
}

// ScoreOptions shape the work of scoring, and never its result. Zero stands for the default of each.
type ScoreOptions struct {
	BatchSize int // rows scored together
	Threads   int // on the CPU
}

func (o ScoreOptions) internal() model.Options {
	return model.Options{BatchSize: o.BatchSize, Threads: o.Threads}
}

// Score returns the natural log of the probability of each row's form: the probability that Predict
// with NBest gives it. A form with a letter that the model cannot write gets minus infinity.
func (m *Model) Score(ctx context.Context, rows []Row, options ScoreOptions) (scores []float64, err error) {
	err = m.whileOpen(func() error {
		queries, err := m.queries(rows, true)
		if err != nil {
			return err
		}
		found, err := m.inner.Score(ctx, queries, options.internal())
		if err != nil {
			return err
		}
		for _, score := range found {
			scores = append(scores, score.LogProbability)
		}
		return nil
	})
	return scores, err
}

// Cell is a place in a word's paradigm, with the prediction for it.
type Cell struct {
	Tags string
	Prediction
}

// Paradigm inflects a word for each of the model's bundles that has all the word's Tags, and so
// for all of them if it has none. A model that reinflects needs the word's SourceTags too.
func (m *Model) Paradigm(ctx context.Context, word Row, options PredictOptions) ([]Cell, error) {
	rows, err := m.paradigmRows(word)
	if err != nil {
		return nil, public(err)
	}
	predictions, err := m.Predict(ctx, rows, options)
	if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(rows))
	for i, row := range rows {
		cells[i] = Cell{row.Tags, predictions[i]}
	}
	return cells, nil
}

func (m *Model) paradigmRows(word Row) (rows []Row, err error) {
	if err := m.checkLanguage(); err != nil {
		return nil, err
	}
	switch {
	case !m.layout().Has(dataset.Tags):
		return nil, fault.Model.Errorf("the model has no tags, and so no paradigms")
	case m.layout().Has(dataset.SourceTags) && word.SourceTags == "":
		return nil, fault.Setting.Errorf("this model reinflects, so give the word's own tags with %v", fault.Option("source-tags"))
	}
	for _, bundle := range m.Bundles() {
		row := Row{Lemma: word.Lemma, SourceTags: word.SourceTags, Tags: bundle}
		if err := row.internal().CheckInputs(m.layout()); err != nil {
			return nil, fault.Setting.Errorf("%w", err)
		}
		if tags.Has(bundle, word.Tags) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, fault.Input.Errorf("no bundle that training had has the tags %s", word.Tags)
	}
	return rows, nil
}
