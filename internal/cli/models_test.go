package cli

import (
	"strings"
	"testing"
)

// suffixing gives the toy lemmas a suffix for each of two tags, in bundles of the given kinds.
func suffixing(seed, rows int, bundles ...string) string {
	var text strings.Builder
	suffixes := strings.NewReplacer("V", "", ";", "", "SG", "", "PL", "s", "NOM", "", "GEN", "in")
	for _, line := range lines(toy(seed, rows, bundles...)) {
		cells := strings.Fields(line)
		text.WriteString(cells[0] + "\t" + cells[1] + "\t" + cells[0] + suffixes.Replace(cells[1]) + "\n")
	}
	return text.String()
}

func TestTheDefaultModelCopiesUnseenCharactersAndNeedsNoDev(t *testing.T) {
	t.Parallel()
	r := trainOn(t, "--ensemble 2 --epochs 60 --width 32 --hidden 32", suffixing(1, 100, "SG;NOM", "PL;NOM", "SG;GEN", "PL;GEN"))
	// The last bundle is new, as a bundle.
	want := "語qa\tV;PL;GEN\t語qasin\nbZd\tV;SG;NOM\tbZd\nabc\tGEN;PL\tabcsin\n"
	if got := r.predict(t, want, ""); got != want || r.result.Config.Arch != "lattice" {
		t.Errorf("got %q", got)
	}
}

func TestRules(t *testing.T) {
	train := "cry\tV;PST\tcried\nwalk\tV;PST\twalked\nplay\tV;PST\tplayed\nmach\tV;PTCP\tgemacht\nsag\tV;PTCP\tgesagt\nwalk\tV;FUT\twe will all walk\n"
	want := "fry\tV;PST\tfried\nstay\tPST;V\tstayed\njump\tV;PST\tjumped\nlöt\tV;PTCP\tgelött\ngo\tV\tgo\n"
	r := trainOn(t, "--arch rules", train, want)
	if got := r.predict(t, want, ""); got != want || r.result.Dev.Accuracy != 100 {
		t.Errorf("got %q", got)
	}
	prefixing := "kusoma\tV;PST\talisoma\nkula\tV;PST\talila\nmwenda\tV;PST\tyenda\n"
	if got := trainOn(t, "--arch rules", prefixing).predict(t, "kuona\tV;PST\n", ""); got != "kuona\tV;PST\taliona\n" {
		t.Errorf("got %q", got)
	}
	for _, o := range []outcome{invoke("", "train --example --arch rules --seed 2"), invoke(want, "predict --nbest 2 --model", r.dir)} {
		if o.status == 0 || !strings.Contains(o.err, "does not apply") {
			t.Errorf("got %+v", o)
		}
	}
}
