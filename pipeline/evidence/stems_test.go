package evidence

import (
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// silent networks leave all to analogy.
type silent struct{}

func (silent) Propose(rows []dataset.Row) ([][]Candidate, error) {
	return make([][]Candidate, len(rows)), nil
}
func (silent) Score(rows []dataset.Row) ([]float64, error) { return make([]float64, len(rows)), nil }

// ablauting has words whose singulars, and only those, change their vowel.
func ablauting(last ...string) *Lexicon {
	bundles := []string{"V;1;SG", "V;2;SG", "V;1;PL", "V;2;PL", "V;3;PL"}
	var words []Word
	for _, line := range append([]string{
		"talen tale talest talem talet talent", "kumen kume kumest kumem kumet kument", "pisen pise pisest pisem piset pisent",
		"ronen rone ronest ronem ronet ronent", "seken seke sekest sekem seket sekent", "nuren nure nurest nurem nuret nurent",
		"baten bite bitest batem batet batent", "gamen gime gimest gamem gamet gament", "lodern lide lidest lodem lodet lodent",
	}, last...) {
		forms := strings.Fields(line)
		word := Word{Lemma: forms[0]}
		for i, form := range forms[1:] {
			if form != "_" {
				word.Cells = append(word.Cells, Cell{bundles[i], []string{form}})
			}
		}
		words = append(words, word)
	}
	return NewLexicon(words, tags.Scheme{})
}

func TestACorrectionCarriesToTheCellsThatShareItsStem(t *testing.T) {
	l := ablauting("vasen vise _ vasem vaset _")
	guesses, err := l.Guess([]Target{l.Find("vasen", "V;2;SG"), l.Find("vasen", "V;3;PL")}, Prior, silent{})
	testenv.Must(t, err)
	if g := guesses[0]; g.Candidates[0].Form != "visest" || g.From != "vise" || g.LikeFrom+"st" != g.LikeForm {
		t.Errorf("got %+v", g)
	}
	if g := guesses[1]; g.Candidates[0].Form != "vasent" {
		t.Errorf("got %+v", g)
	}
}

func TestAnAlternationThatOtherWordsShowIsNoTypingError(t *testing.T) {
	l := ablauting("vasen vise", "dupen dupe dupset")
	if alternant, slip := l.Correction(l.Find("vasen", "V;1;SG")), l.Correction(l.Find("dupen", "V;2;SG")); alternant != "" || slip != "dupest" {
		t.Errorf("got %q and %q", alternant, slip)
	}
}
