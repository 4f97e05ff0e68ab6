package grid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
)

// planner lists a grid's runs. It reads none of their files.
type planner struct {
	Options
	migrate.Defaults
	file file
	// members are all the datasets, with the helpers.
	members []member
}

func (p planner) plan() (*Plan, error) {
	plan := &Plan{Format: saved.Format, Title: p.file.Title, Baseline: p.file.Baseline, Defaults: p.Defaults, Overrides: p.Overrides}
	plan.Lookups = p.file.Lookups
	for _, entry := range p.file.Datasets {
		found, err := entry.members(p.Root, p.file)
		if err != nil {
			return nil, err
		}
		p.members = append(p.members, found...)
		for _, m := range found {
			if !entry.Helper {
				plan.Datasets = append(plan.Datasets, m.name)
			}
		}
	}
	for _, variant := range p.file.Variants {
		plan.Variants = append(plan.Variants, variant.name)
		sizes, err := p.sizes(variant.value)
		if err != nil {
			return nil, err
		}
		for _, size := range sizes {
			if !slices.Contains(plan.Sizes, size) {
				plan.Sizes = append(plan.Sizes, size)
			}
		}
	}
	if err := p.addOthers(plan); err != nil {
		return nil, err
	}
	if err := cmp.Or(plan.check(), distinct("seed", p.file.Seeds), p.file.checkRepeats()); err != nil {
		return nil, err
	}
	for _, variant := range p.file.Variants {
		if err := p.addVariant(plan, variant); err != nil {
			return nil, fmt.Errorf("line %d, variant %s: %w", variant.line, variant.name, err)
		}
	}
	plan.sortByDataset()
	return plan, nil
}

func (p planner) addVariant(plan *Plan, variant entry[variantEntry]) error {
	groups, err := variant.value.groups(plan.Datasets, p.members)
	if err != nil {
		return err
	}
	flags := sweep{}
	maps.Copy(flags, p.file.Flags)
	maps.Copy(flags, variant.value.Flags)
	for name := range p.Overrides { // They leave nothing to sweep.
		if v := flags[name]; v.span != nil || len(v.list) > 1 {
			delete(flags, name)
		}
	}
	trials, err := flags.trials(variant.value.Trials)
	if err != nil {
		return err
	}
	sizes, _ := p.sizes(variant.value) // They have been checked.
	repeats := len(sizes) * len(p.file.Seeds) * max(p.file.Folds, 1) * max(p.file.Draws, 1)
	if count := len(plan.Runs) + len(groups)*len(trials)*repeats; count > MaxRuns {
		return fmt.Errorf("the grid has at least %d runs; the limit is %d", count, MaxRuns)
	}
	starts, err := newStarts(plan.Runs, variant.value.From)
	if err != nil {
		return err
	}
	for _, group := range groups {
		for _, t := range trials {
			template, err := p.newRun(group, variant, t)
			if err != nil {
				return err
			}
			for _, run := range p.repeats(template, sizes) {
				if err := starts.link(&run); err != nil {
					return err
				}
				plan.Runs = append(plan.Runs, run)
			}
		}
	}
	return nil
}

// groups returns the datasets of each of a variant's models.
func (v variantEntry) groups(names []string, all []member) (groups [][]member, err error) {
	names, err = match("dataset", names, v.Datasets)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(m member) bool { return !slices.Contains(names, m.name) })
	if v.Together {
		return [][]member{chosen}, nil
	}
	return slices.Collect(slices.Chunk(chosen, 1)), nil
}

func (p planner) newRun(group []member, variant entry[variantEntry], t trial) (run Run, err error) {
	run = Run{Format: saved.Format, Dataset: group[0].name, Variant: variant.name, Trial: t.name, Files: p.files(group[0])}
	if len(group) > 1 {
		run.Dataset = together
	}
	if len(group) > 1 || variant.value.Helpers != nil {
		run.Files, err = p.joinFiles(group, variant.value.Helpers)
	}
	if variant.value.From != "" {
		run.From = new(Run) // Each of its repeats is linked to a run of its own.
	}
	if err != nil {
		return run, err
	}
	if t.name != "" && !run.Files.haveDev() {
		return run, fmt.Errorf("a sweep is chosen on dev, and %s has no dev file", run.Dataset)
	}
	if len(url.PathEscape(t.name)) > longestName {
		return run, fmt.Errorf("the trial %s is too long to name a folder; sweep fewer flags", t.name)
	}
	run.IsStart = slices.ContainsFunc(p.file.Variants, func(other entry[variantEntry]) bool { return other.value.From == variant.name })
	return run, p.choose(&run, group[0], t.flags, variant.value.Flags)
}

func (p planner) files(m member) Files {
	f := m.files
	for _, path := range []*string{&f.Train, &f.Dev, &f.Test} {
		*path = m.locate(p.Root, *path)
	}
	return f
}

func isNetwork(flags config.Choices) bool {
	recipe, err := config.New(flags.Values().Arch, "")
	return err == nil && recipe.IsNetwork()
}

// choose gives a run the grid's flags, then its variant's, then the overrides. flags are those of the first two together.
func (p planner) choose(run *Run, m member, flags map[string]string, ofVariant sweep) error {
	gridFlags, variantFlags := maps.Clone(flags), maps.Clone(flags)
	isVariants := func(name, _ string) bool { _, given := ofVariant[name]; return given }
	maps.DeleteFunc(gridFlags, isVariants)
	maps.DeleteFunc(variantFlags, func(name, _ string) bool { return !isVariants(name, "") })
	err := cmp.Or(p.lay(run, m, gridFlags), p.lay(run, m, variantFlags))
	if err == nil && isNetwork(run.Flags) {
		err = p.lay(run, m, p.Overrides)
	}
	if err != nil || run.Files.Init != "" || run.From != nil { // Its other settings are those of a model that is yet to be read.
		return err
	}
	if _, err := config.Resolve(nil, run.Flags); err != nil {
		return err
	}
	run.Flags = p.Apply(run.Flags)
	return nil
}

// lay puts flags over a run's own.
func (p planner) lay(run *Run, m member, flags map[string]string) error {
	if flags["seed"]+flags["rows"] != "" {
		return errors.New("give seeds and sizes as the grid's own lists, not as the flags seed and rows; --resize replaces the sizes")
	}
	if flags["fold"]+flags["folds"]+flags["draw"] != "" {
		return errors.New("give folds and draws for the whole grid, not as flags")
	}
	flags = maps.Clone(flags)
	for name, text := range flags {
		if len(run.Datasets()) > 1 && placeholder.MatchString(text) {
			return fmt.Errorf("%s has a placeholder, which has no one value in a model of several datasets", name)
		}
	}
	if flags["text"] != "" {
		flags["evidence"] = "true"
	}
	for name, path := range map[string]*string{"aux-words": &run.Files.AuxWords, "text": &run.Files.Text, "init": &run.Files.Init} {
		if text, given := flags[name]; given {
			*path = m.locate(p.Root, text)
			delete(flags, name)
		}
	}
	if flags["lang"] != "" {
		flags["lang"] = p.language(m.fill(flags["lang"]))
	}
	layer, err := config.ParseChoices(flags)
	run.Flags = config.Overlay(run.Flags, layer)
	return err
}

// language returns the code or the path that a grid's lang stands for.
func (p planner) language(lang string) string {
	if g2p.BuiltIn(lang) || lang == config.InheritedLang {
		return lang
	}
	return resolve(p.Root, lang)
}
