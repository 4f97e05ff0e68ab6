package paradigm

import (
	"strings"

	"github.com/flexion/flexion/pipeline/edits"
)

// reliable is the share of other lemmas that must follow a rewrite before it outranks a model. Much
// below it, rewrites hold only for the regular lemmas, on which a model needs no help.
const reliable = 0.92

// rewrite swaps what stands before and after the longest run that two forms share.
type rewrite struct{ fromPrefix, fromSuffix, toPrefix, toSuffix string }

func findRewrite(from, to string) rewrite {
	a, b := []rune(from), []rune(to)
	stem := edits.FindStem(a, b)
	return rewrite{string(a[:stem.Source]), string(a[stem.Source+stem.Length:]), string(b[:stem.Target]), string(b[stem.Target+stem.Length:])}
}

func (r rewrite) apply(form string) (string, bool) {
	stem, begins := strings.CutPrefix(form, r.fromPrefix)
	stem, ends := strings.CutSuffix(stem, r.fromSuffix)
	return r.toPrefix + stem + r.toSuffix, begins && ends && stem != ""
}

// relation is the commonest rewrite from one column to another, with its weight among all of theirs.
type relation struct {
	rewrite
	support, total float64
}

// ApplyAnalogies corrects guesses from attested cells of their rows. Some columns follow from others
// by one rewrite for nearly every lemma, irregular ones included, as a future may from a subjunctive.
// Guesses count towards showing that by their confidence.
func ApplyAnalogies(known []Cell, guesses []Guess) {
	cells, columns := map[[2]int]Guess{}, map[int][]Guess{}
	add := func(g Guess) { cells[[2]int{g.Row, g.Column}], columns[g.Column] = g, append(columns[g.Column], g) }
	for _, c := range known {
		add(Guess{Cell: c, Confidence: 1})
	}
	for _, g := range guesses {
		add(g)
	}
	relations := map[[2]int]relation{}
	relate := func(from, to int) relation {
		r, done := relations[[2]int{from, to}]
		if done {
			return r
		}
		weights := map[rewrite]float64{}
		for _, source := range columns[from] {
			if target, ok := cells[[2]int{source.Row, to}]; ok {
				found, weight := findRewrite(source.Form, target.Form), source.Confidence*target.Confidence
				if weights[found], r.total = weights[found]+weight, r.total+weight; weights[found] > r.support {
					r.rewrite, r.support = found, weights[found]
				}
			}
		}
		relations[[2]int{from, to}] = r
		return r
	}
	evidence := NewEvidence(known)
	for i, g := range guesses {
		best := reliable
		for _, source := range evidence[g.Row] {
			r := relate(source.Column, g.Column)
			form, applies := r.apply(source.Form)
			// A guess is no evidence for or against itself. The extra 1 keeps a few lemmas from seeming a law.
			if r.total -= g.Confidence; form == g.Form {
				r.support -= g.Confidence
			}
			if share := r.support / (r.total + 1); applies && share > best {
				if best, guesses[i].Form, guesses[i].Confidence = share, form, share; form == g.Form {
					guesses[i].Confidence = max(share, g.Confidence)
				}
			}
		}
	}
}
