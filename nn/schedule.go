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
	case cfg.Schedule == "trapezoid":
		const falling = 0.6 // of the updates
		return cfg.LearningRate * min(1, (float64(total+1)-t)/(falling*float64(total)))
	case cfg.Schedule == "plateau":
		return cfg.LearningRate
	default:
		return cfg.LearningRate * math.Sqrt(max(warmup, 1)/t)
	}
}

// Plateaus returns the factor by which the plateau schedule has lowered the rate after some dev
// scores. It does so each time more than six in a row are no better than the best.
func Plateaus(scores []float64) float64 {
	const patience, factor = 6, 0.82
	total := 1.0
	best := math.Inf(-1)
	waited := 0
	for _, score := range scores {
		if waited++; score > best {
			best = score
			waited = 0
		} else if waited > patience {
			total = total * factor
			waited = 0
		}
	}
	return total
}
