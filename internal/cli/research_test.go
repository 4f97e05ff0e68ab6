package cli

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/testenv"
)

func TestEveryFormOfKnownLettersHasAScore(t *testing.T) {
	train := testenv.Write(t, "train.tsv", "lick\tlicked\tV;PST\nbark\tbarked\tV;PST\npull\tpulled\tV;PST\n")
	for _, arch := range []string{"lattice", "transducer", "pointer"} {
		out := t.TempDir()
		succeed(t, "", "train --width 8 --hidden 8 --ensemble 2 --epochs 20 --arch", arch, "--train", train, "--out", out)
		var scores []float64
		for _, line := range lines(succeed(t, "blick\tblicked\tV;PST\nblick\tblack\tV;PST\nblick\tkilb\tV;PST\n", "score --model", out).out) {
			score, err := strconv.ParseFloat(strings.Fields(line)[3], 64)
			if err != nil || math.IsInf(score, 0) {
				t.Errorf("%s: %s", arch, line)
			}
			scores = append(scores, score)
		}
		if len(scores) != 3 || arch == "lattice" && (scores[1] >= scores[0] || scores[1] < -60) {
			t.Errorf("%s: got %v", arch, scores)
		}
	}
}

func TestPhonesAreSymbolsInTaggedDataToo(t *testing.T) {
	gold := testenv.Write(t, "gold.tsv", "t͡ʃ ɑː t\tt͡ʃ ɑː t ɪ d\tV;PST\n")
	contains(t, succeed(t, "", "evaluate --json", gold, testenv.Write(t, "mine.tsv", "t͡ʃ ɑː t\tt͡ʃ ɑː t d\tV;PST\n")).out, `"edit_distance":1,`)

	out := t.TempDir()
	train := testenv.Write(t, "train.tsv", "p iː t\tp iː t ɪ d\tV;PST\nt͡ʃ iː t\tt͡ʃ iː t ɪ d\tV;PST\nl ɑː d\tl ɑː d ɪ d\tV;PST\n")
	succeed(t, "", "train --ensemble 2 --train", train, "--out", out)
	if got := succeed(t, "t͡ʃ ɑː t\tV;PST\n", "predict --model", out).out; got != "t͡ʃ ɑː t\tt͡ʃ ɑː t ɪ d\tV;PST\n" {
		t.Errorf("got %q", got)
	}
	if model := testenv.Read(t, filepath.Join(out, "model.safetensors")); !strings.Contains(model, `\"iː\"`) || strings.Contains(model, `\" \"`) {
		t.Error("the model's symbols are not the phones")
	}

	phrases := []flexion.Row{{Lemma: "làm việc", Tags: "V;PST", Form: "đã làm việc"}}
	if e, err := flexion.Evaluate(phrases, []string{"làm việc"}); err != nil || e.EditDistance != 3 {
		t.Errorf("words were taken for phones: %+v, %v", e, err)
	}
}
