package standin

import (
	"context"
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/selftest"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/torch"
)

const (
	v100 = "cuda:0"
	h100 = "cuda:1"
)

var networks = []string{"lattice", "lstm", "pointer", "transducer", "transformer"}

func small(t *testing.T, arch string, settings map[string]string) flexion.TrainOptions {
	t.Helper()
	cfg, err := flexion.ParseConfig("", map[string]string{
		"arch": arch, "width": "8", "hidden": "8", "ensemble": "1", "rows": "16", "batch-size": "8", "epochs": "2", "warmup": "1", "beam": "2",
	}, settings)
	testenv.Must(t, err)
	rows, _, _ := flexion.SampleRows()
	return flexion.TrainOptions{Config: cfg, TrainRows: rows}
}

func fit(t *testing.T, o flexion.TrainOptions) (*flexion.Model, *flexion.Result) {
	t.Helper()
	model, result, err := flexion.Fit(t.Context(), o)
	testenv.Must(t, err)
	t.Cleanup(model.Close)
	return model, result
}

func TestTheCardsCatchPlantedFaults(t *testing.T) {
	var onHost torch.Store
	defer onHost.Free()
	var planted *torch.Tensor
	testenv.Must(t, torch.Run(torch.Job{}, func(s *torch.Scope) { planted = onHost.Keep(s.Zeros(torch.Float32, 2)) }))
	err := torch.Run(torch.Job{Device: torch.CUDA(0)}, func(s *torch.Scope) { s.Add(s.Zeros(torch.Float32, 2), planted) })
	if err == nil || !strings.Contains(err.Error(), "a CPU tensor meets a CUDA one") {
		t.Errorf("a CPU tensor: %v", err)
	}
	before := transfersSoFar(t)
	testenv.Must(t, torch.Run(torch.Job{Device: torch.CUDA(0)}, func(s *torch.Scope) { s.Item(s.Floats([]float32{1})) }))
	if got := transfersSoFar(t).since(before); got != (transfers{uploads: 1, waits: 1}) {
		t.Errorf("an upload and a read count as %+v", got)
	}
}

// An epoch of six updates costs four updates more than an epoch of two.
func TestAnUpdatesTransfersAreCounted(t *testing.T) {
	for arch, want := range map[string]transfers{
		"transformer": {uploads: 4},
		"lstm":        {uploads: 14},
		"transducer":  {uploads: 9},
		"pointer":     {uploads: 10},
		"lattice":     {uploads: 9, waits: 10}, // Its grid is on the host: four tensors and the loss cross each way.
	} {
		secondEpoch := func(rows string) transfers {
			var counts []transfers
			o := small(t, arch, map[string]string{"device": v100, "rows": rows, "epochs": "3", "eval-every": "0"})
			o.Progress = func(flexion.Progress) { counts = append(counts, transfersSoFar(t)) }
			fit(t, o)
			return counts[1].since(counts[0])
		}
		if got := secondEpoch("48").since(secondEpoch("16")); got != (transfers{4 * want.uploads, 4 * want.waits}) {
			t.Errorf("%s: four updates take %+v, and one should take %+v", arch, got, want)
		}
	}
}

// A card takes other ways to some gradients. In fp32, only the order of sums may differ.
func TestACardLearnsWhatTheCPUDoes(t *testing.T) {
	for c := range selftest.Compare(t.Context(), v100, []string{"fp32"}) {
		if c.Err != nil || c.Gap > 1e-5 {
			t.Errorf("%+v", c)
		}
	}
}

func TestARunOnACardResumesExactly(t *testing.T) {
	for _, arch := range networks {
		for _, precision := range []string{"fp32", "fp16", "bf16"} {
			whole := small(t, arch, map[string]string{"device": h100, "precision": precision})
			whole.Out = t.TempDir()
			fit(t, whole)

			ctx, stop := context.WithCancel(t.Context())
			pieces := whole
			pieces.Out = t.TempDir()
			pieces.Progress = func(flexion.Progress) { stop() }
			if _, err := flexion.Train(ctx, pieces); !errors.Is(err, context.Canceled) {
				t.Fatalf("%s in %s: %v", arch, precision, err)
			}
			fit(t, pieces)
			if testenv.Read(t, whole.Out, "model.safetensors") != testenv.Read(t, pieces.Out, "model.safetensors") {
				t.Errorf("%s in %s: the weights differ", arch, precision)
			}
		}
	}
}

func TestACardPredictsAndScoresAsTheCPUDoes(t *testing.T) {
	_, rows, _ := flexion.SampleRows()
	rows = rows[:6]
	for _, arch := range networks {
		o := small(t, arch, map[string]string{"device": v100, "ensemble": "2", "aux": "cmlm", "phonology": "model", "lang": "tur"})
		o.Out = t.TempDir()
		fit(t, o)
		var results [2][]float64
		for i, device := range []string{"cpu", v100} {
			model, err := flexion.Load(o.Out, device)
			testenv.Must(t, err)
			results[i], err = model.Score(t.Context(), rows, flexion.ScoreOptions{})
			testenv.Must(t, err)
			predictions, err := model.Predict(t.Context(), rows, flexion.PredictOptions{NBest: 2})
			testenv.Must(t, err)
			for _, p := range predictions {
				results[i] = append(results[i], math.Log(p.Candidates[0].Probability))
			}
			model.Close()
		}
		for i, want := range results[0] {
			if got := results[1][i]; got != want && !(math.Abs(got-want) < 1e-3) {
				t.Errorf("%s: log probability %d is %v, and %v on the CPU", arch, i, got, want)
			}
		}
	}
}

func TestAutomaticPrecisionGoesByCardAndArchitecture(t *testing.T) {
	got := map[string]string{}
	for _, device := range []string{v100, h100} {
		for _, arch := range []string{"transformer", "lstm"} {
			_, result := fit(t, small(t, arch, map[string]string{"device": device, "epochs": "1"}))
			got[arch+" "+result.Device] = result.Precision
		}
	}
	want := map[string]string{"transformer " + v100: "fp16", "lstm " + v100: "fp16", "transformer " + h100: "bf16", "lstm " + h100: "fp16"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// The stand-ins' shim is built without CUDA's headers.
func TestARunSaysWhenItLacksTheGraphsThatItWants(t *testing.T) {
	for graphs, want := range map[string]bool{"true": true, "false": false} {
		o := small(t, "transformer", map[string]string{"device": v100, "cuda-graphs": graphs})
		told := false
		o.Note = func(note flexion.Note) { told = told || strings.Contains(note.String(), "without CUDA graphs") }
		fit(t, o)
		if told != want {
			t.Errorf("with cuda-graphs %s, the note came: %v", graphs, told)
		}
	}
}
