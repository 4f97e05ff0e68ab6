// Package unlisted guesses the lemma and the tags of a word that a project lacks.
//
// It undoes each way in which the project's lemmas become their forms. Each result is ranked by how well the
// rules, the networks and the texts bear it out.
package unlisted

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/texts"
)

// Analyser is safe for concurrent use.
type Analyser struct {
	texts    *texts.Words // nil if there are none
	byEnding map[string][]*rule
	lemmas   map[string]bool
	spelling lexicon.Spelling
	// These count the lemmas that have a capital, and a space.
	capitals, phrases int
}

// paradigm is a part of speech.
type paradigm struct {
	name    string
	slots   []*slot
	letters *texts.Letters // of its lemmas
	size    float64        // the project's words for each of its own, times those that its rules come from
}

// slot is a cell of a paradigm.
type slot struct {
	lexicon.Column
	*paradigm
	rules          []*rule
	attested, seen float64 // the shares of its words' forms that are attested, and that the texts have
}

// rule is a way from the lemma to a slot.
type rule struct {
	patterns.Rewrite
	patterns.Alternation
	*slot
	lemmas  []string
	weights []float64 // less than 1 for a guess
}

func (r *rule) apply(lemma string) (string, bool) {
	stem, fits := r.StemOf(lemma)
	if !fits {
		return "", false
	}
	stem, fits = r.Alternation.Apply(stem)
	return r.ToPrefix + stem + r.ToSuffix, fits
}

func (r *rule) undo(form string) (string, bool) {
	return (&rule{Rewrite: r.Reversed(), Alternation: patterns.Alternation{From: r.To, To: r.From}}).apply(form)
}

// New learns the rules of a project's attested and guessed forms. inTexts may be nil.
func New(p *lexicon.Project, inTexts *texts.Words) *Analyser {
	a := &Analyser{texts: inTexts, byEnding: map[string][]*rule{}, lemmas: map[string]bool{}}
	a.spelling = lexicon.SpellingOf(&p.Table, language.Und)
	paradigms := p.Paradigms()
	words := map[string][]*lexicon.Word{}
	var names []string
	for word := range p.Present() {
		name := paradigms.Name(word)
		if word.Lemma == "" || len(paradigms.Of(word)) == 0 {
			continue
		} else if words[name] == nil {
			names = append(names, name)
		}
		words[name] = append(words[name], word)
		a.lemmas[norm.NFC.String(word.Lemma)] = true
		a.capitals += int(oneIf(word.Lemma != strings.ToLower(word.Lemma)))
		a.phrases += int(oneIf(strings.Contains(word.Lemma, " ")))
	}
	for _, name := range names {
		a.addParadigm(paradigms.PartOfSpeech(words[name][0]), paradigms.Columns[name], words[name])
	}
	return a
}

func (a *Analyser) addParadigm(name string, columns []lexicon.Column, words []*lexicon.Word) {
	const enough = 300 // words
	p := &paradigm{name: name}
	var lemmas []string
	for _, word := range words {
		lemmas = append(lemmas, norm.NFC.String(word.Lemma))
	}
	p.letters = texts.NewLetters(4, lemmas)
	var sample []*lexicon.Word
	for i := 0; i < len(words); i += 1 + len(words)/enough {
		sample = append(sample, words[i])
	}
	p.size = float64(len(sample)*len(a.lemmas)) / float64(len(words))
	hasLemmaSlot := false
	for _, column := range columns {
		s := a.addSlot(p, column, sample, func(word *lexicon.Word) lexicon.Cell { return word.Cell(column.ID) })
		isLemma := func(r *rule) bool { return r.Rewrite == patterns.Rewrite{} && 2*len(r.lemmas) > len(sample) }
		hasLemmaSlot = hasLemmaSlot || slices.ContainsFunc(s.rules, isLemma)
	}
	if !hasLemmaSlot && name != "" {
		asItIs := func(word *lexicon.Word) lexicon.Cell { return lexicon.Cell{Kind: lexicon.Attested, Text: word.Lemma} }
		a.addSlot(p, lexicon.Column{ID: lexicon.Heading, Tags: name}, sample, asItIs)
	}
}

func (a *Analyser) addSlot(p *paradigm, column lexicon.Column, words []*lexicon.Word, cellOf func(*lexicon.Word) lexicon.Cell) *slot {
	s := &slot{Column: column, paradigm: p}
	p.slots = append(p.slots, s)
	rules := map[patterns.Split]*rule{}
	for _, word := range words {
		cell, lemma := cellOf(word), norm.NFC.String(word.Lemma)
		weight := cell.Confidence
		if cell.Kind == lexicon.Attested {
			weight = 1
			s.attested += 1 / float64(len(words))
		}
		for _, form := range cell.Forms() {
			s.seen += float64(min(a.texts.Count(form), 1)) / float64(len(words))
			split := patterns.FindSplit(lemma, norm.NFC.String(form))
			split.Stem = ""
			if rules[split] == nil {
				rules[split] = &rule{Rewrite: split.Rewrite, Alternation: split.Alternation, slot: s}
				s.rules = append(s.rules, rules[split])
				a.byEnding[split.ToSuffix] = append(a.byEnding[split.ToSuffix], rules[split])
			}
			rules[split].lemmas = append(rules[split].lemmas, lemma)
			rules[split].weights = append(rules[split].weights, weight)
		}
	}
	return s
}

// outcomes returns the forms that a lemma could have in a slot, each with its share of the words that are like it.
func (s *slot) outcomes(lemma string) map[string]float64 {
	shares, total := map[string]float64{}, 2.0 // as if one more word went some other way
	for _, r := range s.rules {
		form, fits := r.apply(lemma)
		for i := 0; fits && i < len(r.lemmas); i++ {
			weight := r.weights[i] * patterns.Likeness(lemma, r.lemmas[i])
			shares[form] += weight
			total += weight
		}
	}
	for form := range shares {
		shares[form] /= total
	}
	return shares
}
