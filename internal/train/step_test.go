package train

import (
	"math"
	"testing"

	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	exs "github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

func multiTask(t *testing.T, arch string) *trainer {
	choices, err := config.ParseChoices(map[string]string{
		"arch": arch, "width": "16", "hidden": "16", "ensemble": "1", "rows": "250", "batch-size": "100",
		"aux": "cmlm", "aux-weight": "0.3", "inflection-weight": "2",
	})
	testenv.Must(t, err)
	r := &run{hardware: hardware{device: torch.CPU, dtype: torch.Float32, threads: 2}}
	r.Config, err = config.Resolve(nil, choices)
	testenv.Must(t, err)
	r.Data.Train, _, _ = dataset.Example()
	r.inputs, err = inputs.Read(r.Data, r.Config, nil)
	testenv.Must(t, err)
	testenv.Must(t, r.prepare())
	t.Cleanup(r.model.Free)
	t.Cleanup(r.close)
	return r.trainer
}

func TestTheMultiTaskLossIsTheWeightedSumOfItsParts(t *testing.T) {
	for _, arch := range []string{"transformer", "lattice"} {
		trainer := multiTask(t, arch)
		u := trainer.updates(0, trainer.stages[0], 1)[0]
		testenv.Must(t, torch.Run(torch.Job{}, func(s *torch.Scope) {
			loss := func(examples []vocab.Example) float64 {
				return s.Item(trainer.model.Members[0].Loss(nn.Predicting(s), examples))
			}
			mean := func(task int) float64 { return loss(u[task]) / float64(exs.Targets(u[task])) }
			got, want := 0.0, 2*mean(inflection)+0.3*mean(secondaryTask)
			for _, part := range trainer.split(u) {
				got += part.weight * loss(part.examples)
			}
			if math.Abs(got-want) > 1e-4*want || len(trainer.split(u)) <= tasks {
				t.Errorf("%s: %v over %d slices, want %v", arch, got, len(trainer.split(u)), want)
			}
		}))
	}
}

func TestAnEpochIsTheLongerStreamAndEachSourceNamesItsTask(t *testing.T) {
	trainer := multiTask(t, "transformer")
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
