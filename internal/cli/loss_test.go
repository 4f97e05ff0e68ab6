package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/testenv"
)

func TestTrainingBesideGoldFilesLeavesThemAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	gold := suffixing(2, 10, "PL;GEN")
	write(t, "train.tsv", suffixing(1, 20, "SG;NOM"))
	const again = "train --arch rules --train train.tsv --out . --overwrite"
	succeed(t, "", again)
	write(t, "dev.tsv", gold)
	write(t, "test.tsv", gold)
	write(t, "other.tsv", gold)
	contains(t, invoke("", again+" --dev dev.tsv").err, "is one of the run's inputs")
	contains(t, invoke("", again+" --dev other.tsv").err, "is not as a run wrote it")
	succeed(t, "", again)
	if testenv.Read(t, "dev.tsv") != gold || testenv.Read(t, "test.tsv") != gold {
		t.Error("a gold file changed")
	}
}

func TestPredictionsThatWereCorrectedAreTheUsers(t *testing.T) {
	train, dev := testenv.Write(t, "train", suffixing(1, 20, "SG;NOM")), testenv.Write(t, "dev", suffixing(2, 5, "PL;GEN"))
	for _, fromFormat1 := range []bool{false, true} {
		out := t.TempDir()
		args := []string{"--train", train, "--dev", dev, "--out", out}
		succeed(t, "", "train --arch rules", args...)
		if fromFormat1 {
			testenv.Must(t, os.Remove(filepath.Join(out, ".written")))
		}
		predicted := testenv.Read(t, out, "dev.tsv")
		write(t, filepath.Join(out, "dev.tsv"), testenv.Read(t, dev))
		contains(t, invoke("", "train --arch rules --overwrite", args...).err, "is not as a run wrote it")
		write(t, filepath.Join(out, "dev.tsv"), predicted)
		succeed(t, "", "train --arch rules --overwrite", args...)
	}
}

func TestRulesLeaveAnUnfinishedRunAlone(t *testing.T) {
	out := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, _ = flexion.Train(ctx, flexion.TrainOptions{Example: true, Out: out})
	checkpoint := testenv.Read(t, out, "checkpoint.safetensors")
	contains(t, invoke("", "train --example --arch rules --out", out).err, "this unfinished run differs in --arch")
	if testenv.Read(t, out, "checkpoint.safetensors") != checkpoint {
		t.Error("the checkpoint changed")
	}
}

func TestARepeatedFlagIsRefused(t *testing.T) {
	for _, words := range []string{
		"train --train a --out o --out p", "train --example --epochs 1 --epochs=2", "predict --model a --model b", "evaluate a b --columns lemma,form --columns form,lemma",
		"experiment g --out o --set epochs=1 --set epochs=2", "report d --format csv --format html",
	} {
		if o := invokeExactly("", strings.Fields(words)...); o.status != 2 || !strings.Contains(o.err, "given already") {
			t.Errorf("%s: %+v", words, o)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	rows := suffixing(1, 20, "PL;GEN")
	path, model := testenv.Write(t, "rows", rows), trainOn(t, "--arch rules", rows).dir
	for _, args := range [][]string{
		{"evaluate", path, path}, {"evaluate", "--json", path, path}, {"predict", "--model", model, path}, {"data", "check", path},
		{"data", "words", path}, {"data", "sample", "--rows=2", path}, {"g2p", "--lang=tur", path}, {"--help"}, {"--version"}, {"completion"},
	} {
		var messages strings.Builder
		if status := Run(t.Context(), Streams{Out: fullDisk{}, Err: &messages}, args); status != 1 || !strings.Contains(messages.String(), "no space left") {
			t.Errorf("%s: status %d: %s", args, status, &messages)
		}
	}
}

// A limit on file size fails a write as a full disk does.
func TestASplitThatFailsLeavesNothing(t *testing.T) {
	out := t.TempDir()
	args := []string{"data", "split", testenv.Write(t, "all", toy(1, 300, "COPY")), "--out", out}
	limited := exec.Command("sh", append([]string{"-c", `trap '' XFSZ; ulimit -f 4; exec "$@"`, "sh", os.Args[0]}, args...)...)
	if limited.Run() == nil || files.Exists(filepath.Join(out, "dev.tsv")) {
		t.Error("it succeeded, or left a part")
	}
	succeed(t, "", "", args...)
}
