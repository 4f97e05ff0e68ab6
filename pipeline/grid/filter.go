package grid

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Filter picks runs. Each list holds patterns, and an empty one picks all.
type Filter struct{ Datasets, Variants, Sizes, Seeds []string }

// SizeName is a size as a grid writes it.
func SizeName(size int) string {
	if size == 0 {
		return "all"
	}
	return strconv.Itoa(size)
}

// Select returns the part of the plan that the filter picks.
func (p *Plan) Select(f Filter) (*Plan, error) {
	var sizes, seeds []string
	for _, size := range p.Sizes {
		sizes = append(sizes, SizeName(size))
	}
	for _, r := range p.Runs {
		if seed := strconv.Itoa(r.Seed); !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	part := *p
	var errs [4]error
	part.Datasets, errs[0] = match("dataset", p.Datasets, f.Datasets)
	part.Whole = len(p.Datasets)
	columns := slices.Clone(p.Variants)
	for _, published := range p.Published {
		columns = append(columns, published.Name)
	}
	columns, errs[1] = match("variant", columns, f.Variants)
	part.Variants = slices.DeleteFunc(slices.Clone(p.Variants), func(name string) bool { return !slices.Contains(columns, name) })
	part.Published = slices.DeleteFunc(slices.Clone(p.Published), func(other Published) bool { return !slices.Contains(columns, other.Name) })
	sizes, errs[2] = match("size", sizes, f.Sizes)
	seeds, errs[3] = match("seed", seeds, f.Seeds)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	part.Sizes = slices.DeleteFunc(slices.Clone(p.Sizes), func(size int) bool { return !slices.Contains(sizes, SizeName(size)) })
	isChosen := func(dataset string) bool { return slices.Contains(part.Datasets, dataset) }
	part.Runs = slices.DeleteFunc(slices.Clone(p.Runs), func(r Run) bool {
		return !slices.ContainsFunc(r.Datasets(), isChosen) || !slices.Contains(part.Variants, r.Variant) ||
			!slices.Contains(part.Sizes, r.Size) || r.Seeded() && !slices.Contains(seeds, strconv.Itoa(r.Seed))
	})
	if len(part.Runs) == 0 {
		return nil, errors.New("no run passes all the filters")
	}
	return &part, nil
}

// match returns the names that some pattern matches, or all if there is no pattern.
func match(kind string, names, patterns []string) ([]string, error) {
	matches := func(pattern, name string) bool {
		// A slash is an ordinary character in a name.
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\n"), strings.ReplaceAll(name, "/", "\n"))
		return matched || pattern == name
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
			return nil, fmt.Errorf("no %s matches %q", kind, pattern)
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
	}), nil
}
