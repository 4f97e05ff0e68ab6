package flexion

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// Lexicon is some words with their attested and guessed forms. It is safe for concurrent use.
//
// Gaps that have no saved guess are guessed when an answer needs them.
type Lexicon struct{ inner *guess.Lazy }

// newLexicon takes the path of the model that guesses, if there is to be one.
func newLexicon(p *lexicon.Project, modelPath string) *Lexicon {
	return &Lexicon{guess.NewLazy(p, func() (*model.Model, *texts.Corpus, error) {
		corpus, err := project.Texts(modelPath)
		if modelPath == "" || err != nil {
			return nil, nil, err
		}
		m, err := project.LoadModel(modelPath)
		return m, corpus, err
	}, project.ModelID(modelPath))}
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

// Reading is one analysis of a form.
type Reading struct {
	Word       int     `json:"word"` // the IDs of its word and its column
	Column     int     `json:"column"`
	Lemma      string  `json:"lemma"`
	Form       string  `json:"form"` // as the lexicon spells it
	Tags       string  `json:"tags"`
	Attested   bool    `json:"attested"`
	Confidence float64 `json:"confidence"` // that the cell has this form; 1 if it is attested
}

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
		all = append(all, word.Readings(tags)...)
	}
	return publicReadings(all)
}

// AnalyzeOptions shape an analysis.
type AnalyzeOptions struct {
	// Language is a BCP 47 tag, which says how letters change their case. Without it, I is the capital
	// of ı if the words have that letter.
	Language string
	// Progress, if set, is called with the share that is done of any guessing that takes a while.
	Progress func(share float64)
}

func parseLanguage(tag string) (language.Tag, error) {
	if tag == "" {
		return language.Und, nil
	}
	parsed, err := language.Parse(tag)
	if err != nil {
		return parsed, fault.Setting.Errorf("%v must be a BCP 47 tag, such as tr or pt-BR: %w", fault.Option("language"), err)
	}
	return parsed, nil
}

// Analyze is [Lexicon.AnalyzeWith] with no options. If guessing fails, it returns nothing.
func (l *Lexicon) Analyze(form string) []Reading {
	readings, _ := l.AnalyzeWith(context.Background(), form, AnalyzeOptions{})
	return readings
}

// AnalyzeWith returns every reading of a form, the surest first. Neither its Unicode normal form matters
// nor its kind of apostrophe, unless the words tell those apart. Its letter case matters only if some cell has it so.
func (l *Lexicon) AnalyzeWith(ctx context.Context, form string, options AnalyzeOptions) ([]Reading, error) {
	tag, err := parseLanguage(options.Language)
	if err != nil {
		return nil, public(err)
	}
	found, err := l.inner.Analyse(ctx, form, tag, options.Progress)
	return publicReadings(found), public(err)
}

// AnalyzeStream reads a form from each line, and writes a row of lemma, form, tags and confidence for
// each reading. A form with none gets one row with no lemma and no tags, and a note at the end.
func (l *Lexicon) AnalyzeStream(ctx context.Context, stream Stream) error {
	return l.AnalyzeStreamWith(ctx, stream, AnalyzeOptions{})
}

// AnalyzeStreamWith is AnalyzeStream with options.
func (l *Lexicon) AnalyzeStreamWith(ctx context.Context, stream Stream, options AnalyzeOptions) error {
	return public(l.analyzeStream(ctx, stream, options))
}

func (l *Lexicon) analyzeStream(ctx context.Context, stream Stream, options AnalyzeOptions) error {
	reader, err := sheet.NewReader(stream.Name, stream.In, sheet.Options{Sense: sheet.OnlyTabs, Sheet: stream.Read.Sheet, Live: true})
	if err != nil {
		return err
	}
	defer reader.Close()
	writer := sheet.NewWriter(stream.Out, sheet.Plain)
	var unknown fault.Tally
	defer func() {
		notifier(stream.Note).tell(unknown.Notes(fault.Unknown, stream.Name, "%d of the words have no reading")...)
	}()
	for ctx.Err() == nil {
		form, line, err := nextForm(reader)
		if err != nil {
			if flushed := writer.Flush(); err == io.EOF {
				return flushed
			}
			return err
		}
		readings, err := l.AnalyzeWith(ctx, form, options)
		if err != nil {
			return err
		}
		if form != "" && len(readings) == 0 {
			unknown.Add(line, form)
			readings = []Reading{{Form: form}}
		}
		for _, r := range readings {
			writer.Write([]string{r.Lemma, r.Form, r.Tags, strconv.FormatFloat(r.Confidence, 'g', 3, 64)})
		}
		if !reader.Ready() && writer.Flush() != nil {
			return writer.Flush()
		}
	}
	return ctx.Err()
}

// nextForm returns nothing for an empty line.
func nextForm(reader *sheet.Reader) (form string, line int, err error) {
	row, err := reader.Read()
	cells := sheet.Trim(row.Cells)
	switch {
	case err != nil:
		return "", 0, err
	case row.Err != nil:
		return "", 0, row.Err
	case row.Blank():
		return "", row.Line, nil
	case len(cells) > 1:
		return "", 0, fault.Input.At(fault.At(reader.Name, row.Line), "has %d columns; give one word on each line", len(cells))
	}
	return strings.TrimSpace(cells[0]), row.Line, nil
}
