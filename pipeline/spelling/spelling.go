// Package spelling turns words into a model's symbols and back, keeping the training data's
// spelling whatever its Unicode normal form.
package spelling

import (
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Spelling is how a training set writes its words.
type Spelling struct {
	// Composed says that every word was in NFC, so that NFC restores any decomposed word.
	Composed bool `json:"composed"`
	// Decompose splits letters from their marks, and consonants from their vowels. It needs Composed.
	Decompose bool `json:"decompose"`
	// Clusters is for data that is not Composed. It maps a letter with its marks, in NFD, to the
	// way the data most often types it.
	Clusters map[string]string `json:"clusters,omitempty"`
}

// Learn observes the words of a training set. It decomposes, if asked, only where that is reversible.
func Learn(words []string, decompose bool) Spelling {
	composed := true
	for _, word := range words {
		composed = composed && norm.NFC.IsNormalString(word)
	}
	if composed {
		return Spelling{Composed: true, Decompose: decompose}
	}
	s, counts := Spelling{Clusters: map[string]string{}}, map[string]int{}
	for _, word := range words {
		for cluster := range Clusters(word) {
			key := norm.NFD.String(cluster)
			if counts[cluster]++; counts[cluster] > counts[s.Clusters[key]] {
				s.Clusters[key] = cluster
			}
		}
	}
	return s
}

// Clusters yields each letter with its marks, as typed.
func Clusters(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word != "" {
			n := norm.NFC.NextBoundaryInString(word, true)
			if !yield(word[:n]) {
				return
			}
			word = word[n:]
		}
	}
}

// SplitInput returns the symbols of an input word. Canonically equivalent words give the same ones.
func (s Spelling) SplitInput(word string) []string {
	if s.Composed {
		return s.Split(norm.NFC.String(word))
	}
	var respelt strings.Builder
	for cluster := range Clusters(word) {
		if known, ok := s.Clusters[norm.NFD.String(cluster)]; ok {
			cluster = known
		}
		respelt.WriteString(cluster)
	}
	return s.Split(respelt.String())
}

// Split returns the symbols of a training form.
func (s Spelling) Split(word string) []string {
	if s.Decompose {
		return splitSyllables(norm.NFD.String(word))
	}
	return strings.Split(word, "")
}

// Join spells the symbols that a model produced for an input word.
func (s Spelling) Join(symbols []string, input string) string {
	word := strings.Join(symbols, "")
	if !s.Composed {
		return word
	}
	if s.Decompose {
		word = norm.NFC.String(joinSyllables(symbols))
	}
	if norm.NFC.IsNormalString(input) {
		return word
	}
	// A letter typed in neither normal form, such as a variant kanji, is the user's choice.
	for cluster := range Clusters(input) {
		if composed := norm.NFC.String(cluster); composed != cluster && !norm.NFD.IsNormalString(cluster) {
			word = strings.ReplaceAll(word, composed, cluster)
		}
	}
	return word
}
