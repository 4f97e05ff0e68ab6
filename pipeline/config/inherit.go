package config

import (
	"errors"
	"fmt"
)

// shape are the settings that a finetuned model shares with the one that it starts from.
var shape = []string{"arch", "width", "hidden", "layers", "heads", "ensemble", "phonology"}

// InheritedLang is the --lang that stands for the rules inside the model that is finetuned.
const InheritedLang = "inherited"

// Bequeath adds what finetuning this model implies to values for [Parse], where they are silent.
func (c Config) Bequeath(values map[string]string) {
	for _, name := range append([]string{"preset"}, shape...) {
		if s, _ := c.Setting(name); values[name] == "" && !s.Value.IsZero() && (values["arch"] == "" || values["arch"] == c.Arch) {
			values[name] = fmt.Sprint(s.Value)
		}
	}
	if c.Phonology != "" && values["lang"] == "" {
		values["lang"] = InheritedLang
	}
}

// Inherit returns the recipe for finetuning base, or an error if it is of another shape.
func (c Config) Inherit(base Config) (Config, error) {
	if base.Arch == Rules {
		return c, errors.New("rules have no weights to finetune")
	}
	if c.Hidden == Auto {
		c.Hidden = base.Hidden
	}
	for _, name := range shape {
		ours, _ := c.Setting(name)
		if theirs, _ := base.Setting(name); !ours.Value.Equal(theirs.Value) {
			return c, fmt.Errorf("it has --%s %q, which finetuning cannot change to %q", name, fmt.Sprint(theirs.Value), fmt.Sprint(ours.Value))
		}
	}
	return c, nil
}
