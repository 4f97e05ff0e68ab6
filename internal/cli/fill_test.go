package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/testenv"
)

func TestFillChangesOnlyTheGapsOfAWorkbook(t *testing.T) {
	table := "Nouns\nLemma\tsg\tpl\tGloss\nkala\tkala\tkalat / kalut\t=1+1\nsana\t\t#DEF#\tword\n\ttalo\t? talot\thouse\n"
	out := filepath.Join(t.TempDir(), "out.xlsx")
	contains(t, succeed(t, "", "fill --folds 1", workbook(t, table), "--out", out).out, "ask next", "cross-validated accuracy", "the rule baseline's")
	book, err := excelize.OpenFile(out)
	testenv.Must(t, err)
	rows, err := book.GetRows("Sheet2")
	testenv.Must(t, err)
	guess := regexp.MustCompile(`^\? .* \(\d+%\)$`)
	for i, line := range lines(table) {
		for j, cell := range strings.Split(strings.TrimSuffix(line, "\n"), "\t") {
			isGap := j > 0 && (cell == "" || cell[0] == '?')
			if got := rows[i][j]; isGap != guess.MatchString(got) || !isGap && got != cell {
				t.Errorf("%q became %q", cell, got)
			}
		}
	}
	if formula, _ := book.GetCellFormula("Sheet2", "D3"); formula != "" || len(book.GetSheetList()) != 4 {
		t.Errorf("formula %q, and sheets %v", formula, book.GetSheetList())
	}
}

func TestFillLeavesAColumnThatNothingIsKnownOf(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.csv")
	o := succeed(t, "", "fill --folds 1 --lemmas-only", testenv.Write(t, "in.csv", "\ufefflemma,sg,pl,du\na,a,as,\nb,b,bs,\nc,c,,\n"), "--out", out)
	if got := testenv.Read(t, out); !regexp.MustCompile(`^\x{feff}lemma,sg,pl,du\na,a,as,\nb,b,bs,\nc,c,\? \w* \(\d+%\),\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
	contains(t, o.err, "gaps were left")
}

func TestFillNeverReplacesItsInput(t *testing.T) {
	path := testenv.Write(t, "in.csv", "lemma,sg,pl\na,a,\n")
	link := filepath.Join(t.TempDir(), "link.csv")
	testenv.Must(t, os.Symlink(path, link))
	contains(t, invoke("", "fill --overwrite", path, "--out", link).err, "is the input")
	contains(t, invoke("", "fill", path, "--out", testenv.Write(t, "other", "")).err, "exists already")
	contains(t, invoke("", "fill", path, "--out", link+".tsv").err, "has 1 attested forms")
}

func TestFillRefusesAnOutputBeforeItTrains(t *testing.T) {
	path := testenv.Write(t, "in.csv", "lemma,sg,pl\nkala,kala,kalat\nsana,sana,\n")
	mine := testenv.Write(t, "mine.csv", "lemma,sg,pl\ntalo,talo,talot\n")
	for out, want := range map[string]string{filepath.Join(t.TempDir(), "no", "out.csv"): "no such file", mine: "is not as a fill wrote it"} {
		if o := invoke("", "fill --overwrite", path, "--out", out); o.status != 1 || !strings.Contains(o.err, want) || strings.Contains(o.err, "training") {
			t.Errorf("got %+v", o)
		}
	}
}

func TestFillLosesNoCorrectionAndNoWord(t *testing.T) {
	t.Parallel()
	const header = "lemma,informant,sg,pl\n"
	const rows = "kala,Maija Virta,kala,kalat\nsana,Maija Virta,sana,\ntalo,Eero Laine,talo,talot\nkivi,Eero Laine,kivi,kivit\nmaa,Eero Laine,maa,maat\n"
	path, dir := testenv.Write(t, "in.csv", header+rows), t.TempDir()
	out, saved := filepath.Join(dir, "out.csv"), filepath.Join(dir, "saved")
	succeed(t, "", "fill --folds 1", path, "--out", out, "--save", saved)
	if strings.Contains(testenv.Read(t, saved, "model.safetensors"), "Virta") {
		t.Error("the model names a speaker")
	}
	corrected := strings.Replace(testenv.Read(t, out), "kivit", "kivet", 1)
	write(t, out, corrected)
	if o := invoke("", "fill --overwrite", path, "--out", out); o.status != 1 || testenv.Read(t, out) != corrected {
		t.Errorf("got %+v", o)
	}
	succeed(t, "", "fill", testenv.Write(t, "in.csv", header+"puu,Eero Laine,puu,puut\nkala,Maija Virta,kala,kalat\n"), "--save", saved)
	if o := succeed(t, "puut\ntalot\n", "analyze --model", saved); o.out != "puu\tpuut\tpl\t1\ntalo\ttalot\tpl\t1\n" {
		t.Errorf("got %+v", o)
	}
}
