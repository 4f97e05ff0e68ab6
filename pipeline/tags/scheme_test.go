package tags

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// inflected gives each bundle some lemmas of its own, with the suffix that follows it in the list.
func inflected(lemmas int, bundlesAndSuffixes ...string) (usages []Usage) {
	for i := 0; i < len(bundlesAndSuffixes); i += 2 {
		for n := range lemmas {
			lemma := fmt.Sprintf("%c%c", 'а'+i, 'α'+n)
			usages = append(usages, Usage{bundlesAndSuffixes[i], lemma, lemma + bundlesAndSuffixes[i+1]})
		}
	}
	return usages
}

func TestSplit(t *testing.T) {
	for bundle, want := range map[string]string{
		"Case=Nom|Number=Sing":       "Case=Nom Number=Sing",
		"Case=Nom":                   "Case=Nom",
		"pos=N,case=GEN":             "pos=N case=GEN",
		"PronType=Int,Rel,Dem|A=B":   "PronType=Int PronType=Rel PronType=Dem A=B",
		"V;1;SG;3;PL;PST":            "V 1 SG >3 >PL PST",
		"V;1SG;3PL":                  "V 1SG >3PL",
		"V;PRF;PRF":                  "V PRF >PRF",
		"V;ARG(1,SG);ARG(3,PL)":      "V ARG(1) ARG(SG) >ARG(3) >ARG(PL)",
		"V;NOM(1,SG);ACC(3,SG);IPFV": "V NOM(1) NOM(SG) ACC(3) ACC(SG) IPFV",
		"1sg.pst2":                   "1 sg pst2",
		"pst2.1sg":                   "pst2 1 sg",
		"1sg3pl":                     "1 sg >3 >pl",
		"1sg>3pl.pst":                "1 sg >3 >pl pst",
		"m>f":                        "m >f",
	} {
		s := Learn([]Usage{{Bundle: bundle}}, nil)
		if got := strings.Join(s.Split(bundle), " "); got != want {
			t.Errorf("%s: got %q, want %q", bundle, got, want)
		}
	}
}

func TestOrderCountsOnlyWhereItCarriesMeaning(t *testing.T) {
	for name, c := range map[string]struct {
		usages []Usage
		a, b   string
		same   bool
	}{
		"two persons":           {inflected(1, "V;1;SG;3;PL", "x"), "V;1;SG;3;PL", "V;3;PL;1;SG", false},
		"their numbers":         {inflected(1, "V;1;SG;3;PL", "x"), "V;1;SG;3;PL", "V;1;PL;3;SG", false},
		"a tense beside them":   {inflected(1, "V;1;SG;3;PL;PST", "x"), "V;1;SG;3;PL;PST", "PST;V;1;SG;3;PL", true},
		"a tense after a >":     {inflected(1, "1sg>3pl.pst", "x"), "1sg>3pl.pst", "pst.1sg>3pl", true},
		"a doubled number":      {inflected(1, "N;SG;1;PL", "a", "N;PL;1;SG", "b", "N;SG;1;SG", "c"), "N;SG;2;PL", "N;PL;2;SG", false},
		"a third number":        {inflected(1, "V;1;SG;3;PL", "a", "V;1;SG;3;DU", "b"), "V;2;DU;3;PL", "V;2;PL;3;DU", false},
		"other suffixes":        {inflected(6, "V;M;F", "ta", "V;F;M", "ko"), "V;M;F", "V;F;M", false},
		"in a gloss":            {inflected(6, "sbj.m.obj.f", "ta", "sbj.f.obj.m", "ko"), "sbj.m.obj.f", "sbj.f.obj.m", false},
		"the same suffix":       {inflected(6, "V;PST;SG", "ta", "V;SG;PST", "ta"), "V;PST;SG", "SG;V;PST", true},
		"one lemma, two forms":  {[]Usage{{"V;PST;1;SG", "a", "ad"}, {"SG;V;1;PST", "a", "at"}}, "V;PST;1;SG", "SG;V;1;PST", true},
		"two lemmas, two forms": {[]Usage{{"A;B", "a", "ad"}, {"B;A", "a", "at"}, {"A;B", "b", "bd"}, {"B;A", "b", "bt"}}, "A;B", "B;A", false},
		"a repeated tag":        {inflected(1, "V;PRF;PRF", "a", "V;PST;PRF", "b"), "V;PST;PRF", "V;PRF;PST", true},
		"features":              {inflected(1, "Case=Nom|Number=Sing", "a"), "Case=Nom|Number=Sing", "Number=Sing|Case=Nom", true},
	} {
		s := Learn(c.usages, nil)
		if same := s.Key(c.a) == s.Key(c.b); same != c.same {
			t.Errorf("%s: the keys are %s and %s", name, s.Key(c.a), s.Key(c.b))
		}
	}
}

func TestShuffledTagsWithAllomorphsStayOneBundle(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var usages []Usage
		for i := range 600 {
			tense, number := rng.IntN(3), rng.IntN(2)
			bundle := []string{"V", fmt.Sprint("T", tense), fmt.Sprint("N", number)}
			rng.Shuffle(len(bundle), func(a, b int) { bundle[a], bundle[b] = bundle[b], bundle[a] })
			lemma := fmt.Sprint(i)
			form := fmt.Sprintf("%s%c%c%c", lemma, "dks"[tense], "ae"[rng.IntN(2)], "mn"[number])
			usages = append(usages, Usage{strings.Join(bundle, ";"), lemma, form})
		}
		if s := Learn(usages, nil); s.Categories != nil {
			t.Errorf("seed %d: found the categories %v", seed, s.Categories)
		}
	}
}

func TestABaseKeepsItsWayOfCutting(t *testing.T) {
	base := Learn(inflected(1, "V;PST", "a", "V.PTCP;PST", "b"), nil)
	tuned := Learn(inflected(1, "V.PTCP", "b"), &base)
	if got := tuned.Split("V.PTCP"); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}
