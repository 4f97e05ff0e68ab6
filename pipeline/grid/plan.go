package grid

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/migrate"
)

// MaxRuns is the most runs in a grid.
const MaxRuns = 100_000

// Plan is a grid with its patterns resolved.
type Plan struct {
	Format    int                          `json:"format"`
	Title     string                       `json:"title"`
	Datasets  []string                     `json:"datasets"`
	Variants  []string                     `json:"variants"`
	Sizes     []int                        `json:"sizes"` // 0 is the whole training file
	Baseline  string                       `json:"baseline,omitempty"`
	Published []Published                  `json:"published,omitempty"`
	Overrides map[string]string            `json:"overrides,omitempty"`
	Lookups   map[string]map[string]string `json:"lookups,omitempty"` // by placeholder, then by dataset
	// Whole is the number of datasets before any filter.
	Whole int `json:"-"`
	migrate.Defaults
	Runs []Run `json:"runs"`
}

// sortByDataset lets each dataset's runs be read, and finished, together.
func (p *Plan) sortByDataset() {
	places := map[string]int{}
	for i, name := range p.Datasets {
		places[name] = i
	}
	slices.SortStableFunc(p.Runs, func(a, b Run) int { return places[a.Datasets()[0]] - places[b.Datasets()[0]] })
}

// longestName is that of a folder, in bytes.
const longestName = 255

func (p *Plan) check() error {
	if err := cmp.Or(distinct("dataset", p.Datasets), distinct("variant", p.Variants), distinct("size", p.Sizes)); err != nil {
		return err
	}
	for _, name := range slices.Concat(p.Datasets, p.Variants) {
		if strings.Trim(name, ". ") == "" || len(url.PathEscape(name)) > longestName || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("%q cannot name a folder", name)
		}
	}
	if p.Baseline != "" && !slices.Contains(p.Variants, p.Baseline) {
		return fmt.Errorf("the baseline %q is not a variant", p.Baseline)
	}
	for _, published := range p.Published {
		for split, figures := range published.Accuracy {
			if split != "dev" && split != "test" {
				return fmt.Errorf("published %s: unknown key %s; give dev or test", published.Name, split)
			}
			for name := range figures {
				if name != Average && !slices.Contains(p.Datasets, name) {
					return fmt.Errorf("published %s: %q is not a dataset", published.Name, name)
				}
			}
		}
	}
	return nil
}

func distinct[T comparable](kind string, items []T) error {
	if len(items) == 0 {
		return fmt.Errorf("the grid has no %ss", kind)
	}
	seen := map[T]bool{}
	for _, item := range items {
		if seen[item] {
			return fmt.Errorf("the %s %v is given twice", kind, item)
		}
		seen[item] = true
	}
	return nil
}
