package dataset

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// lookAlikes are groups of characters that keyboards and fonts mix up: Latin with Cyrillic, Greek
// and IPA letters, Arabic with Persian ones, and kinds of apostrophe, hyphen and space.
var lookAlikes = func() map[string]string {
	const all = "aа,cс,eе,iі,jј,oоο,pр,sѕ,xх,yу,ëё,ïї,AАΑ,BВΒ,CС,EЕΕ,HНΗ,KКΚ,MМΜ,OОΟ,PРΡ,TТΤ,XХΧ," +
		"gɡ,əǝә,ɛε,şș,ţț,:ː,'’ʼ´′,-‐‑, \u00a0,كک,يی"
	groups := map[string]string{}
	for group := range strings.SplitSeq(all, ",") {
		for _, c := range group {
			groups[string(c)] = group
		}
	}
	return groups
}()

// isInvisible leaves out the joiners, with which several scripts are properly spelt.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d'
}

// habits counts the ways in which each thing is written.
type habits map[string]map[string]int

func (h habits) add(thing, way string) {
	if h[thing] == nil {
		h[thing] = map[string]int{}
	}
	h[thing][way]++
}

func (h habits) usual(thing string) (usual string) {
	for way, n := range h[thing] {
		if most := h[thing][usual]; n > most || n == most && way < usual {
			usual = way
		}
	}
	return usual
}

// writing is one way of writing a thing that can be written in several.
type writing struct {
	Flaw
	thing, way string
	word       string // that holds it; empty for a tag
}

func (a *audit) writings(at tableRow, visit func(writing)) {
	words := []string{at.Lemma, at.Form}
	for i, word := range words {
		isPhones := a.tables[at.table].Layout.ReadsPhones() || i == 1 && a.tables[at.table].Layout.Has(Phones)
		for letter := range Letters(word) {
			if len(letter) > 1 {
				visit(writing{normalForm, norm.NFD.String(letter), letter, word})
			}
			if group := lookAlikes[letter]; group != "" && !isPhones {
				visit(writing{lookAlike, group, letter, word})
			}
		}
	}
	if a.tables[at.table].Words != nil { // Headings are written once, so sie and Sie are meant.
		return
	}
	for _, bundle := range []string{at.SourceTags, at.Tags} {
		for _, name := range a.tagsOf(bundle) {
			visit(writing{lookAlike, "\t" + strings.ToLower(name), name, ""})
		}
	}
}

// spellings reports each row that writes something in another way than most rows do.
func (a *audit) spellings() {
	seen := habits{}
	numerals := 0
	for _, at := range a.rows {
		a.writings(at, func(w writing) { seen.add(w.thing, w.way) })
		if hasNumeral(at.Form) {
			numerals++
		}
	}
	for _, at := range a.rows {
		var odd *writing
		a.writings(at, func(w writing) {
			if len(seen[w.thing]) == 1 || seen.usual(w.thing) == w.way || odd != nil && odd.Flaw == mixedScripts {
				return
			}
			if isStray(w.way, w.word) {
				w.Flaw = mixedScripts
			}
			if odd == nil || w.Flaw == mixedScripts {
				odd = &w
			}
		})
		if odd != nil {
			a.add(odd.Flaw, at, "%s is written %+q here, but mostly %+q", odd.way, odd.way, seen.usual(odd.thing))
		}
		a.signs(at, 5*numerals > len(a.rows))
	}
}

// isStray reports whether a Latin or Cyrillic letter is inside a word of the other script.
func isStray(letter, text string) bool {
	r, _ := utf8.DecodeRuneInString(letter)
	other := unicode.Latin
	if unicode.Is(unicode.Latin, r) {
		other = unicode.Cyrillic
	} else if !unicode.Is(unicode.Cyrillic, r) {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, unicode.IsPunct), func(phrase string) bool {
		return slices.ContainsFunc(strings.Fields(phrase), func(word string) bool {
			return strings.Contains(word, letter) && strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(other, r) })
		})
	})
}

// signs reports what a typist added to a row, and a model would take for part of a word.
func (a *audit) signs(at tableRow, formsHaveNumerals bool) {
	for _, form := range at.Cell().Forms {
		switch {
		case at.Form == "" || isPlainWord(form) || strings.ContainsAny(at.Lemma, "*?(^["):
		case doubtSign.MatchString(form):
			a.add(doubted, at, "%s would be learnt as it stands; write a doubtful form as ? form, and a dash where there is none", form)
		case footnote.MatchString(form):
			a.add(doubted, at, "%s seems to have a footnote's mark, which would be learnt as a letter", form)
		case raisedDigit.MatchString(form) && !formsHaveNumerals:
			a.add(doubted, at, "%s has a raised digit, which is learnt as a tone; remove it if it marks a footnote", form)
		case strings.HasPrefix(form, "-") && !strings.HasPrefix(at.Lemma, "-"):
			a.add(doubted, at, "%s looks like an ending, and would be learnt as a whole form", form)
		}
	}
	text := at.Lemma + at.Form
	if i := strings.IndexFunc(text, isInvisible); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		a.add(hidden, at, "the row holds the invisible character %U", r)
	}
	if !formsHaveNumerals && at.Form != "" && !hasNumeral(at.Form) && hasNumeral(at.Lemma) && homographNumber.MatchString(at.Lemma) {
		a.add(numbered, at, "the lemma %s ends in a number that its form lacks; a model reads that as a letter", at.Lemma)
	}
	if !a.tables[at.table].Layout.Has(Phones) {
		return
	}
	for phone := range strings.FieldsSeq(at.Form) {
		isSplit := strings.HasSuffix(phone, "\u0361") || strings.HasSuffix(phone, "\u035c")
		if isSplit || strings.ContainsAny(phone, "~()[]/") {
			a.add(notation, at, "%s would be learnt as a phone", phone)
			return
		}
	}
}

var (
	doubtSign   = regexp.MustCompile(`^\*|\?$|^\([^()]*\)$`)
	footnote    = regexp.MustCompile(`\^|[*†‡]$|\[\d+\]$`)
	raisedDigit = regexp.MustCompile(`[⁰¹²³⁴-⁹]$`)
)
