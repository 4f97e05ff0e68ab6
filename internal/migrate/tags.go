package migrate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/tags"
)

// keepFormat1Tags gives a scheme the tags that format 1 cut each of its bundles into, where today's rules give others.
func keepFormat1Tags(s *tags.Scheme, whole bool, bundles ...[]string) {
	s.Unranked = true
	plain := tags.Scheme{Glosses: s.Glosses, Unranked: true}
	s.Cuts = map[string][]string{}
	for _, bundle := range slices.Concat(bundles...) {
		if old := cutAsFormat1(bundle, s.Glosses, whole); !slices.Equal(old, plain.Split(bundle)) {
			s.Cuts[bundle] = old
		}
	}
}

// format1Scheme returns the one that a run begun in format 1 had for some different bundles.
func format1Scheme(bundles []string) *tags.Scheme {
	lists, whole := 0, false
	firstWith := map[string]string{}
	for _, bundle := range bundles {
		if strings.ContainsAny(bundle, ";,(") {
			lists++
		}
		parts := strings.Join(slices.Compact(slices.Sorted(slices.Values(format1Gloss(bundle)))), ";")
		first, seen := firstWith[parts]
		whole = whole || parts == "" || seen && first != bundle
		firstWith[parts] = bundle
	}
	s := &tags.Scheme{Glosses: 2*lists < len(bundles)}
	keepFormat1Tags(s, whole, bundles)
	return s
}

// cutAsFormat1 takes a bar for a letter. whole says that some glosses differ only in order, and each
// is then a tag as well as its parts.
func cutAsFormat1(bundle string, isGloss, whole bool) []string {
	switch {
	case isGloss && whole:
		return append(format1Gloss(bundle), "("+bundle+")")
	case isGloss:
		return format1Gloss(bundle)
	}
	const bar = "\x00"
	leaves := tags.Leaves(strings.ReplaceAll(bundle, "|", bar))
	for i, leaf := range leaves {
		leaves[i] = strings.ReplaceAll(leaf, bar, "|")
	}
	return leaves
}

var format1Word = regexp.MustCompile(`\d+|[^\d\s.:;,()>/-]+`)

// format1Gloss marks all that follows a > or a second number.
func format1Gloss(gloss string) (cut []string) {
	numbers := 0
	for i, argument := range strings.Split(gloss, ">") {
		for _, word := range format1Word.FindAllString(argument, tags.MaxNodes) {
			if '0' <= word[0] && word[0] <= '9' {
				numbers++
			}
			cut = append(cut, strings.Repeat(">", min(max(i, numbers-1), tags.MaxDepth))+word)
		}
	}
	return cut[:min(len(cut), tags.MaxNodes)]
}
