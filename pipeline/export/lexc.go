package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// lexcWriter notes the symbols that must be declared.
type lexcWriter struct {
	bytes.Buffer
	symbols map[string]bool
}

// lexc pairs each lemma and its tags, as cry+V+PST, with its form. A stem continues in a lexicon of endings, which
// is named after a word that takes them. A comment lists a stem's guesses.
func lexc(t *Table, name string) (Files, error) {
	stems, all := stemsOf(t, func(entry) bool { return false })
	names, taken := map[*endings]string{}, map[string]int{}
	for _, e := range all {
		model := "Like_" + strings.Join(strings.FieldsFunc(e.name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }), "_")
		if taken[model]++; taken[model] > 1 {
			model += fmt.Sprint("_", taken[model])
		}
		names[e] = model
	}
	w := &lexcWriter{symbols: map[string]bool{}}
	w.WriteString("LEXICON Root\n")
	for _, s := range stems {
		if s.endings.isShared() {
			w.line(w.text(s.entries[0].lemma), s.stem, names[s.endings], s.entries...)
			continue
		}
		for _, e := range s.entries {
			w.line(w.text(e.lemma)+w.tags(e.tags), e.form, "#", e)
		}
	}
	for _, e := range all {
		fmt.Fprintf(w, "\nLEXICON %s\n", names[e])
		for i, suffix := range e.suffixes {
			w.line(w.tags(e.tags[i]), suffix, "#")
		}
	}
	declared := strings.Join(slices.Sorted(maps.Keys(w.symbols)), "\n")
	return Files{name: fmt.Appendf(nil, "Multichar_Symbols\n%s\n\n%s", declared, w.Bytes())}, nil
}

func (w *lexcWriter) line(upper, lower, next string, entries ...entry) {
	fmt.Fprintf(w, "%s:%s %s ;", upper, cmp.Or(w.text(lower), "0"), next)
	joint := " ! guessed,"
	for _, e := range entries {
		if e.isGuess() {
			fmt.Fprintf(w, "%s %s %s", joint, dataset.Percent(e.cell.Confidence), e.tags)
			joint = ","
		}
	}
	w.WriteString("\n")
}

func (w *lexcWriter) text(word string) string {
	for _, letter := range markedLetter.FindAllString(word, -1) {
		w.symbols[lexcText(letter)] = true
	}
	return lexcText(word)
}

func (w *lexcWriter) tags(bundle string) (symbols string) {
	for _, tag := range tags.Leaves(bundle) {
		w.symbols["+"+lexcText(tag)] = true
		symbols += "+" + lexcText(tag)
	}
	return symbols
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
