package dictionary

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/tags"
)

// These stand for the part of speech of what is not to be inflected.
const (
	affix          = "affix"
	crossReference = "cross-reference"
)

// partOfSpeech returns UniMorph's name for a dictionary's label, or else the label in lower case.
func partOfSpeech(label string) string {
	if term, known := tags.PartOfSpeech(label); known {
		return term.Name
	}
	return strings.ToLower(strings.Join(labelWords(label), "-"))
}

func labelWords(label string) []string {
	return strings.FieldsFunc(label, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '+' })
}

// findParadigms gives each entry its part of speech, and makes tags of its labels.
func (d *Dictionary) findParadigms() {
	labels := map[string]bool{}
	words, inflected := map[string]int{}, map[string]int{} // by category, and by part of speech
	for _, e := range d.Entries {
		switch e.POS = partOfSpeech(e.Category); {
		case e.isAffix, strings.Trim(e.Lemma, "-=") != e.Lemma && e.Cells == nil && (e.POS == "" || e.POS != strings.ToUpper(e.POS)):
			e.POS = affix
		case e.isReference:
			e.POS = crossReference
		}
		for _, key := range []string{e.POS + " " + e.Category, e.POS} {
			words[key]++
			inflected[key] += min(len(e.Cells), 1)
		}
		for _, cell := range e.Cells {
			labels[strings.ToLower(cell.Tags)] = true
		}
	}
	for _, e := range d.Entries {
		// Where most words have forms, a large category that has next to none, such as adj.inv, does not inflect.
		const large, nextToNone = 10, 20
		if own := e.POS + " " + e.Category; words[own] >= large && nextToNone*inflected[own] < words[own] && 3*inflected[e.POS] > words[e.POS] {
			e.POS = strings.ToLower(strings.Join(labelWords(e.Category), "-"))
		}
		labelled := e.Cells
		e.Cells = nil
		for _, cell := range labelled {
			for _, label := range cellsOf(cell.Tags, labels) {
				cell.Tags = e.bundle(labelWords(label))
				e.addForms(cell)
			}
		}
	}
}

// cellsOf cuts a label such as "Obl, pl" if its parts are labels too, since the form then serves for each.
func cellsOf(label string, all map[string]bool) []string {
	parts := list(label)
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !all[strings.ToLower(part)] }) {
		return []string{label}
	}
	return parts
}

// bundle begins some tags with the entry's part of speech, if it has one and they do not.
func (e *Entry) bundle(own []string) string {
	if e.POS != "" && (len(own) == 0 || own[0] != e.POS) {
		own = slices.Concat([]string{e.POS}, own)
	}
	return strings.Join(own, ";")
}

// unifyTags writes each tag, and each set of tags, as it was first written.
func (d *Dictionary) unifyTags() {
	spellings, bundles := map[string]string{}, map[string]string{}
	first := func(known map[string]string, key, text string) string {
		if known[key] == "" {
			known[key] = text
		}
		return known[key]
	}
	for _, inText := range []bool{false, true} { // The dictionary's own ways come first.
		for _, e := range d.Entries {
			for i, cell := range e.Cells {
				if cell.inText != inText {
					continue
				}
				own := strings.Split(cell.Tags, ";")
				for k := min(len(e.POS), 1); k < len(own); k++ {
					own[k] = first(spellings, strings.ToLower(own[k]), own[k])
				}
				e.Cells[i].Tags = first(bundles, strings.Join(slices.Sorted(slices.Values(own)), ";"), strings.Join(own, ";"))
			}
		}
	}
	for _, e := range d.Entries {
		cells := e.Cells
		e.Cells = nil
		for _, cell := range cells {
			e.addForms(cell)
		}
	}
}

// findRare leaves to be guessed the cells that one in 25 of the inflected words has, and three at least if only
// texts show them. Pronouns and the like are only listed, and so are other small classes in which few words have forms.
func (d *Dictionary) findRare() {
	const oneIn, fewestInTexts = 25, 3
	all := map[string]int{}
	inflected, having, inDictionary := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, e := range d.Entries {
		all[e.POS]++
		inflected[e.POS] += min(len(e.Cells), 1)
		for _, cell := range e.Cells {
			having[cell.Tags]++
			inDictionary[cell.Tags] = inDictionary[cell.Tags] || !cell.inText
		}
	}
	d.Rare = map[string]bool{}
	for _, e := range d.Entries {
		isClosed := slices.Contains([]string{"PRO", "DET", "ART", "AUX", "NUM", "CONJ", "PART", affix, crossReference}, e.POS)
		isClosed = isClosed || !slices.Contains([]string{"N", "V", "ADJ"}, e.POS) && (3*inflected[e.POS] < all[e.POS] || e.POS == "") && 2*all[e.POS] < len(d.Entries)
		isOwnName := e.POS == strings.ToLower(e.POS)
		for _, cell := range e.Cells {
			words := having[cell.Tags]
			isThin := !inDictionary[cell.Tags] && (words < fewestInTexts || isOwnName || strings.Contains(cell.Tags, clitic))
			if isClosed || isThin || oneIn*words < inflected[e.POS] {
				d.Rare[cell.Tags] = true
			}
		}
	}
}
