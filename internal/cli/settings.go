package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
)

// recipeFlags declares a flag for each setting. The function it returns lays those that were given
// over the chosen recipe.
func recipeFlags(flags *pflag.FlagSet) func() (config.Config, error) {
	var given config.Config
	for _, s := range given.Settings() {
		switch value := s.Value.Addr().Interface().(type) {
		case *string:
			flags.StringVar(value, s.Name, "", s.Help)
		case *int:
			flags.IntVar(value, s.Name, 0, s.Help)
		case *float64:
			flags.Float64Var(value, s.Name, 0, s.Help)
		case *bool:
			flags.BoolVar(value, s.Name, false, s.Help)
		}
	}
	return func() (config.Config, error) {
		cfg, err := config.New(given.Arch, given.Preset)
		if err != nil {
			return cfg, err
		}
		settings := cfg.Settings()
		for i, s := range given.Settings() {
			if !flags.Changed(s.Name) {
				continue
			}
			if err := s.AppliesTo(cfg.Arch); err != nil {
				return cfg, err
			}
			settings[i].Value.Set(s.Value)
		}
		return cfg, cfg.Check()
	}
}

// applyConfigFile sets the flags that a YAML file names, unless the command line has.
func applyConfigFile(flags *pflag.FlagSet, path string) error {
	f, err := data.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	// Nodes keep values as typed, so that a file called 007 or no stays one.
	var values map[string]yaml.Node
	if err := yaml.NewDecoder(f).Decode(&values); err != nil && err != io.EOF {
		return fmt.Errorf("%s: %s", path, oneLine(err))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		node := values[name]
		switch {
		case flags.Lookup(name) == nil || name == "config" || name == "help":
			return fmt.Errorf("%s:%d: unknown setting %q", path, node.Line, name)
		case node.Kind != yaml.ScalarNode:
			return fmt.Errorf("%s:%d: %s needs a single value", path, node.Line, name)
		case !flags.Changed(name):
			if err := flags.Set(name, node.Value); err != nil {
				return fmt.Errorf("%s:%d: %w", path, node.Line, err)
			}
		}
	}
	return nil
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }
