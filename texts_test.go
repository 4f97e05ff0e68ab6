package flexion_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/testenv"
)

func TestTextsShowAClassThatNothingElseDoesAndStayPrivate(t *testing.T) {
	// The text has the plural of each word that lacks it, and no dual.
	table, want := [][]string{{"lemma", "pl", "du"}}, map[[2]int]string{}
	var text strings.Builder
	for i, lemma := range plainStems(5, 36) {
		stem := lemma + []string{"ok", "em"}[i%2]
		table = append(table, []string{lemma, stem + "i", stem + "u"})
		text.WriteString("Maija saw " + lemma + " and " + stem + "i.\n")
		if i >= 20 {
			table[i+1] = []string{lemma, "", ""}
			want[[2]int{i + 1, 1}], want[[2]int{i + 1, 2}] = stem+"i", stem+"u"
		}
	}
	saved := filepath.Join(t.TempDir(), "saved")
	filled, err := flexion.Fill(t.Context(), table, flexion.FillOptions{Folds: 1, Save: saved, Texts: []string{testenv.Write(t, "story.txt", text.String())}})
	testenv.Must(t, err)
	right := 0 // Without the text, it would be half.
	for _, g := range filled.Guesses {
		if g.Form != want[[2]int{g.Row, g.Column}] {
			continue
		}
		right++
		if isMarked := strings.Contains(filled.Cells[g.Row][g.Column], "seen once") && strings.Contains(g.Context, "Maija saw"); isMarked != (g.Column == 1) {
			t.Errorf("got %+v, as %s", g, filled.Cells[g.Row][g.Column])
		}
	}
	if right < 26 || filled.Attested != 40 {
		t.Errorf("%d of 32 are right, from %d forms: %v", right, filled.Attested, filled.Cells)
	}

	words, err := flexion.OpenLexicon(t.Context(), saved)
	testenv.Must(t, err)
	if readings := words.Analyze(want[[2]int{21, 1}]); len(readings) != 1 || readings[0].Attested {
		t.Errorf("got %+v", readings)
	}
	page, err := words.ExportFiles(flexion.ExportOptions{Format: "html"})
	testenv.Must(t, err)
	if strings.Contains(strings.ToLower(testenv.Read(t, saved, "model.safetensors")+string(page["cells-html.html"])), "maija") {
		t.Error("the model or the export has a word of the text")
	}
	if testenv.Read(t, saved, "texts", "story.txt") != text.String() {
		t.Error("the project does not keep the text")
	}
}

func TestAModelTrainedWithTextsHoldsTheirWordsAndNoSentence(t *testing.T) {
	o := quick(t, "lattice")
	o.Texts = []string{testenv.Write(t, "story.txt", "Evlerde kimse yok.")}
	result, err := flexion.Train(t.Context(), o)
	testenv.Must(t, err)
	file := testenv.Read(t, o.Out, "model.safetensors")
	if !result.Config.Evidence || result.Data["text"].Rows != 3 || !strings.Contains(file, "kimse") || strings.Contains(file, "kimse yok") {
		t.Errorf("got %+v", result)
	}
}
