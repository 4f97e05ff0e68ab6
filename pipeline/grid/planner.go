package grid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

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
}

func (p planner) plan() (*Plan, error) {
	plan := &Plan{Format: saved.Format, Title: p.file.Title, Baseline: p.file.Baseline, Defaults: p.Defaults, Overrides: p.Overrides}
	var members []member
	for _, entry := range p.file.Datasets {
		found, err := entry.members(p.Root, p.file.Lookups)
		if err != nil {
			return nil, err
		}
		members = append(members, found...)
	}
	for _, m := range members {
		plan.Datasets = append(plan.Datasets, m.name)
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
	for _, variant := range p.file.Variants {
		if err := p.addVariant(plan, members, variant); err != nil {
			return nil, fmt.Errorf("line %d, variant %s: %w", variant.line, variant.name, err)
		}
	}
	plan.sortByDataset()
	return plan, nil
}

func (p planner) addVariant(plan *Plan, all []member, variant entry[variantEntry]) error {
	groups, err := variant.value.groups(plan.Datasets, all)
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
	if count := len(plan.Runs) + len(groups)*len(trials)*len(plan.Sizes)*len(p.file.Seeds); count > MaxRuns {
		return fmt.Errorf("the grid has at least %d runs; the limit is %d", count, MaxRuns)
	}
	for _, group := range groups {
		for _, t := range trials {
			run, err := p.newRun(group, variant, t)
			if err != nil {
				return err
			}
			plan.Runs = append(plan.Runs, p.sizesAndSeeds(run, plan.Sizes)...)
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
		run.Files, err = p.joinFiles(group)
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
	return run, p.choose(&run, group[0], t.flags, variant.value.Flags)
}

func (p planner) files(m member) Files {
	f := m.files
	for _, path := range []*string{&f.Train, &f.Dev, &f.Test} {
		*path = m.locate(p.Root, *path)
	}
	return f
}

func (p planner) joinFiles(group []member) (joined Files, err error) {
	var languages []LanguageFiles
	for i, m := range group {
		f := p.files(m)
		languages = append(languages, LanguageFiles{m.name, f.Train, f.Dev, f.Test})
		f.Train, f.Dev, f.Test = "", "", ""
		if f.Example || strings.Contains(m.name, "=") || i > 0 && !reflect.DeepEqual(f, joined) {
			return joined, fmt.Errorf("%s cannot join the others: each needs files that are read in the same way, and a name without =", m.name)
		}
		joined = f
	}
	joined.Languages = languages
	return joined, nil
}

func (p planner) sizesAndSeeds(template Run, sizes []int) (runs []Run) {
	seeds := p.file.Seeds
	seeded := isNetwork(template.Flags)
	if !seeded {
		seeds = []int{0}
	}
	for _, size := range sizes {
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
			runs = append(runs, run)
		}
	}
	return runs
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
	if err != nil || run.Files.Init != "" { // Its other settings are those of a model that is yet to be read.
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
		return errors.New("give seeds and sizes as the grid's own lists, not as the flags seed and rows")
	}
	flags = maps.Clone(flags)
	for name, text := range flags {
		if run.Files.Languages != nil && placeholder.MatchString(text) {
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

// parseSize reads a number of rows, or "all" as 0.
func parseSize(text string) (int, error) {
	size, err := strconv.Atoi(text)
	if text != "all" && (err != nil || size < 1) {
		return 0, fmt.Errorf("the size %q is neither a number of rows nor all", text)
	}
	return size, nil
}
