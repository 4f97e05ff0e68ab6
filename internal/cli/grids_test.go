package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/testenv"
)

const sweepGrid = `
datasets:
  - {train: a.trn, dev: a.dev, test: a.dev}
flags: {ensemble: 1, width: 8, hidden: 8, epochs: 2}
variants:
  tuned:
    learning-rate: {from: 0.001, to: 0.1, log: true}
    dropout: [0, 0.2]
    trials: 3
`

func TestASweepIsChosenOnDevAndShowsOnlyTheWinnersTestScore(t *testing.T) {
	inGridFolder(t, sweepGrid, "a")
	const command = "experiment grid.yaml --out out"
	succeed(t, "", command)
	write(t, "grid.yaml", strings.Replace(sweepGrid, "trials: 3", "trials: 4", 1))
	contains(t, succeed(t, "", command).err, "4 runs, of which 3 are done")

	// The trial that is best on dev is made the worst on test.
	dirs, _ := filepath.Glob("out/runs/a/tuned/*/seed-1")
	for i, dir := range dirs {
		result, err := record.Read(dir)
		testenv.Must(t, err)
		result.Dev.Accuracy, result.Test.Accuracy = float64(10+i), 97.5-float64(i)
		testenv.Must(t, files.Write(filepath.Join(dir, record.ResultName), files.JSON(result)))
	}
	for _, format := range []string{"text", "html", "latex", "csv"} {
		out := succeed(t, "", "report out --format "+format).out
		if !strings.Contains(out, "94.5") || strings.Contains(out, "97.5") || strings.Contains(out, "95.5") {
			t.Errorf("%s: %.2000s", format, out)
		}
	}
	winner := filepath.Base(filepath.Dir(dirs[3]))
	contains(t, succeed(t, "", "report out").out, winner+" was the best of 4 trials on dev", "--learning-rate (varies)")
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "", "report out --layout trials --format csv").out)).ReadAll()
	if err != nil || len(rows) != 5 || rows[1][3] != winner || rows[1][6] != "true" {
		t.Errorf("got %v, %v", rows, err)
	}
	testenv.Must(t, os.RemoveAll(dirs[0]))
	contains(t, succeed(t, "", "report out").out, "missing")
}

func TestSweepsAreListedOrRefused(t *testing.T) {
	inGridFolder(t, "", "a")
	for flags, want := range map[string]string{
		"dropout: [0, 0.1], epochs: {from: 1, to: 4, step: 2, log: true}": "6 runs",
		"dropout: {from: 0.1, to: 0.3, step: 0.1}":                        "dropout=0.3\t",
		"epochs: {from: 1, to: 3}, trials: 50":                            "3 runs",
		"dropout: {from: 0, to: 0.5}":                                     "give each range a step",
		"dropout: {from: 0.5, to: 0}":                                     "must rise",
		"dropout: [0.1, 7]":                                               "must be from 0 to 0.95",
		"lang: {lang}":                                                    "in quotes",
	} {
		write(t, "grid.yaml", "datasets: [{train: a.trn, dev: a.dev}]\nvariants: {v: {"+flags+"}}\n")
		o := invoke("", "experiment grid.yaml --dry-run")
		contains(t, o.out+o.err, want)
	}
	write(t, "grid.yaml", "datasets: [{train: a.trn, test: a.dev}]\nflags: {epochs: [1, 2]}\n")
	contains(t, invoke("", "experiment grid.yaml --dry-run").err, "chosen on dev")
}

func TestSavedModelsAreScoredAgainWhenGoldTestFilesArrive(t *testing.T) {
	inGridFolder(t, strings.Replace(toyGrid, `dev: "{name}.dev"`, `dev: "{name}.dev", test: "{name}.tst"`, 1), "a")
	write(t, "a.tst", "kala\tV;PL;GEN\n")
	const command = "experiment grid.yaml --out out --seeds 1 --set beam=2"
	succeed(t, "", command)
	const model = "out/runs/a/net/seed-1/model.safetensors"
	before, err := os.Stat(model)
	testenv.Must(t, err)

	write(t, "a.tst", testenv.Read(t, "a.dev"))
	contains(t, succeed(t, "", command+" --dry-run").out, "unscored")
	succeed(t, "", command)
	contains(t, succeed(t, "", command).err, "2 runs, of which 2 are done")
	result, err := record.Read(filepath.Dir(model))
	after, _ := os.Stat(model)
	if err != nil || result.Test == nil || *result.Test != *result.Dev || !os.SameFile(before, after) {
		t.Errorf("got %+v, %v", result, err)
	}
	contains(t, succeed(t, "", "report out --seeds 1").out, "p against rules", "one seed", "Overridden with --set: --beam 2", "--width 8")
	contains(t, succeed(t, "", "report out --seeds 1 --layout details --format csv").out, "all,a,rules,test,only tags seen,")
	succeed(t, "", "train --train a.trn --arch rules --overwrite --out", "out/runs/a/rules/seed-0") // The folder is still known to be ours.
}

func TestOneTemplateCoversSizesAndAFilterNeedsOnlyItsOwnFiles(t *testing.T) {
	inGridFolder(t, `
datasets:
  - {train: "./{lang}_{size}.trn", dev: "{lang}.dev"}
variants:
  rules: {arch: rules}
  words: {aux: ae, aux-words: "{list}.txt"}
lookups:
  list: {old_norse_small: missing}
`, "old_norse", "ang")
	testenv.Must(t, os.Rename("old_norse.trn", "old_norse_small.trn"))
	testenv.Must(t, os.Rename("ang.trn", "ang_large.trn"))
	write(t, "ang_small.trn", testenv.Read(t, "ang_large.trn"))
	contains(t, invoke("", "experiment grid.yaml --dry-run --datasets old*").err, "missing.txt: no such file")
	succeed(t, "", "experiment grid.yaml --out out --variants rules")
	contains(t, succeed(t, "", "report out --format csv").out, "ang_large,rules,dev,9", "ang_small,rules,dev,9", "old_norse_small,rules,dev,9")
}

func TestOneModelLearnsSeveralLanguages(t *testing.T) {
	inGridFolder(t, `
datasets: [{train: "{name}.trn", dev: "{name}.dev"}]
flags: {ensemble: 1, width: 16, hidden: 32, epochs: 20, dropout: 0, invent: 0}
variants: {joint: {together: true}}
sizes: [50]
`)
	// The languages have the same lemmas and tags, and other forms.
	for language, ending := range map[string]string{"north": "ta", "south": "ki"} {
		for split, seed := range map[string]int{".trn": 1, ".dev": 2} {
			var rows strings.Builder
			for _, line := range lines(suffixing(seed, 60/seed, "SG;NOM")) {
				lemma, _, _ := strings.Cut(line, "\t")
				fmt.Fprintf(&rows, "%s\tV;PST\t%[1]s%s\n", lemma, ending)
			}
			write(t, language+split, rows.String())
		}
	}
	succeed(t, "", "experiment grid.yaml --out out")
	contains(t, succeed(t, "", "report out --format csv").out, "50,north,joint,dev,100,", "50,south,joint,dev,100,")
	const model = " --model out/runs/together/joint/rows-50-seed-1"
	contains(t, succeed(t, "kala\tV;PST\n", "predict --language south"+model).out, "kalaki")
	contains(t, succeed(t, "", "predict --paradigm kala --language north"+model).out, "kalata")
	contains(t, invoke("kala\tV;PST\n", "predict"+model).err, "--language must be one of north, south")

	o := invokeExactly("", "train", "--arch=rules", "--train=north.trn", "--train=south.trn", "--dev=south.dev", "--test=north=south.dev", "--out=two")
	contains(t, o.out, "south dev  │ 100.00%", "north test │ 0.00%")
	contains(t, testenv.Read(t, "two/dev.tsv"), "ki\tsouth\n")
	contains(t, invokeExactly("", "train", "--train=north.trn", "--train=south.trn", "--dev=grid.yaml", "--out=x").err, "NAME=FILE")
}

func TestTrainingStopsEarlyOrOnTime(t *testing.T) {
	inGridFolder(t, "", "a")
	train := "train --train a.trn --overwrite --out run --epochs 100000 " + small["lattice"]
	contains(t, succeed(t, "", train+" --dev a.dev --patience 2").err, "dev accuracy has stopped rising")
	result, err := record.Read("run")
	if epochs := len(lines(testenv.Read(t, "run/metrics.csv"))) - 1; err != nil || epochs > result.BestEpoch+2 {
		t.Errorf("%d epochs gave %+v, %v", epochs, result, err)
	}
	contains(t, succeed(t, "", train+" --dev a.dev --max-minutes 0.000001").err, "stopped after epoch 1 of 100000")
	contains(t, invoke("", train+" --patience 2").err, "--patience needs --dev")
}
