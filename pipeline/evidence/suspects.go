package evidence

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/eval"
)

// Correction returns what an attested form should be, if it looks like a typing error: no other word
// bears it out from any source, and several agree on a form one slip away. That needs no network, so
// every cell can be tested without having been learnt.
func (l *Lexicon) Correction(t Target) string {
	attested := l.Attested(t)
	const leastShare, fewestWords = 0.6, 3
	best, expected := leastShare, ""
	for _, s := range l.sources(t) {
		analogies := l.analogies(t, s, nil)
		for _, form := range slices.Sorted(maps.Keys(analogies)) {
			a := analogies[form]
			if isAmong(form, attested) {
				return ""
			}
			if a.share > best && a.words >= fewestWords && isOneSlipFrom(form, attested[0]) {
				best = a.share
				expected = form
			}
		}
	}
	return expected
}

// isOneSlipFrom is true if one letter is added, dropped or changed, or two neighbours trade places.
func isOneSlipFrom(a, b string) bool {
	first, second := []rune(a), []rune(b)
	distance := eval.EditDistance(first, second)
	slices.Sort(first)
	slices.Sort(second)
	return distance == 1 || distance == 2 && slices.Equal(first, second)
}
