package export

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// lift writes the words into the LIFT file that the project was imported from, or else into a new one.
func lift(t *Table, name string) (Files, error) {
	d, err := originalLIFT(t)
	if err != nil {
		return nil, err
	}
	var words []dictionary.Word
	for word := range t.Present() {
		next := dictionary.Word{
			Key: fmt.Sprint(t.ID, word.ID), ID: t.Detail(word, lexicon.Identifier), Lemma: word.Name(), Gloss: t.Detail(word, lexicon.Gloss),
			POS: cmp.Or(word.Details[dictionary.CategoryDetail], t.Paradigms().PartOfSpeech(word)), Notes: map[string]string{},
		}
		for _, detail := range t.Published {
			if text := word.Details[detail.Name]; text != "" && detail.Role != lexicon.Gloss && detail.Role != lexicon.PartOfSpeech {
				next.Notes[detail.Name] = text
			}
		}
		for e := range entries(t, word) {
			form := dictionary.WordForm{Tags: e.tags, Text: e.form}
			if e.isGuess() {
				form.Confidence = dataset.Percent(e.cell.Confidence)
			}
			next.Forms = append(next.Forms, form)
		}
		if next.Lemma != "" {
			words = append(words, next)
		}
	}
	content, err := d.WriteLIFT(words, t.Given.String(), time.Now())
	return Files{name: content}, err
}

func originalLIFT(t *Table) (*dictionary.Dictionary, error) {
	if t.originals == nil {
		return dictionary.Blank(), nil
	}
	originals, err := t.originals()
	if at := slices.IndexFunc(originals, func(file texts.File) bool { return file.Format() == texts.LIFT }); at >= 0 {
		return dictionary.Read(originals[at])
	}
	return dictionary.Blank(), err
}
