package dataset

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/sheet"
)

// tsv makes a file of rows that a slash parts from one another, with commas between their cells.
func tsv(rows string) string { return strings.NewReplacer(",", "\t", " / ", "\n").Replace(rows) + "\n" }

// forEach repeats some rows for several stems, in the place of @.
func forEach(rows string) (all string) {
	for _, stem := range strings.Fields("bold kasim turen gavod lipun werak") {
		all += " / " + strings.NewReplacer("@", stem, "#", strings.ToUpper(stem[1:3])+"z"+stem[:1]).Replace(rows)
	}
	return all
}

func factsOf(table *Table) (facts []string) {
	for _, row := range table.Attested().Rows {
		facts = append(facts, row.Lemma+" "+row.Tags+" "+row.Form)
	}
	return facts
}

func TestTablesThatWereMisread(t *testing.T) {
	for _, c := range []struct {
		name, rows, first string
		count             int
	}{
		{"glosses of forms", "cita,cita_en,modo,modo_en,frase_en,f_1s,f_2s" +
			forEach("@ar,to #,real,plain,I #,@o,@as / @ar,to #,deseo,wish,I may #,@e,@es"), "boldar real.f_1s boldo", 24},
		{"sources", "Lemma,Subject,Mode,Form1,Form1Source" +
			forEach("@,1Sg,Pos,ni@,book / @,1Sg,Neg,ni@si,tape / @,2Sg,Pos,gi@,tape / @,2Sg,Neg,gi@si,tape"), "bold 1Sg.Pos.Form1 nibold", 24},
		{"segmentations", "lemma,plural,parts" + forEach("@,@en,@-en"), "bold plural bolden", 6},
		{"a list with unknown headings", "verb,tense,subject,conjugation" +
			forEach("@ar,now,1sg,@o / @ar,now,2sg,@as / @ar,then,1sg,@e / @ar,then,2sg,@aste"), "boldar now;1sg boldo", 24},
		{"another stem", "said past,written past,said present,Subject" + forEach("@o,@emi,#ata,1sg / @o,@emu,#ata,1pl"), "boldo 1sg.said past boldo", 36},
		{"points", "שורש,עבר,עתיד / למד,לָמַדְתִּי,יִלְמַד / רקד,רָקַדְתִּי,יִרְקֹד / משך,מָשַׁכְתִּי,יִמְשֹׁךְ", "למד עבר לָמַדְתִּי", 6},
		{"an infinitive in second place", "Imperativ,Infinitiv,Presens" + forEach("@,@a,@er"), "bolda Imperativ bold", 12}, //nolint:misspell // other languages
		{"four header rows", ",1st,1st,1st / ,singular,singular,singular / ,present,past,present / infinitivo,indicativo,indicativo,subjuntivo" + //nolint:misspell // other languages
			forEach("@ar,@o,@ei,@e"), "boldar 1st.singular.present.indicativo boldo", 18},
		{"a part of speech with a dot", "lemma,pos,Prs,Pfv" + forEach("@,v.tr,@anu,@ilu"), "bold Prs boldanu", 12},
		{"a class with a dot", "lemma,Klasse,Prs,Pfv" + forEach("@,v.tr,@anu,@ilu"), "bold Prs boldanu", 12},
		{"a slash that a column shares", "lemma,3sg" + forEach("@en,er/sie/es @t"), "bolden 3sg er/sie/es boldt", 6},
	} {
		table, err := Read("f", strings.NewReader(tsv(c.rows)), Hints{Training: true})
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if facts := factsOf(table); facts[0] != c.first || len(facts) != c.count {
			t.Errorf("%s: got %d, as %q", c.name, len(facts), facts[:3])
		}
	}
}

func TestTablesThatAreRefusedByName(t *testing.T) {
	for rows, want := range map[string]string{
		"verb,present,past" + forEach("@ar,@o,@e / ,@as,@aste / ,@amos,@imos"): "no column tells them all apart",
		"lemma,pl" + forEach("@,-a / @u,@a / @i,@e"):                           "the cells hold endings",
		"English,Spanish,Italian" + forEach("#,@ar,@are"):                      "no paradigm",
		"lemma,1sg,2sg" + forEach("@ar,@o,@as") + " / mirar,mi\vro,miras":      "f:8: column 2: the form holds",
	} {
		if _, err := Read("f", strings.NewReader(tsv(rows)), Hints{Training: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v", rows, err)
		}
	}
	for name, want := range map[string]string{"a.pdf": "is a PDF", "a.docx": "is a Word file"} {
		if _, err := Read(name, strings.NewReader("x"), Hints{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := ReadFile(testenv.Save(t, excelize.NewFile()), Hints{}); err == nil || !strings.Contains(err.Error(), "workbook is empty") {
		t.Errorf("an empty workbook: %v", err)
	}
}

func TestAFileIsReadAlikeInEveryRole(t *testing.T) {
	rows := "Lemma,Owner,Dim,Poss,Number,Wortform" + forEach("@,1Sg,no,no,Sg,ni@ / @,1Sg,no,Poss,Pl,ni@umag / @,2Sg,Dim,no,Sg,gi@en / @,2Sg,no,no,Sg,gi@")
	source := Source{Name: testenv.Write(t, "t", tsv(rows))}
	tables, err := ReadTables([]Source{source, source}, Options{})
	testenv.Must(t, err)
	query, err := ReadFile(source.Name, Hints{Model: tables[0].Layout, Query: true})
	testenv.Must(t, err)
	for _, table := range []*Table{tables[1], query} {
		if want := factsOf(tables[0]); len(want) != 24 || !slices.Equal(factsOf(table), want) {
			t.Errorf("got %q, want %q", factsOf(table), want)
		}
	}
	list := tsv("verb,tense,subject,conjugation" + forEach("@ar,now,1sg,@o / @ar,then,2sg,@aste"))
	if got := content(t, list, Hints{Options: Options{Columns: Layout{Lemma, Tags, Tags, Form}}}); len(got) != 12 {
		t.Errorf("with its columns named: %q", got)
	}
}

func TestRolesOutrankWhatTheFileShows(t *testing.T) {
	text := tsv("eins,zwei,drei,vier" + forEach("@,@a,@er,#"))
	p, err := ReadParadigms(sheetOf(text), Options{Roles: map[string]string{"zwei": "lemma", "drei": "note", "vier": "gloss"}})
	testenv.Must(t, err)
	if !strings.HasPrefix(learnt(p), "bolda eins bold|kasima") || p.Details[1].Role != "gloss" {
		t.Errorf("got %s, %v", learnt(p), p.Details)
	}
	roles := map[string]string{"column 1": "form", "column 2": "tag", "column 3": "lemma"}
	if got := content(t, "cried\tpast\tcry\n", Hints{Options: Options{Roles: roles}}); len(got) != 1 || got[0][1] != "cry" {
		t.Errorf("by their numbers: %q", got)
	}
}

func TestHeadwordsNeedNoForms(t *testing.T) {
	for _, text := range []string{"cat\n\ndog\n", "Headword\ncat\ndog\n", "lemma\tgloss\tpos\ncat\tKatze\tN\ndog\tHund\tN\n"} {
		if p, err := ReadParadigms(sheetOf(text), Options{}); err != nil || len(p.Words) != 2 || p.Words[1].Lemma != "dog" || p.Entries != nil {
			t.Errorf("%q: got %+v, %v", text, p, err)
		}
	}
}

func TestMarksAreFoundAndHeadingsAreNot(t *testing.T) {
	rows := "lemma,sie,Sie" + forEach("@en,@t,@en") + " / a,ab^(north),ab² / b,bb[1],bb† / c,cb*,cc; *cd"
	table, err := Read("f", strings.NewReader(tsv(rows)), Hints{})
	testenv.Must(t, err)
	findings := Audit(table)
	if len(findings) != 6 || slices.ContainsFunc(findings, func(f Finding) bool { return f.Flaw != doubted }) {
		t.Errorf("got %v", findings)
	}
}

func TestAWorkbooksMarkupIsNoPartOfAForm(t *testing.T) {
	book := testenv.Workbook(t, [][]string{{"Verb", "ich", "du"}, {"", "bolde", "boldst"}, {"kasimen", "kasime", "kasimst"}, {"turenen", "turene"}},
		[][]string{{"lemma", "ich"}, {"scratch", "scratche"}})
	testenv.Must(t, book.SetCellRichText("Sheet1", "B3", []excelize.RichTextRun{{Text: "kasime"}, {Text: "a", Font: &excelize.Font{VertAlign: "superscript"}}}))
	testenv.Must(t, book.SetCellRichText("Sheet1", "C3", []excelize.RichTextRun{{Text: "kasimt", Font: &excelize.Font{Strike: true}}, {Text: " kasimst"}}))
	if _, got, err := read(t, testenv.Save(t, book)); !strings.Contains(got, "kasimen ich kasime|kasimen du kasimst|") {
		t.Errorf("got %s, %v", got, err)
	}
}

// inventedTable has headings in no language, and its columns in any order. It also returns the facts in it.
func inventedTable(rng *rand.Rand) (text string, facts []string) {
	scripts := [][2]string{{"ptkbdgmnslrvz", "aeiou"}, {"бвгдклмнпрстш", "аеиоуы"}, {"βγδκλμνπρστφ", "αεηιοω"}, {"ბგდკლმნპრსტშ", "აეიოუ"}, {"कगचजतदनपबमरलस", "ािीुेो"}}
	word := func(script, syllables int) (text string) {
		for i := range 2 * syllables {
			letters := []rune(scripts[script][i%2])
			text += string(letters[rng.IntN(len(letters))])
		}
		return text
	}
	own, other := rng.IntN(len(scripts)), rng.IntN(len(scripts))
	headings := map[string]bool{}
	heading := func() string {
		for {
			if name := word(other, 3); !headings[name] {
				headings[name] = true
				return name
			}
		}
	}
	affixes, tenses := make([][2]string, 2+rng.IntN(5)), []string{""}
	for i := range affixes {
		affixes[i] = [2]string{word(own, rng.IntN(5)/4), word(own, 1+rng.IntN(2))}
	}
	if rng.IntN(2) == 0 {
		tenses = []string{heading(), heading(), heading()}
	}
	isList := len(tenses) > 1 && rng.IntN(2) == 0
	if isList {
		affixes = affixes[:1]
	}
	rows, ending, sources := [][]string{nil}, word(own, 1), []string{word(other, 2), word(other, 2), word(other, 3)}
	for range 5 + len(affixes) {
		rows[0] = append(rows[0], heading())
	}
	for range 20 + rng.IntN(30) {
		stem, gloss := word(own, 3), word(other, 2+rng.IntN(2))
		for k, tense := range tenses {
			tail := strings.Repeat(ending, k)
			row := []string{stem + ending, gloss, sources[rng.IntN(3)], affixes[0][0] + stem + "-" + affixes[0][1] + tail, tense}
			for j, affix := range affixes {
				form := affix[0] + stem + affix[1] + tail
				if !isList && rng.IntN(3) == 0 {
					form = ""
				} else if isList {
					facts = append(facts, row[0]+" "+tense+" "+form)
				} else {
					facts = append(facts, row[0]+" "+strings.TrimPrefix(tense+"."+rows[0][5+j], ".")+" "+form)
				}
				row = append(row, form)
			}
			if row[5] == "" {
				row[3] = ""
			}
			rows = append(rows, row)
		}
	}
	order := slices.DeleteFunc(rng.Perm(len(rows[0])), func(j int) bool { return j == 4 && len(tenses) == 1 || 0 < j && j < 4 && rng.IntN(3) == 0 })
	for _, row := range rows {
		for _, j := range order {
			text += row[j] + "\t"
		}
		text += "\n"
	}
	return text, facts
}

func TestInventedTablesAreReadOrRefused(t *testing.T) {
	const tables = 200
	right := 0
	for seed := range uint64(tables) {
		text, want := inventedTable(rand.New(rand.NewPCG(seed, 29)))
		table, err := Read("f", strings.NewReader(text), Hints{Training: true})
		if err != nil {
			t.Logf("seed %d is refused: %v", seed, err)
			continue
		}
		if got := factsOf(table); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("seed %d is misread as %q:\n%.300s", seed, got[:3], text)
		}
		right++
	}
	t.Log(right, "are read")
	if 100*right < 97*tables {
		t.Errorf("only %d of %d are read", right, tables)
	}
}

func sheetOf(text string) *sheet.Sheet {
	var cells [][]string
	for line := range strings.Lines(text) {
		cells = append(cells, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return sheet.Of("f", cells)
}
