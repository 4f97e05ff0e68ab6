package train

import (
	"math"
	"testing"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/batch"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

func multiTask(t *testing.T, arch string) *trainer {
	cfg, err := config.Parse(map[string]string{
		"arch": arch, "width": "16", "hidden": "16", "ensemble": "1", "rows": "250", "batch-size": "100",
		"aux": "cmlm", "aux-weight": "0.3", "inflection-weight": "2",
	})
	testenv.Must(t, err)
	splits, err := Options{Config: cfg, Example: true}.read()
	testenv.Must(t, err)
	m, material, err := model.New(cfg.Fit(sizeOf(splits)), splits, nil, torch.CPU)
	testenv.Must(t, err)
	t.Cleanup(m.Free)
	trainer, err := newTrainer(m, nil, material, splits, hardware{torch.CPU, torch.Float32, 2})
	testenv.Must(t, err)
	t.Cleanup(trainer.free)
	return trainer
}

func TestTheMultiTaskLossIsTheWeightedSumOfItsParts(t *testing.T) {
	for _, arch := range []string{config.Transformer, config.Lattice} {
		trainer := multiTask(t, arch)
		u := trainer.updates(0, trainer.stages[0], 1)[0]
		testenv.Must(t, torch.Run(torch.Job{}, func(s *torch.Scope) {
			loss := func(examples []vocab.Example) float64 {
				return s.Item(trainer.model.Members[0].Loss(nn.Predicting(s), examples))
			}
			mean := func(task int) float64 { return loss(u[task]) / float64(batch.Targets(u[task])) }
			got, want := 0.0, 2*mean(inflection)+0.3*mean(secondaryTask)
			for _, part := range trainer.cut(u) {
				got += part.weight * loss(part.examples)
			}
			if math.Abs(got-want) > 1e-4*want || len(trainer.cut(u)) <= tasks {
				t.Errorf("%s: %v over %d slices, want %v", arch, got, len(trainer.cut(u)), want)
			}
		}))
	}
}

func TestAnEpochIsTheLongerStreamAndEachSourceNamesItsTask(t *testing.T) {
	trainer := multiTask(t, config.Transformer)
	seen := map[int]int{}
	for _, u := range trainer.updates(0, trainer.stages[0], 1) {
		for task, symbol := range [tasks]int{vocab.Inflect, vocab.Secondary} {
			for _, e := range u[task] {
				if e.Source[0] == symbol {
					seen[task]++
				}
			}
		}
	}
	// Five updates: 500 words, and the 250 rows' three batches followed by two more.
	if seen[inflection] != 450 || seen[secondaryTask] != 500 {
		t.Errorf("got %v", seen)
	}
}
