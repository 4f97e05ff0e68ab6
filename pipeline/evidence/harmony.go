package evidence

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// vowelPairs counts the words in which one vowel comes next after another.
type vowelPairs struct {
	vowels         map[rune]bool
	words          map[[2]rune][]int
	firsts, second map[rune]float64
	all            float64
}

func (l *Lexicon) countVowelPairs() vowelPairs {
	const enough = 300
	words := l.Words[:min(len(l.Words), enough)]
	p := vowelPairs{vowels: findVowels(Forms(words)), words: map[[2]rune][]int{}, firsts: map[rune]float64{}, second: map[rune]float64{}}
	for w, word := range words {
		for _, form := range word.forms() {
			for _, pair := range p.in(form) {
				if !slices.Contains(p.words[pair], w) {
					p.words[pair] = append(p.words[pair], w)
					p.firsts[pair[0]]++
					p.second[pair[1]]++
					p.all++
				}
			}
		}
	}
	return p
}

func (p vowelPairs) in(form string) (pairs [][2]rune) {
	vowels := slices.DeleteFunc([]rune(norm.NFC.String(form)), func(r rune) bool { return !p.vowels[r] })
	for i := 1; i < len(vowels); i++ {
		pairs = append(pairs, [2]rune{vowels[i-1], vowels[i]})
	}
	return pairs
}

// disharmony grows with each pair of vowels that a form adds to its sources, and that other words avoid. In a
// language without harmony, none is avoided.
func (l *Lexicon) disharmony(h hearing, form string) (total float64) {
	const leastExpected = 0.8 // words
	p := l.vowelPairs()
	for _, pair := range p.in(form) {
		if slices.ContainsFunc(h.opinions, func(o opinion) bool { return slices.Contains(p.in(o.form), pair) }) {
			continue
		}
		found := len(p.words[pair])
		if slices.Contains(p.words[pair], h.Index) {
			found--
		}
		expected := p.firsts[pair[0]] * p.second[pair[1]] / max(p.all, 1)
		if found == 0 && expected >= leastExpected {
			total += math.Log1p(expected)
		}
	}
	return total
}

// findVowels is Sukhotin's method: vowels stand beside consonants more often than beside each other.
func findVowels(forms []string) map[rune]bool {
	beside, surplus := map[[2]rune]int{}, map[rune]int{}
	for _, form := range forms {
		letters := []rune(norm.NFC.String(form))
		for i := 1; i < len(letters); i++ {
			if a, b := letters[i-1], letters[i]; a != b && a != ' ' && b != ' ' {
				beside[[2]rune{a, b}]++
				beside[[2]rune{b, a}]++
				surplus[a]++
				surplus[b]++
			}
		}
	}
	vowels := map[rune]bool{}
	for len(surplus) > 0 {
		best := slices.MaxFunc(slices.Sorted(maps.Keys(surplus)), func(a, b rune) int { return surplus[a] - surplus[b] })
		if surplus[best] <= 0 {
			break
		}
		vowels[best] = true
		delete(surplus, best)
		for other := range surplus {
			surplus[other] -= 2 * beside[[2]rune{best, other}]
		}
	}
	return vowels
}
