package edits

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Rules are the non-neural baseline of the SIGMORPHON shared tasks (Cotterell et al. 2017).
// For each tag bundle they rewrite a word's longest known ending, then apply the most frequent
// change to its beginning. In a language that mostly prefixes, the two ends trade places.
type Rules struct {
	Prefixing bool               `json:"prefixing"` // rules apply to reversed words
	Bundles   map[string]*Bundle `json:"bundles"`
}

// Bundle lists rules in order of preference.
type Bundle struct {
	Endings    []Rule `json:"endings"`
	Beginnings []Rule `json:"beginnings"`
}

// Rule replaces one run of symbols by another.
type Rule [2][]int

// tally counts rules.
type tally map[string]*counted

type counted struct {
	Rule
	count int
}

func (t tally) add(r Rule) {
	key := fmt.Sprint(r)
	if t[key] == nil {
		t[key] = &counted{Rule: r}
	}
	t[key].count++
}

// ranked orders the rules by a preference, breaking ties the same way every time.
func (t tally) ranked(prefer func(a, b *counted) int) (rules []Rule) {
	for _, c := range slices.SortedFunc(maps.Values(t), func(a, b *counted) int {
		return cmp.Or(prefer(a, b), slices.Compare(a.Rule[0], b.Rule[0]), slices.Compare(a.Rule[1], b.Rule[1]))
	}) {
		rules = append(rules, c.Rule)
	}
	return rules
}

// LearnRules extracts rules from examples. breaks are the symbols that part words: a helper word
// before a form does not make a language prefixing.
func LearnRules(examples []vocab.Example, breaks []int) *Rules {
	rs, bias := &Rules{Bundles: map[string]*Bundle{}}, 0
	for _, e := range examples {
		if slices.ContainsFunc(slices.Concat(e.Source, e.Target), func(s int) bool { return slices.Contains(breaks, s) }) {
			continue
		}
		stem := patterns.FindStem(e.Source, e.Target)
		before := stem.Source + stem.Target
		bias += before - (len(e.Source) + len(e.Target) - 2*stem.Length - before)
	}
	rs.Prefixing = bias > 0

	endings, beginnings := map[string]tally{}, map[string]tally{}
	for _, e := range examples {
		key := vocab.TagSet(e.Tags)
		if endings[key] == nil {
			endings[key] = tally{}
			beginnings[key] = tally{}
		}
		columns := align(rs.orient(e.Source), rs.orient(e.Target))
		start := 0 // of the stem
		for start < len(columns) && slices.Contains(columns[start][:], gap) {
			start++
		}
		for i := start; i <= len(columns); i++ {
			endings[key].add(rule(columns[i:]))
		}
		change, rest := rule(columns[:start]), rule(columns[start:])[1]
		for i := range min(len(rest), 3) + 1 {
			beginnings[key].add(Rule{slices.Concat(change[0], rest[:i]), slices.Concat(change[1], rest[:i])})
		}
	}
	for key := range endings {
		rs.Bundles[key] = &Bundle{
			Endings: withoutRedundant(endings[key].ranked(func(a, b *counted) int {
				return cmp.Or(len(b.Rule[0])-len(a.Rule[0]), b.count-a.count, len(b.Rule[1])-len(a.Rule[1]))
			})),
			Beginnings: beginnings[key].ranked(func(a, b *counted) int { return b.count - a.count }),
		}
	}
	return rs
}

// withoutRedundant drops the endings that can never apply, or that do what shorter ones would.
func withoutRedundant(endings []Rule) []Rule {
	endings = slices.Clone(endings)
	seen := map[string]bool{}
	endings = slices.DeleteFunc(endings, func(r Rule) bool {
		key := fmt.Sprint(r[0])
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	var kept []Rule
	for _, r := range slices.Backward(endings) {
		if !slices.Equal(rewriteEnding(kept, r[0]), r[1]) {
			kept = slices.Insert(kept, 0, r)
		}
	}
	return kept
}

func rewriteEnding(endings []Rule, word []int) []int {
	for _, r := range endings {
		if at := len(word) - len(r[0]); at >= 0 && slices.Equal(word[at:], r[0]) {
			return slices.Concat(word[:at], r[1])
		}
	}
	return word
}

func (rs *Rules) orient(word []int) []int {
	if rs.Prefixing {
		return vocab.Reversed(word)
	}
	return word
}

// Apply inflects an example's source. For a bundle that it never saw, it returns the source.
func (rs *Rules) Apply(e vocab.Example) []int {
	bundle := rs.Bundles[vocab.TagSet(e.Tags)]
	if bundle == nil {
		return e.Source
	}
	word := rewriteEnding(bundle.Endings, rs.orient(e.Source))
	for _, r := range bundle.Beginnings {
		if n := len(r[0]); n <= len(word) && slices.Equal(word[:n], r[0]) {
			return rs.orient(slices.Concat(r[1], word[n:]))
		}
	}
	return rs.orient(word)
}

// Symbols lists what the rules can write, with repeats.
func (rs *Rules) Symbols() (symbols []int) {
	for _, bundle := range rs.Bundles {
		if bundle != nil {
			for _, r := range slices.Concat(bundle.Endings, bundle.Beginnings) {
				symbols = append(symbols, r[1]...)
			}
		}
	}
	return symbols
}
