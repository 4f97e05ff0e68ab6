package model

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/tags"
	"github.com/flexion/flexion/pipeline/texts"
)

const evidenceKey = "evidence"

// Evidence is what a model that was trained with it holds beside its networks: its training rows,
// and how far it trusts each kind of source.
type Evidence struct {
	Words []evidence.Word `json:"words"`
	Trust evidence.Trust  `json:"trust"`
	// ID tells its guesses from another model's.
	ID string `json:"id"`
	// FreshForms counts those of the last training that began with new weights.
	FreshForms int              `json:"fresh_forms"`
	Earlier    evidence.Folding `json:"earlier,omitempty"`

	// Corpus is the ID of the texts that it was trained with. Texts holds their words, unless a project keeps those.
	Corpus string       `json:"corpus,omitempty"`
	Texts  *texts.Words `json:"texts,omitempty"`
	// Confirmed holds the guesses that the texts bore out and the networks have learnt, by a digest of what
	// was known of their word. Rounds counts the trainings in a row that have had such guesses to hand.
	Confirmed map[string][]Confirmed `json:"confirmed,omitempty"`
	Rounds    int                    `json:"rounds,omitempty"`

	Lexicon *evidence.Lexicon `json:"-"`
}

// Confirmed is a guess that the texts bear out.
type Confirmed struct {
	Tags       string  `json:"tags"`
	Form       string  `json:"form"`
	Confidence float64 `json:"confidence"`
}

func (m *Model) newEvidence(o Origin) *Evidence {
	rows, folds := o.Data.Train.Rows, evidence.Folds(m.Config.Ensemble)
	e := &Evidence{Words: evidence.Group(rows), Trust: evidence.Prior, FreshForms: len(rows), Earlier: evidence.Folding{}, Corpus: o.Data.Corpus.ID()}
	if o.Base != nil {
		e.FreshForms = o.Base.Evidence.FreshForms
		e.Earlier = o.Base.Evidence.Lexicon.Folding(folds)
	}
	for _, row := range o.Guessed {
		e.Earlier.Spare(row.Tags, row.Form, folds)
	}
	e.Texts = o.Data.Corpus.Words(evidence.Forms(e.Words))
	return e
}

// IndexEvidence gives the model's evidence its lexicon.
func (m *Model) IndexEvidence() {
	e := m.Evidence
	e.Lexicon = m.Index(e.Words, e.Texts)
	e.Lexicon.Earlier = e.Earlier
}

// ReadEvidence returns what a model's file holds, with no lexicon yet. It needs no libtorch.
func ReadEvidence(file *saved.Model) (*Evidence, error) {
	if !file.Config.Evidence {
		return nil, ErrNoWords
	}
	e := new(Evidence)
	if err := file.Part(evidenceKey, e); err != nil {
		return nil, err
	}
	if !e.isSound() {
		return nil, saved.Unusable(file.Path, saved.ErrMismatch)
	}
	return e, nil
}

// ErrNoWords is the fault of a model without evidence, where its words are needed.
var ErrNoWords = fault.Model.Errorf("the model holds no words; give one that fill saved, or one trained with %v", fault.Option("evidence"))

// isSound reports whether a file's evidence can be indexed.
func (e *Evidence) isSound() bool {
	for _, word := range e.Words {
		for _, cell := range word.Cells {
			if _, err := tags.Parse(cell.Tags); err != nil || len(cell.Forms) == 0 || slices.Contains(cell.Forms, "") {
				return false
			}
		}
	}
	return e.Trust.Ceiling > 0
}

// Index returns a lexicon of any words, whose tags are written as the model's.
func (m *Model) Index(words []evidence.Word, inTexts *texts.Words) *evidence.Lexicon {
	l := evidence.NewLexicon(words, m.Vocab.Bundles.Scheme)
	l.Texts = inTexts
	return l
}

// LearnTrust tests each pair of members on the cells that it left out.
func (m *Model) LearnTrust(ctx context.Context, o Options) error {
	trust, err := m.Evidence.Lexicon.Learn(evidence.Folds(len(m.Members)), func(fold int) evidence.Networks {
		return m.networks(ctx, m.Members[2*fold:min(2*fold+2, len(m.Members))], o)
	})
	if err != nil {
		return err
	}
	m.Evidence.Trust = trust
	digest := sha256.New()
	err = json.NewEncoder(digest).Encode([]any{m.Config, m.Evidence})
	m.Evidence.ID = fmt.Sprintf("%x", digest.Sum(nil)[:4])
	return err
}

// Guess answers targets from their words, with analogies from a lexicon, which need not be the model's own.
func (m *Model) Guess(ctx context.Context, lexicon *evidence.Lexicon, targets []evidence.Target, o Options) ([]evidence.Guess, error) {
	const chunk = 2048 // bounds memory
	var guesses []evidence.Guess
	for part := range slices.Chunk(targets, chunk) {
		found, err := lexicon.Guess(part, m.Evidence.Trust, m.Networks(ctx, o))
		if err != nil {
			return nil, err
		}
		guesses = append(guesses, found...)
	}
	return guesses, nil
}

func (m *Model) bestFromEvidence(ctx context.Context, rows []dataset.Row, o Options) ([]Prediction, error) {
	predictions, err := m.predictFromEvidence(ctx, rows, o)
	for i, p := range predictions {
		predictions[i].Candidates = p.Candidates[:min(len(p.Candidates), max(o.NBest, 1))]
	}
	return predictions, err
}

// predictFromEvidence gives all its candidates for each row. An attested form comes back as certain.
func (m *Model) predictFromEvidence(ctx context.Context, rows []dataset.Row, o Options) ([]Prediction, error) {
	lexicon := m.Evidence.Lexicon
	predictions := make([]Prediction, len(rows))
	var targets []evidence.Target
	var asked []int
	for i, row := range rows {
		target := lexicon.Find(row.Lemma, row.Tags)
		forms := lexicon.Attested(target)
		for _, form := range forms {
			predictions[i].Candidates = append(predictions[i].Candidates, Candidate{form, 1 / float64(len(forms))})
			predictions[i].Attested = true
		}
		if forms == nil {
			targets = append(targets, target)
			asked = append(asked, i)
		}
	}
	guesses, err := m.Guess(ctx, lexicon, targets, o)
	for k, guess := range guesses {
		q := m.Vocab.Query(rows[asked[k]])
		if guess.Candidates == nil { // The networks wrote nothing at all.
			guess.Candidates = []evidence.Candidate{{Form: rows[asked[k]].Lemma}}
		}
		var answers []answer
		for _, c := range guess.Candidates {
			answers = append(answers, answer{search.Hypothesis{Score: math.Log(c.Probability)}, c.Form})
		}
		predictions[asked[k]] = Prediction{Candidates: m.rank(q, answers, len(answers)+1), Unknowns: unknownsOf(q)}
	}
	return predictions, err
}

// scoreFromEvidence changes scores from the lemma alone into the model's. A candidate gets its own
// probability, and any other form a part of what the candidates leave.
func (m *Model) scoreFromEvidence(ctx context.Context, rows []dataset.Row, scores []Score, o Options) error {
	predictions, err := m.predictFromEvidence(ctx, rows, o)
	for i, p := range predictions {
		left := 1.0
		for _, c := range p.Candidates {
			left -= c.Probability
		}
		scores[i].LogProbability += math.Log(max(left, 0))
		if at := slices.IndexFunc(p.Candidates, func(c Candidate) bool { return c.Form == rows[i].Form }); at >= 0 {
			scores[i].LogProbability = math.Log(p.Candidates[at].Probability)
		}
	}
	return err
}
