package annotate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/tags"
	"github.com/flexion/flexion/pipeline/texts"
)

// What an analysis rests on.
const (
	Attested = "attested"
	Guessed  = "guessed"  // form of a listed word
	Unlisted = "unlisted" // The word itself is a guess.
	Unknown  = "unknown"
	Sign     = "sign" // It has no letter.
)

// Analysis is that of a token.
type Analysis struct {
	Form, Lemma, PartOfSpeech, Tags string
	Morphs, Gloss                   string // as dog-s and dog-PL
	Status                          string
	Confidence                      float64

	columns string // of CoNLL-U, once they have been written
}

// analyse prefers the analysis that the project's glossed texts give a form most often.
func (a *Annotator) analyse(form string) *Analysis {
	readings := a.Listed.Analyse(form)
	switch {
	case len(readings) == 0 && !strings.ContainsFunc(form, unicode.IsLetter):
		return &Analysis{Form: form, Status: Sign}
	case len(readings) == 0:
		return &Analysis{Form: form, Status: Unknown}
	}
	usual, isGlossed := a.Corpus.Usual(form)
	if !isGlossed {
		return new(analysisOf(form, readings[0]))
	}
	best := slices.MaxFunc(readings, func(x, y lexicon.Reading) int { return cmp.Compare(agreement(x, usual), agreement(y, usual)) })
	analysis := analysisOf(form, best)
	analysis.Morphs, analysis.Gloss = cmp.Or(usual.Morphs, analysis.Morphs), cmp.Or(usual.Gloss, analysis.Gloss)
	analysis.Status, analysis.Confidence = Attested, 1
	return &analysis
}

func agreement(r lexicon.Reading, t texts.Token) float64 {
	score := r.Confidence
	if r.Lemma == cmp.Or(t.Lemma, t.Stem) || t.Meaning != "" && tags.Has(r.Gloss, t.Meaning) {
		score += 2
	}
	if (r.Column == lexicon.Heading) == (t.Tags == nil) && tags.Has(r.Tags, strings.Join(t.Tags, ";")) {
		score++
	}
	return score
}

func analysisOf(form string, r lexicon.Reading) Analysis {
	a := Analysis{Form: form, Lemma: r.Lemma, PartOfSpeech: r.PartOfSpeech, Tags: r.Tags, Status: Guessed, Confidence: r.Confidence}
	if r.Attested {
		a.Status = Attested
	} else if r.Word == lexicon.Unlisted {
		a.Status = Unlisted
	}
	a.Morphs, a.Gloss = r.Form, meaningOf(cmp.Or(r.Gloss, r.Lemma))
	grammar := slices.DeleteFunc(tags.Leaves(r.Tags), func(tag string) bool { return strings.EqualFold(tag, r.PartOfSpeech) })
	if r.Column == lexicon.Heading || len(grammar) == 0 {
		return a
	}
	glosses := strings.NewReplacer("-", ".", " ", ".", "=", ":").Replace(strings.Join(grammar, "."))
	split := patterns.FindSplit(r.Lemma, r.Form)
	switch {
	case split.Stem == "", split.ToPrefix+split.ToSuffix == "":
		a.Gloss += "." + glosses
	case split.ToPrefix == "":
		a.Morphs, a.Gloss = split.Stem+"-"+split.ToSuffix, a.Gloss+"-"+glosses
	case split.ToSuffix == "":
		a.Morphs, a.Gloss = split.ToPrefix+"-"+split.Stem, glosses+"-"+a.Gloss
	default: // The Leipzig rules gloss both parts of a circumfix.
		a.Morphs, a.Gloss = split.ToPrefix+"-"+split.Stem+"-"+split.ToSuffix, glosses+"-"+a.Gloss+"-"+glosses
	}
	return a
}

// meaningOf returns a gloss's first sense, as one word.
func meaningOf(gloss string) string {
	if end := strings.IndexAny(gloss, ";,(|"); end > 0 {
		gloss = gloss[:end]
	}
	return strings.Join(strings.FieldsFunc(gloss, func(r rune) bool { return r == '-' || unicode.IsSpace(r) }), ".")
}
