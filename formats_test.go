package flexion_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/pipeline/report"
)

// The files in testdata/format1 were saved by the first release, and must never be made again.
const format1 = "testdata/format1"

func TestFormat1ModelsGiveTheAnswersThatTheyGave(t *testing.T) { checkAnswers(t, format1) }

func checkAnswers(t *testing.T, dir string) {
	for line := range strings.Lines(testenv.Read(t, dir, "answers.tsv")) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		model, err := flexion.Load(filepath.Join(dir, cells[0]), "cpu")
		testenv.Must(t, err)
		got, err := model.Predict(t.Context(), []flexion.Row{{Lemma: cells[1], Tags: cells[2]}}, flexion.PredictOptions{})
		testenv.Must(t, err)
		model.Close()
		want, _ := strconv.ParseFloat(cells[len(cells)-1], 64) // Rules have none.
		if best := got[0].Candidates[0]; best.Form != cells[3] || math.Abs(best.Probability-want) > 2e-3*want {
			t.Errorf("%s: got %v", line, best)
		}
	}
}

// copyOf returns a copy of a release's files, which a test may write to.
func copyOf(t *testing.T, release string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS(release)))
	return dir
}

// finishedRun loads the grid in such a copy, and returns its first run, which must count as done.
func finishedRun(t *testing.T, dir string) grid.Run {
	t.Helper()
	folder := grid.Folder(filepath.Join(dir, "experiment"))
	plan, err := grid.Load(filepath.Join(dir, "grid.yaml"), folder, grid.Options{})
	if err != nil || folder.State(plan.Runs[0]) != grid.Done {
		t.Fatalf("got %+v, %v", plan, err)
	}
	return plan.Runs[0]
}

func TestAFormat1ExperimentIsReportedAndItsCheckpointResumed(t *testing.T) {
	dir := copyOf(t, format1)
	folder := grid.Folder(filepath.Join(dir, "experiment"))
	r, err := report.New(folder, grid.Filter{}, report.Options{})
	testenv.Must(t, err)
	if table, err := r.CSV(); err != nil || !strings.Contains(string(table), "all,nouns,rules,dev,100,") {
		t.Errorf("got %s, %v", table, err)
	}
	cfg, _ := flexion.NewConfig("", "")
	cfg.Width, cfg.Hidden, cfg.Ensemble, cfg.Epochs, cfg.Precision = 8, 8, 1, 6, "fp32"
	first := 0
	_, err = flexion.Train(t.Context(), flexion.TrainOptions{
		Config: cfg, Train: filepath.Join(dir, "nouns.tsv"), Out: filepath.Join(dir, "unfinished"),
		Progress: func(p flexion.Progress) {
			if first == 0 {
				first = p.Epoch
			}
		},
	})
	if err != nil || first != 4 {
		t.Errorf("carried on in epoch %d: %v", first, err)
	}
}

// The files in testdata/format2 were saved by the last release of that format, and must never be made again.
const format2 = "testdata/format2"

func TestFormat2ModelsGiveTheAnswersThatTheyGave(t *testing.T) { checkAnswers(t, format2) }

func TestWorkBegunInFormat2EndsWithTheFullLattice(t *testing.T) {
	dir := copyOf(t, format2)
	if run := finishedRun(t, dir); run.Config().Design != "full" {
		t.Errorf("got %+v", run)
	}

	cfg, _ := flexion.NewConfig("", "")
	cfg.Width, cfg.Hidden, cfg.Ensemble, cfg.Epochs, cfg.Precision = 8, 8, 1, 600, "fp32"
	nouns := filepath.Join(dir, "nouns.tsv")
	for _, want := range []int{83, 84} { // The second checkpoint is of the current format.
		ctx, stop := context.WithCancel(t.Context())
		first := 0
		_, err := flexion.Train(ctx, flexion.TrainOptions{
			Config: cfg, Train: nouns, Out: filepath.Join(dir, "unfinished"),
			Progress: func(p flexion.Progress) { first = cmp.Or(first, p.Epoch); stop() },
		})
		if stop(); first != want {
			t.Errorf("carried on in epoch %d, not %d: %v", first, want, err)
		}
	}

	cfg, _ = flexion.NewConfig("", "")
	cfg.Ensemble, cfg.Epochs = 2, 1
	result, err := flexion.Train(t.Context(), flexion.TrainOptions{Config: cfg, Train: nouns, Init: format2 + "/lattice.safetensors", Out: t.TempDir()})
	if err != nil || result.Config.Design != "full" {
		t.Errorf("finetuning gave %+v, %v", result, err)
	}
}

// The files in testdata/format3 were saved by the last release of that format, and must never be made again.
const format3 = "testdata/format3"

func TestFormat3ModelsGiveTheAnswersThatTheyGave(t *testing.T) { checkAnswers(t, format3) }

func TestWorkSavedInFormat3Opens(t *testing.T) {
	dir := copyOf(t, format3)
	finishedRun(t, dir)
	lexicon, err := flexion.OpenLexicon(t.Context(), filepath.Join(dir, "saved"))
	if err != nil || len(lexicon.Analyze("evler")) != 1 {
		t.Errorf("got %+v, %v", lexicon, err)
	}
}

// The files in testdata/format4 were saved by the last release of that format, and must never be made again.
const format4 = "testdata/format4"

func TestFormat4ModelsGiveTheAnswersThatTheyGave(t *testing.T) { checkAnswers(t, format4) }

func TestAFormat4ExperimentAndCheckpointCarryOn(t *testing.T) {
	dir := copyOf(t, format4)
	finishedRun(t, dir)
	cfg, _ := flexion.NewConfig("", "")
	cfg.Width, cfg.Hidden, cfg.Ensemble, cfg.Epochs, cfg.Precision = 8, 8, 1, 600, "fp32"
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	first := 0
	_, err := flexion.Train(ctx, flexion.TrainOptions{
		Config: cfg, Train: format4 + "/nouns.tsv", Out: filepath.Join(dir, "unfinished"),
		Progress: func(p flexion.Progress) { first = cmp.Or(first, p.Epoch); stop() },
	})
	if first != 15 {
		t.Errorf("carried on in epoch %d: %v", first, err)
	}
}

// These are the calls that the first release's guide shows.
func TestAProgramForTheFirstReleaseStillRuns(t *testing.T) {
	ctx, nouns, out := t.Context(), format1+"/nouns.tsv", t.TempDir()
	cfg, err := flexion.NewConfig("lattice", "")
	testenv.Must(t, err)
	cfg.Ensemble, cfg.Epochs = 1, 2
	result, err := flexion.Train(ctx, flexion.TrainOptions{Config: cfg, Train: nouns, Dev: nouns, Out: out})
	testenv.Must(t, err)
	model, err := flexion.Load(out, "")
	testenv.Must(t, err)
	defer model.Close()
	predictions, err := model.Predict(ctx, []flexion.Row{{Lemma: "talo", Tags: model.Bundles()[0]}}, flexion.PredictOptions{})
	if err != nil || predictions[0].Candidates[0].Probability <= 0 || result.Dev == nil {
		t.Errorf("got %v, %+v, %v", predictions, result, err)
	}
}

func TestAFormat1GridCarriesOn(t *testing.T) {
	dir := copyOf(t, format1)
	folder := grid.Folder(filepath.Join(dir, "experiment"))
	path := testenv.Write(t, "grid.yaml", "datasets: [{train: nouns.tsv, dev: nouns.tsv}]\nvariants: {rules: {arch: rules}}\n")
	plan, err := grid.Load(path, folder, grid.Options{Root: dir})
	if err != nil || folder.State(plan.Runs[0]) != grid.Done {
		t.Errorf("got %+v, %v", plan, err)
	}
}

// FuzzLoad changes a sound model's metadata, and gives it a checksum that fits.
func FuzzLoad(f *testing.F) {
	paths, _ := filepath.Glob(format1 + "/*.safetensors")
	var weights []saved.Weights
	for i, path := range paths {
		file, err := saved.Read(path)
		testenv.Must(f, err)
		var parts [4]json.RawMessage
		for k, key := range []string{"config", "vocabulary", "alphabet", "rules"} {
			parts[k] = json.RawMessage("null")
			_ = file.Part(key, &parts[k]) // Each architecture has only some.
		}
		weights = append(weights, file.Weights)
		f.Add(uint(i), []byte(parts[0]), []byte(parts[1]), []byte(parts[2]), []byte(parts[3]))
	}
	f.Fuzz(func(t *testing.T, which uint, config, vocabulary, alphabet, rules []byte) {
		path := filepath.Join(t.TempDir(), "model")
		if files.Write(path, saved.Content(weights[which%uint(len(weights))], map[string]any{
			"config": json.RawMessage(config), "vocabulary": json.RawMessage(vocabulary), "alphabet": json.RawMessage(alphabet), "rules": json.RawMessage(rules),
		})) != nil {
			return
		}
		model, err := flexion.Load(path, "cpu")
		if err == nil {
			defer model.Close()
			_, err = model.Predict(t.Context(), []flexion.Row{{Lemma: "kuß", Tags: "N;PL"}}, flexion.PredictOptions{})
		}
		if strings.Contains(fmt.Sprint(err), "internal error") {
			t.Error(err)
		}
	})
}
