// Package inputs reads all that a run starts from, and says what makes two runs the same. Training
// and the planning of a grid both go through it, so they cannot disagree.
package inputs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Base is a model to finetune. A nil one stands for none.
type Base struct {
	*saved.Model
	SHA256 string
}

// ReadBase reads a model's file or folder, unless the path is empty.
func ReadBase(path string) (*Base, error) {
	if path == "" {
		return nil, nil
	}
	m, err := saved.ReadModel(path)
	if err != nil {
		return nil, err
	}
	hash, err := files.Hash(m.Path)
	return &Base{m, hash}, err
}

// Settings returns the base's, as [config.Resolve] takes them.
func (b *Base) Settings() *config.Config {
	if b == nil {
		return nil
	}
	return &b.Config
}

// Inputs are a run's data and its base.
type Inputs struct {
	dataset.Splits
	Base         *Base
	Paths        []string // of all the files that were read
	Fingerprints config.Identity

	repeats map[int]bool // by the number of rows that are drawn
}

// Read reads the data for a config.
func Read(sources dataset.Sources, cfg config.Config, base *Base) (*Inputs, error) {
	if sources.Words != "" && cfg.Aux == "" {
		return nil, fault.Setting.Errorf("%v does not apply without %v", fault.Option("aux-words"), fault.Option("aux"))
	}
	in := &Inputs{Base: base, Paths: append(sources.Paths(), cfg.Lang), Fingerprints: sources.Fingerprints()}
	in.repeats = map[int]bool{}
	sources.Fold, sources.Folds = cfg.Fold, cfg.Folds
	var err error
	sources.Language, err = loadLanguage(cfg.Lang, base)
	if err != nil {
		return nil, err
	}
	in.Splits, err = sources.Read()
	if err != nil {
		return nil, err
	}
	if layout := in.Train.Layout; cfg.Evidence && (!layout.Has(dataset.Tags) || layout.Has(dataset.SourceTags)) {
		return nil, fault.Setting.Errorf("%v needs rows of lemma, tags and form, but the columns are %s", fault.Option("evidence"), layout)
	}
	if cfg.Evidence && in.Languages != nil {
		return nil, fault.Setting.Errorf("%v takes one language", fault.Option("evidence"))
	}
	if cfg.FrequencyPower > 0 && !in.Train.Layout.Has(dataset.Frequency) {
		return nil, fault.Setting.Errorf("%v needs a frequency column, but the columns are %s", fault.Option("frequency-power"), in.Train.Layout)
	}
	if cfg.Patience > 0 && in.Dev == nil {
		return nil, fault.Setting.Errorf("%v needs %v", fault.Option("patience"), fault.Option("dev"))
	}
	maps.Copy(in.Fingerprints, in.Splits.Fingerprints())
	if base != nil {
		in.Paths = append(in.Paths, base.Path)
		in.Fingerprints["the --init model"] = base.SHA256
	}
	return in, nil
}

func loadLanguage(name string, base *Base) (*g2p.Language, error) {
	switch {
	case name == "":
		return nil, nil
	case name == config.InheritedLang && base != nil && base.Vocabulary.Phonology != nil:
		return base.Vocabulary.Phonology.Language, nil
	}
	return g2p.Load(name)
}

// Size returns what a config's automatic settings follow from.
func (in *Inputs) Size(cfg config.Config) config.Size {
	size := config.Size{Rows: len(in.Train.Rows), Phones: in.Train.Layout.Transcribes(), Frequencies: in.Train.Layout.Has(dataset.Frequency)}
	if cfg.Rows > 0 {
		size.Rows = min(size.Rows, cfg.Rows*max(len(in.Languages)-len(in.Train.Helpers), 1)+in.Train.HelperRows())
	}
	size.Repeats = !cfg.Evidence && in.mostRepeat(size.Rows)
	size.Words = 2 * size.Rows
	if in.Words != nil {
		size.Words = len(in.Words.Forms)
	}
	return size
}

// mostRepeat looks at a sample of the rows that a run of that size trains on.
func (in *Inputs) mostRepeat(rows int) bool {
	const enough = 2000
	rows = min(rows, enough)
	if _, known := in.repeats[rows]; !known {
		sample := *in.Train
		sample.Rows = slices.Clone(sample.Rows)
		sample.Helpers = nil
		_ = sample.DrawRows(rows/max(len(in.Languages), 1), dataset.DefaultSeed) // Where a language has fewer, all rows are looked at.
		in.repeats[rows] = examples.MostRepeatAPart(vocab.Build(&sample, vocab.Options{Decompose: true}).Examples(sample.Rows))
	}
	return in.repeats[rows]
}

// Identity identifies the run of a config on these inputs, with its automatic settings worked out.
func (in *Inputs) Identity(cfg config.Config) config.Identity {
	identity := cfg.Fit(in.Size(cfg)).Identity()
	maps.Copy(identity, in.Fingerprints)
	return identity
}

// Request identifies what was asked for, so it stays the same when a release changes an automatic setting.
func (in *Inputs) Request(cfg config.Config) config.Identity {
	request := cfg.Identity()
	maps.Copy(request, in.Fingerprints)
	return request.WithoutTest()
}

// DrawRows leaves the training table as many rows as a config asks for.
func (in *Inputs) DrawRows(cfg config.Config) error {
	if cfg.Rows == 0 {
		return nil
	}
	return in.Train.DrawRows(cfg.Rows, uint64(cmp.Or(cfg.Draw, dataset.DefaultSeed)))
}
