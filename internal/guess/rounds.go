package guess

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// MostRounds is how often a model learns from the guesses that the texts bear out.
const MostRounds = 3

// confirmedIn returns those guesses by their words' IDs. One counts if it is likely, and the texts have it for a
// reason other than that it is a known form.
func confirmedIn(p *lexicon.Project) map[int][]model.Confirmed {
	const leastConfidence = 0.6
	confirmed, tags := map[int][]model.Confirmed{}, p.Tags()
	known := map[string]bool{}
	for word := range p.Present() {
		for _, form := range p.Headwords(word) {
			known[norm.NFC.String(form)] = true
		}
		for cell := range word.Typed() {
			for _, form := range cell.Forms() {
				known[norm.NFC.String(form)] = true
			}
		}
	}
	for word := range p.Present() {
		for _, cell := range word.Cells {
			if cell.Seen > 0 && cell.Confidence >= leastConfidence && word.GuessedBy != "" && !known[norm.NFC.String(cell.Text)] {
				confirmed[word.ID] = append(confirmed[word.ID], model.Confirmed{Tags: tags[cell.Column], Form: cell.Text, Confidence: cell.Confidence})
			}
		}
	}
	return confirmed
}

// stillIn leaves out the guesses that were seen only in a text that has since been removed.
func stillIn(corpus *texts.Corpus, confirmed map[int][]model.Confirmed) map[int][]model.Confirmed {
	var forms []string
	for _, guesses := range confirmed {
		for _, c := range guesses {
			forms = append(forms, c.Form)
		}
	}
	if forms == nil {
		return nil
	}
	words := corpus.Words(forms)
	for id, guesses := range confirmed {
		if confirmed[id] = slices.DeleteFunc(guesses, func(c model.Confirmed) bool { return words.Count(c.Form) == 0 }); len(confirmed[id]) == 0 {
			delete(confirmed, id)
		}
	}
	return confirmed
}

// WantsRound reports whether the model should be trained on, now that it has guessed a project's gaps. It
// should if the texts bear out enough guesses that it has not learnt.
func (g *Guesser) WantsRound(p *lexicon.Project) bool {
	const leastShare = 0.03 // of the attested cells
	if g.Corpus == nil || g.LemmasOnly || g.Model.Evidence.Rounds >= MostRounds {
		return false
	}
	news, tags := 0, p.Tags()
	for id, guesses := range confirmedIn(p) {
		learnt := g.confirmed(attestedOf(p, tags, p.Word(id)))
		for _, guess := range guesses {
			if !slices.ContainsFunc(learnt, func(c model.Confirmed) bool { return c.Tags == guess.Tags && c.Form == guess.Form }) {
				news++
			}
		}
	}
	return float64(news) > leastShare*float64(p.Count(lexicon.Attested))
}

// digestOf changes with any edit of a word, which so voids the guesses that were learnt of it.
func digestOf(attested evidence.Word) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", attested))
	return fmt.Sprintf("%x", digest[:8])
}

// setApart leaves a model's words as the project attests them, and its texts to the project.
func setApart(m *model.Model, p *lexicon.Project, confirmed map[int][]model.Confirmed, t Training) {
	held, tags := m.Evidence, p.Tags()
	held.Texts = nil
	if len(confirmed) > 0 {
		held.Words = evidence.Group(examplesOf(p, false, nil))
		held.Rounds = t.Rounds + 1
		held.Confirmed = map[string][]model.Confirmed{}
	}
	for id, guesses := range confirmed {
		held.Confirmed[digestOf(attestedOf(p, tags, p.Word(id)))] = guesses
	}
	m.IndexEvidence()
}
