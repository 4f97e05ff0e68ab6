package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Candidate is a possible form.
type Candidate struct {
	Form        string
	Probability float64 // 0 from a model without networks, which has none
}

// Unknowns are the parts of a row that a model has no knowledge of.
type Unknowns struct {
	Tags    []string // that training never saw
	Letters []string // that the rules of the phonology lack, and that passed through
}

func unknownsOf(q vocab.Query) Unknowns { return Unknowns{q.UnknownTags, q.UncoveredLetters} }

// Prediction is the answer for one row.
type Prediction struct {
	Candidates []Candidate // at least one, best first
	Attested   bool        // The candidates are the model's own training rows.
	Unknowns
}

// Forms returns the best form of each prediction.
func Forms(predictions []Prediction) []string {
	forms := make([]string, len(predictions))
	for i, p := range predictions {
		forms[i] = p.Candidates[0].Form
	}
	return forms
}

// Predict answers rows that passed CheckInputs, in their order.
func (m *Model) Predict(ctx context.Context, rows []dataset.Row, o Options) ([]Prediction, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if inflector, ok := m.State.(nn.Inflector); ok {
		return m.inflect(ctx, inflector, rows, o)
	}
	if m.Evidence != nil {
		return m.bestFromEvidence(ctx, rows, o)
	}
	ranked := o.NBest > 0
	isDefault := o.NBest == 0 && o.Beam == 0
	o.NBest = max(o.NBest, 1)
	o.Beam = cmp.Or(o.Beam, max(o.NBest, m.Config.Beam))
	options := search.Options{Beam: o.Beam, Best: o.NBest}
	if o.NBest == 1 {
		options.Margin = margin
	}
	if isDefault {
		options.Sure = m.sure()
	}
	predictions := make([]Prediction, len(rows))
	err := m.inBatches(ctx, rows, o, func(b *batch, indices []int) {
		answers := b.spell(b.search(options))
		if ranked {
			b.rescore(answers)
		}
		for i, q := range b.queries {
			predictions[indices[i]] = Prediction{Candidates: m.rank(q, answers[i], o.NBest), Unknowns: unknownsOf(q)}
		}
	})
	return predictions, err
}

// inflect gives each row one form, which has no probability.
func (m *Model) inflect(ctx context.Context, inflector nn.Inflector, rows []dataset.Row, o Options) ([]Prediction, error) {
	if max(o.Beam, o.NBest, o.BatchSize) > 0 {
		return nil, m.needsNetwork(fault.Textf("%v, %v or %v", beamOption, nbestOption, batchSizeOption))
	}
	predictions := make([]Prediction, len(rows))
	for i, row := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		q := m.Vocab.Query(row)
		form := m.Vocab.Spell(q, inflector.Inflect(q.Example))
		predictions[i] = Prediction{Candidates: []Candidate{{Form: form}}, Unknowns: unknownsOf(q)}
	}
	return predictions, nil
}

// answer is an output of the search, spelt.
type answer struct {
	search.Hypothesis
	form string
}

// spell writes out hypotheses. Of those that spell the same form, it keeps the first.
func (b *batch) spell(found [][]search.Hypothesis) [][]answer {
	answers := make([][]answer, len(found))
	for i, hypotheses := range found {
		for _, h := range hypotheses {
			form := b.Vocab.Spell(b.queries[i], h.Symbols)
			if !slices.ContainsFunc(answers[i], func(other answer) bool { return other.form == form }) {
				answers[i] = append(answers[i], answer{h, form})
			}
		}
	}
	return answers
}

// rescore gives each answer the score that [Model.Score] would. The search's is already that, unless
// the form was cut short, or can be written by other symbols or edits too.
func (b *batch) rescore(answers [][]answer) {
	_, edits := b.Members[0].Network.(search.Editor)
	var unsure []*answer
	var inputs []int
	var forms []string
	for i, q := range b.queries {
		for k := range answers[i] {
			a := &answers[i][k]
			usual, _ := b.Vocab.Output(q, a.form)
			if edits || !slices.Equal(usual, a.Symbols) || len(a.Symbols) >= b.Vocab.Limit(q) {
				unsure = append(unsure, a)
				inputs = append(inputs, i)
				forms = append(forms, a.form)
			}
		}
	}
	for k, score := range b.score(inputs, forms) {
		unsure[k].Score = score
	}
}

// rank returns the n likeliest forms.
func (m *Model) rank(q vocab.Query, answers []answer, n int) []Candidate {
	var candidates []Candidate
	for _, a := range answers {
		probability := math.Exp(m.discount(q, a.form, a.Score))
		if q.UnknownTags != nil {
			probability = min(probability, trustWithUnknownTags) // against rounding
		}
		candidates = append(candidates, Candidate{a.form, probability})
	}
	if q.Footing == vocab.Blind {
		lemma := m.Vocab.Spell(q, q.Source)
		candidates = slices.DeleteFunc(candidates, func(c Candidate) bool { return c.Form == lemma })
		candidates = append(candidates, Candidate{lemma, trustWithUnknownTags})
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return candidates[:min(len(candidates), n)]
}
