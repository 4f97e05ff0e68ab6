package texts

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// Words are those of a corpus, as one lexicon would write them. A nil one has none.
type Words struct {
	Counts map[string]int `json:"counts"` // by [Words.Key]
	// Marks are the combining ones that the texts write. Others are ignored.
	Marks    string `json:"marks,omitempty"`
	DotlessI bool   `json:"dotless_i,omitempty"`

	cutter   Cutter
	contexts map[string]string
	learn    sync.Once
	letters  *Letters
}

// Words cuts the corpus by Unicode's rules. The signs that some forms hold, such as an apostrophe, count as letters.
func (c *Corpus) Words(forms []string) *Words {
	if c == nil {
		return nil
	}
	w := &Words{Counts: map[string]int{}, contexts: map[string]string{}, cutter: CutterFor(forms)}
	w.DotlessI = slices.ContainsFunc(forms, func(form string) bool { return strings.ContainsAny(form, "ıİ") })
	found := map[string]occurrence{}
	marks := map[rune]int{}
	for chunk, seen := range c.chunks {
		for _, word := range w.cutter.words(chunk) {
			word = w.folded(word)
			found[word] = occurrence{found[word].count + seen.count, max(found[word].context, seen.context)}
			for _, r := range word {
				if unicode.Is(unicode.Mn, r) {
					marks[r] += seen.count
				}
			}
		}
	}
	const rarest = 2000 // tokens to a mark. One that is rarer comes from a stray quotation, or is mostly left out.
	for _, mark := range slices.Sorted(maps.Keys(marks)) {
		if rarest*marks[mark] >= c.Tokens {
			w.Marks += string(mark)
		}
	}
	for word, seen := range found {
		key := w.unmarked(word)
		w.Counts[key] += seen.count
		w.contexts[key] = max(w.contexts[key], seen.context)
	}
	return w
}

// folded returns a word in NFD, without letter case, and with one apostrophe for all.
func (w *Words) folded(word string) string {
	spelling := lexicon.Spelling{Apostrophe: "'"}
	if w.DotlessI {
		spelling.Language = language.Turkish
	}
	return norm.NFD.String(spelling.Folded(word))
}

func (w *Words) unmarked(folded string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && !strings.ContainsRune(w.Marks, r) {
			return -1
		}
		return r
	}, folded))
}

// Key is the same for all the ways in which the texts could write a form.
func (w *Words) Key(form string) string { return w.unmarked(w.folded(form)) }

// Count returns how often the texts have a form. For one of several words, that is how often they have the rarest.
func (w *Words) Count(form string) int {
	if w == nil {
		return 0
	}
	return w.Counts[w.Rarest(form)]
}

// Rarest returns the key of a form or, if it has several words, that of the one which the texts have least.
func (w *Words) Rarest(form string) string {
	keys := strings.Fields(w.Key(form))
	if len(keys) == 0 {
		return ""
	}
	return slices.MinFunc(keys, func(a, b string) int { return cmp.Compare(w.Counts[a], w.Counts[b]) })
}

// Context returns a line that has a form, or nothing. A model's words have none.
func (w *Words) Context(form string) string {
	if w == nil {
		return ""
	}
	return w.contexts[w.Rarest(form)]
}

// Letters returns a model of the keys of the commonest words.
func (w *Words) Letters() *Letters {
	w.learn.Do(func() {
		const order, most = 5, 50_000
		keys := slices.SortedFunc(maps.Keys(w.Counts), func(a, b string) int { return cmp.Or(cmp.Compare(w.Counts[b], w.Counts[a]), cmp.Compare(a, b)) })
		w.letters = NewLetters(order, keys[:min(len(keys), most)])
	})
	return w.letters
}
