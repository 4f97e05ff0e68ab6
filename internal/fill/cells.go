package fill

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/sheet"
)

// sorted is a table's cells, by what they are.
type sorted struct {
	*dataset.Paradigms
	known []dataset.Row   // a row for each attested form
	gaps  []int           // the entries that may be written in
	words []evidence.Word // those that have an attested form
	index map[int]int     // of each of the table's words among those, by its number
}

// row returns an entry as evidence reads it.
func (s *sorted) row(entry int) dataset.Row {
	row := s.Entries[entry].Row
	row.Special = nil
	if s.StandIns {
		row.Lemma = ""
	}
	return row
}

// sortCells makes each attested cell a word of its own, if only lemmas are to count.
func sortCells(table *dataset.Paradigms, lemmasOnly bool) *sorted {
	s := &sorted{Paradigms: table, index: map[int]int{}}
	s.StandIns = s.StandIns && !lemmasOnly
	for i, entry := range table.Entries {
		cell := entry.Cell()
		if (cell.Kind == dataset.Gap || cell.Kind == dataset.Guessed) && !entry.Fixed {
			s.gaps = append(s.gaps, i)
		}
		row := s.row(i)
		if cell.Kind != dataset.Attested || lemmasOnly && row.Lemma == "" {
			continue
		}
		if lemmasOnly {
			row.Word = -1 - i
		}
		if _, seen := s.index[row.Word]; !seen {
			s.index[row.Word] = len(s.index)
		}
		for _, row.Form = range cell.Forms {
			s.known = append(s.known, row)
		}
	}
	s.words = evidence.Group(s.known)
	return s
}

// target returns a gap with all that is known of its word.
func (s *sorted) target(entry int) evidence.Target {
	row := s.row(entry)
	if w, attested := s.index[row.Word]; attested {
		return evidence.Target{Word: &s.words[w], Index: w, Tags: row.Tags}
	}
	return evidence.Target{Word: &evidence.Word{Lemma: row.Lemma, Properties: row.Properties}, Index: -1, Tags: row.Tags}
}

// table returns the attested forms to train on.
func (s *sorted) table() *dataset.Table {
	hash := sha256.New()
	for _, row := range s.known {
		fmt.Fprintf(hash, "%d %q %q %q %q\n", row.Word, row.Lemma, row.Properties, row.Tags, row.Form)
	}
	format := dataset.Format{Layout: dataset.Inflection, Style: sheet.Plain}
	return &dataset.Table{Name: s.Name, Format: format, Rows: s.known, SHA256: fmt.Sprintf("%x", hash.Sum(nil))}
}

// repertoire says which bundles a model has learnt something about.
type repertoire func(bundle string, isColumn bool) bool

func repertoireOf(m *model.Model) repertoire {
	scheme := m.Vocab.Bundles.Scheme
	attestedTags := map[string]bool{}
	attestedSets := map[string]bool{}
	attestedBundles := map[string]bool{}
	for _, word := range m.Evidence.Words {
		for _, cell := range word.Cells {
			attestedBundles[cell.Tags] = true
		}
	}
	for bundle := range attestedBundles {
		attestedSets[scheme.Key(bundle)] = true
		for _, tag := range scheme.Split(bundle) {
			attestedTags[tag] = true
		}
	}
	return func(bundle string, isColumn bool) bool {
		if attestedBundles[bundle] {
			return true
		}
		hasNewTag := slices.ContainsFunc(scheme.Split(bundle), func(tag string) bool { return !attestedTags[tag] })
		// A column that has another's tags in a new order is there because it means something else.
		isReordered := isColumn && attestedSets[scheme.Key(bundle)]
		return !hasNewTag && !isReordered
	}
}

// dropUnguessable leaves the gaps that a model has learnt something about, and returns notes on the others.
func (s *sorted) dropUnguessable(knows repertoire) []fault.Note {
	var unknown, nameless fault.Tally
	s.gaps = slices.DeleteFunc(s.gaps, func(entry int) bool {
		target, line := s.target(entry), s.Entries[entry].Line
		switch {
		case !knows(target.Tags, s.HasColumns):
			unknown.Add(line, target.Tags)
		case target.Word.Lemma == "" && target.Index < 0:
			nameless.Add(line)
		default:
			return false
		}
		return true
	})
	return slices.Concat(
		unknown.Notes(fault.Unknown, s.Name, "%d gaps were left, since no attested form has all their tags"),
		nameless.Notes(fault.Unknown, s.Name, "%d gaps were left, since their words have no lemma or form to guess from"),
	)
}
