package export

import (
	"cmp"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/tags"
)

// Imprint is how a project presents itself to readers.
type Imprint struct {
	Title    string `json:"title,omitempty"`
	Credits  string `json:"credits,omitempty"`
	Language string `json:"language,omitempty"`
	// Labels holds what readers see for a tag, for several tags together, or for a phrase of the conjugator's.
	Labels map[string]string `json:"labels,omitempty"`
}

// TitleOf returns the title, or else the project's name without its file's ending.
func (i Imprint) TitleOf(p *lexicon.Project) string {
	return cmp.Or(i.Title, strings.TrimSuffix(p.Name, filepath.Ext(p.Name)))
}

// ReadLabels reads rows of a tag and its label.
func ReadLabels(name string, r io.Reader) (map[string]string, error) {
	reader, err := sheet.NewReader(name, r, sheet.Options{Sense: func(rows [][]string) int {
		if len(rows) > 0 && len(sheet.Trim(rows[len(rows)-1])) == 2 {
			return sheet.Likely
		}
		return sheet.Senseless
	}})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	all, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	for _, row := range all.Rows {
		switch cells := sheet.Trim(row.Cells); {
		case row.Blank(), len(cells) == 1 && len(labels) == 0: // a title
		case len(cells) != 2:
			return nil, fault.Input.At(fault.At(name, row.Line), "has %d columns; give a tag, and then its label", len(cells))
		default:
			labels[strings.TrimSpace(cells[0])] = strings.TrimSpace(cells[1])
		}
	}
	if len(labels) == 0 {
		return nil, fault.Input.At(fault.In(name), "has no row of a tag and its label")
	}
	return labels, nil
}

// labeller holds labels by [labelKey].
type labeller map[string]string

// labelKey is the same for all ways of writing some tags.
func labelKey(terms []tags.Term) string {
	var names []string
	for _, term := range terms {
		if term.Feature != tags.POS || len(terms) == 1 {
			names = append(names, strings.ToLower(term.Name))
		}
	}
	slices.Sort(names)
	return strings.Join(names, ";")
}

func newLabeller(given map[string]string) labeller {
	l := labeller{}
	for _, text := range slices.Sorted(maps.Keys(given)) {
		l[labelKey(tags.Terms(text))] = given[text]
		l[strings.ToLower(text)] = given[text]
	}
	return l
}

// Phrase returns the user's words for some of ours.
func (l labeller) Phrase(english string) string { return cmp.Or(l[strings.ToLower(english)], english) }

// of returns the label of some tags together, or else those of each, in a grammar's order.
func (l labeller) of(terms []tags.Term) string {
	if label := l[labelKey(terms)]; label != "" && terms != nil {
		return label
	}
	var words []string
	for _, term := range terms {
		words = append(words, cmp.Or(l[strings.ToLower(term.Name)], term.English))
	}
	return strings.Join(words, " ")
}
