package guess

import (
	"cmp"
	"context"
	"slices"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/unlisted"
)

// Unlisted returns an analyser for the words that a project lacks. A nil guesser gives one that has only rules.
func (g *Guesser) Unlisted(p *lexicon.Project) *unlisted.Analyser {
	if g == nil || !g.Others.SuitsTexts() {
		return unlisted.New(p, nil)
	}
	return unlisted.New(p, g.Others.Texts)
}

// OptionsFor returns the readings that some forms could have, if the project lacks their words.
func (g *Guesser) OptionsFor(ctx context.Context, a *unlisted.Analyser, forms []string) (all []unlisted.Options, err error) {
	var networks unlisted.Networks
	if g != nil {
		networks = func(rows []dataset.Row) ([]float64, error) { return g.Model.Chances(ctx, rows, model.Options{}) }
	}
	const chunk = 512 // bounds memory
	for part := range slices.Chunk(forms, chunk) {
		found, err := a.OptionsFor(part, networks)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
