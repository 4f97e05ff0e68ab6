package evidence

import (
	"math"
	"slices"
)

// The features of a candidate. Those of networks are logs of probabilities, and those of analogy are shares.
// Saved models list their weights in this order, so a new feature goes last, and weighs nothing in an older model.
const (
	fromLemma      = iota
	fromForms      // the mean over the word's forms, of which the nearer count for more
	fromManyForms  // the same, but growing with their number
	fromSurest     // the mean over all sources, of which the surer count for more
	likeLemmas     // analogy from the lemma
	likeForms      // the mean analogy from the word's forms
	unanimous      // near 1 if, from some source, all of several words lead to it
	likeInRareSlot // Any analogy counts for more where the networks have had few examples.
	likeAllSources // the share of the sources from which some word leads to it
	likeKin        // the best analogy, where reliable sources and kindred words count for more
	syncretic      // the log chance that it is the same as some sources and unlike the rest, as other words have it
	isLemma
	unproposed  // 1 if only analogy leads to it
	fromWorst   // from that of the nearest sources which makes it least likely; see [check]
	backToForms // the mean of the word's forms, from the candidate

	fromBest     // from the source that makes it likeliest
	fromReliable // the mean over all sources, of which those that other words show to be reliable count for more
	likeReliable // the same for analogy
	likeClosely  // how much the closest word that leads to it is like this one
	keepsStem
	stemFits      // the log chance that it keeps the lemma's stem, or lacks it, as it does
	likeStemMates // analogy from the sources that should share its stem, less that from the others
	disharmony

	seen // in the texts, and no known form explains that
	seenOften
	seenAndLong
	seenTooOften // for the word's other forms
	seenAsOwn    // Another cell of the word has it.
	seenAsAnothers
	unseenThoughCommon
	unseenInCommonSlot
	textLetters
	textLength
	seenButClaimed // by another of the word's cells
	featureCount
)

type features [featureCount]float64

var featureNames = [featureCount]string{
	"fromLemma", "fromForms", "fromManyForms", "fromSurest", "likeLemmas", "likeForms", "unanimous", "likeInRareSlot",
	"likeAllSources", "likeKin", "syncretic", "isLemma", "unproposed", "fromWorst", "backToForms", "fromBest", "fromReliable",
	"likeReliable", "likeClosely", "keepsStem", "stemFits", "likeStemMates",
	"disharmony", "seen", "seenOften", "seenAndLong", "seenTooOften", "seenAsOwn",
	"seenAsAnothers", "unseenThoughCommon", "unseenInCommonSlot", "textLetters", "textLength", "seenButClaimed",
}

// floor keeps one source from ruling out what the others agree on.
const floor = 0.01

func floored(probability float64) float64 { return math.Log(probability + floor) }

// featuresOf leaves out those that need a check.
func (l *Lexicon) featuresOf(h hearing, form string) (f features) {
	h.addByReliability(&f, form)
	f[disharmony] = l.disharmony(h, form)
	l.addFromTexts(&f, h, form)
	h.addFromNetworks(&f, form)
	h.addFromAnalogy(&f, form)
	h.addFromStems(&f, form)
	if form == h.Word.Lemma {
		f[isLemma] = 1
	}
	return f
}

func (h hearing) addFromNetworks(f *features, form string) {
	var nearness, sureness, surest, forms float64
	f[unproposed] = 1
	for _, o := range h.opinions {
		probability := o.probability(form)
		if probability > 0 {
			f[unproposed] = 0
		}
		sureness += o.sureness()
		surest += o.sureness() * probability
		if o.cell == nil {
			f[fromLemma] = floored(probability)
			continue
		}
		forms++
		nearness += o.nearness()
		f[fromForms] += o.nearness() * floored(probability)
	}
	f[fromSurest] = floored(surest / sureness)
	if forms > 0 {
		f[fromForms] /= nearness
		f[fromManyForms] = f[fromForms] * math.Log(forms)
	}
}

func (h hearing) addFromAnalogy(f *features, form string) {
	nearness := 0.0
	for _, o := range h.opinions {
		a := o.analogies[form]
		if a.share > 0 {
			f[unanimous] = max(f[unanimous], o.unanimity(form))
			f[likeInRareSlot] = h.rarity
			f[likeAllSources] += 1 / float64(len(h.opinions))
			f[likeKin] = max(f[likeKin], o.reliability*a.kinShare)
		}
		if form == o.form {
			f[syncretic] += math.Log(o.sameness)
		} else {
			f[syncretic] += math.Log(1 - o.sameness)
		}
		if o.cell == nil {
			f[likeLemmas] = a.share
			continue
		}
		nearness += o.nearness()
		f[likeForms] += o.nearness() * a.share
	}
	if nearness > 0 {
		f[likeForms] /= nearness
	}
}

func (h hearing) addByReliability(f *features, form string) {
	best, total := 0.0, 0.0
	for _, o := range h.opinions {
		weight := o.reliability * o.reliability * o.reliability
		total += weight
		best = max(best, o.probability(form))
		f[fromReliable] += weight * floored(o.probability(form))
		f[likeReliable] += weight * o.analogies[form].share
		f[likeClosely] = max(f[likeClosely], math.Log1p(o.analogies[form].likeness)/3)
	}
	f[fromBest] = floored(best)
	f[fromReliable] /= total
	f[likeReliable] /= total
}

func (s source) nearness() float64 { return math.Exp(-s.distance / 3) }

func (o opinion) sureness() float64 {
	const least = 1e-9
	if len(o.networks) == 0 {
		return least
	}
	return least + o.networks[0].Probability*o.networks[0].Probability
}

// unanimity falls steeply with each word that leads to another form.
func (o opinion) unanimity(form string) float64 {
	words := 0.5 // keeps one word from seeming a law
	for _, a := range o.analogies {
		words += float64(a.words)
	}
	return math.Pow(float64(o.analogies[form].words)/words, 4)
}

// signs say how likely the best candidate is to be right. As with features, a new one goes last.
type signs [len(signNames)]float64

var signNames = [...]string{
	"bias", "share", "fromSurest", "unanimous", "fewCells", "rarity", "backToForms", "likeKin", "reliability", "likeClosely",
	"likeReliable", "stemFits", "alternates", "disharmony", "seen", "seenAsOwn", "unseenThoughCommon", "unseenInCommonSlot",
	"seenAndLong", "fromWorst", "seenButClaimed",
}

// signs takes the best candidate's share of all, and its features.
func (h hearing) signs(share float64, f features) signs {
	otherCells := len(h.Word.Cells)
	if slices.ContainsFunc(h.Word.Cells, func(c Cell) bool { return c.Tags == h.Tags }) {
		otherCells--
	}
	reliability, alternates := 0.0, 0.0
	for _, o := range h.opinions {
		reliability = max(reliability, o.reliability)
		if o.alternates {
			alternates = 1
		}
	}
	return signs{
		1,
		logit(share),
		logit(math.Exp(f[fromSurest]) - floor),
		f[unanimous],
		1 / float64(1+otherCells),
		h.rarity,
		f[backToForms],
		f[likeKin],
		logit(reliability),
		f[likeClosely],
		f[likeReliable],
		f[stemFits],
		alternates,
		f[disharmony],
		f[seen],
		f[seenAsOwn],
		f[unseenThoughCommon],
		f[unseenInCommonSlot],
		f[seenAndLong],
		f[fromWorst] / 3,
		f[seenButClaimed],
	}
}

func logit(p float64) float64 {
	p = min(max(p, 0.001), 0.999)
	return math.Log(p / (1 - p))
}
