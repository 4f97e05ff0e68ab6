package evidence

import (
	"strings"
	"unicode/utf8"

	"github.com/flexion/flexion/pipeline/edits"
)

// rewrite swaps what stands before and after the longest run that two forms share.
type rewrite struct{ fromPrefix, fromSuffix, toPrefix, toSuffix string }

func findRewrite(from, to string) rewrite {
	a, b := []rune(from), []rune(to)
	stem := edits.FindStem(a, b)
	return rewrite{
		fromPrefix: string(a[:stem.Source]),
		fromSuffix: string(a[stem.Source+stem.Length:]),
		toPrefix:   string(b[:stem.Target]),
		toSuffix:   string(b[stem.Target+stem.Length:]),
	}
}

func (r rewrite) apply(form string) (string, bool) {
	stem, begins := strings.CutPrefix(form, r.fromPrefix)
	stem, ends := strings.CutSuffix(stem, r.fromSuffix)
	if !begins || !ends || stem == "" {
		return "", false
	}
	return r.toPrefix + stem + r.toSuffix, true
}

// relation lists the words that attest two slots, by the rewrite that leads from one to the other.
type relation []precedents

type precedents struct {
	rewrite
	words []int
}

func (l *Lexicon) relation(from, to int) relation {
	const enough = 200 // words
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if known := l.relations[[2]int{from, to}]; known != nil {
		return *known
	}
	var r relation
	index, found := map[rewrite]int{}, 0
	for _, word := range l.holders[to] {
		form := l.form(word, from)
		if form == "" || found == enough {
			continue
		}
		found++
		change := findRewrite(form, l.form(word, to))
		if _, seen := index[change]; !seen {
			index[change] = len(r)
			r = append(r, precedents{rewrite: change})
		}
		r[index[change]].words = append(r[index[change]].words, word)
	}
	l.relations[[2]int{from, to}] = &r
	return r
}

// analogy is what other words suggest from one source.
type analogy struct {
	share    float64 // of all their weight
	words    int
	closest  int // the word that is most like this one
	likeness float64
}

// analogies returns the forms that follow from a source as other words' forms follow from theirs.
// A word counts for more the more its own source ends or begins as this one does.
func (l *Lexicon) analogies(t Target, s source) map[string]analogy {
	slot := l.slot(t.Tags)
	if slot == noSlot || s.slot == noSlot {
		return nil
	}
	found := map[string]analogy{}
	total := 2.0 // as if one more word went some other way
	for _, p := range l.relation(s.slot, slot) {
		form, applies := p.apply(s.form)
		if !applies {
			continue
		}
		a := found[form]
		for _, word := range p.words {
			if word == t.Index {
				continue
			}
			weight := likeness(s.form, l.form(word, s.slot))
			if l.Words[word].Properties != t.Word.Properties {
				weight /= 4
			}
			if weight > a.likeness {
				a.closest = word
				a.likeness = weight
			}
			a.share += weight
			a.words++
			total += weight
		}
		if a.words > 0 {
			found[form] = a
		}
	}
	for form, a := range found {
		a.share /= total
		found[form] = a
	}
	return found
}

// likeness doubles with each letter that two words share at their ends, and grows less with those at their beginnings.
func likeness(a, b string) float64 {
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
