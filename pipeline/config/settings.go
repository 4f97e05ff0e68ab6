package config

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/internal/fault"
)

// Setting is a field of a [Config].
type Setting struct {
	Name, Help string
	Value      reflect.Value
	tag        reflect.StructTag
	config     *Config
}

// fields are those of a Config, in their order, without their values.
var fields = func() (all []Setting) {
	for field := range reflect.TypeFor[Config]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		all = append(all, Setting{Name: name, Help: field.Tag.Get("help"), tag: field.Tag})
	}
	return all
}()

func (c *Config) field(i int) Setting {
	s := fields[i]
	s.Value = reflect.ValueOf(c).Elem().Field(i)
	s.config = c
	return s
}

// Settings lists c's fields, through which they can be changed.
func (c *Config) Settings() []Setting {
	settings := make([]Setting, len(fields))
	for i := range fields {
		settings[i] = c.field(i)
	}
	return settings
}

// Setting looks a field up by its name.
func (c *Config) Setting(name string) (Setting, bool) {
	at := slices.IndexFunc(fields, func(s Setting) bool { return s.Name == name })
	if at < 0 {
		return Setting{}, false
	}
	return c.field(at), true
}

func (c *Config) value(name string) reflect.Value {
	s, _ := c.Setting(name)
	return s.Value
}

// Applies returns an error if the architecture, or another setting, leaves no use for this one.
func (s Setting) Applies() error {
	name, arch := fault.Option(s.Name), architectures[s.config.Arch]
	scope := s.tag.Get("for")
	if scope == "networks" && !arch.Network || scope == "own" && !slices.Contains(arch.Own, s.Name) {
		return fault.Setting.Errorf("%v does not apply to %v %s", name, fault.Option("arch"), s.config.Arch)
	}
	if other := s.tag.Get("unless"); other != "" && !s.config.value(other).IsZero() {
		return fault.Setting.Errorf("%v does not apply with %v", name, fault.Option(other))
	}
	for need := range strings.FieldsSeq(s.tag.Get("needs")) {
		other, wanted, exact := strings.Cut(need, "=")
		value := s.config.value(other)
		if exact && value.String() != wanted {
			return fault.Setting.Errorf("%v does not apply without %v %s", name, fault.Option(other), wanted)
		} else if value.IsZero() {
			return fault.Setting.Errorf("%v does not apply without %v", name, fault.Option(other))
		}
	}
	return nil
}

// Values lists all that the setting can be, if that is one of a few words.
func (s Setting) Values() []string {
	switch s.Name {
	case "arch":
		return Architectures()
	case "preset":
		return Presets()
	}
	return strings.Fields(s.tag.Get("oneof"))
}

func (s Setting) checkValue() error {
	choices := strings.Fields(s.tag.Get("oneof"))
	if len(choices) > 0 && !slices.Contains(choices, s.Value.String()) {
		return fault.Setting.Errorf("%v must be one of %s, not %q", fault.Option(s.Name), strings.Join(choices, ", "), s.Value.String())
	}
	from, to, bounded := strings.Cut(s.tag.Get("range"), " ")
	if !bounded {
		return nil
	}
	low, _ := strconv.ParseFloat(from, 64)
	high, _ := strconv.ParseFloat(to, 64)
	value := s.Value.Convert(reflect.TypeFor[float64]()).Float()
	if low <= value && value <= high {
		return nil
	}
	return fault.Setting.Errorf("%v must be from %s to %s, not %v", fault.Option(s.Name), from, to, s.Value.Interface())
}

var deviceName = regexp.MustCompile(`^(|auto|cpu|cuda(:\d+)?)$`)

// Check refuses values out of range, and values for settings that the architecture would ignore.
func (c Config) Check() error {
	arch, known := architectures[c.Arch]
	if !known {
		return fault.Setting.Errorf("unknown architecture %q", c.Arch)
	}
	recipe := arch.Recipe.named(c.Arch, "")
	for i, s := range c.Settings() {
		unused := s.Applies()
		switch {
		case s.Value.Equal(recipe.field(i).Value): // which may be Auto
		case unused != nil && !s.Value.IsZero():
			return unused
		case unused == nil && s.checkValue() != nil:
			return s.checkValue()
		}
	}
	switch {
	case !deviceName.MatchString(c.Device):
		return fault.Setting.Errorf("unknown device %q: use auto, cpu, cuda or cuda:N", c.Device)
	case c.Fold > c.Folds || c.Folds > 0 && c.Fold == 0:
		return fault.Setting.Errorf("%v must be from 1 to the number of %v", fault.Option("fold"), fault.Option("folds"))
	case c.Draw > 0 && c.Rows == 0:
		return fault.Setting.Errorf("%v needs %v", fault.Option("draw"), fault.Option("rows"))
	case c.Phonology != "" && c.Lang == "":
		return fault.Setting.Errorf("%v needs %v", fault.Option("phonology"), fault.Option("lang"))
	case c.Phonology == Phonemes && c.Width%2 != 0:
		return fault.Setting.Errorf("%v model needs an even %v, for its two heads", fault.Option("phonology"), fault.Option("width"))
	case c.MaxMinutes > 0 && c.Aux != "" && c.Setup == Pretraining:
		return fault.Setting.Errorf("%v does not apply with %v pt, whose two stages it could not share", fault.Option("max-minutes"), fault.Option("setup"))
	case c.MaskHidden+c.MaskRandom > 1+1e-9:
		return fault.Setting.Errorf("%v and %v add up to more than 1", fault.Option("mask-hidden"), fault.Option("mask-random"))
	case arch.Check != nil:
		return arch.Check(c)
	}
	return nil
}
