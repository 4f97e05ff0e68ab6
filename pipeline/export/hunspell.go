package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// guessFlag marks a word that only guesses have. Hunspell accepts it, and never suggests it.
const guessFlag = "G"

// hunspell lists each form in full, with its lemma and tags as morphological fields.
//
// A spelling checker meets one word at a time, so each word of a phrase has an entry too. So does each lemma.
func hunspell(t *lexicon.Table, name string) (Files, error) {
	var d dictionary
	d.seen = map[string]bool{}
	d.letters = map[rune]int{}
	for _, word := range t.Present() {
		if lemma := word.Lemma; strings.Trim(lemma, "-") == lemma { // A bound stem is no word.
			d.add(lemma, false, "")
		}
		for e := range entries(t, word) {
			d.add(e.form, e.isGuess(), fmt.Sprintf("\tst:%s is:%s", oneField(e.lemma), oneField(e.tags)))
		}
	}
	return Files{name + ".dic": fmt.Appendf(nil, "%d\n%s", len(d.seen), &d.lines), name + ".aff": d.affixes()}, nil
}

func oneField(text string) string { return strings.Join(strings.Fields(text), "_") }

type dictionary struct {
	lines   bytes.Buffer
	seen    map[string]bool // lines
	letters map[rune]int
}

func (d *dictionary) add(form string, isGuess bool, fields string) {
	if words := strings.Fields(form); len(words) != 1 {
		for _, word := range words {
			d.add(word, isGuess, "")
		}
	}
	line := strings.ReplaceAll(form, "/", `\/`)
	if isGuess && !strings.HasSuffix(form, `\`) { // That would escape the flag's slash.
		line += "/" + guessFlag
	}
	line += fields + "\n"
	if form == "" || d.seen[line] {
		return
	}
	d.seen[line] = true
	d.lines.WriteString(line)
	for _, r := range form {
		d.letters[r]++
	}
}

// affixes has no rules. It says which characters belong to words, and in which order to try them.
func (d *dictionary) affixes() []byte {
	letters := slices.DeleteFunc(slices.Collect(maps.Keys(d.letters)), unicode.IsSpace)
	slices.SortFunc(letters, func(a, b rune) int { return cmp.Or(d.letters[b]-d.letters[a], int(a-b)) })
	// BREAK 0 keeps it from accepting any two words with a hyphen between them.
	const settings = "SET UTF-8\nTRY %[1]s\nWORDCHARS %[1]s\nBREAK 0\nNOSUGGEST %[2]s\n"
	return fmt.Appendf(nil, settings, string(letters), guessFlag)
}
