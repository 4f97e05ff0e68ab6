package lexicon_test

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

const heading = lexicon.Heading

type fataler interface{ Fatal(...any) }

// merged imports a file whose cells are parted by bars.
func merged(t fataler, p *lexicon.Project, name, text string) lexicon.Merge {
	var cells [][]string
	for line := range strings.Lines(text) {
		cells = append(cells, strings.Split(strings.TrimSuffix(line, "\n"), "|"))
	}
	source, err := importer.ReadSheet(sheet.Of(name, cells), lexicon.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	merge, err := p.Merge(source.Source)
	if err != nil {
		t.Fatal(err)
	}
	return merge
}

func read(t fataler, text string) *lexicon.Project {
	return merged(t, &lexicon.Project{}, "t", text).Project
}

func apply(p *lexicon.Project, edits ...lexicon.Edit) (*lexicon.Project, error) {
	draft := p.Draft()
	for _, e := range edits {
		e, err := importer.ReadEdit(&draft.Project, e)
		if err == nil {
			err = draft.Check(e)
		}
		if err == nil {
			err = draft.Make(e)
		}
		if err != nil {
			return nil, err
		}
	}
	return draft.Finish(), nil
}

const verbs = "lemma|gloss|V;PST|V;PRS\ncry|weep|cried|\ndream||dreamed / dreamt (rare)|? dreams (90%)\nmust||-|must\n"

// typed lists what the user has in a project.
func typed(p *lexicon.Project) map[[2]int]string {
	texts := map[[2]int]string{}
	for column, bundle := range p.Tags() {
		texts[[2]int{heading, column}] = bundle
	}
	for word := range p.Present() {
		texts[[2]int{word.ID, heading}] = word.Lemma
		for cell := range word.Typed() {
			texts[[2]int{word.ID, cell.Column}] = cell.Text
		}
	}
	return texts
}

// gaps lists the tags of each word's.
func gaps(p *lexicon.Project) string {
	var lines []string
	for word := range p.Present() {
		for _, place := range p.Paradigms().Open(word) {
			lines = append(lines, word.Lemma+" "+p.Tags()[place.Column])
		}
	}
	return strings.Join(lines, ", ")
}

func TestATableKeepsWhatItsCellsMean(t *testing.T) {
	p := read(t, verbs)
	want := []lexicon.Cell{{Kind: lexicon.Attested, Text: "dreamed / dreamt (rare)", Variants: []string{"dreamed", "dreamt"}}}
	if !reflect.DeepEqual(p.Words[1].Cells, want) || p.Words[2].Cells[0].Kind != lexicon.Absent || p.Words[0].Details["gloss"] != "weep" {
		t.Errorf("got %+v, %+v and %+v", p.Words[0], p.Words[1], p.Words[2])
	}
}

func TestAWordHasTheCellsOfItsPartOfSpeech(t *testing.T) {
	for want, text := range map[string]string{
		"cry V.PTCP;PRS, try V;PST": "cry|V;PST|cried\ncry|V;PST|cryed\ntry|V.PTCP;PRS|trying\ncat|N;PL|cats\n",
		"eel pl, hum pst":           "lemma|pos|pl|pst\ncat|n|cats|\ndog|n|dogs|\neel|n||\nask|v||asked\nlook|v||looked\nhum|v||\nbut|conj||\n",
		"cat N;GEN, dog N;GEN":      "lemma|N;PL|N;GEN|V;PST\ncat|cats||\ndog|dogs||\nask|||asked\nlook|||looked\n",
	} {
		if got := gaps(read(t, text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEditsCanBeRepeatedAndUndone(t *testing.T) {
	first := read(t, verbs)
	testenv.Property(t, func(t *rapid.T) {
		p := first
		for range 8 {
			e := lexicon.Edit{
				Word:   rapid.IntRange(heading, len(p.Words)).Draw(t, "word"),
				Column: rapid.IntRange(heading, len(p.Columns)).Draw(t, "column"),
				Text:   rapid.SampledFrom([]string{"", "", "-", "0", "=A1", "a / b", "V;FUT", "went", "a\tb", "?"}).Draw(t, "text"),
			}
			before := typed(p)
			e.Was = before[[2]int{e.Word, e.Column}]
			changed, err := apply(p, e)
			if !maps.Equal(typed(p), before) {
				t.Fatalf("%+v changed the project that it was made from", e)
			} else if err != nil {
				continue
			}
			again, err := apply(changed, e)
			if err != nil || !changed.Index() || !maps.Equal(typed(again), typed(changed)) {
				t.Fatalf("repeating %+v gave %v", e, err)
			}
			e.Text, e.Was = e.Was, e.Text
			if undone, err := apply(changed, e); err != nil || !maps.Equal(typed(undone), before) {
				t.Fatalf("undoing with %+v gave %v", e, err)
			}
			p = changed
		}
	})
}

func TestAnEditNeverReplacesWhatItsMakerDidNotSee(t *testing.T) {
	for want, e := range map[string]lexicon.Edit{
		`changed to "cried"`:  {Text: "wept"},
		`changed to "weep"`:   {Column: heading, Detail: "gloss", Text: "sob"},
		"still has forms":     {Column: heading, Was: "cry"},
		"column still has":    {Word: heading, Was: "V;PST"},
		"abbreviated":         {Column: 1, Text: "crieth/s"},
		"cannot make a guess": {Column: 1, Text: "cries", Kind: lexicon.Guessed},
		"no such word":        {Word: 9, Text: "a"},
		"already":             {Word: heading, Column: 2, Text: "V;PST"},
		"replaces nothing":    {Text: "?", Was: "cried"},
		"marks a gap":         {Text: "? cryed (97%)", Was: "cried"},
	} {
		if _, err := apply(read(t, verbs), e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", e, err, want)
		}
	}
}

func TestAnalysisGivesEveryReading(t *testing.T) {
	p := read(t, "lemma|N;SG|N;PL\ncafé|café|\nPole|Pole|Poles\npole|pole|poles\nko’a|ko’a|ko’as\nkır|kır|kırs\nin|in|ins\n")
	p = p.With(p.Words[0].With(lexicon.Cell{Column: 1, Kind: lexicon.Guessed, Text: "café", Confidence: 0.4}))
	analyser := lexicon.NewAnalyser(p, lexicon.SpellingOf(&p.Table, language.Und))
	for form, want := range map[string]string{
		"cafe\u0301": "café N;SG café N;PL ", "CAFÉ": "café N;SG café N;PL ", "Poles": "Pole N;PL ", "cafe": "",
		"ko'as": "ko’a N;PL ", "KIRS": "kır N;PL ", "İns": "in N;PL ", "Ins": "",
	} {
		got := ""
		for _, reading := range analyser.Analyse(form) {
			got += fmt.Sprint(reading.Lemma, " ", reading.Tags, " ")
		}
		if got != want {
			t.Errorf("%s: got %q", form, got)
		}
	}
}

func TestALargeGroupThatIsSureButUntestedIsAskedAbout(t *testing.T) {
	text := "lemma|V;PST\nkala|kalata\n"
	for _, letter := range "bdfghjklmn" {
		text += fmt.Sprintf("%cala|\n%[1]cink|\n", letter)
	}
	p := read(t, text)
	for row, word := range p.Words[1:] {
		p = p.With(word.With(lexicon.Cell{Kind: lexicon.Guessed, Text: "x", Confidence: []float64{0.5, 0.99}[row%2]}))
	}
	doubts, sure := p.Doubts(), 0
	for _, i := range lexicon.ToAsk(doubts, 10) {
		if doubts[i].Confidence == 0.99 {
			sure++
		}
	}
	if sure != 1 {
		t.Errorf("it asks about %d of the words in -ink", sure)
	}
}
