package describe

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// described takes rows of a lemma and its forms, whose cells are called C1, C2 and so on.
func described(rows [][]string) *Description {
	p := new(lexicon.Project)
	for id := range rows[0][1:] {
		p.Columns = append(p.Columns, lexicon.Column{ID: id, Tags: fmt.Sprint("V;C", id+1)})
	}
	for id, row := range rows {
		word := &lexicon.Word{ID: id, Lemma: row[0]}
		for column, form := range row[1:] {
			word.Cells = append(word.Cells, lexicon.Cell{Column: column, Kind: lexicon.Attested, Text: form})
		}
		p.Words = append(p.Words, word)
	}
	p.Index()
	return Of(p, "<toy>")
}

func TestAToyLanguageGivesBackItsClassesAndPrincipalParts(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		letters := [][]rune{[]rune("ptkmnslraeiou"), []rune("пткмнслраеиоу")}[seed%2]
		syllable := func() string { return string(letters[rng.IntN(8)]) + string(letters[8+rng.IntN(5)]) }
		// Two cells have two affixes each, whose combinations are the four classes.
		telling := rng.Perm(6)[:2]
		var rows [][]string
		want := make([][]string, 4)
		for len(rows) < 60 {
			stem, class := syllable()+syllable()+syllable(), len(rows)%4
			row := []string{stem}
			for cell := range 6 {
				affix := string(letters[cell]) + string(letters[8])
				if at := slices.Index(telling, cell); at >= 0 && class>>at&1 == 1 {
					affix = string(letters[6+at]) + string(letters[10])
				}
				row = append(row, []string{stem + affix, affix + stem}[seed/2%2])
			}
			if !slices.ContainsFunc(rows, func(other []string) bool { return other[0] == stem }) {
				rows = append(rows, row)
				want[class] = append(want[class], stem)
			}
		}
		d := described(rows)
		for _, class := range d.Classes {
			isSame := func(words []string) bool {
				return slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(class.Words)))
			}
			if !slices.ContainsFunc(want, isSame) {
				t.Errorf("seed %d: got the class %q", seed, class.Words)
			}
		}
		parts := []string{fmt.Sprint("V;C", slices.Min(telling)+1), fmt.Sprint("V;C", slices.Max(telling)+1)}
		if got := slices.Sorted(slices.Values(d.Paradigms[0].PrincipalParts)); len(d.Classes) != 4 || !slices.Equal(got, parts) {
			t.Errorf("seed %d: got %d classes and the parts %q, want %q", seed, len(d.Classes), got, parts)
		}
	}
}

func TestEntropiesAreThoseWorkedOutByHand(t *testing.T) {
	d := described([][]string{
		{"kal", "kalo", "kalim"}, {"mor", "moro", "morim"}, {"sen", "seno", "senim"}, {"tup", "tupo", "tupux"},
		{"bad", "bada", "badux"}, {"liv", "liva", "livux"},
	})
	bits := func(counts ...float64) (sum float64) {
		total := 0.0
		for _, n := range counts {
			total += n
		}
		for _, n := range counts {
			sum -= n / total * math.Log2(n/total)
		}
		return sum
	}
	for places, want := range map[[2]int]float64{
		{0, 1}: bits(4, 2), {0, 2}: 1, {1, 2}: 4.0 / 6 * bits(3, 1), {2, 1}: 3.0 / 6 * bits(1, 2), {1, 0}: 0, {2, 2}: 0,
	} {
		if got := d.Paradigms[0].Entropy[places[0]][places[1]]; math.Abs(got-want) > 1e-3 {
			t.Errorf("from %d to %d: got %g, want %g", places[0], places[1], got, want)
		}
	}
	var page strings.Builder
	testenv.Must(t, d.Write(&page, "html"))
	if strings.Contains(page.String(), "<toy>") || !strings.Contains(page.String(), "&lt;toy&gt;") {
		t.Errorf("got %s", &page)
	}
}
