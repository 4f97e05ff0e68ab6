package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// These flags mark a word that only guesses have, which Hunspell accepts and never suggests, and a stem that is no word
// by itself. The flags of endings follow them.
const guessFlag, stemFlag, mostFlag = 1, 2, 65000

// hunspell lists stems with the rules of their endings, and other forms in full. Lemmas and tags are morphological fields.
//
// A spelling checker meets one word at a time, so each word of a phrase has an entry too. So does each headword.
func hunspell(t *Table, name string) (Files, error) {
	d := wordList{Spelling: t.Spelling, seen: map[string]bool{}, letters: map[rune]int{}, spellings: map[string]string{}}
	for word := range t.Present() {
		for _, headword := range t.Headwords(word) {
			d.add(headword, false, "")
		}
	}
	stems, all := stemsOf(t, entry.isGuess)
	used := map[*endings]bool{}
	for _, s := range stems {
		needsEscape := func(e entry) bool {
			return strings.ContainsAny(e.form, ` /\0#`) || strings.ContainsFunc(e.form, unicode.IsSpace)
		}
		lemma := "\tst:" + oneField(s.entries[0].lemma)
		if s.endings.isShared() && stemFlag+s.endings.number < mostFlag && !slices.ContainsFunc(s.entries, needsEscape) {
			used[s.endings] = true
			d.add(s.stem, s.entries[0].isGuess(), lemma, stemFlag, stemFlag+s.endings.number)
			continue
		}
		for _, e := range s.entries {
			d.add(e.form, e.isGuess(), lemma+" is:"+oneField(e.tags))
		}
	}
	var rules bytes.Buffer
	for _, e := range slices.DeleteFunc(all, func(e *endings) bool { return !used[e] }) {
		fmt.Fprintf(&rules, "\n# like %s\nSFX %d N %d\n", e.name, stemFlag+e.number, len(e.suffixes))
		for i, suffix := range e.suffixes {
			fmt.Fprintf(&rules, "SFX %d 0 %s . is:%s\n", stemFlag+e.number, cmp.Or(d.normalised(suffix), "0"), oneField(e.tags[i]))
		}
	}
	return Files{name + ".dic": fmt.Appendf(nil, "%d\n%s", len(d.seen), &d.lines), name + ".aff": append(d.settings(), rules.Bytes()...)}, nil
}

func oneField(text string) string { return strings.Join(strings.Fields(text), "_") }

type wordList struct {
	lexicon.Spelling
	spellings map[string]string // each letter as the entries have it, by another way of typing it
	lines     bytes.Buffer
	seen      map[string]bool // lines
	letters   map[rune]int
}

func (d *wordList) add(form string, isGuess bool, fields string, flags ...int) {
	if words := strings.Fields(form); len(words) != 1 {
		for _, word := range words {
			d.add(word, isGuess, "")
		}
	}
	form = d.normalised(form)
	line := strings.ReplaceAll(form, "/", `\/`)
	if isGuess && !strings.HasSuffix(form, `\`) { // That would escape the flag's slash.
		flags = append(flags, guessFlag)
	}
	joint := "/"
	for _, flag := range flags {
		line += fmt.Sprint(joint, flag)
		joint = ","
	}
	line += fields + "\n"
	if form == "" || d.seen[line] {
		return
	}
	d.seen[line] = true
	d.lines.WriteString(line)
}

// normalised returns a form in NFC, and notes the other ways in which its letters can be typed.
func (d *wordList) normalised(form string) string {
	for typed := range dataset.Letters(form) {
		composed := norm.NFC.String(typed)
		for _, r := range composed {
			d.letters[r]++
		}
		for _, other := range []string{typed, norm.NFD.String(typed)} {
			if other != composed {
				d.spellings[other] = composed
			}
		}
	}
	return norm.NFC.String(form)
}

// settings says which characters belong to words, in which order to try them, and which stand for others.
func (d *wordList) settings() []byte {
	for _, other := range lexicon.Apostrophes {
		if d.Apostrophe != "" && string(other) != d.Apostrophe {
			d.spellings[string(other)] = d.Apostrophe
		}
	}
	// Hunspell takes a character above U+FFFF for a letter by itself, and fails on one in these lists.
	isUnfit := func(r rune) bool { return unicode.IsSpace(r) || r > 0xFFFF }
	letters := slices.DeleteFunc(slices.Collect(maps.Keys(d.letters)), isUnfit)
	slices.SortFunc(letters, func(a, b rune) int { return cmp.Or(d.letters[b]-d.letters[a], int(a-b)) })
	others := slices.Sorted(maps.Keys(d.spellings))
	inWords := slices.DeleteFunc(slices.Concat(letters, []rune(strings.Join(others, ""))), isUnfit)
	slices.Sort(inWords)

	var out bytes.Buffer
	out.WriteString("SET UTF-8\n")
	if d.Language != language.Und {
		base, _ := d.Language.Base() // Hunspell knows a language's casing by its bare code.
		fmt.Fprintf(&out, "LANG %s\n", base)
	}
	if len(letters) > 0 {
		fmt.Fprintf(&out, "TRY %s\nWORDCHARS %s\n", string(letters), string(slices.Compact(inWords)))
	}
	// BREAK 0 keeps it from accepting any two words with a hyphen between them.
	fmt.Fprintf(&out, "BREAK 0\nFLAG num\nNOSUGGEST %d\nNEEDAFFIX %d\n", guessFlag, stemFlag)
	d.writeConversions(&out)
	return out.Bytes()
}

// writeConversions covers capitals too, since Hunspell converts a word before it looks at its case.
func (d *wordList) writeConversions(out *bytes.Buffer) {
	conversions := maps.Clone(d.spellings)
	for _, changeCase := range []func(string) string{strings.ToUpper, strings.ToLower} {
		for _, letter := range d.spellings {
			if composed := norm.NFC.String(changeCase(letter)); !norm.NFD.IsNormalString(composed) {
				conversions[norm.NFD.String(composed)] = composed
			}
		}
	}
	if len(conversions) > 0 {
		fmt.Fprintf(out, "ICONV %d\n", len(conversions))
	}
	for _, other := range slices.Sorted(maps.Keys(conversions)) {
		fmt.Fprintf(out, "ICONV %s %s\n", other, conversions[other])
	}
}
