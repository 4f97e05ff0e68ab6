package config

import (
	"fmt"

	"github.com/flexion/flexion/internal/fault"
)

// shape lists the settings that a finetuned model shares with the one that it starts from.
var shape = []string{"arch", "design", "width", "hidden", "layers", "heads", "ensemble", "phonology", "evidence"}

// Resolve works out a run's settings. From the lowest rank to the highest, they come from the
// recipe of the architecture or preset, from the base model that is finetuned, if there is one, and
// from each layer of choices in turn.
func Resolve(base *Config, layers ...Choices) (Config, error) {
	chosen := Merge(base, layers...)
	c, err := New(chosen.values.Arch, chosen.values.Preset)
	if err != nil {
		return c, err
	}
	chosen.applyTo(&c)
	for _, s := range c.Settings() {
		if chosen.Has(s.Name) && s.Applies() != nil {
			return c, s.Applies()
		}
	}
	if chosen.Has("frequency-power") && c.FrequencyPower == 0 {
		return c, fault.Setting.Errorf("%v cannot be 0; to leave the frequencies out, call their column skip in %v", fault.Option("frequency-power"), fault.Option("columns"))
	}
	if chosen.Has("epochs") && c.Steps > 0 {
		return c, fault.Setting.Errorf("give %v or %v, not both", fault.Option("epochs"), fault.Option("steps"))
	}
	return c.Complete(base)
}

// Merge returns all that [Resolve] lays over the recipe.
func Merge(base *Config, layers ...Choices) Choices {
	chosen := Overlay(layers...)
	return Overlay(inherited(base, chosen), chosen)
}

// inherited returns what finetuning a model implies. It is nothing if another architecture is
// chosen, which Complete then refuses.
func inherited(base *Config, chosen Choices) Choices {
	if base == nil || chosen.Has("arch") && chosen.values.Arch != base.Arch {
		return Choices{}
	}
	from := *base
	if from.Phonology != "" {
		from.Lang = InheritedLang
	}
	var names []string
	for _, name := range append([]string{"preset", "lang"}, shape...) {
		if !from.value(name).IsZero() {
			names = append(names, name)
		}
	}
	return Pick(from, names...)
}

// Complete checks a whole config, and that it suits the base model, if there is one. The zero Config
// stands for no choices at all.
func (c Config) Complete(base *Config) (Config, error) {
	if c == (Config{}) {
		return Resolve(base)
	}
	if err := c.Check(); err != nil || base == nil {
		return c, err
	}
	if !base.IsNetwork() {
		return c, fault.Model.Errorf("the model to finetune has no weights")
	}
	for _, name := range shape {
		ours, theirs := c.value(name), base.value(name)
		if ours.CanInt() && ours.Int() == Auto || name == "design" && ours.IsZero() {
			ours.Set(theirs)
		}
		if !ours.Equal(theirs) {
			return c, fault.Model.Errorf("the model to finetune has %v %q, which finetuning cannot change to %q",
				fault.Option(name), fmt.Sprint(theirs), fmt.Sprint(ours))
		}
	}
	return c, nil
}
