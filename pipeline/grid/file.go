// Package grid turns a grid file into runs, and keeps the folder that holds them.
package grid

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// file is a grid as written.
type file struct {
	Title     string                                `yaml:"title"`
	Data      string                                `yaml:"data"`
	Datasets  []datasetEntry                        `yaml:"datasets"`
	Lookups   map[string]map[string]string          `yaml:"lookups"` // by placeholder, then by dataset
	Flags     sweep                                 `yaml:"flags"`
	Variants  ordered[variantEntry]                 `yaml:"variants"`
	Seeds     []int                                 `yaml:"seeds"`
	Sizes     []string                              `yaml:"sizes"`
	Folds     int                                   `yaml:"folds"`
	Draws     int                                   `yaml:"draws"`
	Systems   ordered[map[string]string]            `yaml:"systems"` // the paths of their predictions, by split
	Baseline  string                                `yaml:"baseline"`
	Published ordered[map[string]map[string]figure] `yaml:"published"`
}

func (f *file) setDefaults(path string) {
	f.Title = cmp.Or(f.Title, stem(path))
	if f.Variants == nil {
		f.Variants = ordered[variantEntry]{{name: "default"}}
	}
	if f.Sizes == nil {
		f.Sizes = []string{"all"}
	}
	if f.Seeds == nil {
		f.Seeds = []int{1}
	}
}

type variantEntry struct {
	Datasets []string         `yaml:"datasets"` // patterns of the names it runs on; all if empty
	Together bool             `yaml:"together"` // One model learns all of those.
	Trials   int              `yaml:"trials"`   // the most that a sweep tries; all if 0
	Sizes    []string         `yaml:"sizes"`    // in the place of the grid's
	From     string           `yaml:"from"`     // the variant whose runs it finetunes
	Helpers  ordered[float64] `yaml:"helpers"`  // the weights of datasets that are only trained on
	Flags    sweep            `yaml:",inline"`
}

// ordered is a mapping that keeps its order, which is that of a report's columns.
type ordered[T any] []entry[T]

type entry[T any] struct {
	name  string
	line  int
	value T
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected names, each followed by a colon and its settings", node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry[T]{name: pair[0].Value, line: pair[0].Line}
		if slices.ContainsFunc(*o, func(other entry[T]) bool { return other.name == e.name }) {
			return fmt.Errorf("line %d: %q is given twice", e.line, e.name)
		}
		if err := pair[1].Decode(&e.value); err != nil {
			return err
		}
		*o = append(*o, e)
	}
	return nil
}

// DecodeYAML reads a YAML file that may have only the keys that value has.
func DecodeYAML(path string, value any) error {
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	decoder := yaml.NewDecoder(f)
	decoder.KnownFields(true)
	err = decoder.Decode(value)
	if err == nil || err == io.EOF {
		return nil
	}
	return fault.Input.At(fault.In(path), "%s", plainWords(err))
}

// plainWords returns the first of the decoder's errors, without the names of Go's types.
func plainWords(err error) string {
	text := strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n  ")
	text, _, _ = strings.Cut(text, "\n")
	if key, _, unknown := strings.Cut(text, " not found in type"); unknown {
		return strings.Replace(key, "field", "unknown key", 1)
	}
	if found, _, misplaced := strings.Cut(text, " into "); misplaced {
		return strings.Replace(found, "cannot unmarshal !!", "unexpected ", 1)
	}
	return strings.TrimPrefix(text, "yaml: ")
}
