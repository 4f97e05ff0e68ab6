package dataset

import (
	"slices"

	"github.com/flexion/flexion/internal/fault"
)

// namesListColumns tells the header of a list from that of a paradigm table.
func namesListColumns(header []string, body [][]string, hints Hints) bool {
	count := map[heading]int{}
	bundles := 0
	for i, cell := range header {
		count[headingOf(cell)]++
		if namesForms(cell) && !isCategorical(columnOf(body, i)) {
			bundles++
		}
	}
	hasOutput := count[formHeading]+count[phonesHeading] > 0 || count[lemmaHeading] > 0 && count[wordHeading] > 0 && bundles == 0
	switch {
	case count[tagsHeading]+count[sourceTagsHeading] > 0:
		return hasOutput || bundles == 0
	case hasOutput:
		return bundles < 2
	}
	return hints.Model != nil && count[featureHeading] > 0 && bundles == 0 // a query with a column for each feature
}

// namedLayout reads the columns that a list's header names outright. The others are Skip.
func namedLayout(header []string) Layout {
	layout := slices.Repeat(Layout{Skip}, len(header))
	for i, cell := range header {
		if h := headingOf(cell); h != wordHeading && h != featureHeading && columnsByHeading[h] != "" {
			layout[i] = columnsByHeading[h]
		}
	}
	if layout.Has(Form) && layout.Has(Phones) { // Paralex can give both.
		layout[layout.index(Phones)] = Skip
	}
	for i, cell := range header {
		switch {
		case headingOf(cell) != wordHeading:
		case !layout.Has(Lemma):
			layout[i] = Lemma
		case layout.Output() < 0 && plainName(cell) == "word":
			layout[i] = Form
		}
	}
	return layout
}

// headedLayout returns the layout of a list that has a header.
func headedLayout(header []string, body [][]string, hints Hints) (Layout, error) {
	if hints.Columns != nil {
		return hints.Columns, nil
	}
	layout := namedLayout(header)
	if err := layout.check(); err != nil {
		return nil, fault.Input.Errorf("in the header, %w; name the columns with %v", err, columnsOption)
	}
	if layout.Has(Tags) || hints.Model != nil && !hints.Model.Has(Tags) {
		return layout, nil
	}
	if hints.Model != nil && copyFeatures(layout, hints.Model) {
		return layout, nil
	}
	if err := findFeatures(layout, header, body); err != nil {
		return nil, err
	}
	nameFeatures(layout, header, body, hints.Model)
	return layout, nil
}

// copyFeatures takes the columns of tags from the model, if the others stand as they do there.
func copyFeatures(layout, model Layout) bool {
	if len(layout) < len(model) {
		model = slices.Delete(slices.Clone(model), model.Output(), model.Output()+1)
	}
	if len(layout) != len(model) || layout.index(Lemma) != model.index(Lemma) || layout.Output() >= 0 && layout.Output() != model.Output() {
		return false
	}
	copy(layout, model)
	return true
}

// findFeatures looks for the tags in a list whose header names none.
func findFeatures(layout Layout, header []string, body [][]string) error {
	lemmas := columnOf(body, layout.index(Lemma))
	unknown := -1
	for i, name := range header {
		h, cells := headingOf(name), columnOf(body, i)
		values := nonEmpty(cells)
		switch {
		case layout[i] != Skip, h == remarkHeading, h == wordHeading, h == phonesHeading:
		case h == featureHeading:
			layout[i] = Tags
		case len(values) == 0:
		case share(values, looksLikeTags) >= 0.8 && share(values, hasLetter) > 0.5, isCategorical(cells) && variesWithin(lemmas, cells):
			layout[i] = Tags
		case h != glossHeading || variesWithin(lemmas, cells):
			unknown = i
		}
	}
	if unknown >= 0 && !layout.Has(Tags) {
		return fault.Input.Errorf("the header names no tags, and column %q is unknown; name the columns with %v", trim(header[unknown]), columnsOption)
	}
	return nil
}

// nameFeatures keeps apart the columns that share a value, as the persons of subject and object do.
// A query follows its model in that.
func nameFeatures(layout Layout, header []string, body [][]string, model Layout) {
	owners := map[string]int{}
	shared := map[int]bool{}
	for i, column := range layout {
		for _, value := range columnOf(body, i) {
			if column != Tags || addTags("", Tags, value) == "" {
				continue
			}
			if owner, seen := owners[value]; seen && owner != i {
				shared[owner] = true
				shared[i] = true
			}
			owners[value] = i
		}
	}
	for i, column := range layout {
		named := namedTags + Column(featureName(header[i]))
		if column == Tags && named != namedTags && (model == nil && shared[i] || slices.Contains(model, named)) {
			layout[i] = named
		}
	}
}
