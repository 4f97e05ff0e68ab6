package guess

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
)

// Near returns the gaps of some words that could have a form, so that it can be looked up without
// guessing them all. Those are the gaps of the words most like it, for which a network allows it.
func (g *Guesser) Near(ctx context.Context, p *lexicon.Project, words []*lexicon.Word, form string) ([]lexicon.Place, error) {
	const leastChance, mostPlaces = 1e-7, 40
	tags := p.Tags()
	var places []lexicon.Place
	var rows []dataset.Row
	for _, word := range likest(words, form) {
		row := dataset.Row{Lemma: word.Name(), Properties: dataset.PropertyLines(p.Properties(word)), Form: form}
		if word.Lemma == "" {
			row.SourceTags = tags[word.Cells[slices.IndexFunc(word.Cells, isAttested)].Column]
		}
		if lower := strings.ToLower(form); row.Lemma == strings.ToLower(row.Lemma) {
			row.Form = lower
		}
		for _, place := range p.Paradigms().Open(word) {
			row.Tags = tags[place.Column]
			places = append(places, place)
			rows = append(rows, row)
		}
	}
	chances, err := g.Model.Chances(ctx, rows, model.Options{})
	var near []lexicon.Place
	for _, i := range best(chances, leastChance, mostPlaces) {
		near = append(near, places[i])
	}
	return near, err
}

// likest returns the few words whose lemma, or some form, shares the longest stem with a form.
func likest(words []*lexicon.Word, form string) (found []*lexicon.Word) {
	const leastLikeness, most = 0.3, 4
	letters := func(text string) []rune { return []rune(norm.NFD.String(strings.ToLower(text))) }
	wanted := letters(form)
	likeness := make([]float64, len(words))
	for i, word := range words {
		known := []string{word.Lemma}
		for cell := range word.Typed() {
			known = append(known, cell.Forms()...)
		}
		name := letters(word.Name())
		for _, text := range known {
			// An ending that the two share says nothing, so the stem counts only as far as the word's name has it too.
			own := letters(text)
			stem := patterns.FindStem(own, wanted)
			shared := float64(patterns.FindStem(own[stem.Source:][:stem.Length], name).Length)
			likeness[i] = max(likeness[i], shared/float64(len(name)+2))
		}
	}
	for _, i := range best(likeness, leastLikeness, most) {
		found = append(found, words[i])
	}
	return found
}

// best returns the indices of the highest scores that reach some least one.
func best(scores []float64, least float64, most int) (indices []int) {
	for i, score := range scores {
		if score >= least {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return indices[:min(len(indices), most)]
}
