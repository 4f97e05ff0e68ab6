package unlisted

import (
	_ "embed" // for the weights
	"encoding/json"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/flexion/flexion/pipeline/patterns"
)

// The features of a reading.
const (
	analogy = iota
	ruleWords
	closestWord
	affixLength
	alternates
	isLemma
	lemmaLetters
	lemmaLength
	isShort
	lemmaIsListed
	slotAttested
	lemmaCut
	keepsLittle
	network
	lemmaSeen
	lemmaCount
	lemmaTextLetters
	lemmaTextLength
	slotSeen
	formsSeen
	formsSeenOften
	formsMissed
	// These say whether a reading is right, since a form can have several.
	sureBias
	sureShare
	sureLemma
	sureAnalogy
	sureNetwork
	sureSlot
	sureClosest
	sureSeen
	sureFormsSeen
	sureWithTexts
	featureCount
)

var featureNames = [featureCount]string{
	"analogy", "rule_words", "closest_word", "affix_length", "alternates", "is_lemma", "lemma_letters", "lemma_length",
	"is_short", "lemma_is_listed",
	"slot_attested", "lemma_cut", "keeps_little", "network", "lemma_seen", "lemma_count", "lemma_text_letters", "lemma_text_length", "slot_seen",
	"forms_seen", "forms_seen_often", "forms_missed",
	"sure", "sure_share", "sure_lemma", "sure_analogy", "sure_network", "sure_slot", "sure_closest", "sure_seen", "sure_forms_seen", "sure_with_texts",
}

// Weights has one for each feature.
type Weights [featureCount]float64

//go:embed prior.json
var priorFile []byte

// Prior holds the weights that bench/unlisted fits.
var Prior = func() (w Weights) {
	var named map[string]float64
	if err := json.Unmarshal(priorFile, &named); err != nil {
		panic(err)
	}
	for i, name := range featureNames {
		w[i] = named[name]
	}
	return w
}()

// Named returns the weights as their file has them.
func (w Weights) Named() map[string]float64 {
	named := map[string]float64{}
	for i, name := range featureNames {
		named[name] = math.Round(100*w[i]) / 100
	}
	return named
}

func length(word string) float64 { return float64(utf8.RuneCountInString(word)) }

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// addFromRules gives a candidate the features that are quick to find.
func (a *Analyser) addFromRules(c *candidate, form string) {
	const unlikely = 1e-3
	f := &c.features
	words, closest := 0.0, 1.0
	for _, r := range c.rules {
		for i, lemma := range r.lemmas {
			words += r.weights[i]
			closest = max(closest, patterns.Likeness(c.lemma, lemma))
		}
		f[affixLength] = max(f[affixLength], length(r.ToPrefix+r.ToSuffix))
	}
	f[analogy] = math.Log(c.outcomes(c.lemma)[form] + unlikely)
	f[ruleWords] = math.Log(words/c.size + unlikely)
	f[closestWord] = math.Log(closest)
	f[alternates] = oneIf(!slices.ContainsFunc(c.rules, func(r *rule) bool { return r.From == "" }))
	f[isLemma] = oneIf(c.lemma == form)
	f[lemmaLetters] = c.letters.Score(c.lemma)
	f[lemmaLength] = length(c.lemma)
	f[isShort] = max(4-length(c.lemma), 0)
	f[lemmaIsListed] = oneIf(a.lemmas[c.lemma])
	f[slotAttested] = math.Log(c.attested + 0.02)
	likeliest := slices.MaxFunc(c.rules, func(x, y *rule) int { return len(x.lemmas) - len(y.lemmas) })
	f[lemmaCut] = length(likeliest.FromPrefix + likeliest.FromSuffix)
	f[keepsLittle] = oneIf(len(likeliest.lemmas) == 1) * length(likeliest.ToPrefix+likeliest.ToSuffix)
	if a.texts == nil {
		return
	}
	if count := a.texts.Count(c.lemma); c.lemma != form && count > 0 {
		f[lemmaSeen] = 1
		f[lemmaCount] = math.Log(float64(count))
	}
	f[lemmaTextLetters] = a.texts.Letters().Score(a.texts.Key(c.lemma))
	f[lemmaTextLength] = length(c.lemma)
	f[slotSeen] = math.Log(c.seen + 0.02)
}

// usage is what the texts have of a lemma's other forms.
type usage struct{ seen, often, missed float64 }

// usageOf counts each form once. One that is missing counts for more the commoner its slot is.
func (a *Analyser) usageOf(p *paradigm, lemma, except string) (u usage) {
	const likely = 0.2
	done := map[string]bool{except: true, lemma: true}
	for _, s := range p.slots {
		outcomes := s.outcomes(lemma)
		for _, form := range slices.Sorted(maps.Keys(outcomes)) {
			if outcomes[form] < likely || done[form] {
				continue
			}
			done[form] = true
			if count := a.texts.Count(form); count > 0 {
				u.seen += outcomes[form]
				u.often += outcomes[form] * math.Log(float64(count))
			} else {
				u.missed += outcomes[form] * s.seen
			}
		}
	}
	return u
}
