package evidence

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/eval"
)

// Correction returns what an attested form should be, if it looks like a typing error: no other word
// bears it out from any source, several agree on a form one slip away, and other words do not show the same
// slip, which would make it an alternation. That needs no network, so every cell can be tested without having been learnt.
func (l *Lexicon) Correction(t Target) string {
	attested := l.Attested(t)
	const leastShare, fewestWords = 0.6, 3
	best, expected := leastShare, ""
	for _, s := range l.sources(t, nil) {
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
	isOthers := func(word int) bool { return word != t.Index }
	if expected == "" || slices.ContainsFunc(l.slips()[slipOf(expected, attested[0])], isOthers) {
		return ""
	}
	return expected
}

// slip is the letters that stand in the place of some expected ones.
type slip struct{ expected, found string }

func slipOf(expected, found string) slip {
	a, b := []rune(expected), []rune(found)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return slip{string(a), string(b)}
}

// findSlips returns the words that show each slip. It looks at only so many cells, among which two
// typing errors are seldom alike.
func (l *Lexicon) findSlips() map[slip][]int {
	const enough, leastShare = 2000, 0.3
	slips, cells := map[slip][]int{}, 0
	for w := 0; w < len(l.Words) && cells < enough; w++ {
		for _, cell := range l.Words[w].Cells {
			cells++
			t := Target{&l.Words[w], w, cell.Tags}
			for _, s := range l.sources(t, nil) {
				for form, a := range l.analogies(t, s, nil) {
					if a.share >= leastShare && isOneSlipFrom(form, cell.Forms[0]) {
						found := slipOf(form, cell.Forms[0])
						slips[found] = append(slips[found], w)
					}
				}
			}
		}
	}
	return slips
}

// isOneSlipFrom is true if one letter is added, dropped or changed, or two neighbours trade places.
func isOneSlipFrom(a, b string) bool {
	first, second := []rune(a), []rune(b)
	distance := eval.EditDistance(first, second)
	slices.Sort(first)
	slices.Sort(second)
	return distance == 1 || distance == 2 && slices.Equal(first, second)
}
