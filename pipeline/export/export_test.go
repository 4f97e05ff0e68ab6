package export

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

var awkward = []string{
	"plain", "two words", "50%", "a/b", "0", "ka0", "<script>", "=sum", "a:b", "a;b", "!x", "#x", `say"so`, "@0@", "@x", "END", "LEXICON",
	"l'eau", "a-b", "+V", `back\slash`, "a,b", "ẹ̀kọ́", "كَتَبَ", "言った",
}

// sample has a word for each awkward form, whose lemma is awkward too, and then a homograph.
func sample() *Table {
	p := &lexicon.Project{Name: "<b>sample.tsv"}
	p.Columns = []lexicon.Column{{Tags: "V;PST"}, {ID: 1}, {ID: 2, Tags: "N;DAT(PL;PSS(2,SG))"}, {ID: 3, Tags: "1sg.prs"}}
	p.Details = []lexicon.Detail{{Name: "gloss", Role: lexicon.Gloss}, {Name: "speaker", Role: lexicon.Property}}
	for i, form := range awkward {
		p.Words = append(p.Words, &lexicon.Word{Lemma: awkward[(i+1)%len(awkward)], Cells: []lexicon.Cell{{Kind: lexicon.Attested, Text: form}}})
	}
	p.Words = append(p.Words, &lexicon.Word{Removed: true}, &lexicon.Word{Lemma: "plain", Details: map[string]string{"gloss": "flat", "speaker": "Maria"}, Cells: []lexicon.Cell{
		{Kind: lexicon.Attested, Text: "one / other", Variants: []string{"one", "other"}},
		{Column: 2, Kind: lexicon.Guessed, Text: "surely", Confidence: 0.95},
		{Column: 3, Kind: lexicon.Guessed, Text: "hardly", Confidence: 0.5},
	}}, &lexicon.Word{Lemma: "lacking", Cells: []lexicon.Cell{{Kind: lexicon.Absent, Text: "-"}}})
	return tableOf(p, Options{MinConfidence: 0.9})
}

func tableOf(p *lexicon.Project, o Options) *Table {
	for id, word := range p.Words {
		word.ID = id
	}
	p.Index()
	table, _ := NewTable(p, o)
	return table
}

// listing has a word for each form.
func listing(o Options, forms ...string) *Table {
	p := &lexicon.Project{Table: lexicon.Table{Columns: []lexicon.Column{{Tags: "N;PL"}}}}
	for _, form := range forms {
		p.Words = append(p.Words, &lexicon.Word{Lemma: form, Cells: []lexicon.Cell{{Kind: lexicon.Attested, Text: form}}})
	}
	return tableOf(p, o)
}

// expected lists the sample's entries in some way, sorted.
func expected(write func(entry) string) (lines []string) {
	table := sample()
	for word := range table.Present() {
		for e := range entries(table, word) {
			lines = append(lines, write(e))
		}
	}
	return sorted(lines)
}

func sorted(lines []string) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(lines, func(line string) bool { return line == "" })))
}

func same(t *testing.T, got, want []string) {
	t.Helper()
	if got = sorted(got); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// written returns a folder with a format's files, of which one that has no name of its own is called out.
func written(t *testing.T, name string) string { return writtenFrom(t, sample(), name) }

func writtenFrom(t *testing.T, table *Table, name string) string {
	format, _ := Find(name)
	files, err := format.Write(table, "out"+format.Ending)
	testenv.Must(t, err)
	dir := t.TempDir()
	for name, content := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
		if strings.Contains(string(content), "hardly") {
			t.Errorf("%s has a guess below the confidence", name)
		}
	}
	return dir
}

func run(t *testing.T, dir, input string, command ...string) []string {
	t.Helper()
	process := exec.Command(testenv.Program(t, command[0]), command[1:]...)
	process.Dir = dir
	process.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	process.Stdin = strings.NewReader(input)
	out, err := process.Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return strings.Split(string(out), "\n")
}

func pair(joint string) func(entry) string {
	symbols := map[string]string{"V;PST": "+V+PST", "N;DAT(PL;PSS(2,SG))": "+N+DAT(PL)+DAT(PSS(2))+DAT(PSS(SG))"}
	return func(e entry) string { return e.lemma + symbols[e.tags] + joint + e.form }
}

func TestFomaListsExactlyThePairs(t *testing.T) {
	dir := written(t, "lexc")
	run(t, dir, "", "foma", "-e", "read lexc out.lexc", "-e", "pairs > pairs.txt", "-s")
	same(t, strings.Split(testenv.Read(t, dir, "pairs.txt"), "\n"), expected(pair("\t")))
	if !strings.Contains(testenv.Read(t, dir, "out.lexc"), "surely # ; ! guessed, 95%") {
		t.Error("the guess is not marked")
	}
}

func TestHFSTListsExactlyThePairs(t *testing.T) {
	dir := written(t, "lexc")
	run(t, dir, "", "hfst-lexc", "-o", "out.hfst", "out.lexc")
	same(t, run(t, dir, "", "hfst-fst2strings", "out.hfst"), expected(pair(":")))
}

func TestHunspellAcceptsTheFormsAndRejectsOthers(t *testing.T) {
	dir := written(t, "hunspell")
	forms := strings.Join(expected(func(e entry) string { return e.form }), "\n")
	others := []string{"a/c", "hardly", "ka00", "one-other", "plains", "script", "sum"}
	same(t, run(t, dir, forms+"\nlacking\n"+strings.Join(others, "\n"), "hunspell", "-d", "./out", "-l"), others)
	if answer := strings.Join(run(t, dir, "surly\nothr\n", "hunspell", "-d", "./out", "-a"), " "); strings.Contains(answer, "surely") || !strings.Contains(answer, "other") {
		t.Errorf("it should suggest attested forms alone: %s", answer)
	}
}

func readBack(t *testing.T, path string, literal bool) (lines []string, words int) {
	table, err := dataset.ReadFile(path, dataset.Hints{Options: dataset.Options{Literal: literal}})
	testenv.Must(t, err)
	for _, row := range table.Rows {
		for _, form := range row.Cell().Forms {
			lines = append(lines, row.Lemma+"|"+form+"|"+row.Tags+map[dataset.Kind]string{dataset.Guessed: "|guess"}[row.Cell().Kind])
		}
	}
	return lines, len(table.Words)
}

func TestUniMorphAndParalexAreReadBack(t *testing.T) {
	plain := func(e entry) string { return e.lemma + "|" + e.form + "|" + e.tags }
	lines, _ := readBack(t, filepath.Join(written(t, "unimorph"), "out.tsv"), true)
	same(t, lines, expected(plain))

	lines, words := readBack(t, written(t, "paralex"), false)
	same(t, lines, expected(func(e entry) string { return plain(e) + map[bool]string{true: "|guess"}[e.isGuess()] }))
	if words != len(awkward)+2 {
		t.Errorf("got %d words", words)
	}
}

func TestAWorkbookHoldsEachFormAsText(t *testing.T) {
	lines, _ := readBack(t, filepath.Join(written(t, "xlsx"), "out.xlsx"), true)
	for i, form := range awkward {
		if want := awkward[(i+1)%len(awkward)] + "|" + form + "|V;PST"; !slices.Contains(lines, want) {
			t.Errorf("%s is not among %q", want, lines)
		}
	}
}

func TestTheConjugatorKeepsTextAsTextAndNotesPrivate(t *testing.T) {
	page := testenv.Read(t, written(t, "html"), "out.html")
	unmarked := strings.NewReplacer("<u>", "", "</u>", "").Replace(page)
	for _, form := range awkward {
		if !strings.Contains(unmarked, "<td>"+html.EscapeString(form)+"<") {
			t.Errorf("%s is missing", form)
		}
	}
	if strings.Count(page, "<script>") != 1 || strings.Contains(page, "<b>sample") || strings.Contains(page, "Maria") || !strings.Contains(page, "flat") {
		t.Errorf("got %s", page)
	}
}

func TestFomaAndHFSTFindWordsWithMarks(t *testing.T) {
	forms := []string{"sa", "kɔ̃ta", "ɛ̀ɛ́n", "d͡ʒi", "ẹ̀kọ́", "كَتَبَ", "हिंदी", "kɔta"}
	dir := writtenFrom(t, listing(Options{}, forms...), "lexc")
	run(t, dir, "", "foma", "-e", "read lexc out.lexc", "-e", "save stack out.bin", "-s")
	run(t, dir, "", "hfst-lexc", "-o", "out.hfst", "out.lexc")
	run(t, dir, "", "hfst-invert", "-o", "up.hfst", "out.hfst")
	for _, command := range [][]string{{"flookup", "out.bin"}, {"hfst-lookup", "-q", "up.hfst"}} {
		found := strings.Join(run(t, dir, strings.Join(forms, "\n")+"\n", command...), "\n")
		for _, form := range forms {
			if !strings.Contains(found, form+"\t"+form+"+N+PL") {
				t.Errorf("%s does not find %s: %s", command[0], form, found)
			}
		}
	}
}

func TestHunspellTakesWordsAsTheyAreTyped(t *testing.T) {
	for _, c := range []struct{ language, forms, accepted, rejected string }{
		{"und", "ne\u0301ka müt", "néka ne\u0301ka mu\u0308t Néka", "neka"},
		{"und", "ko’a", "ko'a ko’a koʼa", "koa"},
		{"und", "ko’a tuʼa", "ko’a tuʼa", "koʼa"},
		{"und", "𞤦𞤢𞤤 na-na", "𞤦𞤢𞤤 na-na", "nan"},
		{"und", "inler kırlar", "İnler KIRLAR", "Inler"},
		{"tr", "inler", "İnler", "Inler"},
		{"de", "inseln", "Inseln", "Insel"},
	} {
		dir := writtenFrom(t, listing(Options{Language: language.MustParse(c.language)}, strings.Fields(c.forms)...), "hunspell")
		typed := strings.ReplaceAll(c.accepted+" "+c.rejected, " ", "\n")
		same(t, run(t, dir, typed, "hunspell", "-d", "./out", "-l"), []string{c.rejected})
		run(t, dir, "xyzzy\n", "hunspell", "-d", "./out", "-a") // Suggesting is where it crashed.
	}
}

func TestAColumnIsPublishedOnlyIfItIsNamed(t *testing.T) {
	named, err := NewTable(sample().Project, Options{Details: []string{"Speaker"}, Language: language.Turkish})
	testenv.Must(t, err)
	plain, err := NewTable(sample().Project, Options{Language: language.Turkish})
	testenv.Must(t, err)
	for _, format := range Formats {
		for table, want := range map[*Table]bool{plain: false, named: format.Details} {
			files, err := format.Write(table, "out"+format.Ending)
			testenv.Must(t, err)
			if holds := strings.Contains(fmt.Sprintf("%s", files), "Maria"); holds != want && format.Name != "xlsx" {
				t.Errorf("%s with %v has the speaker: %t", format.Name, table.Published, holds)
			}
		}
	}
}

func TestAThresholdAgreesWithThePercentageShown(t *testing.T) {
	p := listing(Options{}, "a", "b").Project
	p.Words[0].Cells[0] = lexicon.Cell{Kind: lexicon.Guessed, Text: "shown as 90%", Confidence: 0.896}
	p.Words[1].Cells[0] = lexicon.Cell{Kind: lexicon.Guessed, Text: "shown as 89%", Confidence: 0.894}
	if table := tableOf(p, Options{MinConfidence: 0.9}); len(table.Words[0].Cells) != 1 || len(table.Words[1].Cells) != 0 {
		t.Errorf("got %v and %v", table.Words[0], table.Words[1])
	}
}

func TestNoExportHoldsALiveFormula(t *testing.T) {
	for name, file := range map[string]string{"unimorph": "out.tsv", "paralex": "forms.csv"} {
		text := testenv.Read(t, writtenFrom(t, listing(Options{}, "=SUM(A1)"), name), file)
		if strings.Count(text, "=SUM") == 0 || strings.Count(text, "=SUM") != strings.Count(text, "'=SUM") {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestWordsWithSharedEndingsAreListedExactlyAndBriefly(t *testing.T) {
	p := &lexicon.Project{}
	var pairs, forms, others []string
	endings := [][]string{strings.Fields("a am at amos ais an"), strings.Fields("e em et imos is en")}
	for id := range endings[0] {
		p.Columns = append(p.Columns, lexicon.Column{ID: id, Tags: fmt.Sprint("V;C", id)})
	}
	for i, stem := range strings.Fields("kol mor sen tup pik ban lir dov gom ruk fel vid") {
		word := &lexicon.Word{Lemma: stem + endings[i%2][0] + "r"}
		for id, ending := range endings[i%2] {
			form := strings.Repeat("ge", id/5) + stem + ending
			others = append(others, stem+endings[1-i%2][id])
			if i == id { // This word lacks the cell, or has a stem of its own there.
				others = append(others, form)
				if form = strings.Replace(form, "o", "ue", 1); i > 1 {
					continue
				}
			}
			word.Cells = append(word.Cells, lexicon.Cell{Column: id, Kind: lexicon.Attested, Text: form})
			pairs = append(pairs, fmt.Sprintf("%s+V+C%d:%s", word.Lemma, id, form))
			forms = append(forms, form)
		}
		others = append(others, stem, "ge"+stem+endings[i%2][1], stem+endings[i%2][5])
		p.Words = append(p.Words, word)
	}
	table := tableOf(p, Options{})
	dir := writtenFrom(t, table, "lexc")
	run(t, dir, "", "hfst-lexc", "-o", "out.hfst", "out.lexc")
	same(t, run(t, dir, "", "hfst-fst2strings", "out.hfst"), sorted(pairs))
	if lexc := testenv.Read(t, dir, "out.lexc"); strings.Count(lexc, "ruk") > 4 {
		t.Errorf("a regular word should need few lines: %s", lexc)
	}
	dir = writtenFrom(t, table, "hunspell")
	same(t, run(t, dir, strings.Join(slices.Concat(forms, others), "\n"), "hunspell", "-d", "./out", "-l"), sorted(others))
}
