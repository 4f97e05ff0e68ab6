package nn

import (
	"math"

	"github.com/flexion/flexion/pipeline/config"
)

// Rate returns the learning rate of an update, counted from 1, in a run of total updates.
func Rate(cfg config.Config, step, total int) float64 {
	t, warmup := float64(step), float64(cfg.Warmup)
	switch {
	case step <= cfg.Warmup:
		return cfg.LearningRate * t / warmup
	case cfg.Schedule == "cosine":
		return cfg.LearningRate * (1 + math.Cos(math.Pi*(t-warmup)/(float64(total+1)-warmup))) / 2
	default:
		return cfg.LearningRate * math.Sqrt(max(warmup, 1)/t)
	}
}
