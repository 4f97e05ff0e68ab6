package lexicon

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

func read(t testing.TB, text string) *Table {
	var cells [][]string
	for line := range strings.Lines(text) {
		cells = append(cells, strings.Split(strings.TrimSuffix(line, "\n"), "|"))
	}
	paradigms, err := dataset.ReadParadigms(sheet.Of("t", cells), dataset.Options{})
	testenv.Must(t, err)
	return Of(paradigms)
}

const verbs = "lemma|gloss|V;PST|V;PRS\ncry|weep|cried|\ndream||dreamed / dreamt (rare)|? dreams (90%)\nmust||-|must\n"

// typed lists what the user has in a table.
func typed(t *Table) map[[2]int]string {
	texts := map[[2]int]string{}
	for column, bundle := range t.Columns {
		if bundle != "" {
			texts[[2]int{Heading, column}] = bundle
		}
	}
	for number, word := range t.Present() {
		texts[[2]int{number, Heading}] = word.Lemma
		for _, cell := range word.Cells {
			if cell.Typed() != "" {
				texts[[2]int{number, cell.Column}] = cell.Typed()
			}
		}
	}
	return texts
}

func TestATableKeepsWhatItsCellsMean(t *testing.T) {
	table := read(t, verbs)
	want := []Cell{{Kind: Attested, Text: "dreamed / dreamt (rare)", Variants: []string{"dreamed", "dreamt"}}, {Column: 1, Kind: Gap}}
	if !reflect.DeepEqual(table.Words[1].Cells, want) || table.Words[2].Cells[0].Kind != Absent || table.Words[0].Details["gloss"] != "weep" {
		t.Errorf("got %+v, %+v and %+v", table.Words[0], table.Words[1], table.Words[2])
	}
}

func TestAListIsCompletedWithinEachPartOfSpeech(t *testing.T) {
	table, err := read(t, "cry|V;PST|cried\ncry|V;PST|cryed\ntry|V.PTCP;PRS|trying\ncat|N;PL|cats\n").Complete()
	testenv.Must(t, err)
	if cry := table.Words[0].Cells; len(cry) != 2 || len(cry[0].Forms()) != 2 || cry[1].Kind != Gap || len(table.Words[2].Cells) != 1 {
		t.Errorf("got %+v and %+v", cry, table.Words[2].Cells)
	}
}

func TestEditsCanBeRepeatedReplayedAndUndone(t *testing.T) {
	first := read(t, verbs)
	testenv.Property(t, func(t *rapid.T) {
		table := first
		for range 8 {
			e := Edit{
				Word:   rapid.IntRange(Heading, len(table.Words)).Draw(t, "word"),
				Column: rapid.IntRange(Heading, len(table.Columns)).Draw(t, "column"),
				Text:   rapid.SampledFrom([]string{"", "", "-", "0", "=A1", "a / b", "V;FUT", "went", "a\tb"}).Draw(t, "text"),
			}
			before := typed(table)
			e.Was = before[[2]int{e.Word, e.Column}]
			change, err := table.Apply([]Edit{e})
			if !reflect.DeepEqual(typed(table), before) {
				t.Fatalf("%+v changed the table that it was made from", e)
			} else if err != nil {
				continue
			}
			again, err := change.Table.Apply(change.Edits)
			if err != nil || !change.Table.IsSound() || !reflect.DeepEqual(typed(again.Table), typed(change.Table)) {
				t.Fatalf("repeating %+v gave %v", e, err)
			}
			e.Text, e.Was = e.Was, e.Text
			if undone, err := change.Table.Apply([]Edit{e}); err != nil || !reflect.DeepEqual(typed(undone.Table), before) {
				t.Fatalf("undoing with %+v gave %v", e, err)
			}
			table = change.Table
		}
	})
}

func TestAnEditNeverReplacesWhatItsMakerDidNotSee(t *testing.T) {
	for want, e := range map[string]Edit{
		`changed to "cried"`:  {Text: "wept"},
		"still has forms":     {Column: Heading, Was: "cry"},
		"column still has":    {Word: Heading, Was: "V;PST"},
		"abbreviated":         {Column: 1, Text: "crieth/s"},
		"cannot make a guess": {Column: 1, Text: "cries", Kind: Guessed},
		"no such word":        {Word: 9, Text: "a"},
		"already":             {Word: Heading, Column: 2, Text: "V;PST"},
	} {
		if _, err := read(t, verbs).Apply([]Edit{e}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", e, err, want)
		}
	}
}

func TestAnalysisGivesEveryReading(t *testing.T) {
	table := read(t, "lemma|N;SG|N;PL\ncafé|café|\nPole|Pole|Poles\npole|pole|poles\n")
	table = table.With(map[int]*Word{0: table.Words[0].With(Cell{Column: 1, Kind: Guessed, Text: "café", Confidence: 0.4})})
	for form, want := range map[string]string{"cafe\u0301": "café N;SG café N;PL ", "CAFÉ": "café N;SG café N;PL ", "Poles": "Pole N;PL ", "cafe": ""} {
		got := ""
		for _, reading := range NewAnalyser(table).Analyse(form) {
			got += reading.Lemma + " " + reading.Tags + " "
		}
		if got != want {
			t.Errorf("%s: got %q", form, got)
		}
	}
}
