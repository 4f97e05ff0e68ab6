package evidence

import (
	"cmp"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
)

// Candidate is a possible form.
type Candidate struct {
	Form        string
	Probability float64
}

// Networks make a form from one source.
type Networks interface {
	// Propose returns the likeliest forms for each row, best first.
	Propose(rows []dataset.Row) ([][]Candidate, error)
	// Score returns the probability of each row's form.
	Score(rows []dataset.Row) ([]float64, error)
}

// Guess is the answer for a target.
type Guess struct {
	// Candidates come best first, with calibrated probabilities. There are none if nothing is known of the word.
	Candidates []Candidate
	// From is the source that speaks most for the best one, and FromTags its tags, if it is not the lemma.
	From, FromTags string
	// Like is the index of a word that goes the same way, or -1, and LikeForm its form in this cell.
	Like     int
	LikeForm string
}

// Guess answers targets. It never looks at what a word has in the target's own cell.
func (l *Lexicon) Guess(targets []Target, trust Trust, networks Networks) ([]Guess, error) {
	hearings, err := l.hear(targets, trust, networks)
	if err != nil {
		return nil, err
	}
	guesses := make([]Guess, len(hearings))
	for i, h := range hearings {
		guesses[i] = Guess{Like: -1}
		if len(h.forms) > 0 {
			guesses[i] = l.explain(h, trust.rank(h))
		}
	}
	return guesses, nil
}

// explain finds the grounds for the best candidate.
func (l *Lexicon) explain(h hearing, candidates []Candidate) Guess {
	best := candidates[0].Form
	support := func(o opinion) float64 {
		if o.cell == nil { // Where a known form says the same, that tells the reader more.
			return (o.probability(best) + o.analogies[best].share) / 2
		}
		return o.probability(best) + o.analogies[best].share
	}
	opinions := slices.Clone(h.opinions)
	slices.SortStableFunc(opinions, func(a, b opinion) int { return cmp.Compare(support(b), support(a)) })
	g := Guess{Candidates: candidates, From: opinions[0].form, Like: -1}
	if opinions[0].cell != nil {
		g.FromTags = opinions[0].cell.Tags
	}
	for _, o := range opinions {
		if a, found := o.analogies[best]; found {
			g.Like = a.closest
			g.LikeForm = l.form(a.closest, l.slot(h.Tags))
			break
		}
	}
	return g
}
