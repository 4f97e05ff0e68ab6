package guess

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
)

// modelOf returns the word that the user says another inflects like, or nil.
func modelOf(p *lexicon.Project, word *lexicon.Word) *lexicon.Word {
	name := norm.NFC.String(p.Detail(word, lexicon.Like))
	if name == "" {
		return nil
	}
	paradigms := p.Paradigms()
	for other := range p.Present() {
		if other != word && paradigms.Name(other) == paradigms.Name(word) && norm.NFC.String(other.Lemma) == name {
			return other
		}
	}
	return nil
}

// following puts first the form that a model word suggests, if it has one in the cell and that fits the lemma.
// It is as sure as the model's own form, but never as sure as an attested one.
func (g Guess) following(p *lexicon.Project, model *lexicon.Word) Guess {
	const trust = 0.9
	cell := model.Cell(g.Column)
	if cell.Forms() == nil {
		return g
	}
	lemma, from, to := p.Word(g.Word).Lemma, model.Lemma, cell.Forms()[0]
	form, fits := patterns.Like(lemma, from, to)
	if !fits {
		return g
	}
	best := evidence.Candidate{Form: form, Probability: trust * cmp.Or(cell.Confidence, 1)}
	if g.Candidates[0].Form == form {
		best.Probability = max(best.Probability, g.Candidates[0].Probability)
	} else {
		g.Seen, g.Context = 0, ""
	}
	others := slices.DeleteFunc(slices.Clone(g.Candidates), func(c evidence.Candidate) bool { return c.Form == form })
	for i := range others {
		others[i].Probability *= 1 - best.Probability
	}
	g.Candidates = append([]evidence.Candidate{best}, others...)
	g.From, g.FromTags, g.LikeLemma, g.LikeFrom, g.LikeForm = lemma, "", from, from, to
	return g
}
