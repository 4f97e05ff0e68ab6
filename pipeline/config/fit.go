package config

import "math"

// Auto stands for a value that follows from the training data.
const Auto = -1

// Size is what a recipe must know of its data.
type Size struct {
	Rows, Words int  // Words are the secondary task's.
	Phones      bool // The output is in another alphabet than the input, so what the two share is no stem.
	Repeats     bool // Most forms repeat a part of their stem.
	Frequencies bool // The rows have them.
}

// Fit replaces each [Auto] by the value for the data, and clears the settings that do not apply.
func (c Config) Fit(size Size) Config {
	for _, s := range c.Settings() {
		if s.Applies() != nil {
			s.Value.SetZero()
		}
	}
	if fit := architectures[c.Arch].Fit; fit != nil {
		fit(&c, size)
	}
	if !c.IsNetwork() {
		return c
	}
	if size.Frequencies && !c.Evidence && c.FrequencyPower == 0 {
		c.FrequencyPower = 0.5 // the best in Sourada and Straková (2025)
	}
	if c.Patience > 0 {
		c.EvalEvery = max(c.EvalEvery, 1)
	}
	FitCount(&c.PretrainEpochs, float64(c.Epochs))
	last := c.inflectionStage(size)
	c.Epochs = last.Epochs
	if c.Schedule == "trapezoid" {
		const enough = 60 // updates
		FitCount(&c.Warmup, max(float64(last.Steps)/30, min(float64(last.Steps)/10, enough)))
	}
	FitCount(&c.Warmup, float64(last.Steps)/10)
	return c
}

// FitCount gives a setting that is [Auto] a whole value of at least 1.
func FitCount(setting *int, value float64) {
	if *setting == Auto {
		*setting = max(1, int(math.Round(value)))
	}
}

// Fitted reports whether no setting is still [Auto].
func (c Config) Fitted() bool {
	for _, s := range c.Settings() {
		if s.IsAuto() && !s.Value.IsZero() {
			return false
		}
	}
	return true
}

// IsAuto reports whether the setting is left to the data.
func (s Setting) IsAuto() bool {
	isOpen := s.Value.IsZero() && (s.Name == "design" || s.Name == "schedule")
	return isOpen || s.Value.CanInt() && s.Value.Int() == Auto || s.Value.CanFloat() && s.Value.Float() == Auto
}
