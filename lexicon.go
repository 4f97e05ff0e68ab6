package flexion

import (
	"context"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/export"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Lexicon is some words with their attested and guessed forms. It never changes, and is safe for concurrent use.
type Lexicon struct {
	table    *lexicon.Table
	analyser func() *lexicon.Analyser
}

func newLexicon(table *lexicon.Table) *Lexicon {
	return &Lexicon{table, sync.OnceValue(func() *lexicon.Analyser { return lexicon.NewAnalyser(table) })}
}

// OpenLexicon reads the words in a folder that [FillOptions].Save or a [Workbench] keeps.
//
// It also takes a model trained with Config.Evidence. It then guesses each cell that the model's words
// lack, among the bundles of their part of speech.
func OpenLexicon(ctx context.Context, path string) (*Lexicon, error) {
	table, err := workbench.Read(ctx, path)
	if err != nil {
		return nil, public(err)
	}
	return newLexicon(table), nil
}

// Reading is one analysis of a form.
type Reading struct {
	Word       int     `json:"word"` // the numbers of its row and its column, from 0
	Column     int     `json:"column"`
	Lemma      string  `json:"lemma"`
	Form       string  `json:"form"` // as the lexicon spells it
	Tags       string  `json:"tags"`
	Attested   bool    `json:"attested"`
	Confidence float64 `json:"confidence"` // that the cell has this form; 1 if it is attested
}

// Analyze returns every reading of a form, the surest first. Its Unicode normal form does not matter.
// Its letter case matters only if some cell has it so.
func (l *Lexicon) Analyze(form string) []Reading {
	readings := []Reading{}
	for _, reading := range l.analyser().Analyse(form) {
		readings = append(readings, Reading(reading))
	}
	return readings
}

// AnalyzeStream reads a form from each line, and writes a row of lemma, form, tags and confidence for
// each reading. A form with none gets one row with no lemma and no tags, and a note at the end.
func (l *Lexicon) AnalyzeStream(ctx context.Context, stream Stream) error {
	return public(l.analyzeStream(ctx, stream))
}

func (l *Lexicon) analyzeStream(ctx context.Context, stream Stream) error {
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
		readings := l.Analyze(form)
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

// DefaultMinConfidence is the confidence below which an export leaves a guess out, unless told otherwise.
const DefaultMinConfidence = 0.9

// ExportOptions say what to export.
type ExportOptions struct {
	// Format is unimorph, paralex, lexc, hunspell, html or xlsx.
	Format string
	// MinConfidence is that of the guesses to include. With 0 it is [DefaultMinConfidence], with 1 no
	// guess is included, and below 0 all are.
	MinConfidence float64
	// Note, if set, receives what the user should know.
	Note func(Note)
}

// ExportFormats lists the values of ExportOptions.Format.
func ExportFormats() (names []string) {
	for _, format := range export.Formats {
		names = append(names, format.Name)
	}
	return names
}

// Check refuses options that are out of range, as an export would.
func (o ExportOptions) Check() error {
	_, err := o.format()
	return public(err)
}

func (o ExportOptions) format() (export.Format, error) {
	format, found := export.Find(o.Format)
	switch {
	case !found:
		return format, fault.Setting.Errorf("%v must be one of %s", fault.Option("format"), strings.Join(ExportFormats(), ", "))
	case !(o.MinConfidence <= 1):
		return format, fault.Setting.Errorf("%v cannot be above 1", fault.Option("min-confidence"))
	}
	return format, nil
}

// ExportFiles returns the content of each file of an export, under names that follow from the table's.
func (l *Lexicon) ExportFiles(options ExportOptions) (map[string][]byte, error) {
	format, err := options.format()
	if err != nil {
		return nil, public(err)
	}
	name := strings.TrimSuffix(l.table.Name, filepath.Ext(l.table.Name)) + "-" + format.Name + format.Ending
	written, err := l.export(format, name, options)
	return written, public(err)
}

// Export writes the lexicon to a path, where it replaces nothing. For Paralex the path is a folder.
// For Hunspell it is the start of two files' names, which end in .dic and .aff.
func (l *Lexicon) Export(path string, options ExportOptions) error {
	format, err := options.format()
	if err != nil {
		return public(err)
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if format.Folder {
		dir = path
	} else if format.Ending == "" {
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".dic"), ".aff")
	}
	written, err := l.export(format, name, options)
	if err != nil {
		return public(err)
	}
	contents := map[string]files.Content{}
	for name, content := range written {
		contents[name] = files.Bytes(content)
	}
	return public(files.WriteNew(dir, contents))
}

func (l *Lexicon) export(format export.Format, name string, o ExportOptions) (export.Files, error) {
	if o.MinConfidence == 0 {
		o.MinConfidence = DefaultMinConfidence
	}
	table := export.Above(l.table, o.MinConfidence)
	attested, guessed := table.Count(lexicon.Attested), table.Count(lexicon.Guessed)
	if attested+guessed == 0 {
		return nil, fault.Input.Errorf("there is no form to export")
	}
	const counts = "exporting %d attested cells and %d guesses; %d guesses below %.0f%% are left out"
	note := fault.Running.At(fault.Place{}, counts, attested, guessed, l.table.Count(lexicon.Guessed)-guessed, 100*max(o.MinConfidence, 0))
	if format.Unmarked && guessed > 0 {
		note = note.And(". This format cannot mark a guess, so whatever reads it will take them for attested")
	}
	notifier(o.Note).tell(note)
	return format.Write(table, name)
}
