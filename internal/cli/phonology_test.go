package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
)

func TestG2P(t *testing.T) {
	const text = "Işık yok\n\nqağ\n"
	o := succeed(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), "g2p --lang tur")
	if o.out != "ɯ ʃ ɯ k _ j o k\n\nq a ɣ\n" || !strings.Contains(o.err, "passed through in 1 of the rows: q") {
		t.Errorf("got %+v", o)
	}
	for _, flags := range []string{"g2p --lang tur", "g2p --lang tur --features"} {
		if got := succeed(t, succeed(t, text, flags+" --exact").out, flags+" --reverse").out; got != text {
			t.Errorf("%s: got %q", flags, got)
		}
	}
	contains(t, succeed(t, "kenkä\n", "g2p --lang fin --trace").out, "\tn\tŋ\tline ", ": n > ŋ / _ k\n")
	o = invoke("talo\ncafé\n", "g2p --lang fin --check")
	if contains(t, o.out, "line 2: café → c ɑ f e → cafe", "line 2: no rule reads c", "2 words, 1 failed round trips, 1 uncovered"); o.status != 1 {
		t.Errorf("got %+v", o)
	}
	succeed(t, "Talo\n", "g2p --lang fin --check")
	contains(t, invoke("", "g2p --lang xyz").err, "not a built-in language (bul, fin")
}

func TestBothPhonologicalMethodsWithEachArchitecture(t *testing.T) {
	// The capital, the digraph and the letter without a rule must all come back.
	rows := "Csak\tN;PL\tCsakok\nßa\tN;PL\tßák\nßa\tN;SG\tßa\nmeggy\tN;PL\tmeggy ék\n"
	rules := testenv.Read(t, testenv.Root(), "g2p", "languages", "hun.txt")
	for arch, flags := range small {
		for _, method := range []string{"data", "model"} {
			t.Run(arch+" "+method, func(t *testing.T) {
				t.Parallel()
				path := testenv.Write(t, "rules.txt", rules)
				r := trainOn(t, flags+" --epochs 500 --eval-every 0 --phonology "+method+" --lang "+path, rows, rows)
				testenv.Must(t, os.Remove(path))
				o := succeed(t, rows, "predict --model", r.dir)
				if o.out != rows || r.result.Dev.Accuracy != 100 {
					t.Errorf("got %q", o.out)
				}
				contains(t, o.err, "letters that the rules lack were passed through in 2 of the rows: ß")
				if tuned := trainOn(t, "--epochs 1 --learning-rate 1e-9 --init "+testenv.Write(t, "base", r.weights(t)), rows+"f\tN;SG\tf\n"); tuned.predict(t, rows, "") != rows {
					t.Errorf("finetuning began from %q", tuned.predict(t, rows, ""))
				}
				contains(t, r.err, "train.txt: letters that the rules lack")
			})
		}
	}
	for flags, want := range map[string]string{
		"--phonology data": "needs --lang", "--lang tur": "without --phonology", "--arch rules --phonology data --lang tur": "does not apply",
		"--phonology data --lang tur --decompose": "does not apply with --phonology",
	} {
		contains(t, invoke("", "train --example "+flags).err, want)
	}
}

func TestATransducerEnsembleCopiesUnseenCharactersInBothDirections(t *testing.T) {
	t.Parallel()
	r := trainOn(t, small["transducer"]+" --ensemble 3 --epochs 15 --aux cmlm --beam 3", suffixing(1, 200, "SG;NOM", "PL;GEN"))
	if want := "語qa\tV;PL;GEN\t語qasin\nbZd\tV;SG;NOM\tbZd\n"; r.predict(t, want, "") != want {
		t.Errorf("got %q", r.predict(t, want, "--nbest 3"))
	}
}

func TestReinflect(t *testing.T) {
	var text strings.Builder
	for i := range 30 {
		for cell := range 4 {
			fmt.Fprintf(&text, "w%d\tw%d-%d\tV;%d\n", i, i, cell, cell)
		}
		fmt.Fprintf(&text, "w%d\tother\tV;0\nw%[1]d\tnoun\tN;PL\n\n", i)
	}
	path, out := testenv.Write(t, "paradigms", text.String()), t.TempDir()
	contains(t, succeed(t, "", "data reinflect --pos v --pairs 360", path, "--out", out).err, "left out 30 rows")
	home := map[string]string{}
	for name, want := range map[string]int{"train": 288, "dev": 36, "test": 36} { // All there are.
		rows := lines(testenv.Read(t, filepath.Join(out, name+".tsv")))
		for _, row := range rows {
			var from, to, lemma int
			if _, err := fmt.Sscanf(row, "V;%d\tw%d-", &from, &lemma); err != nil {
				t.Fatal(row)
			}
			to = int(row[len(row)-2] - '0')
			key := fmt.Sprint(lemma)
			if row != fmt.Sprintf("V;%d\tw%d-%[1]d\tV;%[3]d\tw%[2]d-%[3]d\n", from, lemma, to) || from == to || home[key] != "" && home[key] != name {
				t.Errorf("%s: %q", name, row)
			}
			home[key] = name
		}
		if n := len(slices.Compact(slices.Sorted(slices.Values(rows)))); n != want {
			t.Errorf("%s has %d different rows", name, n)
		}
	}
	contains(t, invoke("", "data reinflect --pos V --out o", path).err, "give 288 pairs, fewer than the 8000")
	contains(t, invoke("", "data reinflect --pos ADJ --out o", path).err, "has the tag ADJ")
}
