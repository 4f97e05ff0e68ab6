package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// Errors is the content of errors.json: where a model goes wrong on one split.
type Errors struct {
	Split      string  `json:"split"`
	All        Group   `json:"all"`
	Unseen     Group   `json:"unseen"`     // rows with any character that training lacks
	Tags       []Group `json:"tags"`       // those whose share of errors is most surely high
	Characters []Group `json:"characters"` // likewise, of the unseen ones
}

// Group counts the rows that have some tag or character.
type Group struct {
	Name     string    `json:"name,omitempty"`
	Rows     int       `json:"rows"`
	Wrong    int       `json:"wrong"`
	Examples []Mistake `json:"examples,omitempty"`
}

// Mistake is a row that was predicted wrongly.
type Mistake struct {
	Lemma     string `json:"lemma"`
	Tags      string `json:"tags"`
	Predicted string `json:"predicted"`
	Expected  string `json:"expected"`
}

const mostGroups, mostExamples = 15, 2

// outcome is a row with its prediction.
type outcome struct {
	dataset.Row
	predicted string
	right     bool
}

func (g *Group) add(row outcome) {
	g.Rows++
	if row.right {
		return
	}
	g.Wrong++
	const candidates = mostGroups * mostExamples // enough to leave each group some that no other shows
	if len(g.Examples) < candidates && !slices.ContainsFunc(g.Examples, func(m Mistake) bool { return m.Lemma == row.Lemma }) {
		bundles := strings.TrimPrefix(row.SourceTags+" → "+row.Tags, " → ")
		g.Examples = append(g.Examples, Mistake{row.Lemma, bundles, row.predicted, row.Cell().Text})
	}
}

// keepExamples leaves a few that are not yet shown.
func (g *Group) keepExamples(shown map[Mistake]bool) {
	g.Examples = slices.DeleteFunc(g.Examples, func(m Mistake) bool { return shown[m] })
	g.Examples = g.Examples[:min(len(g.Examples), mostExamples)]
	for _, m := range g.Examples {
		shown[m] = true
	}
}

type groups map[string]Group

func (gs groups) add(names []string, row outcome) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		g := gs[name]
		g.Name = name
		g.add(row)
		gs[name] = g
	}
}

// worst ranks by the low end of the interval for the share of errors. So a tag leads neither for
// being common, nor for one unlucky row.
func (gs groups) worst() []Group {
	surely := func(g Group) float64 {
		const z = 1.96
		low, _ := wilson(float64(g.Wrong)/float64(g.Rows), float64(g.Rows), z)
		return low
	}
	sorted := slices.SortedFunc(maps.Values(gs), func(a, b Group) int {
		return cmp.Or(cmp.Compare(surely(b), surely(a)), strings.Compare(a.Name, b.Name))
	})
	sorted = slices.DeleteFunc(sorted, func(g Group) bool { return g.Wrong == 0 })
	sorted = sorted[:min(len(sorted), mostGroups)]
	shown := map[Mistake]bool{}
	for i := range sorted {
		sorted[i].keepExamples(shown)
	}
	return sorted
}

// Analyse groups the predictions for gold's rows by target tag and by unseen character.
func Analyse(split string, train *dataset.Table, gold *Gold, predicted []string) Errors {
	characters := func(row dataset.Row) []string {
		return append(strings.Split(norm.NFC.String(row.Lemma), ""), train.Layout.Symbols(norm.NFC.String(row.Form))...)
	}
	seen := map[string]bool{}
	for _, row := range train.Rows {
		for _, c := range characters(row) {
			seen[c] = true
		}
	}
	e := Errors{Split: split}
	byTag, byCharacter := groups{}, groups{}
	for i, row := range gold.Rows() {
		result := outcome{row, predicted[i], gold.Accepts(i, predicted[i])}
		e.All.add(result)
		byTag.add(tags.Leaves(row.Tags), result)
		unseen := slices.DeleteFunc(characters(row), func(c string) bool { return seen[c] })
		if len(unseen) > 0 {
			e.Unseen.add(result)
			byCharacter.add(unseen, result)
		}
	}
	e.All.keepExamples(map[Mistake]bool{})
	e.Unseen.keepExamples(map[Mistake]bool{})
	e.Tags = byTag.worst()
	e.Characters = byCharacter.worst()
	return e
}
