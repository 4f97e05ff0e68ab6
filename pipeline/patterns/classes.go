package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Affixes stand around a stem.
type Affixes struct{ Prefix, Suffix string }

// Cut returns the stem of a form that has the affixes.
func (a Affixes) Cut(form string) (string, bool) {
	return Rewrite{FromPrefix: a.Prefix, FromSuffix: a.Suffix}.StemOf(form)
}

// Class is some words that have the same affixes in each cell. Their stems may alternate inside.
type Class struct {
	Affixes []*Affixes // by cell; nil where its model has no form
	Model   int
	Words   []int // those that follow it throughout, and then those that have exceptions
	Regular int   // how many follow it throughout
}

// letters cuts a word into letters with their marks.
func letters(word string) (all []string) {
	for word != "" {
		n := norm.NFC.NextBoundaryInString(word, true)
		all, word = append(all, word[:n]), word[n:]
	}
	return all
}

// bare leaves out marks, so that an accent that moves changes no stem.
func bare(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// affixesOf returns what stands around the longest run that all a word's forms share.
func affixesOf(forms []string) []*Affixes {
	typed, plain := make([][]string, len(forms)), make([][]string, len(forms))
	var stem []string
	for i, form := range forms {
		typed[i] = letters(form)
		for _, letter := range typed[i] {
			plain[i] = append(plain[i], bare(letter))
		}
		if i == 0 {
			stem = plain[i]
		} else if form != "" {
			shared := FindStem(stem, plain[i])
			stem = stem[shared.Source:][:shared.Length]
		}
	}
	all := make([]*Affixes, len(forms))
	for i := 0; i < len(forms) && len(stem) > 0; i++ {
		if at := FindStem(stem, plain[i]).Target; forms[i] != "" {
			all[i] = &Affixes{strings.Join(typed[i][:at], ""), strings.Join(typed[i][at+len(stem):], "")}
		}
	}
	return all
}

// isAlternant reports whether two bare stems differ only in a letter or two inside them.
func isAlternant(a, b string) bool {
	firstA, _ := utf8.DecodeRuneInString(a)
	firstB, _ := utf8.DecodeRuneInString(b)
	lastA, _ := utf8.DecodeLastRuneInString(a)
	lastB, _ := utf8.DecodeLastRuneInString(b)
	change := Change(a, b)
	return firstA == firstB && lastA == lastB && max(utf8.RuneCountInString(change.From), utf8.RuneCountInString(change.To)) <= 2
}

// Change returns the letters in which two stems differ.
func Change(from, to string) Alternation {
	a, b := letters(from), letters(to)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return Alternation{strings.Join(a, ""), strings.Join(b, "")}
}

// Stem returns that of a word's form in a cell, if the form has the class's affixes and the stem of its lemma.
func (c *Class) Stem(forms []string, cell int) (stem string, follows bool) {
	if c.Affixes[0] == nil || c.Affixes[cell] == nil {
		return "", false
	}
	stem, follows = c.Affixes[cell].Cut(forms[cell])
	base, fits := c.Affixes[0].Cut(forms[0])
	return stem, follows && fits && (stem == base || bare(stem) == bare(base) || isAlternant(bare(base), bare(stem)))
}

// try counts the forms of a word that do not follow the class, up to some number. It also says whether its stem alternates.
func (c *Class) try(forms []string, most int) (exceptions int, alternates bool) {
	base, fits := c.Stem(forms, 0)
	for cell := 1; cell < len(forms) && exceptions <= most && fits; cell++ {
		if forms[cell] == "" {
			continue
		}
		stem, follows := c.Stem(forms, cell)
		if !follows {
			exceptions++
		}
		alternates = alternates || stem != base && bare(stem) != bare(base)
	}
	if !fits {
		return most + 1, false
	}
	return exceptions, alternates
}

// candidate is a class that some word's own affixes would make.
type candidate struct {
	Class
	plain, alternating []int // the words that follow it
}

// worth counts words that alternate only as far as some do not. Otherwise endings could pass for alternations.
func (c *candidate) worth() int { return len(c.plain) + min(len(c.alternating), 4*len(c.plain)) }

func candidatesFor(words [][]string) (all []*candidate) {
	const mostTried = 400
	byAffixes := map[string]*candidate{}
	for w, forms := range words {
		affixes := affixesOf(forms)
		var key []byte
		for _, a := range affixes {
			if key = append(key, '\n'); a != nil {
				key = fmt.Append(key, a.Prefix, "\t", a.Suffix)
			}
		}
		if byAffixes[string(key)] == nil {
			all = append(all, &candidate{Class: Class{Affixes: affixes, Model: w}})
			byAffixes[string(key)] = all[len(all)-1]
		}
		byAffixes[string(key)].Regular++
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return b.Regular - a.Regular })
	all = all[:min(len(all), mostTried)]
	for _, c := range all {
		for w, forms := range words {
			if exceptions, alternates := c.try(forms, 0); exceptions == 0 && alternates {
				c.alternating = append(c.alternating, w)
			} else if exceptions == 0 {
				c.plain = append(c.plain, w)
			}
		}
	}
	return all
}

// Classify sorts words into classes, the largest first. A word has its lemma, and then a form or nothing for each cell.
//
// It takes the affixes that serve most words, and goes on with the rest. A word that is left joins the
// nearest class if more than three quarters of its forms follow that, and is otherwise a class by itself.
func Classify(words [][]string) (classes []*Class) {
	candidates, taken := candidatesFor(words), make([]bool, len(words))
	for len(candidates) > 0 {
		best := slices.MaxFunc(candidates, func(a, b *candidate) int { return a.worth() - b.worth() })
		if best.worth() < 2 {
			break
		}
		class := &Class{Affixes: best.Affixes, Model: best.plain[0], Words: slices.Concat(best.plain, best.alternating)}
		class.Regular = len(class.Words)
		classes = append(classes, class)
		for _, w := range class.Words {
			taken[w] = true
		}
		for _, c := range candidates {
			c.plain = slices.DeleteFunc(c.plain, func(w int) bool { return taken[w] })
			c.alternating = slices.DeleteFunc(c.alternating, func(w int) bool { return taken[w] })
		}
	}
	shared := classes
	for w, forms := range words {
		if taken[w] {
			continue
		}
		var nearest *Class
		known := len(slices.DeleteFunc(slices.Clone(forms[1:]), func(form string) bool { return form == "" }))
		most := (known - 1) / 4
		for _, class := range shared {
			if exceptions, _ := class.try(forms, most); exceptions <= most {
				nearest, most = class, exceptions-1
			}
		}
		if nearest != nil {
			nearest.Words = append(nearest.Words, w)
		} else {
			classes = append(classes, &Class{Affixes: affixesOf(forms), Model: w, Words: []int{w}, Regular: 1})
		}
	}
	slices.SortStableFunc(classes, func(a, b *Class) int { return cmp.Compare(len(b.Words), len(a.Words)) })
	return classes
}

// Like returns the form that a lemma has if it goes as another word's lemma and form do.
func Like(lemma, otherLemma, otherForm string) (string, bool) {
	split := FindSplit(otherLemma, otherForm)
	stem, fits := split.StemOf(lemma)
	if changed, alternates := split.Alternation.Apply(stem); alternates {
		stem = changed
	}
	return split.ToPrefix + stem + split.ToSuffix, fits
}
