package evidence

import (
	"math"
	"slices"
)

// usage is what the texts have of a lexicon's forms.
type usage struct {
	// relevance is 1 for texts in the lexicon's language and spelling, and falls to 0 for others.
	relevance float64
	owners    map[string][]int // the words that have a form, by its key
}

func (l *Lexicon) learnUsage() (u usage) {
	if l.Texts == nil {
		return u
	}
	const enough = 500 // forms
	u.owners = map[string][]int{}
	var sample []string
	for w, word := range l.Words {
		for _, form := range word.forms() {
			key := l.Texts.Rarest(form)
			u.owners[key] = append(u.owners[key], w)
			if len(sample) < enough {
				sample = append(sample, key)
			}
		}
	}
	const alienGain, fullGain = -0.3, 0.0
	u.relevance = min(max((l.Texts.Letters().Gain(sample)-alienGain)/(fullGain-alienGain), 0), 1)
	return u
}

// Forms lists the lemmas and forms of some words.
func Forms(words []Word) (forms []string) {
	for _, word := range words {
		forms = append(forms, word.forms()...)
	}
	return forms
}

// forms returns the word's lemma, and the first form in each of its cells.
func (w *Word) forms() (forms []string) {
	if w.Lemma != "" {
		forms = []string{w.Lemma}
	}
	for _, cell := range w.Cells {
		forms = append(forms, cell.Forms[0])
	}
	return forms
}

// use is what the texts have of a target's word, apart from the target.
type use struct {
	keys      []string
	frequency float64 // the mean log count of its forms
	slotRate  float64 // the share of the other words' forms in the target's slot that the texts have
}

func (l *Lexicon) useOf(t Target) (u use) {
	if l.Texts == nil {
		return u
	}
	slot := l.slot(t.Tags)
	others := Word{Lemma: t.Word.Lemma}
	others.Cells = slices.DeleteFunc(slices.Clone(t.Word.Cells), func(c Cell) bool { return c.Tags == t.Tags || slot != noSlot && l.slot(c.Tags) == slot })
	for _, form := range others.forms() {
		u.keys = append(u.keys, l.keyOf(form))
		u.frequency += math.Log1p(float64(l.Texts.Counts[l.keyOf(form)]))
	}
	u.frequency /= float64(max(len(u.keys), 1))
	seen, all := 0.3, 1.0
	for i := 0; slot != noSlot && i < min(len(l.holders[slot]), 50); i++ {
		if w := l.holders[slot][i]; w != t.Index {
			all++
			seen += float64(min(l.Texts.Counts[l.keyOf(l.form(w, slot))], 1))
		}
	}
	u.slotRate = seen / all
	return u
}

// keyOf remembers those of the known forms, which each of a word's targets asks for.
func (l *Lexicon) keyOf(form string) string {
	key, known := l.keys.Load(form)
	if !known {
		key = l.Texts.Rarest(form)
		l.keys.Store(form, key)
	}
	return key.(string)
}

// addFromTexts asks whether a form's tokens need it. A wrong candidate is often another form of the same word.
func (l *Lexicon) addFromTexts(f *features, h hearing, form string) {
	u := l.usage()
	if u.relevance == 0 {
		return
	}
	key := l.Texts.Rarest(form)
	count := float64(l.Texts.Counts[key])
	f[textLetters] = u.relevance * l.Texts.Letters().Score(key) / 3
	f[textLength] = u.relevance * float64(len([]rune(key)))
	switch {
	case count == 0:
		f[unseenThoughCommon] = u.relevance * h.use.frequency
		f[unseenInCommonSlot] = u.relevance * h.use.slotRate
	case slices.Contains(h.use.keys, key):
		f[seenAsOwn] = u.relevance
	case slices.ContainsFunc(u.owners[key], func(w int) bool { return w != h.Index }):
		f[seenAsAnothers] = u.relevance
	default:
		f[seen] = u.relevance
		f[seenButClaimed] = u.relevance * l.claimOfOthers(h, form)
		f[seenOften] = u.relevance * math.Log(count)
		f[seenAndLong] = u.relevance * math.Log(float64(min(len([]rune(key)), 10))/6)
		f[seenTooOften] = u.relevance * max(math.Log(count)-h.use.frequency-1, 0)
	}
}

// SuitsTexts is false if they seem to be of another language.
func (l *Lexicon) SuitsTexts() bool { return l.usage().relevance >= 0.5 }

// Seen returns how often the texts have a form, unless they are of another language.
func (l *Lexicon) Seen(form string) int {
	if !l.SuitsTexts() {
		return 0
	}
	return l.Texts.Count(form)
}
