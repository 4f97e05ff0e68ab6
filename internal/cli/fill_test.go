package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/testenv"
)

func TestFillUsesALemmasOtherCells(t *testing.T) {
	t.Parallel()
	// The stem has nothing to do with the lemma, so only the other cells show it.
	table, want := "Lemma\tsg\tpl\tdu\tGloss\n", map[string]bool{}
	stems := lines(toy(2, 40, "COPY"))
	for i, line := range lines(toy(1, 40, "COPY")) {
		stem := strings.Fields(stems[i])[0]
		cells := []string{strings.Fields(line)[0], stem + "o", stem + "im", stem + "ua", "=1+1"}
		if i%4 == 0 {
			want[cells[1+i%3]], cells[1+i%3] = true, ""
		}
		table += strings.Join(cells, "\t") + "\n"
	}
	path, out := workbook(t, "Nouns\n"+table), filepath.Join(t.TempDir(), "out.xlsx")
	o := succeed(t, "", "fill --folds 2", path, "--out", out)
	contains(t, o.out, "ask next", "cross-validated accuracy", "the rule baseline's")
	book, err := excelize.OpenFile(out)
	testenv.Must(t, err)
	rows, err := book.GetRows("s0")
	testenv.Must(t, err)
	right, guess := 0, regexp.MustCompile(`^\? (.*) \(\d+%\)$`)
	for i, line := range lines(table) {
		for j, cell := range strings.Split(strings.TrimSuffix(line, "\n"), "\t") {
			if found := guess.FindStringSubmatch(rows[i+1][j]); cell == "" && found != nil && want[found[1]] {
				right++
			} else if (cell == "") != (found != nil) || cell != "" && rows[i+1][j] != cell {
				t.Errorf("%q became %q", cell, rows[i+1][j])
			}
		}
		if formula, _ := book.GetCellFormula("s0", fmt.Sprint("E", i+2)); formula != "" {
			t.Errorf("row %d has a formula", i+2)
		}
	}
	if right < 8 || len(book.GetSheetList()) != 3 {
		t.Errorf("%d of 10 are right, in sheets %v", right, book.GetSheetList())
	}
}

func TestFillLeavesAColumnThatNothingIsKnownOf(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.csv")
	o := succeed(t, "", "fill --folds 2 --lemmas-only", testenv.Write(t, "in.csv", "\ufefflemma,sg,pl,du\na,a,as,\nb,b,bs,\nc,c,,\n"), "--out", out)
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
