package data

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/flexion/flexion/pipeline/tags"
)

// KeepParadigms keeps the rows of one part of speech, with one form for each cell of a paradigm,
// and notes how many others it leaves out. V covers V.PTCP too.
func (t *Table) KeepParadigms(pos string) error {
	if !t.Layout.Has(Tags) || t.Layout.Has(SourceTags) {
		return fmt.Errorf("%s: expected lemmas, forms and tags, but the columns are %s", t.Name, t.Layout)
	}
	forms, others := map[[3]string]string{}, 0
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool {
		bundle, _ := tags.Parse(row.Tags)
		if !slices.ContainsFunc(bundle, func(tag tags.Node) bool {
			head, _, _ := strings.Cut(tag.Name, ".")
			return strings.EqualFold(head, pos) || strings.EqualFold(tag.Name, pos)
		}) {
			return true
		}
		first, seen := forms[row.Inputs()]
		if !seen && row.Form != "" {
			forms[row.Inputs()] = row.Form
			return false
		}
		if first != row.Form || !seen {
			others++
		}
		return true
	})
	if len(t.Rows) == 0 {
		return fmt.Errorf("%s: no row with a form has the tag %s", t.Name, pos)
	}
	if others > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("%s: left out %d rows that have no form, or a second form for their cell", t.Name, others))
	}
	return nil
}

// Pairs draws n different reinflection rows, each from two cells of one lemma. It returns how many
// there are to draw from, and no table if those are too few.
func (t *Table) Pairs(n int, seed uint64) (*Table, int) {
	paradigms, total := t.lemmas(), 0
	ends := make([]int, len(paradigms)) // of each paradigm's stretch of the pairs' numbers
	for i, cells := range paradigms {
		total += len(cells) * (len(cells) - 1)
		ends[i] = total
	}
	if n > total {
		return nil, total
	}
	// Floyd's algorithm needs no list of all the pairs, of which there can be billions.
	rng, chosen := rand.New(rand.NewPCG(seed, 2)), map[int]bool{}
	for limit := total - n; limit < total; limit++ {
		if k := rng.IntN(limit + 1); chosen[k] {
			chosen[limit] = true
		} else {
			chosen[k] = true
		}
	}
	pairs := &Table{Format: Format{Layout: Layout{SourceTags, Lemma, Tags, Form}, Separator: '\t'}}
	numbers := slices.Sorted(maps.Keys(chosen))
	for _, i := range shuffled(n, seed) {
		at := sort.SearchInts(ends, numbers[i]+1)
		cells, k := paradigms[at], ends[at]-1-numbers[i]
		first := k % len(cells)
		from, to := t.Rows[cells[first]], t.Rows[cells[(first+1+k/len(cells))%len(cells)]]
		pairs.Rows = append(pairs.Rows, pairs.Layout.row(0, []string{from.Tags, from.Form, to.Tags, to.Form}))
	}
	return pairs, total
}
