package config

import "math"

// Auto stands for a value that follows from the training data. The lattice recipe has some.
const Auto = -1

// Fit replaces each [Auto] by the value for that many training rows. phones says that the output
// is in another alphabet than the input, so that what the two share is no stem.
func (c Config) Fit(rows int, phones bool) Config {
	scale := float64(rows) / 1000
	fit := func(setting *int, value float64) {
		if *setting == Auto {
			*setting = max(1, int(math.Round(value)))
		}
	}
	fit(&c.Epochs, min(40*max(math.Pow(scale, -0.4), math.Pow(scale, -0.6)), 240))
	fit(&c.BatchSize, 20*math.Pow(scale, 0.2))
	fit(&c.Hidden, 64*min(max(2, math.Round(2*math.Pow(scale, 0.15))), 4))
	if c.BatchSize > 0 {
		fit(&c.Warmup, float64(c.Epochs*((rows+c.BatchSize-1)/c.BatchSize))/10)
	}
	if c.LearningRate == Auto {
		c.LearningRate = math.Round(100*min(1, math.Pow(scale, -0.1))) / 1e4
	}
	if c.Invent == Auto {
		if c.Invent = math.Round(100*min(max(0.5*math.Pow(scale, -0.25), 0.5), 0.9)) / 100; phones {
			c.Invent = 0
		}
	}
	return c
}
