// Package config holds the settings of a training run, and the presets that fill them in.
package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Config is a model and its recipe. Start from [New], then change fields.
//
// Each field is a flag of `flexion train`. Its tags give the name, the help, the legal values and,
// unless it applies to all, the architectures that it applies to ("neural" is all but rules).
// In the lattice recipe some start as [Auto].
type Config struct {
	Preset string `json:"preset,omitempty" help:"a recipe: wu2021 or transformer-small; other flags override it"`
	Arch   string `json:"arch" help:"architecture: lattice (the default), transformer or rules"`
	Rows   int    `json:"rows,omitempty" range:"0 1e9" help:"train on this many rows, the same random draw for every seed; 0 for all"`

	Width    int `json:"width,omitempty" for:"neural" range:"4 4096" help:"size of embeddings, and of a transformer's layers"`
	Hidden   int `json:"hidden,omitempty" for:"neural" range:"4 16384" help:"size of a transformer's feed-forward layers, or of the lattice model's LSTMs"`
	Layers   int `json:"layers,omitempty" for:"transformer" range:"1 48" help:"layers in the encoder, and in the decoder"`
	Heads    int `json:"heads,omitempty" for:"transformer" range:"1 64" help:"attention heads"`
	Ensemble int `json:"ensemble,omitempty" for:"neural" range:"1 64" help:"members, trained side by side and saved as one model"`

	Epochs       int     `json:"epochs,omitempty" for:"neural" range:"1 1000000" help:"passes over the training rows"`
	BatchSize    int     `json:"batch-size,omitempty" for:"neural" range:"1 1000000" help:"rows in each update"`
	Bucket       bool    `json:"bucket" for:"neural" help:"fill each batch with rows of about the same length"`
	LearningRate float64 `json:"learning-rate,omitempty" for:"neural" range:"1e-9 10" help:"peak learning rate"`
	Schedule     string  `json:"schedule,omitempty" for:"neural" oneof:"inverse-sqrt cosine" help:"decay after warm-up: inverse-sqrt or cosine"`
	Warmup       int     `json:"warmup" for:"neural" range:"0 1e9" help:"updates over which the rate rises to its peak"`
	WeightDecay  float64 `json:"weight-decay" for:"neural" range:"0 10" help:"decoupled weight decay"`
	Clip         float64 `json:"clip" for:"neural" range:"0 1e9" help:"largest gradient norm; 0 for no limit"`
	Dropout      float64 `json:"dropout" for:"neural" range:"0 0.95" help:"dropout probability"`
	Smoothing    float64 `json:"smoothing" for:"transformer" range:"0 0.95" help:"label smoothing"`
	Invent       float64 `json:"invent" for:"neural" range:"0 1" help:"share of rows shown with an invented stem in each epoch"`
	Decompose    bool    `json:"decompose" for:"neural" help:"split letters from their marks, and syllables into sounds, inside the model, where that is reversible"`
	EvalEvery    int     `json:"eval-every" for:"neural" range:"0 1000000" help:"epochs between dev scores, of which the best is kept; 0 for the last only"`
	Beam         int     `json:"beam,omitempty" for:"neural" range:"1 100" help:"outputs kept while decoding dev and test, and by default in predict; 1 is greedy"`
	Seed         int     `json:"seed" for:"neural" range:"0 1e15" help:"random seed"`

	Precision string `json:"precision,omitempty" for:"neural" oneof:"auto fp32 bf16 fp16" help:"arithmetic in training: auto, fp32, bf16 or fp16"`
	Device    string `json:"device,omitempty" for:"neural" help:"auto, cpu, cuda or cuda:N"`
	Threads   int    `json:"threads" range:"0 1024" help:"CPU threads; 0 for the cores available, up to 8 a member"`
}

// Setting is a field of a [Config].
type Setting struct {
	Name, Help string
	Value      reflect.Value
	tag        reflect.StructTag
}

// Settings lists c's fields, through which they can be changed.
func (c *Config) Settings() []Setting {
	var settings []Setting
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		settings = append(settings, Setting{name, field.Tag.Get("help"), value, field.Tag})
	}
	return settings
}

// AppliesTo returns an error if the architecture has no use for the setting.
func (s Setting) AppliesTo(arch string) error {
	if only := s.tag.Get("for"); only == "" || only == arch || only == "neural" && arch != Rules {
		return nil
	}
	return fmt.Errorf("--%s does not apply to --arch %s", s.Name, arch)
}

func (s Setting) check() error {
	if choices := strings.Fields(s.tag.Get("oneof")); len(choices) > 0 && !slices.Contains(choices, s.Value.String()) {
		return fmt.Errorf("--%s must be one of %s, not %q", s.Name, strings.Join(choices, ", "), s.Value)
	}
	if from, to, ok := strings.Cut(s.tag.Get("range"), " "); ok {
		low, _ := strconv.ParseFloat(from, 64)
		high, _ := strconv.ParseFloat(to, 64)
		if v := s.Value.Convert(reflect.TypeFor[float64]()).Float(); !(low <= v && v <= high) {
			return fmt.Errorf("--%s must be from %s to %s, not %v", s.Name, from, to, s.Value)
		}
	}
	return nil
}

// Check refuses values out of range, and values for settings that the architecture would ignore.
func (c Config) Check() error {
	recipe, err := New(c.Arch, "")
	if err != nil || c.Arch == "" {
		return fmt.Errorf("unknown architecture %q", c.Arch)
	}
	defaults := recipe.Settings()
	for i, s := range c.Settings() {
		if s.Value.Equal(defaults[i].Value) { // which may be Auto
			continue
		}
		if err := s.AppliesTo(c.Arch); err != nil {
			if !s.Value.IsZero() {
				return err
			}
		} else if err := s.check(); err != nil {
			return err
		}
	}
	if c.Arch == Transformer && (c.Width%c.Heads != 0 || c.Width%2 != 0) {
		return errors.New("--width must be even and a multiple of --heads")
	}
	return nil
}
