package tags

import (
	"strings"
	"testing"
)

func TestFlatten(t *testing.T) {
	for bundle, want := range map[string]string{
		"V;PST":                 "V PST",
		" V.PTCP ;; IN+ESS ;":   "V.PTCP IN+ESS",
		"N;ABL(PL;PSS(2,PL))":   "N ABL(PL) ABL(PSS(2)) ABL(PSS(PL))",
		"V;NOM(1);ACC(2);NOM-1": "V NOM(1) ACC(2) NOM-1",
	} {
		nodes, err := Parse(bundle)
		got := strings.Join(Flatten(nodes), " ")
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", bundle, got, err, want)
		}
	}
}

func TestBadBundles(t *testing.T) {
	for bundle, want := range map[string]string{
		"N;ABL(PL": "never closed", "N;PL)": "closes no bracket", "N;(PL)": "follows no tag",
		strings.Repeat("A(", 10_000): "nested", strings.Repeat("A;", 200): "more than 128",
	} {
		if _, err := Parse(bundle); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", bundle, err, want)
		}
	}
}

// Whatever parses has leaves, each of which parses to itself.
func FuzzParse(f *testing.F) {
	f.Add("N;ABL(PL;PSS(2,PL))")
	f.Fuzz(func(t *testing.T, bundle string) {
		nodes, err := Parse(bundle)
		if err != nil {
			return
		}
		for _, leaf := range Flatten(nodes) {
			if again, err := Parse(leaf); err != nil || len(Flatten(again)) != 1 || Flatten(again)[0] != leaf {
				t.Errorf("the leaf %q parses to %v, %v", leaf, again, err)
			}
		}
	})
}

func TestABracketCanBeginATag(t *testing.T) {
	if got := strings.Join(Leaves("ADJ;(non)NOM;PSS((non)SG,2)"), " "); got != "ADJ (non)NOM PSS((non)SG) PSS(2)" {
		t.Errorf("got %s", got)
	}
}
