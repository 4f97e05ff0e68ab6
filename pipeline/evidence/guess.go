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
	// Like is the index of a word that takes the same step, or -1. That goes from LikeFrom to LikeForm.
	Like               int
	LikeFrom, LikeForm string
	// Seen is how often the texts have the best candidate.
	Seen int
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
	from := opinions[max(slices.IndexFunc(opinions, func(o opinion) bool { return o.analogies[best].words > 0 }), 0)]
	g := Guess{Candidates: candidates, From: from.form, Like: -1, Seen: l.Seen(best)}
	if from.cell != nil {
		g.FromTags = from.cell.Tags
	}
	if a, found := from.analogies[best]; found {
		g.Like = a.closest
		g.LikeFrom = l.form(a.closest, from.slot)
		g.LikeForm = l.form(a.closest, l.slot(h.Tags))
	}
	return g
}
