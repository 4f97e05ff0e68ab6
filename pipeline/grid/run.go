package grid

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
)

// Run is one call of `flexion train`.
type Run struct {
	Format   int             `json:"format"`
	Dataset  string          `json:"dataset"`
	Variant  string          `json:"variant"`
	Trial    string          `json:"trial,omitempty"` // the values of a sweep
	Size     int             `json:"size"`
	Seed     int             `json:"seed"`
	Flags    config.Choices  `json:"flags"`
	Files    Files           `json:"files"`
	Identity config.Identity `json:"identity"`           // nil if its files have not been read
	From     *Run            `json:"from,omitempty"`     // the run whose model it finetunes
	IsStart  bool            `json:"is_start,omitempty"` // Other runs finetune its model.
}

// together stands for the dataset of a run that has several.
const together = "together"

// Datasets lists those that it is scored on.
func (r Run) Datasets() (names []string) {
	for _, language := range r.Files.Languages {
		if language.Weight == 0 {
			names = append(names, language.Name)
		}
	}
	if names == nil {
		return []string{r.Dataset}
	}
	return names
}

// Name is the run's folder within its experiment's.
func (r Run) Name() string {
	last := "seed-" + strconv.Itoa(r.Seed)
	given := r.Flags.Values()
	if given.Fold > 0 {
		last = fmt.Sprintf("fold-%d-%s", given.Fold, last)
	}
	if given.Draw > 0 {
		last = fmt.Sprintf("draw-%d-%s", given.Draw, last)
	}
	if r.Size > 0 {
		last = fmt.Sprintf("rows-%d-%s", r.Size, last)
	}
	return filepath.Join("runs", url.PathEscape(r.Dataset), url.PathEscape(r.Variant), strings.ReplaceAll(url.PathEscape(r.Trial), "%2C", ","), last)
}

// Seeded is false of a run that has no randomness, and so stands for all seeds.
func (r Run) Seeded() bool { return r.Flags.Has("seed") }

// Config returns the run's settings. Those that follow from the data are still Auto.
func (r Run) Config() config.Config {
	cfg, _ := config.Resolve(nil, r.Flags) // Planning has checked them.
	return cfg
}

// request is its identity with the automatic settings left open.
func (r Run) request() config.Identity {
	request := r.Config().Identity()
	for key, value := range r.Identity.WithoutTest() {
		if _, isSetting := new(config.Config).Setting(strings.TrimPrefix(key, "--")); !isSetting {
			request[key] = value
		}
	}
	return request
}

// Read reads the run's inputs again, and returns them with its settings.
func (r Run) Read() (*inputs.Inputs, config.Config, error) {
	base, err := r.base()
	if err != nil {
		return nil, config.Config{}, err
	}
	cfg, err := config.Resolve(base.Settings(), r.Flags)
	if err != nil {
		return nil, cfg, err
	}
	in, err := r.Files.read(cfg, base)
	return in, cfg, err
}

// CheckedInputs refuses a run whose files are no longer those it was planned with.
func (r Run) CheckedInputs() (*inputs.Inputs, error) {
	in, _, err := r.Read()
	if err != nil {
		return nil, err
	}
	for name, value := range in.Fingerprints {
		if r.Identity[name] != value {
			return nil, fault.Input.Errorf("%s has changed since the run was planned", name)
		}
	}
	return in, nil
}

// Files are a run's inputs, and how to read them. Each is saved under the name of its flag.
type Files struct {
	Train     string          `json:"train,omitempty" yaml:"train"`
	Dev       string          `json:"dev,omitempty" yaml:"dev"`
	Test      string          `json:"test,omitempty" yaml:"test"`
	Example   bool            `json:"example,omitempty,string" yaml:"example"`
	AuxWords  string          `json:"aux-words,omitempty" yaml:"-"`
	Text      string          `json:"text,omitempty" yaml:"-"`
	Init      string          `json:"init,omitempty" yaml:"-"`
	Languages []LanguageFiles `json:"languages,omitempty" yaml:"-"` // in the place of Train, Dev and Test

	Columns string            `json:"columns,omitempty" yaml:"columns"`
	Sheet   string            `json:"sheet,omitempty" yaml:"sheet"`
	Literal bool              `json:"literal,omitempty" yaml:"literal"`
	SkipBad bool              `json:"skip-bad,omitempty" yaml:"skip-bad"`
	Skip    []string          `json:"skip,omitempty" yaml:"skip"`
	Forms   []string          `json:"forms,omitempty" yaml:"forms"`
	Roles   map[string]string `json:"role,omitempty" yaml:"role"`
}

// LanguageFiles are those of one of a model's datasets.
type LanguageFiles struct {
	Name   string  `json:"name"`
	Train  string  `json:"train"`
	Dev    string  `json:"dev,omitempty"`
	Test   string  `json:"test,omitempty"`
	Weight float64 `json:"weight,omitempty"` // above 0 for a helper
}

func (f Files) haveDev() bool {
	lacksDev := func(l LanguageFiles) bool { return l.Dev == "" && l.Weight == 0 }
	return f.Example || f.Dev != "" || f.Languages != nil && !slices.ContainsFunc(f.Languages, lacksDev)
}

func (f Files) options() (dataset.Options, error) {
	layout, err := dataset.ParseLayout(f.Columns)
	return dataset.Options{Columns: layout, Sheet: f.Sheet, Literal: f.Literal, SkipBad: f.SkipBad, Skip: f.Skip, Forms: f.Forms, Roles: f.Roles}, err
}

// read checks the files as training will, so that a bad one is refused before anything runs.
func (f Files) read(cfg config.Config, base *inputs.Base) (*inputs.Inputs, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	sources := dataset.Sources{
		Train:   dataset.Source{Name: f.Train},
		Dev:     dataset.Source{Name: f.Dev},
		Test:    dataset.Source{Name: f.Test},
		Words:   f.AuxWords,
		Options: options,
	}
	if f.Text != "" {
		sources.Texts = []string{f.Text}
	}
	for _, l := range f.Languages {
		sources.Languages = append(sources.Languages, dataset.LanguageSources{
			Name: l.Name, Weight: l.Weight, Train: dataset.Source{Name: l.Train}, Dev: dataset.Source{Name: l.Dev}, Test: dataset.Source{Name: l.Test},
		})
	}
	if f.Example {
		sources.Train, sources.Dev, sources.Test = dataset.Example()
	}
	in, err := inputs.Read(sources, cfg, base)
	if err == nil && in.Dev == nil && in.Test.Covered() {
		return nil, fault.Input.At(fault.In(in.Test.Name), "has no forms, and there is no dev file, so nothing could be scored")
	}
	return in, err
}
