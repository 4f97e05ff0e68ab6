package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/testenv"
)

func token(id, form, upos string) string {
	return id + "\t" + form + "\t_\t" + upos + "\t_\t_\t_\t_\t_\t_\n"
}

func TestWordsOfEachKindOfFile(t *testing.T) {
	treebank := "# sent_id = 1\n" + token("1-2", "del", "_") + token("1", "de", "ADP") + token("2", "El", "DET") + token("2.1", "va", "VERB") +
		token("3", "3", "NUM") + token("4", ",", "PUNCT") + "\n" + token("1", "de", "ADP")
	for _, text := range []string{treebank, "de\nEl\nde\n", "\ufeffWord\r\n de \r\n\r\nEl\r\nde", "de\t12\nEl\t7\nde\t1\n", "de,12\nEl,7\nde,1\n"} {
		if o := succeed(t, "", "data words", testenv.Write(t, "words", text)); o.out != "de\nEl\nde\n" {
			t.Errorf("%q: %+v", text, o)
		}
	}
	if o := succeed(t, "", "data words", testenv.Write(t, "table", "cry\tV;PST\tcried\n")); o.out != "cry\ncried\n" {
		t.Errorf("got %+v", o)
	}
	out := t.TempDir()
	succeed(t, "", "data words", testenv.Write(t, "t.conllu", treebank), "--out", out)
	contains(t, testenv.Read(t, out, "counts.json"), `"de": 2`, `"ADP": 2`, `"E": 1`)

	for text, want := range map[string]string{
		"# sent_id = 1\n" + token("1", "_", "NOUN") + token("2", ".", "PUNCT"): "no usable words",
		treebank + "5\tcut short\n":      "t:10: a CoNLL-U line has 10 columns",
		treebank + token("x", "a", "X"):  `t:10: "x" is not`,
		"a\nb\nc\td\n":                   "t:3: expected one word",
		"a\n" + strings.Repeat("b", 200): "t:2: the word has 200 characters",
		"\n":                             "no words",
		"a\nb\n":                         "has 2 usable words, fewer than the 3",
	} {
		contains(t, invoke("", "data words --count 3", testenv.Write(t, "t", text)).err, want)
	}
}

func TestATreebankGives2000SeededWords(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		text.WriteString(token("1", fmt.Sprint("w", i), "X"))
	}
	path := testenv.Write(t, "t", text.String())
	first, again, other := succeed(t, "", "data words", path).out, succeed(t, "", "data words", path).out, succeed(t, "", "data words --seed 2", path).out
	if len(slices.Compact(lines(first))) != 2000 || first != again || first == other {
		t.Errorf("%d words", len(lines(first)))
	}
}

func lemmasOf(text string, columns ...int) map[string]int {
	counts := map[string]int{}
	for _, line := range lines(text) {
		for _, column := range columns {
			counts[norm.NFC.String(strings.Fields(line)[column])]++
		}
	}
	return counts
}

func TestSample(t *testing.T) {
	text := toy(1, 400, "COPY", "BACK")
	path, all := testenv.Write(t, "all", text), lemmasOf(text, 0)
	drawn := lemmasOf(succeed(t, "", "data sample --lemmas 30", path).out, 0)
	for lemma, rows := range drawn {
		if rows != all[lemma] || len(drawn) != 30 {
			t.Errorf("%s has %d of its %d rows, among %d lemmas", lemma, rows, all[lemma], len(drawn))
		}
	}
	rows := succeed(t, "", "data sample --rows 50", path).out
	if flags := small["lattice"] + " --epochs 1"; len(lines(rows)) != 50 || trainOn(t, flags, rows).tail(t) != trainOn(t, flags+" --rows 50", text).tail(t) {
		t.Error("the rows are not those of train --rows")
	}
	if succeed(t, "", "data sample --rows 50 --seed 2", path).out == rows {
		t.Error("the seed changes nothing")
	}
	contains(t, invoke("", "data sample --rows 401", path).err, "has 400 rows, fewer than the 401 asked for")
}

func TestSplitsShareNoLemmaAndLoseNoRow(t *testing.T) {
	inflection := toy(1, 500, "COPY", "BACK")
	var reinflection strings.Builder
	for i := range 300 { // Each lemma's rows are a chain of forms.
		fmt.Fprintf(&reinflection, "N;SG\tw%dx%d\tN;PL\tw%dx%d\n", i%100, i/100, i%100, i/100+1)
	}
	for text, columns := range map[string][]int{inflection + norm.NFD.String(inflection): {0}, reinflection.String(): {1, 3}} {
		path, out := testenv.Write(t, "all", text), t.TempDir()
		succeed(t, "", "data split", path, "--out", out)
		var rows []string
		home := map[string]string{}
		for name, share := range map[string]int{"train": 80, "dev": 10, "test": 10} {
			part := testenv.Read(t, filepath.Join(out, name+".tsv"))
			if got := 100 * len(lines(part)) / len(lines(text)); got < share-3 || got > share+3 {
				t.Errorf("%s has %d%% of the rows", name, got)
			}
			for lemma := range lemmasOf(part, columns...) {
				if home[lemma] != "" {
					t.Errorf("%s is in %s and %s", lemma, name, home[lemma])
				}
				home[lemma] = name
			}
			rows = append(rows, lines(part)...)
		}
		if !slices.Equal(slices.Sorted(slices.Values(rows)), slices.Sorted(strings.Lines(text))) {
			t.Error("the rows changed")
		}
		contains(t, invoke("", "data split --seed 2", path, "--out", out).err, "exists already")
	}
	contains(t, invoke("", "data split --out o", testenv.Write(t, "few", "a\tN;PL\tas\nb\tN;PL\tbs\n")).err, "has 2 lemmas, too few")
}
