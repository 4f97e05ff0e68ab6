package grid

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/flexion/flexion/pipeline/config"
)

func (f file) checkRepeats() error {
	const most = 100
	if f.Folds < 0 || f.Folds == 1 || f.Folds > most || f.Draws < 0 || f.Draws > most {
		return fmt.Errorf("folds must be from 2 to %d, and draws from 1 to %d", most, most)
	}
	hasSize := func(sizes []string) bool {
		return slices.ContainsFunc(sizes, func(size string) bool { return size != "all" })
	}
	if f.Draws > 1 && !hasSize(f.Sizes) && !slices.ContainsFunc(f.Variants, func(v entry[variantEntry]) bool { return hasSize(v.value.Sizes) }) {
		return errors.New("draws needs sizes, the numbers of rows to draw")
	}
	return nil
}

// sizes returns a variant's.
func (p planner) sizes(v variantEntry) (sizes []int, err error) {
	texts := p.file.Sizes
	if p.Sizes != nil {
		texts = p.Sizes
	} else if v.Sizes != nil {
		texts = v.Sizes
	}
	for _, text := range texts {
		size, err := parseSize(text)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, distinct("size", sizes)
}

// parseSize reads a number of rows, or "all" as 0.
func parseSize(text string) (int, error) {
	size, err := strconv.Atoi(text)
	if text != "all" && (err != nil || size < 1) {
		return 0, fmt.Errorf("the size %q is neither a number of rows nor all", text)
	}
	return size, nil
}

// repeats returns a run for each size, seed, draw and fold, in that order. Reports rely on the order
// to pair the runs of a variant that has no seeds with those of one that has.
func (p planner) repeats(template Run, sizes []int) (runs []Run) {
	seeds := p.file.Seeds
	seeded := isNetwork(template.Flags)
	if !seeded {
		seeds = []int{0}
	}
	for _, size := range sizes {
		draws := p.file.Draws
		if size == 0 {
			draws = 1
		}
		for _, seed := range seeds {
			for draw := range max(draws, 1) {
				for fold := range max(p.file.Folds, 1) {
					runs = append(runs, template.with(config.Config{Rows: size, Seed: seed, Draw: draw + 1, Fold: fold + 1, Folds: p.file.Folds}, seeded))
				}
			}
		}
	}
	return runs
}

// with returns a run for one repeat. The first draw is the default, so a grid can gain draws and keep its runs.
func (r Run) with(repeat config.Config, seeded bool) Run {
	var names []string
	if seeded {
		names = append(names, "seed")
	}
	if repeat.Rows > 0 {
		names = append(names, "rows")
	}
	if repeat.Draw > 1 {
		names = append(names, "draw")
	}
	if repeat.Folds > 0 {
		names = append(names, "fold", "folds")
	}
	r.Size = repeat.Rows
	r.Seed = repeat.Seed
	r.Flags = config.Overlay(r.Flags, config.Pick(repeat, names...))
	return r
}
