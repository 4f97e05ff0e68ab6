package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// tableOf numbers words and columns from 0. Guesses become gaps.
func tableOf(p *dataset.Paradigms) (t lexicon.Table, spots []Spot) {
	t.Details = p.Details
	for id, read := range p.Words {
		word := &lexicon.Word{ID: id, Lemma: read.Lemma, Details: map[string]string{}}
		if p.StandIns {
			word.Lemma = ""
		}
		maps.Copy(word.Details, read.Remarks)
		maps.Copy(word.Details, read.Properties)
		t.Words = append(t.Words, word)
	}
	columnOf := columnFinder(p, &t)
	for _, bundle := range p.Bundles {
		columnOf(bundle)
	}
	for _, entry := range p.Entries {
		cell := entry.Cell().In(columnOf(entry.Tags))
		if entry.Fixed && cell.Kind == lexicon.Gap {
			cell.Kind = lexicon.Unread
		}
		word := t.Words[entry.Word-1]
		word.Set(join(word.Cell(cell.Column), cell))
		spots = append(spots, Spot{lexicon.Place{Word: word.ID, Column: cell.Column}, entry.SheetRow, entry.SheetColumn, entry.Line, cell.IsOpen()})
	}
	t.Index()
	return t, spots
}

// columnFinder adds each column as it is first asked for. A list may write one bundle's tags in several orders.
func columnFinder(p *dataset.Paradigms, t *lexicon.Table) func(bundle string) int {
	key := func(bundle string) string { return bundle }
	if !p.HasColumns {
		var rows []dataset.Row
		for _, entry := range p.Entries {
			rows = append(rows, entry.Row)
		}
		key = new(dataset.LearnScheme(rows, nil)).Key
	}
	byText, byKey := map[string]int{}, map[string]int{}
	return func(bundle string) int {
		if id, found := byText[bundle]; found {
			return id
		}
		id, found := byKey[key(bundle)]
		if !found {
			id = len(t.Columns)
			byKey[key(bundle)] = id
			t.Columns = append(t.Columns, lexicon.Column{ID: id, Tags: bundle, Rare: p.Rare[bundle]})
		}
		byText[bundle] = id
		return id
	}
}

// join makes one cell of two rows of a list that have the same lemma and tags.
func join(first, second lexicon.Cell) lexicon.Cell {
	switch {
	case first.Kind == lexicon.Attested && second.Kind == lexicon.Attested:
		added := slices.DeleteFunc(slices.Clone(second.Forms()), func(form string) bool { return slices.Contains(first.Forms(), form) })
		text := strings.Join(append([]string{first.Text}, added...), " / ")
		return dataset.Cell{Kind: dataset.Attested, Text: text, Forms: slices.Concat(first.Forms(), added)}.In(first.Column)
	case first.Kind == lexicon.Attested, second.Kind == lexicon.Gap:
		return first
	}
	return second
}
