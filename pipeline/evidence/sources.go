package evidence

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
)

// source is a word's lemma, or one of its attested forms.
type source struct {
	cell     *Cell // nil for the lemma
	form     string
	slot     int
	distance float64 // from the target, in tags
	// alternates says that it lacks the stem of the lemma.
	alternates bool
}

// row asks a network for the target, from a source.
func (t Target) row(s source) dataset.Row {
	row := dataset.Row{Lemma: s.form, Tags: t.Tags, Properties: t.Word.Properties}
	if s.cell != nil {
		row.SourceTags = s.cell.Tags
	}
	return row
}

// reversed asks a network for a source, from a form of the target.
func (t Target) reversed(s source, form string) dataset.Row {
	return dataset.Row{Lemma: form, SourceTags: t.Tags, Tags: s.cell.Tags, Form: s.form, Properties: t.Word.Properties}
}

// sources returns the lemma of a target's word, if it has one, and then its nearest forms. Of those that
// alternate, the nearest comes early, since it tells what the others cannot.
func (l *Lexicon) sources(t Target, own alternants) (sources []source) {
	if t.Word.Lemma != "" {
		sources = []source{{form: t.Word.Lemma, slot: lemmaSlot}}
	}
	forms := l.nearest(t, len(t.Word.Cells), nil)
	for i := range forms {
		forms[i].alternates = own[forms[i].slot]
	}
	if at := slices.IndexFunc(forms, func(s source) bool { return s.alternates }); at >= firstSources {
		moved := forms[at]
		forms = slices.Insert(slices.Delete(forms, at, at+1), firstSources-1, moved)
	}
	return append(sources, forms[:min(len(forms), mostSources)]...)
}

// nearest returns up to n other cells of a target's word. Those that share more tags with it come
// first, since they are likelier to share its stem. With rng, that order is only likely.
func (l *Lexicon) nearest(t Target, n int, rng *rand.Rand) []source {
	slot := l.slot(t.Tags)
	wanted := l.scheme.Split(t.Tags)
	var sources []source
	for c := range t.Word.Cells {
		cell := &t.Word.Cells[c]
		s := source{cell: cell, form: cell.Forms[0], slot: l.slot(cell.Tags)}
		switch {
		case s.slot == noSlot:
			s.distance = distance(l.scheme.Split(cell.Tags), wanted)
		case s.slot != slot:
			s.distance = distance(l.tagsOf[s.slot], wanted)
		default:
			continue
		}
		if rng != nil {
			s.distance += 2 * math.Log(rng.ExpFloat64())
		}
		sources = append(sources, s)
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.distance, b.distance) })
	return sources[:min(n, len(sources))]
}

// distance counts the tags that only one of two bundles has.
func distance(a, b []string) float64 {
	shared := 0
	for _, tag := range a {
		if slices.Contains(b, tag) {
			shared++
		}
	}
	return float64(len(a) + len(b) - 2*shared)
}
