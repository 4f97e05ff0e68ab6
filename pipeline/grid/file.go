// Package grid turns a grid file into runs, and keeps the folder that holds them.
package grid

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flexion/flexion/pipeline/data"
)

// file is a grid as written.
type file struct {
	Title     string                                 `yaml:"title"`
	Data      string                                 `yaml:"data"`
	Datasets  []datasetEntry                         `yaml:"datasets"`
	Flags     map[string]string                      `yaml:"flags"`
	Variants  ordered[variantEntry]                  `yaml:"variants"`
	Seeds     []int                                  `yaml:"seeds"`
	Sizes     []string                               `yaml:"sizes"`
	Baseline  string                                 `yaml:"baseline"`
	Published ordered[map[string]map[string]float64] `yaml:"published"`
}

// datasetEntry stands for one dataset or, if its paths hold {name}, for several.
type datasetEntry struct {
	Name    string   `yaml:"name"`
	Names   []string `yaml:"names"`
	Train   string   `yaml:"train"`
	Dev     string   `yaml:"dev"`
	Test    string   `yaml:"test"`
	Columns string   `yaml:"columns"`
	Example bool     `yaml:"example"`
}

type variantEntry struct {
	Datasets []string          `yaml:"datasets"` // patterns of the names it runs on; all if empty
	Flags    map[string]string `yaml:",inline"`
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
	f, err := data.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	decoder := yaml.NewDecoder(f)
	decoder.KnownFields(true)
	if err := decoder.Decode(value); err != nil && err != io.EOF {
		// Keep the first error, without the names of Go's types.
		text, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n  "), "\n")
		if key, _, unknown := strings.Cut(text, " not found in type"); unknown {
			text = strings.Replace(key, "field", "unknown key", 1)
		} else if found, _, misplaced := strings.Cut(text, " into "); misplaced {
			text = strings.Replace(found, "cannot unmarshal !!", "unexpected ", 1)
		}
		return fmt.Errorf("%s: %s", path, strings.TrimPrefix(text, "yaml: "))
	}
	return nil
}
