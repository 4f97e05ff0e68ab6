package flexion_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/testenv"
)

// classes returns words of two classes that their lemmas do not show, with a gap in every third dual.
func classes(words int) (table [][]string, duals []string) {
	table = [][]string{{"lemma", "pl", "du"}}
	for i, lemma := range plainStems(1, words) {
		stem := lemma + []string{"ok", "em"}[i%2]
		duals = append(duals, stem+"u")
		table = append(table, []string{lemma, stem + "i", stem + "u"})
		if i%3 == 0 {
			table[i+1][2] = ""
		}
	}
	return table, duals
}

func TestFillLearnsFromEvidenceSavesAndCarriesOn(t *testing.T) {
	table, duals := classes(18)
	saved := filepath.Join(t.TempDir(), "saved")
	filled, err := flexion.Fill(t.Context(), table, flexion.FillOptions{Folds: 1, Save: saved})
	testenv.Must(t, err)
	for _, g := range filled.Guesses {
		if g.Form != duals[g.Row-1] || g.From != table[g.Row][1] || g.LikeLemma == "" || g.Confidence > 0.95 {
			t.Errorf("got %+v", g)
		}
	}

	t.Run("a corrected word is guessed again with no training", func(t *testing.T) {
		model, err := flexion.Load(saved, "")
		testenv.Must(t, err)
		defer model.Close()
		again, err := flexion.Fill(t.Context(), [][]string{table[0], {"nuka", "nukaemi", ""}}, flexion.FillOptions{Model: model, Accept: 0.1})
		if err != nil || again.Cells[1][2] != "nukaemu" {
			t.Errorf("got %+v, %v", again, err)
		}
	})
	t.Run("a rerun marks what changed", func(t *testing.T) {
		table[1][1] = table[1][0] + "emi"
		again, err := flexion.Fill(t.Context(), table, flexion.FillOptions{Save: saved})
		testenv.Must(t, err)
		for _, g := range again.Guesses {
			if changed := g.Row == 1; (g.Was == duals[0]) != changed || strings.Contains(again.Cells[g.Row][2], "changed") != changed {
				t.Errorf("got %+v", g)
			}
		}
	})
	t.Run("another model is never replaced", func(t *testing.T) {
		mine := testenv.Write(t, "model.safetensors", "mine")
		if _, err := flexion.Fill(t.Context(), table, flexion.FillOptions{Save: filepath.Dir(mine)}); err == nil || testenv.Read(t, mine) != "mine" {
			t.Errorf("got %v", err)
		}
	})
}

func TestFillsEstimateIsNearTheTruth(t *testing.T) {
	// One word in four takes another suffix, and nothing shows which.
	table := [][]string{{"lemma", "pl"}}
	var truth []string
	for i, lemma := range plainStems(3, 300) {
		truth = append(truth, lemma+[]string{"en", "ak", "ak", "ak"}[i%4])
		table = append(table, []string{lemma, ""})
		if i < 60 {
			table[i+1][1] = truth[i]
		}
	}
	for _, folds := range []int{1, 2} {
		filled, err := flexion.Fill(t.Context(), table, flexion.FillOptions{Folds: folds, Threads: 2})
		testenv.Must(t, err)
		right := 0.0
		for _, g := range filled.Guesses {
			if g.Form == truth[g.Row-1] {
				right += 100.0 / 240
			}
		}
		if right < 55 || math.Abs(filled.Accuracy-right) > 15 {
			t.Errorf("with %d folds, %.1f%% are right, and the estimate is %.1f%%", folds, right, filled.Accuracy)
		}
	}
}

func TestConcurrentFoldsLeaveAColumnOfOtherTagsAlone(t *testing.T) {
	var notes []string
	filled, err := flexion.Fill(t.Context(), [][]string{
		{"lemma", "V;1;SG;3;PL", "V;3;PL;1;SG", "V;NFIN"},
		{"pika", "niwapika", "", "kupika"},
		{"soma", "niwasoma", "", ""},
	}, flexion.FillOptions{Note: func(n flexion.Note) { notes = append(notes, n.String()) }})
	if err != nil || len(filled.Guesses) != 1 || !strings.Contains(strings.Join(notes, "\n"), "2 gaps were left") {
		t.Errorf("got %+v, %v, with notes %q", filled, err, notes)
	}
}

func TestAStoppedFillOfWordsWithoutLemmasResumes(t *testing.T) {
	input := testenv.Write(t, "blocks.tsv", "talot\tN,PL\ntalon\tN,GEN\n\nkalat\tN,PL\nkalan\tN,GEN\n\nsanat\tN,PL\n\tN,GEN\n")
	dir := t.TempDir()
	out := filepath.Join(dir, "out.xlsx")
	ctx, stop := context.WithCancel(t.Context())
	o := flexion.FillOptions{Folds: 1, Ask: 3, List: filepath.Join(dir, "list.csv")}
	o.Progress = func(share float64) {
		if share > 0.4 {
			stop()
		}
	}
	if _, err := flexion.FillFile(ctx, input, out, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	o.Progress = func(share float64) {
		if share > 0 && share <= 0.4 {
			t.Fatal("it began again")
		}
	}
	_, err := flexion.FillFile(t.Context(), input, out, o)
	testenv.Must(t, err)
	book, err := excelize.OpenFile(out)
	testenv.Must(t, err)
	asked, _ := book.GetCellValue("Ask next", "C2")
	left, _ := os.ReadDir(dir) // the two files, and the record of them
	if asked != "sanan" || !strings.Contains(testenv.Read(t, o.List), `sanat (N,PL)`) || len(left) != 3 {
		t.Errorf("it asks about %q, and left %v", asked, left)
	}
}

func TestOnlyAModelWithEvidenceHoldsItsRows(t *testing.T) {
	rows := []flexion.Row{{Lemma: "go", Tags: "V;PST", Form: "wentxq"}, {Lemma: "ask", Tags: "V;PST", Form: "asked"}, {Lemma: "ask", Tags: "V;3", Form: "asks"}}
	queries := []flexion.Row{{Lemma: "go", Tags: "PST;V"}, {Lemma: "go", Tags: "V;3"}}
	for _, withEvidence := range []bool{false, true} {
		o := quick(t, "lattice")
		o.Example = false
		o.TrainRows = rows
		o.DevRows = []flexion.Row{{Lemma: "go", Tags: "V;3", Form: "goes"}}
		o.Config.Evidence = withEvidence
		notes := ""
		o.Note = func(note flexion.Note) { notes += note.String() }
		_, err := flexion.Train(t.Context(), o)
		testenv.Must(t, err)
		model, err := flexion.Load(o.Out, "")
		testenv.Must(t, err)
		defer model.Close()
		predictions, err := model.Predict(t.Context(), queries, flexion.PredictOptions{NBest: 2})
		testenv.Must(t, err)
		for _, holds := range []bool{
			strings.Contains(testenv.Read(t, o.Out, "model.safetensors"), "wentxq"),
			predictions[0].Attested,
			strings.Contains(notes, "will hold its 3 training rows"),
			!strings.Contains(notes, "Evidence would use"),
		} {
			if holds != withEvidence || predictions[1].Attested {
				t.Errorf("with evidence %t: %+v, and notes %s", withEvidence, predictions, notes)
			}
		}
		guess := predictions[1].Candidates[0]
		scores, err := model.Score(t.Context(), []flexion.Row{{Lemma: "go", Tags: "V;3", Form: guess.Form}}, flexion.ScoreOptions{})
		if guess.Form != "" && (err != nil || math.Abs(scores[0]-math.Log(guess.Probability)) > 1e-3) {
			t.Errorf("%+v scores %v, %v", guess, scores, err)
		}
	}
}

// BenchmarkGuessingARowAgain takes the rows of a sheet in turn, with a model that is already loaded.
func BenchmarkGuessingARowAgain(b *testing.B) {
	var cells [][]string
	for line := range strings.Lines(testenv.Read(b, testenv.Shared(b, "sheets/ukr.tsv"))) {
		cells = append(cells, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	saved := b.TempDir()
	_, err := flexion.Fill(b.Context(), cells, flexion.FillOptions{Save: saved})
	testenv.Must(b, err)
	model, err := flexion.Load(saved, "cpu")
	testenv.Must(b, err)
	defer model.Close()
	header, rows := cells[0], cells[1:]
	for i := 0; b.Loop(); i++ {
		_, err := flexion.Fill(b.Context(), [][]string{header, rows[i%len(rows)]}, flexion.FillOptions{Model: model})
		testenv.Must(b, err)
	}
}
