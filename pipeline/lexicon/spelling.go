package lexicon

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Apostrophes are the characters that people type for one another.
const Apostrophes = "'’ʼ‘"

// Spelling says which ways of typing a word are the same in a table.
type Spelling struct {
	// Language says how letters change their case. Unless one is given, it is Turkish if the table has a
	// dotless ı or a dotted İ, and undetermined otherwise.
	Language language.Tag
	// Apostrophe is the one that the table uses, if it uses only one. The others then stand for it.
	Apostrophe string
}

// SpellingOf observes a table's lemmas and forms. given may be undetermined.
func SpellingOf(t *Table, given language.Tag) Spelling {
	const signs = Apostrophes + "ıİ"
	var found []rune
	observe := func(text string) {
		for _, r := range text {
			if (r == '\'' || r >= 'İ') && strings.ContainsRune(signs, r) && !slices.Contains(found, r) {
				found = append(found, r)
			}
		}
	}
	for word := range t.Present() {
		observe(word.Lemma)
		for _, cell := range word.Cells {
			for _, form := range cell.Forms() {
				observe(form)
			}
		}
	}
	s := Spelling{Language: given}
	apostrophes := slices.DeleteFunc(slices.Clone(found), func(r rune) bool { return !strings.ContainsRune(Apostrophes, r) })
	if given == language.Und && len(apostrophes) < len(found) {
		s.Language = language.Turkish
	}
	if len(apostrophes) == 1 {
		s.Apostrophe = string(apostrophes)
	}
	return s
}

// HasDotlessI reports whether I is the capital of ı, and İ that of i.
func (s Spelling) HasDotlessI() bool {
	base, _ := s.Language.Base()
	return slices.Contains([]string{"tr", "az", "crh"}, base.String())
}

// Usual returns a word in NFC, with the table's apostrophe.
func (s Spelling) Usual(word string) string {
	word = norm.NFC.String(word)
	if s.Apostrophe == "" || !strings.ContainsAny(word, Apostrophes) {
		return word
	}
	for _, other := range Apostrophes {
		word = strings.ReplaceAll(word, string(other), s.Apostrophe)
	}
	return word
}

// Lower is Usual in lower case.
func (s Spelling) Lower(word string) string { return s.Usual(cases.Lower(s.Language).String(word)) }

// Folded is Usual without letter case.
func (s Spelling) Folded(word string) string {
	word = s.Usual(word)
	if strings.ContainsAny(word, "Iİ") && s.HasDotlessI() {
		word = strings.NewReplacer("I", "ı", "İ", "i").Replace(word)
	}
	return norm.NFC.String(cases.Fold().String(word))
}
