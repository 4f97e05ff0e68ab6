package flexion

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/export"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// DefaultMinConfidence is the confidence below which an export leaves a guess out, unless told otherwise.
const DefaultMinConfidence = 0.9

// ExportOptions say what to export.
type ExportOptions struct {
	// Format is unimorph, paralex, lexc, hunspell, oxt, html, lift or xlsx.
	Format string
	// MinConfidence is that of the guesses to include, as their percentage is shown. With 1 none is
	// included, and below 0 all are. With 0 it is [DefaultMinConfidence], or 1 for a format that cannot mark a guess.
	MinConfidence float64
	// Details names the columns, beyond the gloss and the part of speech, that html, lift and paralex may publish.
	Details []string
	// Language is a BCP 47 tag, which oxt needs. Title and Credits head the conjugator. Labels holds what its
	// readers see for a tag, for several tags together, or for one of its phrases. A project keeps these four for later exports.
	Language, Title, Credits string
	Labels                   map[string]string
	// Progress, if set, is called with the share that is done of any guessing.
	Progress func(share float64)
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
	case o.Details != nil && !format.Details:
		return format, fault.Setting.Errorf("%v does not apply to %v %s", fault.Option("details"), fault.Option("format"), o.Format)
	}
	_, err := parseLanguage(o.Language)
	return format, err
}

// ExportFiles returns the content of each file of an export, under names that follow from the table's.
func (l *Lexicon) ExportFiles(options ExportOptions) (map[string][]byte, error) {
	format, err := options.format()
	if err != nil {
		return nil, public(err)
	}
	name := l.Name() + "-" + format.Name + format.Ending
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
	if o.MinConfidence == 0 && format.Unmarked {
		o.MinConfidence = 1
	}
	options := export.Options{MinConfidence: cmp.Or(o.MinConfidence, DefaultMinConfidence), Details: o.Details}
	options.Originals = func() ([]texts.File, error) { return project.Originals(l.dir, l.inner.Project()) }
	var err error
	if options.Imprint, err = l.imprint(o); err != nil {
		return nil, err
	}
	if options.Language, err = parseLanguage(options.Imprint.Language); err != nil {
		return nil, err
	}
	if options.MinConfidence < 1 {
		if err := l.inner.GuessAll(context.Background(), o.Progress); err != nil {
			return nil, err
		}
	}
	p := l.inner.Project()
	table, err := export.NewTable(p, options)
	if err != nil {
		return nil, err
	}
	attested, guessed := table.Count(lexicon.Attested), table.Count(lexicon.Guessed)
	if attested+guessed == 0 && (format.Unmarked || len(p.Words) == 0) {
		return nil, fault.Input.Errorf("there is no form to export")
	}
	note := fault.Running.At(fault.Place{}, "exporting %d attested cells and %d guesses", attested, guessed)
	if options.MinConfidence < 1 {
		note = note.And("; %d guesses below %.0f%% are left out", p.Count(lexicon.Guessed)-guessed, 100*max(options.MinConfidence, 0))
	}
	if format.Unmarked && guessed > 0 {
		note = note.And(". This format cannot mark a guess, so whatever reads it will take them for attested")
	} else if format.Unmarked {
		note = note.And(". This format cannot mark a guess, so it has those only with %v", fault.Option("min-confidence"))
	}
	notifier(o.Note).tell(note)
	return format.Write(table, name)
}

// imprint returns the project's, with what the options change in it. It keeps that change.
func (l *Lexicon) imprint(o ExportOptions) (export.Imprint, error) {
	kept, err := project.ReadImprint(l.dir)
	now := export.Imprint{Title: cmp.Or(o.Title, kept.Title), Credits: cmp.Or(o.Credits, kept.Credits), Language: cmp.Or(o.Language, kept.Language), Labels: o.Labels}
	if o.Labels == nil {
		now.Labels = kept.Labels
	}
	if err != nil || reflect.DeepEqual(now, kept) {
		return now, err
	}
	if err := project.KeepImprint(l.dir, now); err != nil {
		notifier(o.Note).tell(fault.Running.At(fault.Place{}, "the project could not keep these settings for later exports: %v", err))
	}
	return now, nil
}
