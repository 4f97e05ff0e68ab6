package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/testenv"
)

func evaluated(t *testing.T, flags string, paths ...string) (e flexion.Evaluation) {
	t.Helper()
	testenv.Must(t, json.Unmarshal([]byte(succeed(t, "", "evaluate --json "+flags, paths...).out), &e))
	return e
}

func TestEvaluateTakesListsBareFormsAndNormalisations(t *testing.T) {
	gold := testenv.Write(t, "gold.tsv", "cry\tV;PST\tcried\ncry\tV;PST\tcried\ngo\tV;PST\twent, too\nsauté\tV;PST\tsautéd\n")
	for name, c := range map[string]struct {
		content, flags   string
		accuracy, listed float64
	}{
		"bare":           {"cried\ncryed\nwent, too\nsautéd\n", "", 75, 0},
		"bare with gaps": {"\ufeffcried\r\n\r\ngoed\r\nsautéd\r\n\r\n", "", 50, 0},
		"scored":         {"cried\t-0.1\tx\t-3\ncryed\t-1\tcried\t-2\ngoed\t-1\tx\t-2\nsautéd\t0\tx\t-9\n", "", 50, 75},
		"ranked": {"cry\tV;PST\tcryed\t1\t0.6\ncry\tV;PST\tcried\t2\t0.3\ncry\tV;PST\tcryed\t1\t0.6\ncry\tV;PST\tcried\t2\t0.3\n" +
			"go\tV;PST\tgoed\t1\t1e-05\nsauté\tV;PST\tsautéd\t1\t0.9\n", "", 25, 75},
		"exact":      {"Cried\nCried\ngoed\nsaute\u0301d\n", "", 0, 0},
		"normalised": {"Cried\nCried\ngoed\nsaute\u0301d\n", "--normalize nfc,lower", 75, 0},
	} {
		e := evaluated(t, c.flags, gold, testenv.Write(t, "predicted", c.content))
		if e.Accuracy != c.accuracy || (e.NBest != nil) != (c.listed > 0) || e.NBest != nil && e.NBest.Listed != c.listed {
			t.Errorf("%s: got %+v, %+v", name, e, e.NBest)
		}
	}
	contains(t, invoke("", "evaluate", gold, testenv.Write(t, "short", "cried\n")).err, "forms alone on 1 lines, but")
	other := testenv.Write(t, "other", "a\nb\nc\nd\n")
	if e := evaluated(t, "--against", other, gold, gold); e.Comparison.Accuracy != 0 || e.Comparison.P != 0.25 { // Its four rows are of three lemmas.
		t.Errorf("got %+v", e.Comparison)
	}
}

func TestTheBreakdownEqualsASeparateCount(t *testing.T) {
	for _, language := range []string{"ang", "hsb", "lud"} {
		train, dev := testenv.Shared(t, "sigmorphon2022/"+language+"_small.train"), testenv.Shared(t, "sigmorphon2022/"+language+".dev")
		out := t.TempDir()
		succeed(t, "", "train --arch rules --literal --out", out, "--train", train, "--dev", dev)
		lemmas, bundles := map[string]bool{}, map[string]bool{}
		for _, line := range lines(testenv.Read(t, train)) {
			cells := strings.Split(line, "\t")
			lemmas[cells[0]], bundles[cells[2]] = true, true
		}
		rows, right := map[[2]bool]int{}, map[[2]bool]int{}
		predicted := lines(testenv.Read(t, out, "dev.tsv"))
		for i, line := range lines(testenv.Read(t, dev)) {
			cells := strings.Split(line, "\t")
			seen := [2]bool{lemmas[cells[0]], bundles[cells[2]]}
			rows[seen]++
			if predicted[i] == line {
				right[seen]++
			}
		}
		result, err := flexion.ReadResult(out)
		testenv.Must(t, err)
		b := evaluated(t, "--literal --train", train, dev, filepath.Join(out, "dev.tsv")).Breakdown
		for seen, part := range map[[2]bool]flexion.Part{{true, true}: b.Both, {true, false}: b.Lemma, {false, true}: b.Tags, {false, false}: b.Neither} {
			if part.Rows != rows[seen] || int(part.Accuracy*float64(part.Rows)/100+0.5) != right[seen] || *b != result.Breakdown["dev"] {
				t.Errorf("%s %v: got %+v, want %d of %d", language, seen, part, right[seen], rows[seen])
			}
		}
	}
}
