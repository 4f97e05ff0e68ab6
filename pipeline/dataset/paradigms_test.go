package dataset

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/sheet"
)

func openSheet(t testing.TB, path string, o Options) (*sheet.Sheet, *Paradigms, error) {
	f, err := os.Open(path)
	testenv.Must(t, err)
	defer f.Close()
	reader, err := Hints{Options: o}.Open(path, f)
	if err != nil {
		return nil, nil, err
	}
	t.Cleanup(reader.Close)
	s, err := reader.ReadAll()
	if err != nil {
		return nil, nil, err
	}
	p, err := ReadParadigms(s, o)
	return s, p, err
}

// learnt lists a table's attested forms, and then the gaps that fill may write in.
func learnt(p *Paradigms) string {
	known, gaps := "", ""
	for _, e := range p.Entries {
		if kind := e.Cell().Kind; kind == Attested {
			known += fmt.Sprintf("%s %s %s|", e.Lemma, e.Tags, strings.Join(e.Cell().Forms, "+"))
		} else if (kind == Gap || kind == Guessed) && !e.Fixed {
			gaps += fmt.Sprintf("%s %s ?|", e.Lemma, e.Tags)
		}
	}
	return known + gaps
}

func read(t *testing.T, path string) (*sheet.Sheet, string, error) {
	s, p, err := openSheet(t, path, Options{})
	if err != nil {
		return nil, "", err
	}
	return s, learnt(p), nil
}

func TestTablesAsPeopleKeepThem(t *testing.T) {
	const want = "cat N;SG cat|ox N;PL -en|cat N;PL ?|"
	for _, text := range []string{
		"lemma\tN;SG\tN;PL\ncat\tcat\nox\t-\t-en\n",
		"\ufeffNouns, 2024\r\n\r\nLEMMA,N;SG,N;PL,Notes\r\ncat, cat ,?,\"a, b\"\r\n,,,\r\nox,n/a,-en,\r\n",
		"\"lemma\"\t\"N;SG\"\t\"N;PL\"\n\"cat\"\t\"cat\"\t\"\"\n\"ox\"\t\"-\"\t\"-en\"\n",
		"lemma,N;SG,N;PL,Remarks\ncat,cat,,seen\nox,-,-en,\n",
		"Nr,noun,N;SG,N;PL,notes\n1,cat,cat,,\"two\nlines\"\n2,ox,-,-en\n",
		"ID;;\"N;SG\";\"N;PL\";;\n1;cat;cat;? cats (90%);;\n2;ox;–;'-en;;\n",
	} {
		s, got, err := read(t, testenv.Write(t, "table", text))
		if err != nil || got != want {
			t.Fatalf("%q: got %s, %v", text, got, err)
		}
		for _, name := range []string{"out.csv", "out.tsv", "out.xlsx"} {
			path := filepath.Join(t.TempDir(), name)
			testenv.Must(t, files.Write(path, func(w io.Writer) error {
				_, err := s.Write(w, path)
				return err
			}))
			if _, again, err := read(t, path); err != nil || again != want {
				t.Errorf("%q as %s: got %s, %v", text, name, again, err)
			}
		}
	}
}

func TestMergedCellsAreNeverWritten(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "t.xlsx")
	for i, cells := range [][]string{{"lemma", "prs", "pst", "ptcp"}, {"Irregular verbs"}, {"think", "", "thought"}} {
		testenv.Must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
	}
	testenv.Must(t, cmp.Or(book.MergeCell("Sheet1", "A2", "D2"), book.MergeCell("Sheet1", "C3", "D3"), book.SaveAs(path)))
	if _, got, err := read(t, path); got != "think pst thought|think ptcp thought|think prs ?|" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadTables(t *testing.T) {
	const oneWord = "kala,1SG,2SG,3SG\nPRS,kalam,kalas,kalat\nPST,kalaim,,kalait\nFUT,kalarem,kalares,\n"
	for text, want := range map[string]string{
		"lemma\tsg\tsg\na\tb\tc\n":                                   "t:1: two columns are sg",
		"lemma\tsg\tN;(\ncat\tcat\tcats\n":                           "t:1: column 3: bad tags",
		"lemma\tsg\ncat\tcat\tcats\n":                                "t:1: column 3 has forms but no heading",
		"lemma,sg\na,\"b\tc\"\nd,e\n":                                "t:2: column 2: the form holds a tab",
		"lemma,sg\na,NA\n":                                           "t:2: column 2: NA could be a gap",
		"cat\tcats\tcatty\tcatted\ndog\tdogs\tdoggy\tdogged\n":       "needs a header row",
		"lemma\tsg\tpl\ncat\tcat\tcats\nlemma\tprs\tpst\ngo\tgo\t\n": "t:3: a second table",
		"Verbo,yo,tú\ntomar,tomo,tomas\nbeber,bebo,bebes\nVerbo,tú,yo\nvivir,vives,vivo\ncomer,comes,como\nleer,lees,leo\namar,amas,amo\n": "t:4: a second table",
		"lemma,gen,pl\nHund,-es,-e\nTag,-es,-e\nFrau,-,-en\nKind,-es,-er\n":                                                                "the cells hold endings",
		",Presente,Futuro\ntomar\nyo,tomo,tomaré\ntú,tomas,tomarás\nbeber\nyo,bebo,beberé\ntú,bebes,beberás\n":                             "a block of rows",
		oneWord: "t:1: this is one word's paradigm",
		strings.Repeat("a\t", 5000) + strings.Repeat("\nb", 300): "at most",
	} {
		if _, got, err := read(t, testenv.Write(t, "t", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %.200s, %v; want %q", text, got, err, want)
		}
	}
	if _, _, err := read(t, testenv.Write(t, "t.xls", "\xd0\xcf\x11\xe0")); err == nil || !strings.Contains(err.Error(), "save it as .xlsx") {
		t.Errorf("an old workbook: %v", err)
	}
}

func TestWhatSheetsHoldBesideForms(t *testing.T) {
	const plain = "tomar 1sg tomo|tomar 2sg tomas|beber 1sg bebo|beber 2sg ?|"
	for text, want := range map[string]string{
		"lemma\t1sg\t2sg\ntomar\ttomo (93%)\ttomas (rare)\nbeber\tbebo\t? bebes\n":                     plain,
		"verbo\tclase\t1sg\t2sg\tsignificado\ntomar\tI\ttomo\ttomas\ttake\nbeber\tII\tbebo\t\tdrink\n": plain,
		"lemma\t1sg\t2sg\nFirst conjugation\ntomar\ttomo\ttomas\nSecond conjugation\nbeber\tbebo\n":    plain,
		"lemma\t1sg\t2sg\ntomar1\ttomo\ttomas\nbeber\tbebo\t\n":                                        plain,
		"\ttomar\tbeber\n1sg\ttomo\tbebo\n2sg\ttomas\t\n":                                              plain,
		"lemma\t1sg\t2sg\ntomar\ttomo / tomó\t#DEF#\n\tbebo\t#N/A\n":                                   "tomar 1sg tomo+tomó| 1sg bebo|",
		"lemma\tprs\t\tpst\n\t1sg\t2sg\t1sg\ntomar\ttomo\ttomas\t\n":                                   "tomar prs.1sg tomo|tomar prs.2sg tomas|tomar pst.1sg ?|",
		"verb,past tense in English,tense,1sg\ntomar,had,prs,tomo\ntomar,had,pst,tomé\nbeber,drank,prs,bebo\nbeber,drank,pst,\n": "tomar prs.1sg tomo|" +
			"tomar pst.1sg tomé|beber prs.1sg bebo|beber pst.1sg ?|",
	} {
		if _, got, err := read(t, testenv.Write(t, "t", text)); got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestTheLemmasAreFoundUnderAnyHeading(t *testing.T) {
	for text, want := range map[string]string{
		"Kiingereza,Singular,Plural\nchild,mtoto,watoto\nbook,kitabu,vitabu\n":                       "mtoto Plural watoto|",
		"Artikel,Singular,Plural\nder,Hund,Hunde\ndas,Boot,Boote\ndie,Frau,Frauen\ndas,Jahr,Jahre\n": "Hund Plural Hunde|",
		"Wurzel,3sg.pst,1sg.pst\nk-t-b,kataba,katabtu\nd-r-s,darasa,darastu\n":                       "k-t-b 3sg.pst kataba|",
		"動詞,過去,否定\n書く,書いた,書かない\n読む,読んだ,読まない\n":                                                       "書く 過去 書いた|",
		"동사,현재,과거\n가다,가요,갔어요\n먹다,먹어요,먹었어요\n":                                                         "가다 현재 가요|",
		"Prof. Ortiz,2024\n\nVerbo,yo,tú,él\ntomar,tomo,tomas,toma\nbeber,bebo,bebes,\n":             "tomar yo tomo|",
		"Wort,Beispiel,Mehrzahl\nHund,Der Hund bellt.,Hunde\nTag,Der Tag endet.,Tage\n":              "Hund Mehrzahl Hunde|",
	} {
		if _, got, err := read(t, testenv.Write(t, "t", text)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestADevTableIsReadAsTheTrainingTableIs(t *testing.T) {
	source := Source{Name: testenv.Write(t, "t", "Wort\tGenitiv\tMehrzahl\nHund\tHundes\tHunde\nTag\tTages\tTage\n")}
	tables, err := ReadTables([]Source{source, source}, Options{})
	if err != nil || !reflect.DeepEqual(tables[0].Rows, tables[1].Rows) {
		t.Errorf("got %+v, %v", tables, err)
	}
}

func TestAClassIsAPropertyOfTheWord(t *testing.T) {
	text := "Wort\tGenus\tsg\tpl\n"
	for i, noun := range strings.Fields("hund tisch berg weg baum stein") {
		text += fmt.Sprintf("%s\t%s\t%[1]s\t%[1]se\n", noun, []string{"m", "n"}[i%2])
	}
	_, p, err := openSheet(t, testenv.Write(t, "t", text), Options{})
	testenv.Must(t, err)
	if len(p.Entries) != 12 || p.Words[1].Properties["Genus"] != "n" {
		t.Errorf("got %+v, %s", p.Words, learnt(p))
	}
}

func TestAFormulaIsNoGap(t *testing.T) {
	book := testenv.Workbook(t, [][]string{{"lemma", "sg", "pl"}, {"cat", "cat", ""}, {"dog", "", "dogs"}})
	testenv.Must(t, book.SetCellFormula("Sheet1", "C2", `B2&"s"`))
	if _, got, err := read(t, testenv.Save(t, book)); got != "cat sg cat|dog pl dogs|dog sg ?|" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheSheetWithTheTableIsRead(t *testing.T) {
	book := testenv.Workbook(t,
		[][]string{{"lemma", "sg", "pl"}, {"old", "old", "olds"}},
		[][]string{{"Nouns of the valley"}, {"Collected in 2019"}},
		[][]string{{"lemma", "sg", "pl"}, {"cat", "cat", "cats"}},
		[][]string{{"lemma", "prs", "pst"}, {"jump", "jumps", "jumped"}},
	)
	book.SetActiveSheet(1)
	testenv.Must(t, book.SetSheetVisible("Sheet1", false))
	path := testenv.Save(t, book)
	for name, want := range map[string]string{"": "cat", "Sheet4": "jump", "Sheet1": "old"} {
		if table, err := ReadFile(path, Hints{Options: Options{Sheet: name}}); err != nil || table.Rows[0].Lemma != want {
			t.Errorf("sheet %q: got %+v, %v", name, table, err)
		}
	}
	if _, err := ReadFile(path, Hints{Options: Options{Sheet: "verbs"}}); err == nil || !strings.Contains(err.Error(), "Sheet3") {
		t.Errorf("a sheet that is not there: %v", err)
	}
}
