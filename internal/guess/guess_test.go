package guess

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// verbs has some whole words, and then one with two gaps.
func verbs(t *testing.T, words int, past string) *lexicon.Project {
	cells := [][]string{{"lemma", past, "V;PRS"}}
	for i := range words {
		lemma := fmt.Sprintf("%ca%co", "ptkmns"[i%6], "lrbdg"[i/6])
		cells = append(cells, []string{lemma, lemma + "ta", lemma + "mi"})
	}
	source, err := importer.ReadSheet(sheet.Of("verbs", append(cells, []string{"sako", "", ""})), lexicon.ReadOptions{})
	testenv.Must(t, err)
	merge, err := (&lexicon.Project{}).Merge(source.Source)
	testenv.Must(t, err)
	return merge.Project
}

// retrain replaces the model in a folder, and reports whether training started from it.
func retrain(t *testing.T, p *lexicon.Project, dir string) (m *model.Model, carriedOn bool) {
	trainer := func(ctx context.Context, o train.Options) (*model.Model, *record.Result, error) {
		carriedOn = o.Init != ""
		return guesstest.Trainer(ctx, o)
	}
	m, err := Train(t.Context(), p, Training{Trainer: trainer, Seed: 1, Earlier: dir})
	testenv.Must(t, err)
	t.Cleanup(m.Free)
	content, err := m.Content()
	testenv.Must(t, err)
	testenv.Must(t, files.Write(filepath.Join(dir, saved.ModelName), content))
	return m, carriedOn
}

func TestTrainingStartsAfreshWheneverTheProjectHasDoubled(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		words     int
		carriesOn bool
	}{{6, false}, {8, true}, {11, true}, {12, false}, {14, true}} {
		if _, carriedOn := retrain(t, verbs(t, step.words, "V;PST"), dir); carriedOn != step.carriesOn {
			t.Errorf("with %d words, it carried on: %t", step.words, carriedOn)
		}
	}
	if _, carriedOn := retrain(t, verbs(t, 14, "V;AOR"), dir); carriedOn {
		t.Error("it could be tested on forms that it has learnt under other tags")
	}
	testenv.Must(t, os.WriteFile(filepath.Join(dir, saved.ModelName), []byte("damaged"), 0o666))
	if _, carriedOn := retrain(t, verbs(t, 14, "V;AOR"), dir); carriedOn {
		t.Error("it carried on from a damaged model")
	}
}

func TestOnlyAGuessThatTheTextsStillHaveIsLearntAndItStaysAGuess(t *testing.T) {
	p := verbs(t, 12, "V;PST")
	word := p.Words[12].With(
		lexicon.Cell{Kind: lexicon.Guessed, Text: "sakota", Confidence: 0.8, Seen: 1},
		lexicon.Cell{Column: 1, Kind: lexicon.Guessed, Text: "sakomi", Confidence: 0.8, Seen: 1},
	)
	word.GuessedBy = "earlier"
	corpus, err := texts.Read(texts.File{Name: "t", Content: []byte("sakota")})
	testenv.Must(t, err)
	m, err := Train(t.Context(), p.With(word), Training{Trainer: guesstest.Trainer, Seed: 1, Corpus: corpus})
	testenv.Must(t, err)
	defer m.Free()
	if learnt := fmt.Sprint(m.Evidence.Confirmed); !strings.Contains(learnt, "sakota") || strings.Contains(learnt, "sakomi") || len(m.Evidence.Words) != 12 {
		t.Errorf("it has learnt %s, and holds %d words", learnt, len(m.Evidence.Words))
	}
}

func TestAGuesserFillsGapsAndKnowsWhatItHasLearnt(t *testing.T) {
	p := verbs(t, 12, "V;PST")
	m, _ := retrain(t, p, t.TempDir())
	g := New(m, p, Options{})
	words, err := g.Words(t.Context(), p, p.Words[12:], Work{})
	testenv.Must(t, err)
	if cell := words[0].Cell(0); cell.Kind != lexicon.Guessed || cell.Text != "sakota" || words[0].GuessedBy != g.ID() {
		t.Errorf("got %+v", words[0])
	}
	if !g.HasLearnt(p.With(words...), nil) || g.HasLearnt(verbs(t, 13, "V;PST"), nil) || g.Knows("N;PL") {
		t.Error("it is mistaken about what it has learnt")
	}
}
