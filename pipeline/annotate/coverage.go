package annotate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// Coverage says how much of its texts a project explains.
type Coverage struct {
	// These count tokens: all the words, and those that have an attested or only a guessed reading.
	Tokens   int `json:"tokens"`
	Attested int `json:"attested"`
	Guessed  int `json:"guessed"`
	// Proposals hold the commonest of the other words, those that would explain most first.
	Proposals []*Proposal `json:"proposals"`
}

// Proposal is a lemma that would explain some words.
type Proposal struct {
	Lemma        string         `json:"lemma"`
	PartOfSpeech string         `json:"pos"`
	Tokens       int            `json:"tokens"`
	Forms        []ProposedForm `json:"forms"`
}

// ProposedForm has no tags if nothing suggests that it is inflected.
type ProposedForm struct {
	Form   string `json:"form"`
	Tags   string `json:"tags"`
	Tokens int    `json:"tokens"`
}

// Coverage looks at all the words of the corpus.
func (a *Annotator) Coverage() (Coverage, error) {
	const mostForms = 300
	c, unknown := Coverage{Proposals: []*Proposal{}}, map[string]int{}
	for chunk, count := range a.Corpus.Chunks() {
		for _, analysis := range a.chunk(chunk) {
			switch c.Tokens += count; analysis.Status {
			case Sign:
				c.Tokens -= count
			case Attested:
				c.Attested += count
			case Guessed:
				c.Guessed += count
			default:
				unknown[a.Listed.Lower(analysis.Form)] += count
			}
		}
	}
	forms := slices.SortedFunc(maps.Keys(unknown), func(x, y string) int { return cmp.Or(unknown[y]-unknown[x], strings.Compare(x, y)) })
	forms = forms[:min(len(forms), mostForms)]
	found, err := a.Unlisted(forms)
	byLemma := map[[2]string]*Proposal{}
	for i, readings := range found {
		best := lexicon.Reading{Lemma: forms[i]}
		if len(readings) > 0 && readings[0].Confidence >= leastConfidence {
			best = readings[0]
		}
		key := [2]string{best.Lemma, best.PartOfSpeech}
		if byLemma[key] == nil {
			byLemma[key] = &Proposal{Lemma: best.Lemma, PartOfSpeech: best.PartOfSpeech}
			c.Proposals = append(c.Proposals, byLemma[key])
		}
		byLemma[key].Tokens += unknown[forms[i]]
		byLemma[key].Forms = append(byLemma[key].Forms, ProposedForm{forms[i], best.Tags, unknown[forms[i]]})
	}
	slices.SortStableFunc(c.Proposals, func(x, y *Proposal) int { return y.Tokens - x.Tokens })
	return c, err
}
