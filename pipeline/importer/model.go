package importer

import (
	"fmt"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// OfModel returns the words that a model holds. Their properties are the model's digests.
func OfModel(name string, words []evidence.Word) *lexicon.Project {
	p := &lexicon.Project{Name: name}
	columns := map[string]int{}
	for id, known := range words {
		word := &lexicon.Word{ID: id, Lemma: known.Lemma, Details: map[string]string{}}
		for i, digest := range strings.Fields(known.Properties) {
			name := fmt.Sprint("property ", i+1)
			word.Details[name] = digest
			if p.Role(name) == "" {
				p.Details = append(p.Details, lexicon.Detail{Name: name, Role: lexicon.Property})
			}
		}
		for _, cell := range known.Cells {
			if _, seen := columns[cell.Tags]; !seen {
				columns[cell.Tags] = len(p.Columns)
				p.Columns = append(p.Columns, lexicon.Column{ID: len(p.Columns), Tags: cell.Tags})
			}
			word.Set(dataset.Cell{Text: strings.Join(cell.Forms, " / "), Forms: cell.Forms}.In(columns[cell.Tags]))
		}
		p.Words = append(p.Words, word)
	}
	p.Index()
	return p
}
