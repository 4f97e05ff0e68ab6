package export

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// lexc pairs each lemma and its tags, as cry+V+PST, with its form. A comment marks each guess.
func lexc(t *Table, name string) (Files, error) {
	var pairs bytes.Buffer
	symbols := map[string]bool{}
	suffixes := map[string]string{} // by bundle
	for word := range t.Present() {
		for e := range entries(t, word) {
			if suffixes[e.tags] == "" {
				for _, tag := range tags.Leaves(e.tags) {
					symbol := "+" + lexcText(tag)
					symbols[symbol] = true
					suffixes[e.tags] += symbol
				}
			}
			for _, word := range []string{e.lemma, e.form} {
				for _, letter := range markedLetter.FindAllString(word, -1) {
					symbols[lexcText(letter)] = true
				}
			}
			fmt.Fprintf(&pairs, "%s%s:%s # ;", lexcText(e.lemma), suffixes[e.tags], lexcText(e.form))
			if e.isGuess() {
				fmt.Fprintf(&pairs, " ! guessed, %s", dataset.Percent(e.cell.Confidence))
			}
			pairs.WriteString("\n")
		}
	}
	declared := strings.Join(slices.Sorted(maps.Keys(symbols)), "\n")
	return Files{name: fmt.Appendf(nil, "Multichar_Symbols\n%s\n\nLEXICON Root\n%s", declared, &pairs)}, nil
}

// markedLetter is a character with combining marks. foma looks that up as one symbol, so it must be declared as one.
var markedLetter = regexp.MustCompile(`[^\x{300}-\x{36F}][\x{300}-\x{36F}\x{1AB0}-\x{1ABE}\x{1DC0}-\x{1DFF}\x{20D0}-\x{20F0}\x{FE20}-\x{FE2D}]+`)

// lexcKeywords would end an entry, even as its form.
var lexcKeywords = []string{"END", "LEXICON", "Lexicon", "Definitions", "NOFLAGS", "NoFlags", "Alphabets"}

// lexcText escapes what lexc could take for its own syntax. That includes 0, its empty symbol.
func lexcText(text string) string {
	var escaped strings.Builder
	if slices.Contains(lexcKeywords, text) {
		escaped.WriteByte('%')
	}
	for _, r := range text {
		if r <= unicode.MaxASCII && !unicode.IsLetter(r) && !strings.ContainsRune("123456789", r) {
			escaped.WriteByte('%')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
