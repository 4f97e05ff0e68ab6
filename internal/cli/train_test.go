package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/config"
)

func TestToyLanguagesAreLearnt(t *testing.T) {
	for _, tag := range []string{"COPY", "BACK"} {
		t.Run(tag, func(t *testing.T) {
			t.Parallel()
			r := trainOn(t, small["transformer"]+" --epochs 40", toy(1, 600, tag), toy(2, 50, tag), toy(3, 100, tag))
			if r.result.Test.Accuracy < 95 {
				t.Errorf("test accuracy %v", r.result.Test.Accuracy)
			}
		})
	}
}

func TestTheBestEpochOnDevIsKept(t *testing.T) {
	// Dev wants one letter, so it gets worse as the model learns to copy.
	dev := regexp.MustCompile(`(?m)[^\t]*$`).ReplaceAllString(strings.TrimSpace(toy(2, 60, "COPY")), "a")
	r := trainOn(t, small["transformer"]+" --epochs 14 --eval-every 1", toy(1, 300, "COPY"), dev)
	rows, err := csv.NewReader(strings.NewReader(testenv.Read(t, r.dir, "metrics.csv"))).ReadAll()
	testenv.Must(t, err)
	var accuracies []float64
	for _, row := range rows[1:] {
		accuracy, err := strconv.ParseFloat(row[slices.Index(rows[0], "dev_accuracy")], 64)
		testenv.Must(t, err)
		accuracies = append(accuracies, accuracy)
	}
	kept := r.result.BestEpoch
	got := fmt.Sprintf("%.6g %.6g", r.result.Dev.Accuracy, r.result.Dev.EditDistance)
	if kept == 14 || accuracies[kept-1] != slices.Max(accuracies) || got != strings.Join(rows[kept][6:8], " ") {
		t.Errorf("kept epoch %d, which scores %s, of %v", kept, got, rows)
	}
}

func TestHeldOutFilesDoNotLeak(t *testing.T) {
	for arch, flags := range small {
		train, dev := toy(1, 100, "COPY"), toy(2, 30, "COPY")
		flags += " --epochs 3 --eval-every 0"
		plain := trainOn(t, flags, train, dev)
		// The same dev inputs with other gold forms, and a test file of new letters and tags.
		other := trainOn(t, flags, train, strings.ReplaceAll(dev, "\n", "xy\n"), "qrs\tN;NEW\tqrst\n"+lines(train)[0])
		if plain.weights(t) != other.weights(t) {
			t.Errorf("%s: dev or test changed the vocabulary or the weights", arch)
		}
		if testenv.Read(t, plain.dir, "dev.tsv") != testenv.Read(t, other.dir, "dev.tsv") {
			t.Errorf("%s: dev's gold forms changed its predictions", arch)
		}
		if !strings.Contains(other.err, "test.txt:2: this row is also in") || strings.Contains(plain.err, "also in") {
			t.Errorf("%s: overlap is misreported:\n%s\n%s", arch, other.err, plain.err)
		}
	}
}

func TestEachSettingIsHonouredOrRefused(t *testing.T) {
	changes := map[string]string{
		"rows": "30", "width": "24", "hidden": "24", "layers": "2", "heads": "1", "ensemble": "3", "epochs": "2", "batch-size": "7",
		"learning-rate": "0.003", "schedule": "inverse-sqrt", "warmup": "3", "weight-decay": "0.5", "clip": "0.001", "dropout": "0.45",
		"smoothing": "0.3", "invent": "1", "decompose": "true", "beta2": "0.5", "teacher-forcing": "0.1", "seed": "5", "precision": "bf16", "bucket": "true", "steps": "4", "evidence": "true", "cuda-graphs": "true",
		"aux": "ae", "setup": "pt", "aux-weight": "0.5", "inflection-weight": "0.5", "pretrain-epochs": "2", "mask-rate": "0.5", "mask-hidden": "0.1", "mask-random": "0",
		"design": "full", "patience": "1", "max-minutes": "1", "draw": "2", "mask-place": "suffix", "mask-delete": "true", "frequency-power": "1",
	}
	elsewhere := []string{"preset", "arch", "eval-every", "beam", "device", "threads", "phonology", "lang", "cuda-graphs", "patience", "max-minutes", "folds", "fold", "frequency-power"}
	train := toy(1, 60, "COPY")
	for arch, flags := range small {
		flags += " --batch-size 10 --warmup 1 --bucket=false --decompose=false"
		bases := map[string]string{}
		for _, s := range (&config.Config{Arch: arch}).Settings() {
			base, change, unfit := flags, fmt.Sprintf(" --%s=%s", s.Name, changes[s.Name]), s.Applies()
			if s.Name != "steps" {
				base += " --epochs 1"
			} else {
				base += " --steps 6"
			}
			if s.Name == "draw" {
				base += " --rows 30"
			}
			if unfit != nil {
				if o := invoke("", "train --example "+base+change); o.status != 2 || !strings.Contains(o.err, "does not apply") {
					t.Errorf("%s took --%s: %+v", arch, s.Name, o)
				}
				if base += " --aux cmlm"; s.Name == "pretrain-epochs" {
					base += " --setup pt"
				}
			}
			if slices.Contains(elsewhere, s.Name) || unfit != nil && strings.Contains(fault.Word(unfit, asFlag), "--arch") {
				continue
			}
			if bases[base] == "" {
				bases[base] = trainOn(t, base, train).tail(t)
			}
			if trainOn(t, base+change, train).tail(t) == bases[base] {
				t.Errorf("%s ignored --%s", arch, s.Name)
			}
		}
	}
}

func TestGraphsChangeNothingOnTheCPU(t *testing.T) {
	flags, rows := small["transformer"]+" --epochs 1", toy(1, 20, "COPY")
	with := trainOn(t, flags, rows)
	without := trainOn(t, flags+" --cuda-graphs=false", rows)
	if !with.result.Config.CUDAGraphs || with.tail(t) != without.tail(t) || strings.Contains(with.err, "graphs") {
		t.Errorf("got %+v, and without graphs %+v", with, without)
	}
}

func TestConfigFileIsOverriddenByFlags(t *testing.T) {
	path := testenv.Write(t, "c.yaml", "preset: wu2021\nwidth: 8\nhidden: 8\nepochs: 9\n")
	cfg := trainOn(t, "--epochs 1 --seed 010 --config "+path, toy(1, 10, "COPY")).result.Config
	if cfg.Width != 8 || cfg.Epochs != 1 || cfg.Seed != 10 || cfg.Warmup != 4000 {
		t.Errorf("got %+v", cfg)
	}
}

func TestRunsAndDataAreNotOverwritten(t *testing.T) {
	flags, train := "train "+small["transformer"]+" --epochs 1", testenv.Write(t, "dev.tsv", toy(1, 20, "COPY"))
	r := trainOn(t, small["transformer"]+" --epochs 1", toy(2, 20, "COPY"), toy(3, 5, "COPY"))
	before := r.weights(t)
	if o := invoke("", flags, "--train", train, "--out", r.dir); o.status != 1 || r.weights(t) != before {
		t.Errorf("a finished run was touched: %+v", o)
	}
	if o := invoke("", flags+" --overwrite --train missing", "--out", r.dir); o.status != 1 || r.weights(t) != before {
		t.Errorf("a failed run replaced a finished one: %+v", o)
	}
	succeed(t, "", flags+" --overwrite", "--train", train, "--out", r.dir)
	if _, err := os.Stat(filepath.Join(r.dir, "dev.tsv")); err == nil || r.weights(t) == before {
		t.Error("--overwrite left parts of the old run")
	}
	if o := invoke("", flags+" --overwrite", "--train", train, "--dev", train, "--out", filepath.Dir(train)); o.status != 1 || testenv.Read(t, train) != toy(1, 20, "COPY") {
		t.Errorf("the user's dev.tsv was at risk: %+v", o)
	}
}

func TestOtherLayouts(t *testing.T) {
	for arch, flags := range small {
		for _, c := range [][2]string{
			{"ab\tabs\tN;PL\nba\tbas\tN;PL\n", "bb\t\tN;PL\n"},
			{"ab\taː b\nba\tb aː\n", "ab\n"},
			{"N;SG\tab\tN;PL\tabs\r\nN;PL\tabs\tN;SG\tab", "N;SG\tab\tN;PL\n"},
		} {
			r := trainOn(t, flags+" --epochs 200", c[0], c[0], c[1])
			if r.result.Dev.Accuracy != 100 || r.result.Test != nil || testenv.Read(t, r.dir, "test.tsv") != r.predict(t, c[1], "") {
				t.Errorf("%s on %q: %+v", arch, c[0], r.result)
			}
		}
	}
}

func TestExampleShowsPredictions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"runs/example ", "runs/example-2"} {
		if o := succeed(t, "", "train --example --epochs 1 "+small["transformer"]); !strings.Contains(o.out, "predicted") || !strings.Contains(o.out, folder) || !strings.Contains(o.err, "generated") {
			t.Errorf("%+v", o)
		}
	}
}
