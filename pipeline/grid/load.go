package grid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
)

// Options change what a grid's file says.
type Options struct {
	Root string // where its paths start, if not where it says
	// Overrides are flags that outrank those of every variant that trains a network.
	Overrides map[string]string
}

// Load reads a grid for a folder, and checks all that it names and all that the folder holds.
//
// If the folder's work was done with the defaults of an earlier format, the plan keeps those.
func Load(gridPath string, folder Folder, o Options) (*Plan, error) {
	p := planner{Options: o}
	if err := DecodeYAML(gridPath, &p.file); err != nil {
		return nil, err
	}
	p.file.setDefaults(gridPath)
	var err error
	p.Root, err = filepath.Abs(cmp.Or(o.Root, resolve(filepath.Dir(gridPath), p.file.Data)))
	if err != nil {
		return nil, err
	}
	plan, err := p.plan()
	if err != nil {
		return nil, fault.Input.At(fault.In(gridPath), "%w", err)
	}
	mismatch := folder.Check(plan.Runs...)
	if mismatch == nil {
		return plan, nil
	}
	for _, p.legacy = range legacies {
		plan, err = p.plan()
		if err == nil && folder.Check(plan.Runs...) == nil {
			return plan, nil
		}
	}
	return nil, mismatch
}

// legacy holds the defaults of an earlier format.
type legacy struct {
	rulesSuffix string // for the codes of built-in languages
	fullLattice bool
}

var legacies = []legacy{{fullLattice: true}, {fullLattice: true, rulesSuffix: g2p.Format1}}

type planner struct {
	Options
	legacy
	file file
}

func (p planner) plan() (*Plan, error) {
	plan := &Plan{Format: saved.Format, Title: p.file.Title, Baseline: p.file.Baseline}
	entries := map[string]datasetEntry{}
	for _, entry := range p.file.Datasets {
		names, err := entry.names(p.Root)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			plan.Datasets = append(plan.Datasets, name)
			entries[name] = entry
		}
	}
	for _, variant := range p.file.Variants {
		plan.Variants = append(plan.Variants, variant.name)
	}
	for _, text := range p.file.Sizes {
		size, err := parseSize(text)
		if err != nil {
			return nil, err
		}
		plan.Sizes = append(plan.Sizes, size)
	}
	for _, e := range p.file.Published {
		plan.Published = append(plan.Published, Published{e.name, e.value})
	}
	if err := cmp.Or(plan.check(), distinct("seed", p.file.Seeds)); err != nil {
		return nil, err
	}
	count := len(plan.Datasets) * len(plan.Variants) * len(plan.Sizes) * len(p.file.Seeds)
	if count > MaxRuns {
		return nil, fmt.Errorf("the grid has %d runs; the limit is %d", count, MaxRuns)
	}
	for _, name := range plan.Datasets {
		read := readInputs{}
		for _, variant := range p.file.Variants {
			if err := p.addRuns(plan, name, entries[name].Files, variant, read); err != nil {
				return nil, fmt.Errorf("line %d, variant %s: %w", variant.line, variant.name, err)
			}
		}
	}
	return plan, nil
}

// readInputs spares reading a dataset again for each variant. Its keys are what else they read.
type readInputs map[[3]string]*inputs.Inputs

// addRuns plans a variant's runs on a dataset.
func (p planner) addRuns(plan *Plan, dataset string, files Files, variant entry[variantEntry], read readInputs) error {
	names, err := match("dataset", plan.Datasets, variant.value.Datasets)
	if err != nil || !slices.Contains(names, dataset) {
		return err
	}
	run := Run{Format: saved.Format, Dataset: dataset, Variant: variant.name, Files: files}
	for _, path := range []*string{&run.Files.Train, &run.Files.Dev, &run.Files.Test} {
		*path = locate(p.Root, *path, dataset)
	}
	if err := p.choose(&run, variant.value.Flags); err != nil {
		return err
	}
	base, err := inputs.ReadBase(run.Files.Init)
	if err != nil {
		return err
	}
	run.Flags = config.Merge(base.Settings(), run.Flags)
	if p.fullLattice {
		run.keepFullLattice()
	}
	cfg, err := config.Resolve(base.Settings(), run.Flags)
	if err != nil {
		return err
	}
	key := [3]string{run.Files.AuxWords, run.Files.Init, cfg.Lang}
	if read[key] == nil || cfg.Aux == "" && run.Files.AuxWords != "" {
		read[key], err = run.Files.read(cfg, base, false)
		if err != nil {
			return err
		}
	}
	return p.addSizesAndSeeds(plan, run, read[key])
}

func (p planner) addSizesAndSeeds(plan *Plan, template Run, in *inputs.Inputs) error {
	seeds := p.file.Seeds
	seeded := template.Config().IsNetwork()
	if !seeded {
		seeds = []int{0}
	}
	for _, size := range plan.Sizes {
		if size > len(in.Train.Rows) {
			return fmt.Errorf("size %d is more than the %d training rows of %s", size, len(in.Train.Rows), template.Dataset)
		}
		for _, seed := range seeds {
			run := template
			run.Size = size
			run.Seed = seed
			if seeded {
				run.Flags = config.Overlay(run.Flags, config.Pick(config.Config{Seed: seed}, "seed"))
			}
			if size > 0 {
				run.Flags = config.Overlay(run.Flags, config.Pick(config.Config{Rows: size}, "rows"))
			}
			cfg, err := config.Resolve(in.Base.Settings(), run.Flags)
			if err != nil {
				return err
			}
			run.Identity = in.Identity(cfg)
			plan.Runs = append(plan.Runs, run)
		}
	}
	return nil
}

// choose gives a run the grid's flags, then its variant's, then the overrides.
func (p planner) choose(run *Run, variantFlags map[string]string) error {
	if err := cmp.Or(p.lay(run, p.file.Flags), p.lay(run, variantFlags)); err != nil {
		return err
	}
	recipe, err := config.New(run.Flags.Values().Arch, "")
	if err != nil || !recipe.IsNetwork() {
		return err
	}
	return p.lay(run, p.Overrides)
}

// lay puts flags over a run's own.
func (p planner) lay(run *Run, flags map[string]string) error {
	if flags["seed"]+flags["rows"] != "" {
		return errors.New("give seeds and sizes as the grid's own lists, not as the flags seed and rows")
	}
	flags = maps.Clone(flags)
	for name, path := range map[string]*string{"aux-words": &run.Files.AuxWords, "init": &run.Files.Init} {
		if text, given := flags[name]; given {
			*path = locate(p.Root, text, run.Dataset)
			delete(flags, name)
		}
	}
	if flags["lang"] != "" {
		flags["lang"] = p.language(flags["lang"], run.Dataset)
	}
	layer, err := config.ParseChoices(flags)
	run.Flags = config.Overlay(run.Flags, layer)
	return err
}

// language returns the code or the path that a grid's lang stands for in a dataset.
func (p planner) language(text, dataset string) string {
	code, _, _ := strings.Cut(dataset, ".") // Datasets such as fin.N and fin.V share a language.
	lang := strings.NewReplacer(placeholder, dataset, "{lang}", code).Replace(text)
	switch {
	case lang == config.InheritedLang, g2p.BuiltIn(lang) && strings.HasSuffix(lang, p.rulesSuffix):
		return lang
	case g2p.BuiltIn(lang):
		return lang + p.rulesSuffix
	}
	return resolve(p.Root, lang)
}

// parseSize reads a number of rows, or "all" as 0.
func parseSize(text string) (int, error) {
	size, err := strconv.Atoi(text)
	if text != "all" && (err != nil || size < 1) {
		return 0, fmt.Errorf("the size %q is neither a number of rows nor all", text)
	}
	return size, nil
}
