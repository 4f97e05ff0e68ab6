package grid

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
)

// joinFiles returns the files of one model for some datasets and their helpers. No dataset helps itself.
func (p planner) joinFiles(group []member, helpers ordered[float64]) (joined Files, err error) {
	weights := map[string]float64{}
	group = slices.Clone(group)
	for _, helper := range helpers {
		isNamed := func(m member) bool { return m.name == helper.name }
		at := slices.IndexFunc(p.members, isNamed)
		if at < 0 || !(0 < helper.value && helper.value <= dataset.MaxWeight) {
			return joined, fmt.Errorf("the helper %s must be one of the datasets, with a weight above 0 and up to %d", helper.name, dataset.MaxWeight)
		}
		if !slices.ContainsFunc(group, isNamed) {
			group = append(group, p.members[at])
			weights[helper.name] = helper.value
		}
	}
	if len(group) == 1 {
		return p.files(group[0]), nil
	}
	var languages []LanguageFiles
	for i, m := range group {
		f := p.files(m)
		if weights[m.name] > 0 {
			f.Dev, f.Test = "", ""
		}
		languages = append(languages, LanguageFiles{m.name, f.Train, f.Dev, f.Test, weights[m.name]})
		f.Train, f.Dev, f.Test = "", "", ""
		if f.Example || strings.Contains(m.name, "=") || i > 0 && !reflect.DeepEqual(f, joined) {
			return joined, fmt.Errorf("%s cannot join the others: each needs files that are read in the same way, and a name without =", m.name)
		}
		joined = f
	}
	joined.Languages = languages
	return joined, nil
}

// starts are the runs of a variant that another finetunes, by what they repeat.
type starts map[string][]Run

func repeatOf(r Run) string {
	given := r.Flags.Values()
	return fmt.Sprint(r.Seed, given.Draw, given.Fold)
}

// newStarts returns nil if no variant is named.
func newStarts(planned []Run, variant string) (starts, error) {
	if variant == "" {
		return nil, nil
	}
	s := starts{}
	for _, r := range planned {
		if r.Variant != variant {
			continue
		}
		if r.Trial != "" || !r.Seeded() {
			return nil, fmt.Errorf("%s cannot be finetuned: it must train a network, and be no sweep", variant)
		}
		s[repeatOf(r)] = append(s[repeatOf(r)], r)
	}
	if len(s) == 0 {
		return nil, fmt.Errorf("from must name a variant above this one, which %q is not", variant)
	}
	return s, nil
}

// link gives a run the one that it starts from. That has the same seed and fold and, where
// there is a choice, the same draw, dataset and size.
func (s starts) link(r *Run) error {
	if s == nil {
		return nil
	}
	if r.Files.Init != "" {
		return errors.New("give from or init, not both")
	}
	found := s[repeatOf(*r)]
	if found == nil { // They train on all rows, and so have one draw.
		found = s[fmt.Sprint(r.Seed, 0, r.Flags.Values().Fold)]
	}
	found = prefer(found, func(start Run) bool { return slices.Contains(start.Datasets(), r.Datasets()[0]) })
	found = prefer(found, func(start Run) bool { return start.Size == r.Size })
	if len(found) != 1 {
		return fmt.Errorf("%s could start from %d runs; the other variant needs the same datasets and sizes, or only one of each", r.Name(), len(found))
	}
	r.From = new(found[0])
	if slices.Contains(r.From.Datasets(), r.Datasets()[0]) && r.From.Size != r.Size {
		return fmt.Errorf("%s would start from a run on other rows of its own dataset; give both variants the same sizes", r.Name())
	}
	if r.From.Flags.Has("lang") && !r.Flags.Has("lang") {
		r.Flags = config.Overlay(r.Flags, config.Pick(r.From.Flags.Values(), "lang"))
	}
	return nil
}

// prefer returns the runs that pass a test, or all if none does.
func prefer(runs []Run, passes func(Run) bool) []Run {
	if !slices.ContainsFunc(runs, passes) {
		return runs
	}
	return slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return !passes(r) })
}

// base returns the model that a run finetunes, or nil. One that is yet to be trained has only its
// settings, and is identified by its run.
func (r Run) base() (*inputs.Base, error) {
	if r.From == nil {
		return inputs.ReadBase(r.Files.Init)
	}
	in, cfg, err := r.From.Read()
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256(fmt.Append(nil, in.Request(cfg)))
	return &inputs.Base{Model: &saved.Model{File: new(saved.File), Config: cfg.Fit(in.Size(cfg))}, SHA256: fmt.Sprintf("%x", hash)}, nil
}

// Generation counts the runs that must be done before it, each from the last.
func (r Run) Generation() int {
	if r.From == nil {
		return 0
	}
	return 1 + r.From.Generation()
}
