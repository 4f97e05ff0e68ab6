package flexion

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/export"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// Lexicon is some words with their attested and guessed forms. It is safe for concurrent use.
//
// Gaps that have no saved guess are guessed when an answer needs them.
type Lexicon struct {
	inner *guess.Lazy
	dir   string // of its project, if it has one
}

// newLexicon takes the path of a project or a model.
func newLexicon(p *lexicon.Project, path string) *Lexicon {
	corpus := sync.OnceValues(func() (*texts.Corpus, error) { return project.Texts(path, p) })
	guesser := sync.OnceValues(func() (*guess.Guesser, error) {
		inTexts, err := corpus()
		if err != nil {
			return nil, err
		}
		m, err := project.LoadModel(path)
		if m == nil {
			return nil, err
		}
		g := guess.New(m, p, guess.Options{Corpus: inTexts})
		runtime.AddCleanup(g, (*model.Model).Free, m)
		return g, nil
	})
	lend := func(use func(*guess.Guesser) error) error {
		g, err := guesser()
		if err != nil {
			return err
		}
		defer runtime.KeepAlive(g)
		return use(g)
	}
	return &Lexicon{guess.NewLazy(p, project.ModelID(path), lend, corpus), path}
}

// OpenLexicon reads the words in a folder that [FillOptions].Save or a [Workbench] keeps. It also takes
// a model trained with Config.Evidence, whose words have the cells of their part of speech.
func OpenLexicon(ctx context.Context, path string) (*Lexicon, error) {
	read := project.OfModel
	if project.Exists(path) {
		read = project.Read
	}
	p, err := read(path)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, public(err)
	}
	return newLexicon(p, path), nil
}

// Name returns that of the project, without its file's ending.
func (l *Lexicon) Name() string { return export.Imprint{}.TitleOf(l.inner.Project()) }

// Reading is one analysis of a form. That of a headword has the column [Heading], and its part of speech for tags.
type Reading struct {
	Word         int     `json:"word"` // the IDs of its word and its column
	Column       int     `json:"column"`
	Lemma        string  `json:"lemma"`
	Form         string  `json:"form"` // as the lexicon spells it
	Tags         string  `json:"tags"`
	PartOfSpeech string  `json:"pos,omitempty"`
	Gloss        string  `json:"gloss,omitempty"`
	Attested     bool    `json:"attested"`
	Confidence   float64 `json:"confidence"` // that the cell has this form; 1 if it is attested
}

// IsListed is false of a guess at a word that the project lacks.
func (r Reading) IsListed() bool { return r.Word != lexicon.Unlisted }

func publicReadings(found []lexicon.Reading) []Reading {
	readings := []Reading{}
	for _, reading := range found {
		readings = append(readings, Reading(reading))
	}
	return readings
}

// Readings returns one for each attested form and each guess that has been made, word by word.
func (l *Lexicon) Readings() []Reading {
	p := l.inner.Project()
	tags := p.Tags()
	var all []lexicon.Reading
	for word := range p.Present() {
		for _, cell := range word.Cells {
			for _, form := range cell.Forms() {
				all = append(all, p.Reading(word, cell, form, tags))
			}
		}
	}
	return publicReadings(all)
}
