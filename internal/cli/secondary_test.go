package cli

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/testenv"
)

func TestEachSetupLearnsWithEachArchitecture(t *testing.T) {
	words := testenv.Write(t, "words.txt", "abcab\nqab\nжéd\nddcq\n")
	setups := []string{"--aux ae --setup pt", "--aux cmlm --aux-words " + words, "--aux cmlm --setup pt", "--aux ae"}
	for i, arch := range slices.Sorted(maps.Keys(small)) {
		flags := small[arch]
		for _, setup := range setups[2*(i%2):][:2] { // Each gets both tasks and both setups.
			t.Run(arch+" "+strings.TrimSuffix(setup, words), func(t *testing.T) {
				t.Parallel()
				dev := suffixing(2, 40, "SG;NOM", "PL;GEN")
				r := trainOn(t, flags+" --epochs 20 --eval-every 5 --batch-size 20 "+setup, suffixing(1, 300, "SG;NOM", "PL;GEN"), dev)
				if r.result.Dev.Accuracy < 80 || r.predict(t, dev, "") != testenv.Read(t, r.dir, "dev.tsv") {
					t.Errorf("dev accuracy is %v, or predict disagrees", r.result.Dev.Accuracy)
				}
				columns, err := record.ReadColumns(filepath.Join(r.dir, "metrics.csv"))
				testenv.Must(t, err)
				if loss := columns[record.SecondaryColumn]; !(loss[19] < loss[0]/2) || math.IsNaN(columns[record.LossColumn][0]) != strings.Contains(setup, "pt") {
					t.Errorf("losses: %v", columns)
				}
			})
		}
	}
}

func TestFinetuningStartsFromTheLowestSecondaryLoss(t *testing.T) {
	// At this rate the loss jumps about, and the schedule does not depend on the stage's length.
	flags := small["transformer"] + " --aux cmlm --setup pt --epochs 1 --eval-every 1 --learning-rate 1 --schedule inverse-sqrt --warmup 100 --pretrain-epochs "
	train := toy(1, 60, "COPY")
	r := trainOn(t, flags+"12", train)
	columns, err := record.ReadColumns(filepath.Join(r.dir, "metrics.csv"))
	testenv.Must(t, err)
	losses, best := columns["secondary_fixed_loss"][:12], r.result.BestPretrainEpoch
	if best == 12 || losses[best-1] != slices.Min(losses) || columns["step"][12] != 2 {
		t.Fatalf("began from epoch %d of %v, at step %v", best, losses, columns["step"][12])
	}
	if last := trainOn(t, flags+"12 --eval-every 0", train); last.tail(t) == r.tail(t) || last.result.BestPretrainEpoch != 12 {
		t.Error("the selection changed nothing")
	}
}

func TestInitKeepsWhatWasLearntAndTakesNewLettersAndTags(t *testing.T) {
	for arch, flags := range small {
		old := suffixing(2, 40, "SG;NOM", "PL;GEN")
		base := trainOn(t, flags+" --epochs 30 --batch-size 20", suffixing(1, 300, "SG;NOM", "PL;GEN"))
		// The new letters and tag sort before the old ones.
		fresh := strings.NewReplacer("PL;GEN", "ABL", "sin\n", "0A\n").Replace(suffixing(1, 200, "SG;NOM", "PL;GEN"))
		tune := "--threads 1 --precision fp32 --dropout 0 --invent 0 --warmup 5 --batch-size 20 --init " + testenv.Write(t, "base", base.weights(t))

		kept := lines(trainOn(t, tune+" --epochs 1 --learning-rate 1e-9", fresh).predict(t, old, ""))
		same := 0
		for i, line := range lines(base.predict(t, old, "")) {
			if line == kept[i] {
				same++
			}
		}
		tuned := trainOn(t, tune+" --epochs 15 --learning-rate 0.005", fresh, strings.NewReplacer("PL;GEN", "ABL", "sin\n", "0A\n").Replace(old))
		if same < 38 || tuned.result.Dev.Accuracy < 85 || tuned.result.Config.Arch != arch {
			t.Errorf("%s: %d of 40 answers were kept, and the new data scores %v", arch, same, tuned.result.Dev.Accuracy)
		}
		contains(t, invoke("", "train --example --width 64 "+tune, "--out", t.TempDir()).err, `which finetuning cannot change to "64"`)
	}
}

func TestThePapersGridHas200Runs(t *testing.T) {
	path := filepath.Join(testenv.Root(), "examples", "purushothama2024.yaml")
	data := t.TempDir()
	testenv.Must(t, os.Symlink(testenv.Shared(t, "sigmorphon2023"), filepath.Join(data, "sigmorphon2023")))
	for _, treebank := range regexp.MustCompile(`ud:(\S+)`).FindAllStringSubmatch(testenv.Read(t, path), -1) {
		folder := filepath.Join(data, "ud", treebank[1])
		testenv.Must(t, os.MkdirAll(folder, 0o755))
		write(t, filepath.Join(folder, "x-ud-train.conllu"), "1\tword\tword\tNOUN\t_\t_\t0\troot\t_\t_\n")
	}
	o := succeed(t, "", "experiment --dry-run", path, "--data", data)
	if len(lines(o.out)) != 200 { // The paper has 173, and the step-matched control adds 27.
		t.Errorf("%d runs", len(lines(o.out)))
	}
}
