// Package patterns says how forms are related: by a shared stem, by a rewrite around it, and as members of a class.
package patterns

import (
	"strings"
	"unicode/utf8"
)

// Stem is the longest run of symbols that a source and its target share.
type Stem struct{ Source, Target, Length int }

// FindStem returns the earliest of the longest shared runs.
func FindStem[Symbol comparable](source, target []Symbol) Stem {
	var best Stem
	for i := 0; i+best.Length < len(source); i++ {
		for j := 0; j+best.Length < len(target); j++ {
			n := 0
			for i+n < len(source) && j+n < len(target) && source[i+n] == target[j+n] {
				n++
			}
			if n > best.Length {
				best = Stem{i, j, n}
			}
		}
	}
	return best
}

// Rewrite swaps what stands before and after the longest run that two forms share.
type Rewrite struct{ FromPrefix, FromSuffix, ToPrefix, ToSuffix string }

// FindRewrite returns the one that makes one form of another.
func FindRewrite(from, to string) Rewrite {
	a, b := []rune(from), []rune(to)
	stem := FindStem(a, b)
	return Rewrite{
		FromPrefix: string(a[:stem.Source]),
		FromSuffix: string(a[stem.Source+stem.Length:]),
		ToPrefix:   string(b[:stem.Target]),
		ToSuffix:   string(b[stem.Target+stem.Length:]),
	}
}

// StemOf returns what the rewrite keeps of a form, if it fits.
func (r Rewrite) StemOf(form string) (string, bool) {
	stem, begins := strings.CutPrefix(form, r.FromPrefix)
	stem, ends := strings.CutSuffix(stem, r.FromSuffix)
	return stem, begins && ends && stem != ""
}

// Apply rewrites a form, if it fits.
func (r Rewrite) Apply(form string) (string, bool) {
	stem, fits := r.StemOf(form)
	if !fits {
		return "", false
	}
	return r.ToPrefix + stem + r.ToSuffix, true
}

// Reversed returns the rewrite that undoes this one.
func (r Rewrite) Reversed() Rewrite {
	return Rewrite{r.ToPrefix, r.ToSuffix, r.FromPrefix, r.FromSuffix}
}

// Alternation is a change inside a stem, as o to ue in volar and vuelo.
type Alternation struct{ From, To string }

// Apply makes the change in the last place where it can be made.
func (a Alternation) Apply(stem string) (string, bool) {
	if a == (Alternation{}) {
		return stem, true
	}
	before, after, found := strings.CutLast(stem, a.From)
	return before + a.To + after, found && a.From != ""
}

// Split is a pair of forms as affixes around a stem that may alternate.
type Split struct {
	Rewrite
	Alternation
	Stem string // as the second form has it
}

// FindSplit goes on from the longest shared run to a second one before or after it, if only a letter or two part them.
func FindSplit(from, to string) Split {
	const widest = 2
	a, b := []rune(from), []rune(to)
	first := FindStem(a, b)
	last := first
	joins := func(left, right Stem) bool {
		inA, inB := right.Source-left.Source-left.Length, right.Target-left.Target-left.Length
		return min(left.Length, right.Length) > 0 && max(inA, inB) <= widest+1 && min(inA, inB) <= widest
	}
	endA, endB := first.Source+first.Length, first.Target+first.Length
	after := FindStem(a[endA:], b[endB:])
	after.Source += endA
	after.Target += endB
	// An ending often shares a letter with the lemma's by chance, so a later run must be longer than an earlier one need be.
	if before := FindStem(a[:first.Source], b[:first.Target]); before.Source == 0 && joins(before, first) {
		first = before
	} else if after.Length > 1 && joins(first, after) {
		last = after
	}
	endA, endB = last.Source+last.Length, last.Target+last.Length
	split := Split{Rewrite: Rewrite{string(a[:first.Source]), string(a[endA:]), string(b[:first.Target]), string(b[endB:])}, Stem: string(b[first.Target:endB])}
	if first != last {
		split.From, split.To = string(a[first.Source+first.Length:last.Source]), string(b[first.Target+first.Length:last.Target])
		if split.From == "" || split.To == "" { // It needs a letter to say where it is.
			next := string(a[last.Source])
			split.From, split.To = split.From+next, split.To+next
		}
	}
	return split
}

// Likeness doubles with each letter that two words share at their ends, and grows less with those at their beginnings.
func Likeness(a, b string) float64 {
	const most = 5
	ending, beginning := 0, 0
	for x, y := a, b; ending < most && x != "" && y != ""; ending++ {
		last, size := utf8.DecodeLastRuneInString(x)
		if other, _ := utf8.DecodeLastRuneInString(y); last != other {
			break
		}
		x = x[:len(x)-size]
		y = y[:len(y)-size]
	}
	for ; beginning < most && a != "" && b != ""; beginning++ {
		first, size := utf8.DecodeRuneInString(a)
		if other, _ := utf8.DecodeRuneInString(b); first != other {
			break
		}
		a = a[size:]
		b = b[size:]
	}
	return (1 + float64(beginning)/2) * float64(int(1)<<ending)
}
