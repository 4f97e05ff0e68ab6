package evidence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// twoClasses has words whose plural shows their dual, and whose lemma does not.
func twoClasses(n int) *Lexicon {
	var rows []dataset.Row
	for i := range n {
		stem := fmt.Sprintf("%c%ca", 'b'+i%20, 'b'+i/20)
		class := []string{"k", "t"}[i%3%2]
		rows = append(rows,
			dataset.Row{Lemma: stem, Tags: "N;PL", Form: stem + class + "i"},
			dataset.Row{Lemma: stem, Tags: "N;DU", Form: stem + class + "u"},
		)
	}
	return NewLexicon(Group(rows), tags.Scheme{})
}

// sound networks are sure of the commoner class from a lemma, and right from a form.
type sound struct{}

var networks Networks = sound{}

func (n sound) Score(rows []dataset.Row) (scores []float64, err error) {
	answers, err := n.Propose(rows)
	for i, row := range rows {
		scores = append(scores, opinion{networks: answers[i]}.probability(row.Form))
	}
	return scores, err
}

func (sound) Propose(rows []dataset.Row) (answers [][]Candidate, err error) {
	for _, row := range rows {
		stem := row.Lemma + "k"
		if row.SourceTags != "" {
			stem = row.Lemma[:len(row.Lemma)-1]
		}
		answers = append(answers, []Candidate{{stem + map[string]string{"N;PL": "i", "N;DU": "u"}[row.Tags], 0.99}})
	}
	return answers, nil
}

func learnt(t *testing.T, l *Lexicon) Trust {
	trust, err := l.Learn(2, func(int) Networks { return networks })
	testenv.Must(t, err)
	return trust
}

func TestAKnownFormOutweighsTheLemmaWhereTheTableShowsThat(t *testing.T) {
	l := twoClasses(300)
	trust := learnt(t, l)
	word := &Word{Lemma: "zoma", Cells: []Cell{{"N;PL", []string{"zomati"}}}}
	guesses, err := l.Guess([]Target{{word, -1, "N;DU"}, {&Word{Lemma: "zoma"}, -1, "N;DU"}}, trust, networks)
	testenv.Must(t, err)
	informed, blind := guesses[0], guesses[1]
	if informed.Candidates[0].Form != "zomatu" || informed.From != "zomati" || !strings.HasSuffix(informed.LikeForm, "tu") {
		t.Errorf("with the plural: %+v", informed)
	}
	if blind.Candidates[0].Form != "zomaku" || blind.Candidates[0].Probability+blind.Candidates[1].Probability > 1 {
		t.Errorf("without it: %+v", blind)
	}
	if trust.Weights[fromForms] <= Prior.Weights[fromForms] || trust.Weights[fromLemma] >= Prior.Weights[fromLemma] {
		t.Errorf("the table taught nothing: %+v", trust)
	}
}

// torn networks cannot choose a class, but can tell which form follows from which.
type torn struct{ sound }

func (torn) Propose(rows []dataset.Row) ([][]Candidate, error) {
	return slices.Repeat([][]Candidate{{{"zomaku", 0.55}, {"zomatu", 0.45}}}, len(rows)), nil
}

func TestACandidateMustLeadBackToTheKnownForms(t *testing.T) {
	l := NewLexicon(nil, tags.Scheme{})
	targets := []Target{{&Word{Lemma: "zoma", Cells: []Cell{{"N;PL", []string{"zomati"}}}}, -1, "N;DU"}}
	unchecked := Prior
	unchecked.Weights[fromWorst] = 0
	unchecked.Weights[backToForms] = 0
	for trust, want := range map[Trust]string{Prior: "zomatu", unchecked: "zomaku"} {
		guesses, err := l.Guess(targets, trust, torn{})
		if err != nil || guesses[0].Candidates[0].Form != want {
			t.Errorf("got %+v, %v; want %s", guesses, err, want)
		}
	}
}

// counting networks count the rows that they are asked.
type counting struct {
	sound
	rows *int
}

func (n counting) Propose(rows []dataset.Row) ([][]Candidate, error) {
	*n.rows += len(rows)
	return n.sound.Propose(rows)
}

// regular has words with a singular like the lemma, a plural and a dual. The last word is the one given.
func regular(n int, last Word) *Lexicon {
	var words []Word
	for i := range n {
		stem := fmt.Sprintf("%c%ca", 'b'+i%20, 'b'+i/20)
		words = append(words, noun(stem, "N;SG", stem, "N;PL", stem+"ki", "N;DU", stem+"ku"))
	}
	return NewLexicon(append(words, last), tags.Scheme{})
}

func noun(lemma string, tagsAndForms ...string) Word {
	word := Word{Lemma: lemma}
	for pair := range slices.Chunk(tagsAndForms, 2) {
		word.Cells = append(word.Cells, Cell{pair[0], pair[1:]})
	}
	return word
}

func TestNoNetworkIsAskedWhereManyWordsShowRulesThatAgree(t *testing.T) {
	for name, c := range map[string]struct {
		words int
		word  Word
		trust Trust
		asked bool
	}{
		"two rules":              {40, noun("zoma", "N;PL", "zomaki"), Prior, false},
		"its own cell is unseen": {40, noun("zoma", "N;PL", "zomaki", "N;DU", "wuxaku"), Prior, false},
		"few words":              {10, noun("zoma", "N;PL", "zomaki"), Prior, true},
		"one source twice":       {40, noun("zoma", "N;SG", "zoma"), Prior, true},
		"an irregular stem":      {40, noun("zoma", "N;SG", "zoma", "N;PL", "wuxaki"), Prior, true},
	} {
		l, rows := regular(c.words, c.word), 0
		guesses, err := l.Guess([]Target{l.Find("zoma", "N;DU")}, c.trust, counting{rows: &rows})
		testenv.Must(t, err)
		best := guesses[0].Candidates[0]
		if asked := rows > 0; asked != c.asked || !asked && (best.Form != "zomaku" || best.Probability < 0.95) {
			t.Errorf("%s: %d rows gave %+v", name, rows, guesses)
		}
	}
}

func TestWordsOfTheSameClassCountForMore(t *testing.T) {
	l := twoClasses(30) // Two thirds have k.
	target := Target{&Word{Lemma: "zoma", Cells: []Cell{{"N;PL", []string{"zomati"}}}}, -1, "N;DU"}
	sources := l.sources(target, nil)
	fromLemma := l.analogies(target, sources[0], l.kinship(sources))
	if same, other := fromLemma["zomatu"], fromLemma["zomaku"]; same.share > other.share || same.kinShare < 5*other.kinShare {
		t.Errorf("got %+v", fromLemma)
	}
	dual := l.slot("N;DU")
	if weak, strong := l.relation(lemmaSlot, dual).reliability(-1), l.relation(l.slot("N;PL"), dual).reliability(-1); weak > 0.6 || strong < 0.9 {
		t.Errorf("the lemma is %.2f reliable, and the plural %.2f", weak, strong)
	}
}

func TestAWholeParadigmSaysLittleOfTheGaps(t *testing.T) {
	var whole []Cell
	for _, bundle := range []string{"A", "B", "C", "D"} {
		whole = append(whole, Cell{bundle, []string{"x"}})
	}
	otherKind := []Cell{{"E", []string{"x"}}}
	l := NewLexicon([]Word{{Cells: whole}, {Cells: whole[:3]}, {Cells: whole[:1]}, {Cells: otherKind}}, tags.Scheme{})
	if got, want := l.likenessToGaps(), []float64{0.25, 2.0 / 3, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTenWordsCannotJustifyCertainty(t *testing.T) {
	l := twoClasses(10)
	guesses, err := l.Guess([]Target{{&l.Words[0], 0, "N;DU"}}, learnt(t, l), networks)
	if err != nil || guesses[0].Candidates[0].Probability > 0.92 {
		t.Errorf("got %+v, %v", guesses, err)
	}
}

func TestAFoldsNetworksNeverSeeItsCells(t *testing.T) {
	l := twoClasses(60)
	pairs := l.Pairs(2)
	for fold := range 2 {
		hidden := map[string]bool{}
		for _, target := range l.heldOut(fold, 2) {
			hidden[l.Attested(target)[0]] = true
		}
		rows := pairs.Epoch(fold, rand.New(rand.NewPCG(1, 1)))
		if len(hidden) < 10 || len(rows) != 120-len(hidden) {
			t.Errorf("%d cells are hidden, and %d shown", len(hidden), len(rows))
		}
		for _, i := range rows {
			if row := pairs.Rows[i]; hidden[row.Form] || hidden[row.Lemma] {
				t.Errorf("fold %d is shown %+v", fold, row)
			}
		}
	}
}

func TestASlipIsSuspectAndASmallClassIsNot(t *testing.T) {
	l := twoClasses(60)
	slip := &l.Words[3].Cells[0].Forms[0]
	want := *slip
	*slip = "x" + want[1:]
	for w := range l.Words {
		got := l.Correction(Target{&l.Words[w], w, "N;PL"})
		if w == 3 && got != want || w != 3 && got != "" {
			t.Errorf("%+v should be %q", l.Words[w], got)
		}
	}
}

func TestACellThatWasLearntIsNeverTestedOn(t *testing.T) {
	first := twoClasses(4) // Its columns are too small to spare a cell.
	grown := twoClasses(60)
	learnt := func(target Target) bool { return target.Index < len(first.Words) }
	if !slices.ContainsFunc(slices.Concat(grown.heldOut(0, 2), grown.heldOut(1, 2)), learnt) {
		t.Fatal("a fresh start would test none of them either")
	}
	grown.Earlier = first.Folding(2)
	if held := slices.Concat(grown.heldOut(0, 2), grown.heldOut(1, 2)); len(held) < 20 || slices.ContainsFunc(held, learnt) {
		t.Errorf("got %v", held)
	}
}
