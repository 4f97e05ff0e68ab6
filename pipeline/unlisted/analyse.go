package unlisted

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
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
	hasTexts   bool
}

// Networks returns the probability of each row's form.
type Networks func(rows []dataset.Row) ([]float64, error)

// These say how many candidates are worth asking the networks about.
const mostLemmas, mostOfALemma = 8, 6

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
		return a.spelling.Lower(form)
	}
	return a.spelling.Usual(form)
}

func (a *Analyser) optionsFor(form string) Options {
	o := Options{form: form, hasTexts: a.texts != nil}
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
	taken := map[string]int{}
	o.candidates = slices.DeleteFunc(o.candidates, func(c *candidate) bool {
		if taken[c.lemma] == mostOfALemma || taken[c.lemma] == 0 && len(taken) == mostLemmas {
			return true
		}
		taken[c.lemma]++
		return false
	})
	if a.texts == nil {
		return o
	}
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

// Truth says whether a form has a lemma and tags.
type Truth func(lemma, tags string) bool

// Ranking returns the choice among the options.
func (o Options) Ranking(isRight Truth) (choice loglinear.Choice) {
	for _, c := range o.candidates {
		choice.Options = append(choice.Options, c.features[:])
		choice.Right = append(choice.Right, isRight(c.lemma, c.Tags))
	}
	choice.Weight = 1
	return choice
}

// Verdicts returns for each option the choice of whether it is right, once the ranking has its weights.
func (o Options) Verdicts(w Weights, isRight Truth) (choices []loglinear.Choice) {
	for i, signs := range o.signs(w) {
		right := isRight(o.candidates[i].lemma, o.candidates[i].Tags)
		choices = append(choices, loglinear.Choice{Options: [][]float64{signs[:], make([]float64, featureCount)}, Right: []bool{right, !right}, Weight: 1})
	}
	return choices
}

// signs returns what shows whether each option is right. The readings of one lemma are no rivals.
func (o Options) signs(w Weights) []Weights {
	if len(o.candidates) == 0 {
		return nil
	}
	var scores []float64
	for _, c := range o.candidates {
		scores = append(scores, floats.Dot(w[:], c.features[:]))
	}
	shares := loglinear.Softmax(scores)
	ofLemma, best := map[string]float64{}, map[string]float64{}
	for i, c := range o.candidates {
		ofLemma[c.lemma] += shares[i]
		best[c.lemma] = max(best[c.lemma], shares[i])
	}
	const least = 1e-3
	logit := func(share float64) float64 { return math.Log((share + least) / (1 - share + least)) }
	signs := make([]Weights, len(o.candidates))
	for i, c := range o.candidates {
		signs[i] = Weights{
			sureBias: 1, sureShare: logit(shares[i]), sureLemma: logit(ofLemma[c.lemma]), sureSlot: (shares[i] + 1e-12) / (best[c.lemma] + 1e-12),
			sureAnalogy: math.Exp(c.features[analogy]), sureNetwork: math.Exp(c.features[network]),
			sureClosest: c.features[closestWord], sureSeen: c.features[lemmaSeen], sureFormsSeen: c.features[formsSeen], sureWithTexts: oneIf(o.hasTexts),
		}
	}
	return signs
}

// Readings returns up to n of the options, the surest first. They belong to no word of the project.
func (o Options) Readings(w Weights, n int) (readings []lexicon.Reading) {
	const mostConfidence = 0.99
	for i, signs := range o.signs(w) {
		c := o.candidates[i]
		readings = append(readings, lexicon.Reading{
			Word: lexicon.Unlisted, Column: c.ID, Lemma: c.lemma, Form: o.form, Tags: c.Tags, PartOfSpeech: c.name,
			Confidence: mostConfidence / (1 + math.Exp(-floats.Dot(w[:], signs[:]))),
		})
	}
	surestFirst := func(x, y lexicon.Reading) int { return cmp.Compare(y.Confidence, x.Confidence) }
	slices.SortStableFunc(readings, surestFirst)
	// A further reading of a lemma is worth a place only as far as that lemma is sure. Otherwise one lemma could take them all.
	worth, lemmas := map[lexicon.Reading]float64{}, map[string]float64{}
	for _, r := range readings {
		lemmas[r.Lemma] = cmp.Or(lemmas[r.Lemma], 1) * r.Confidence * r.Confidence
		worth[r] = lemmas[r.Lemma]
	}
	slices.SortStableFunc(readings, func(x, y lexicon.Reading) int { return cmp.Compare(worth[y], worth[x]) })
	readings = readings[:min(len(readings), n)]
	slices.SortStableFunc(readings, surestFirst)
	return readings
}
