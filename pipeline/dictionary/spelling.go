package dictionary

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/patterns"
)

func same(a, b string) bool { return norm.NFC.String(a) == norm.NFC.String(b) }

// bare returns a word's letters in lower case, without marks or joints, which a stem and its headword may not share.
func bare(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || strings.ContainsRune("-=*", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// alike reports whether two words share a run of more than half of the shorter one, and of a third of the longer.
func alike(a, b string) bool {
	const longest = 200 // bytes
	if len(a) > longest || len(b) > longest {
		return false
	}
	first, second := []rune(bare(a)), []rune(bare(b))
	shared := patterns.FindStem(first, second).Length
	return 2*shared > min(len(first), len(second)) && 3*shared >= max(len(first), len(second))
}

// joinEndings spells out a form that is given as -s or as ~s.
func (d *Dictionary) joinEndings() {
	once := d.marksUsedOnce()
	joined := 0
	for _, e := range d.Entries {
		for _, cell := range e.Cells {
			for i, form := range cell.Forms {
				ending := strings.TrimLeft(form, "-~")
				if ending == form || ending == "" || strings.HasPrefix(e.Lemma, "-") {
					continue
				}
				stem := strings.Map(func(r rune) rune {
					if once[r] && strings.ContainsRune(norm.NFD.String(ending), r) {
						return -1
					}
					return r
				}, norm.NFD.String(strings.TrimSuffix(e.Lemma, "-")))
				if norm.NFC.IsNormalString(e.Lemma) {
					stem = norm.NFC.String(stem)
				}
				cell.Forms[i] = stem + ending
				joined++
			}
		}
	}
	if joined > 0 {
		d.note("%d forms are given as endings, which are joined to their lemmas", joined)
	}
}

// marksUsedOnce returns those that many words have and hardly any has twice, as with an accent. An ending
// that has such a mark takes it from the stem.
func (d *Dictionary) marksUsedOnce() map[rune]bool {
	const rarerThan = 50 // words that have it, to each that has it twice
	having, twice := map[rune]int{}, map[rune]int{}
	for _, e := range d.Entries {
		word := norm.NFD.String(e.Lemma)
		for at, r := range word {
			if unicode.Is(unicode.Mn, r) && !strings.Contains(word, " ") {
				having[r]++
				twice[r] += min(strings.Count(word[:at], string(r)), 1)
			}
		}
	}
	once := map[rune]bool{}
	for mark, words := range having {
		once[mark] = words > rarerThan*(twice[mark]+1)
	}
	return once
}

// formLikeness counts what a field holds whose meaning is not known.
type formLikeness struct {
	all, likeLemma int
	byPOS          map[string]int
}

func (f *formLikeness) with(lemma, pos, text string) *formLikeness {
	if f == nil {
		f = &formLikeness{byPOS: map[string]int{}}
	}
	f.all++
	f.byPOS[pos]++
	isNoForm := func(form string) bool {
		form = remark.ReplaceAllString(form, "")
		isStray := func(r rune) bool { return strings.ContainsRune(`.\_@`, r) && !strings.ContainsRune(lemma, r) }
		return strings.Count(form, " ") > strings.Count(lemma, " ") || strings.ContainsFunc(form, isStray)
	}
	// A note or a file's name may hold the lemma too, and must not be published as a form.
	if text != lemma && (alike(lemma, text) || strings.HasPrefix(text, "-")) && !slices.ContainsFunc(list(text), isNoForm) {
		f.likeLemma++
	}
	return f
}

// holdsForms is true if most of its words are like their lemmas, and nearly all have one part of speech,
// as those in a field of pronunciations or of loanwords' sources have not.
func (f *formLikeness) holdsForms() bool {
	return f != nil && 2*f.likeLemma > f.all && 10*slices.Max(slices.Collect(maps.Values(f.byPOS))) >= 9*f.all
}
