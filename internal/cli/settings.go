package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v4"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/grid"
)

// settingFlags declares a flag for each setting. The function it returns lists those that were given.
func settingFlags(flags *pflag.FlagSet) func() map[string]string {
	settings := new(config.Config).Settings()
	for _, s := range settings {
		help := s.Help
		if s.Name == "arch" || s.Name == "preset" {
			help += ": " + strings.Join(s.Values(), ", ")
		}
		switch value := s.Value.Addr().Interface().(type) {
		case *string:
			flags.StringVar(value, s.Name, "", help)
		case *int:
			flags.IntVar(value, s.Name, 0, help)
		case *float64:
			flags.Float64Var(value, s.Name, 0, help)
		case *bool:
			flags.BoolVar(value, s.Name, false, help)
		}
		_ = flags.SetAnnotation(s.Name, valuesKey, s.Values())
	}
	return func() map[string]string {
		given := map[string]string{}
		for _, s := range settings {
			if flags.Changed(s.Name) {
				given[s.Name] = flags.Lookup(s.Name).Value.String()
			}
		}
		return given
	}
}

// readConfigFile returns the settings in a YAML file of flags, if a path is given. It sets the file's
// other flags, unless the command line has.
func readConfigFile(path string, flags *pflag.FlagSet) (map[string]string, error) {
	if path == "" {
		return nil, nil
	}
	// Nodes keep values as typed, so that a file called 007 or no stays one.
	var nodes map[string]yaml.Node
	if err := grid.DecodeYAML(path, &nodes); err != nil {
		return nil, err
	}
	var settings config.Choices
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		node := nodes[name]
		_, isSetting := new(config.Config).Setting(name)
		var err error
		switch {
		case flags.Lookup(name) == nil || name == "config" || name == "help":
			err = fault.Input.Errorf("unknown setting %q", name)
		case node.Kind != yaml.ScalarNode:
			err = fault.Input.Errorf("%s needs a single value", name)
		case isSetting:
			err = settings.Parse(name, node.Value)
		case !flags.Changed(name):
			err = flags.Set(name, node.Value)
		}
		if err != nil {
			return nil, fault.Input.At(fault.At(path, node.Line), "%w", err)
		}
	}
	return settings.Texts(), nil
}
