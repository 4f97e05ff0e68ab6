package guess

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

func isAttested(cell lexicon.Cell) bool { return cell.Kind == lexicon.Attested }

// examplesOf returns a row for each attested form, and for each of a word's more. If only lemmas are to count, each cell is a word of its own.
func examplesOf(p *lexicon.Project, lemmasOnly bool, more map[int][]model.Confirmed) (rows []dataset.Row) {
	tags := p.Tags()
	number := 0
	for word := range p.Present() {
		number++
		row := dataset.Row{Lemma: word.Lemma, Properties: dataset.PropertyLines(p.Properties(word))}
		for _, cell := range word.Cells {
			if !isAttested(cell) {
				continue
			}
			if lemmasOnly {
				number++
				row.Lemma = word.Name()
			}
			row.Word = number
			row.Tags = tags[cell.Column]
			for _, row.Form = range cell.Forms() {
				rows = append(rows, row)
			}
		}
		for _, c := range more[word.ID] {
			row.Word, row.Tags, row.Form = number, c.Tags, c.Form
			rows = append(rows, row)
		}
	}
	return rows
}

// attestedOf returns what [evidence.Group] makes of a word's examples.
func attestedOf(p *lexicon.Project, tags map[int]string, word *lexicon.Word) evidence.Word {
	known := evidence.Word{Lemma: word.Lemma, Properties: dataset.AllConcealed(dataset.PropertyLines(p.Properties(word)))}
	for _, cell := range word.Cells {
		if isAttested(cell) {
			known.Cells = append(known.Cells, evidence.Cell{Tags: tags[cell.Column], Forms: cell.Forms()})
		}
	}
	return known
}

func tableOf(name string, rows []dataset.Row) *dataset.Table {
	hash := sha256.New()
	for _, row := range rows {
		fmt.Fprintf(hash, "%d %q %q %q %q\n", row.Word, row.Lemma, row.Properties, row.Tags, row.Form)
	}
	format := dataset.Format{Layout: dataset.Inflection, Style: sheet.Plain}
	return &dataset.Table{Name: name, Format: format, Rows: rows, SHA256: fmt.Sprintf("%x", hash.Sum(nil))}
}

// HasLearnt reports whether the model was trained on just the forms that a project attests and on its
// texts, and has had its rounds with those.
func (g *Guesser) HasLearnt(p *lexicon.Project, corpus *texts.Corpus) bool {
	held := g.Model.Evidence
	return held.Corpus == corpus.ID() && !g.WantsRound(p) && reflect.DeepEqual(evidence.Group(examplesOf(p, g.LemmasOnly, nil)), held.Words)
}

// repertoireOf returns a test of whether a model has learnt something about a bundle.
func repertoireOf(m *model.Model) func(bundle string) bool {
	scheme := m.Vocab.Bundles.Scheme
	var known sync.Map
	attestedTags, attestedSets := map[string]bool{}, map[string]bool{}
	for _, word := range m.Evidence.Words {
		for _, cell := range word.Cells {
			if _, seen := known.LoadOrStore(cell.Tags, true); seen {
				continue
			}
			attestedSets[scheme.Key(cell.Tags)] = true
			for _, tag := range scheme.Split(cell.Tags) {
				attestedTags[tag] = true
			}
		}
	}
	return func(bundle string) bool {
		if answer, found := known.Load(bundle); found {
			return answer.(bool)
		}
		hasNewTag := slices.ContainsFunc(scheme.Split(bundle), func(tag string) bool { return !attestedTags[tag] })
		// A column that has another's tags in a new order is there because it means something else.
		answer := !hasNewTag && !attestedSets[scheme.Key(bundle)]
		known.Store(bundle, answer)
		return answer
	}
}
