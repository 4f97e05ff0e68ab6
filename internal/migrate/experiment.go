package migrate

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// Defaults are those of earlier releases that an experiment keeps, so that its runs stay alike.
type Defaults struct {
	FullLattice bool `json:"full_lattice,omitempty"`
	FirstRules  bool `json:"format1_rules,omitempty"` // of the built-in languages
}

// Of returns the defaults of a plan that was saved with some, and whose runs have some flags.
func (d Defaults) Of(format int, runs []config.Choices) Defaults {
	for _, flags := range runs {
		d.FirstRules = d.FirstRules || format == 2 && strings.HasSuffix(flags.Values().Lang, g2p.FirstRules)
	}
	return Defaults{FullLattice: d.FullLattice || format < 3, FirstRules: d.FirstRules || format < 2}
}

// Apply adds to a run's flags what the defaults call for.
func (d Defaults) Apply(flags config.Choices) config.Choices {
	cfg, err := config.Resolve(nil, flags)
	if err != nil {
		return flags
	}
	if old := withDesign(cfg); d.FullLattice && old.Design != "" {
		flags = config.Overlay(flags, config.Pick(old, "design"))
	}
	if cfg.Lang = withFirstRules(cfg.Lang); d.FirstRules && cfg.Lang != "" {
		flags = config.Overlay(flags, config.Pick(cfg, "lang"))
	}
	return flags
}

// Run brings the record of a grid's run up to date. One of format 1 names no format.
func Run(format int, flags *config.Choices, id config.Identity) {
	if format < 5 {
		*flags = Defaults{}.Of(format, nil).Apply(*flags)
		Identity(id)
	}
}

// Lemmas finds those of each split of a result from before format 5, in the predictions beside it.
func Lemmas(format int, dir string, outcomes map[string]eval.Outcomes, lemmas *map[string]eval.Lemmas) {
	if format >= 5 {
		return
	}
	*lemmas = map[string]eval.Lemmas{}
	for split := range outcomes {
		if table, err := dataset.ReadFile(filepath.Join(dir, split+".tsv"), dataset.Hints{Options: dataset.Options{Literal: true}}); err == nil {
			(*lemmas)[split] = eval.NewGold(table, true).Lemmas()
		}
	}
}

// Plots lists those in an experiment's own folder for them as Flexion's. Format 1 kept no such list.
func Plots(dir string) error {
	ledger := files.Ledger(dir)
	if ledger.Exists() {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if ending := filepath.Ext(entry.Name()); ending == ".svg" || ending == ".pdf" {
			if err := ledger.Adopt(entry.Name()); err != nil {
				return err
			}
		}
	}
	return nil
}

// LacksAutomaticSettings reports whether a run's record has what was asked for, and not what was made of that.
func LacksAutomaticSettings(format int) bool { return format <= 1 }
