package texts

import (
	"maps"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/flexion/flexion/internal/testenv"
)

func wordsOf(t *testing.T, text string, forms ...string) *Words {
	t.Helper()
	corpus, err := Read(File{Name: "t", Content: []byte(text)})
	testenv.Must(t, err)
	return corpus.Words(forms)
}

func TestEachFormatGivesTheSameWords(t *testing.T) {
	const rest = "\t_\t_\t_\t_\t_\t_\t_\t_\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Kala del\r\nkala!\r\n")
	word := func(text string) string {
		return `<word><item type="txt">` + text + `</item><morphemes><morph><item type="txt">ka</item></morph></morphemes><item type="gls">fish</item></word>`
	}
	for name, text := range map[string]string{
		"running text": "\ufeff«Kala, del» (kala).",
		"UTF-16":       utf16,
		"counts":       "kala\t2\r\n\r\ndel\t1\r\n",
		"a header":     "Word;Count\n\"kala\";1\nKala;1\ndel;1\n",
		"numbered":     "kala del\t12\nkala 13 14\n",
		"counts first": "  2 kala\n  1 del\n",
		"CoNLL-U":      "# text = other\n1\tKala" + rest + "2-3\tdel" + rest + "2\tde" + rest + "3\tel" + rest + "\n1\tkala" + rest,
		"Toolbox":      "\\_sh v3.0 400 Text\n\\ref 1\n\\tx Kala   del\nkala\n\\mb ka -la\n\\ft a fish\n",
		"FLEx":         `<?xml version="1.0"?><document><phrase><words>` + word("Kala") + word("del") + word("kala") + `</words><item type="gls">a fish</item></phrase></document>`,
	} {
		if got := wordsOf(t, text).Counts; !maps.Equal(got, map[string]int{"kala": 2, "del": 1}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestACountCanHaveSeparators(t *testing.T) {
	if got := wordsOf(t, "kala\t1,000\ndel;12.345\nse,\"2,001\"\n").Counts; !maps.Equal(got, map[string]int{"kala": 1000, "del": 12345, "se": 2001}) {
		t.Errorf("got %v", got)
	}
}

func TestSpellingHidesNoWord(t *testing.T) {
	for form, text := range map[string]string{
		"ko’a": "Ko'a.", "’ulu": "('ulu)", "ka:ri": "ka:ri, ka", "sa-sa": "sa-sa", "sa": "sa-na", "pélo": "PE\u0301LO",
		"рука́": "Рука", "כָּתַב": "כתב", "kır": "KIR", "will go": "go, he will",
	} {
		if got := wordsOf(t, text, form).Count(form); got != 1 {
			t.Errorf("%s is %d times in %s", form, got, text)
		}
	}
	if words := wordsOf(t, "hablo comió", "habló"); words.Count("habló") != 0 {
		t.Error("a mark that the text writes was ignored")
	}
}

func TestAContextIsShortAndHasItsWord(t *testing.T) {
	filler := strings.Repeat("ää ", 100)
	if got := wordsOf(t, filler+"kala "+filler).Context("Kala"); !strings.Contains(got, "ää kala ää") || len(got) > 130 || !strings.HasPrefix(got, "ää ") {
		t.Errorf("got %q", got)
	}
}

func TestAFileThatIsNoTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{"one\ncaf\xe9\n": "t:2", "PK\x03\x04\x00": "not plain text", " \n": "no words", "<document><words>": "XML"} {
		if _, err := Read(File{Name: "t", Content: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheChancesOfAllWordsAddUpToNoMoreThanOne(t *testing.T) {
	letters := NewLetters(5, strings.Fields(strings.Repeat("ab abc ba cab ", 50)))
	total := 0.0
	for words := []string{""}; len(words[0]) < 6; words = words[1:] {
		total += math.Exp(letters.Score(words[0]))
		words = append(words, words[0]+"a", words[0]+"b", words[0]+"c")
	}
	if total < 0.95 || total > 1 || letters.Gain([]string{"abc"}) <= 0 || letters.Gain([]string{"cba"}) >= 0 {
		t.Errorf("got %v, and the gains %v and %v", total, letters.Gain([]string{"abc"}), letters.Gain([]string{"cba"}))
	}
}
