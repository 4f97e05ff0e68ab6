package unlisted

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/cases"
	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/loglinear"
)

// candidate is a lemma and a slot that could give a form.
type candidate struct {
	lemma string
	*slot
	rules    []*rule
	features Weights
}

// Options are the readings that a form could have, with their features.
type Options struct {
	form       string
	candidates []*candidate
	none       Weights
}

// Networks returns the probability of each row's form.
type Networks func(rows []dataset.Row) ([]float64, error)

// mostCandidates is how many are worth asking the networks about.
const mostCandidates = 16

// OptionsFor finds those of some forms. networks may be nil.
func (a *Analyser) OptionsFor(forms []string, networks Networks) ([]Options, error) {
	all := make([]Options, len(forms))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, form := range forms {
		group.Go(func() error {
			all[i] = a.optionsFor(a.spelt(form))
			return nil
		})
	}
	_ = group.Wait()
	var rows []dataset.Row
	var asked []*candidate
	for _, o := range all {
		for _, c := range o.candidates {
			if c.features[network] = c.features[analogy]; networks != nil && c.ID != lexicon.Heading {
				rows = append(rows, dataset.Row{Lemma: c.lemma, Tags: c.Tags, Form: o.form})
				asked = append(asked, c)
			}
		}
	}
	if rows == nil {
		return all, nil
	}
	chances, err := networks(rows)
	for i, chance := range chances {
		const least = 1e-5
		asked[i].features[network] = math.Log(chance + least)
	}
	return all, err
}

// isUsual reports whether enough of the lemmas have something for a new one to have it.
func (a *Analyser) isUsual(having int) bool { return 5*having > len(a.lemmas) }

// spelt returns a form as the project would write it.
func (a *Analyser) spelt(form string) string {
	if !a.isUsual(a.capitals) {
		form = cases.Lower(a.spelling.Language).String(form)
	}
	return a.spelling.Usual(form)
}

func (a *Analyser) optionsFor(form string) Options {
	o := Options{form: form}
	o.none[noneBias], o.none[noneLength] = 1, length(form)
	if length(form) > dataset.MaxWord {
		return o
	}
	o.candidates = a.undo(form)
	for _, c := range o.candidates {
		a.addFromRules(c, form)
	}
	// The networks mostly agree with analogy, which stands in for them here.
	score := func(c *candidate) float64 {
		return floats.Dot(Prior[:], c.features[:]) + Prior[network]*c.features[analogy]
	}
	slices.SortStableFunc(o.candidates, func(x, y *candidate) int { return cmp.Compare(score(y), score(x)) })
	o.candidates = o.candidates[:min(len(o.candidates), mostCandidates)]
	if a.texts == nil {
		return o
	}
	o.none[noneWithTexts], o.none[noneLengthWithTexts] = 1, length(form)
	usages := map[[2]string]usage{}
	for _, c := range o.candidates {
		key := [2]string{c.name, c.lemma}
		if _, known := usages[key]; !known {
			usages[key] = a.usageOf(c.paradigm, c.lemma, form)
		}
		c.features[formsSeen] = math.Log1p(usages[key].seen)
		c.features[formsSeenOften] = math.Log1p(usages[key].often)
		c.features[formsMissed] = math.Log1p(usages[key].missed)
	}
	return o
}

// undo returns each lemma and slot from which some rule gives a form.
func (a *Analyser) undo(form string) (candidates []*candidate) {
	type reading struct {
		lemma string
		*slot
	}
	found := map[reading]*candidate{}
	for at := range form + " " {
		for _, r := range a.byEnding[form[at:]] {
			lemma, fits := r.undo(form)
			key := reading{lemma, r.slot}
			if !fits || length(lemma) > dataset.MaxWord || strings.Contains(lemma, " ") && !a.isUsual(a.phrases) {
				continue
			} else if found[key] == nil {
				found[key] = &candidate{lemma: lemma, slot: r.slot}
				candidates = append(candidates, found[key])
			}
			found[key].rules = append(found[key].rules, r)
		}
	}
	return candidates
}

// Choice returns the options for fitting. The last is that none is right.
func (o Options) Choice(isRight func(lemma, tags string) bool) (choice loglinear.Choice) {
	for _, c := range o.candidates {
		choice.Options = append(choice.Options, c.features[:])
		choice.Right = append(choice.Right, isRight(c.lemma, c.Tags))
	}
	choice.Options = append(choice.Options, o.none[:])
	choice.Right = append(choice.Right, !slices.Contains(choice.Right, true))
	choice.Weight = 1
	return choice
}

// Readings ranks the options, the surest first. They belong to no word of the project.
func (o Options) Readings(w Weights) (readings []lexicon.Reading) {
	const mostConfidence = 0.99
	scores := []float64{floats.Dot(w[:], o.none[:])}
	for _, c := range o.candidates {
		scores = append(scores, floats.Dot(w[:], c.features[:]))
	}
	for i, share := range loglinear.Softmax(scores)[1:] {
		c := o.candidates[i]
		readings = append(readings, lexicon.Reading{
			Word: lexicon.Unlisted, Column: c.ID, Lemma: c.lemma, Form: o.form, Tags: c.Tags, PartOfSpeech: c.name, Confidence: min(share, mostConfidence),
		})
	}
	slices.SortStableFunc(readings, func(x, y lexicon.Reading) int { return cmp.Compare(y.Confidence, x.Confidence) })
	return readings
}
