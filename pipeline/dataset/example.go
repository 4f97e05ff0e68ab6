package dataset

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The example data is Turkish noun paradigms, made by rule from a model-written list of nouns. It
// is not attested data.

// nouns are regular: suffixes follow vowel harmony, and a final p, ç, t or k softens before a
// vowel exactly when the noun has more than one syllable.
var nouns = strings.Fields(`
	ev el göz kol baş diş dil yol göl gül kuş taş kız yaz kış gün ay yıl dağ köy at ip top saç süt et
	kum tuz buz bal dal yüz söz ses iş düş kar çay yün tel bel duvar orman deniz güneş yıldız bulgur
	kalem defter okul asker şeker biber limon üzüm armağan zeytin peynir kadın adam insan doktor
	öğretmen yılan aslan tavşan koyun horoz öküz kaşık bıçak tabak bardak çocuk köpek çiçek ekmek
	yatak sokak balık tavuk inek kulak ayak parmak yaprak toprak gözlük sözlük gömlek etek kitap
	dolap çorap kasap mektup ağaç ilaç havuç kılıç kanat armut yoğurt geçit kapı oda masa elma
	araba baba anne dede kedi gemi köprü ütü kutu kuzu boru soru pencere bahçe tepe dere ada ova
	tarla çanta şapka perde iğne türkü sürü koku korku yazı arı ayı keçi tilki komşu öğrenci
	sandalye yumurta çorba kaya gece ülke para lamba fırın kemer tavan kazan yorgan sabun odun`)

// Example returns the example's training, dev and test data, which share no lemma.
func Example() (train, dev, test Source) {
	sources := []Source{{Name: "example.train"}, {Name: "example.dev"}, {Name: exampleTest}}
	rng := rand.New(rand.NewPCG(1, 1))
	for rank, i := range rng.Perm(len(nouns)) {
		source := &sources[max(0, rank%8-5)]
		for _, cell := range rng.Perm(2 * len(possessors) * len(cases))[:5] {
			tags, form := inflect(nouns[i], cell%2 == 1, cell/2%len(possessors), cell/2/len(possessors))
			source.Rows = append(source.Rows, Row{Lemma: nouns[i], Tags: tags, Form: form})
		}
	}
	return sources[0], sources[1], sources[2]
}

const exampleTest = "example.test"

// ExampleTable returns the cells of a paradigm table of some of the example's nouns, with gaps.
func ExampleTable() [][]string {
	const words, attestedShare = 48, 0.3
	rng := rand.New(rand.NewPCG(1, 1))
	cells := [][]string{{"lemma"}}
	for n, i := range rng.Perm(len(nouns))[:words] {
		row := []string{nouns[i]}
		for cell := range 2 * len(cases) {
			tags, form := inflect(nouns[i], cell >= len(cases), 0, cell%len(cases))
			if n == 0 {
				cells[0] = append(cells[0], tags)
			}
			if rng.Float64() > attestedShare {
				form = ""
			}
			row = append(row, form)
		}
		cells = append(cells, row)
	}
	return cells
}

// ExampleText returns lines of the example's nouns in random cases, some far commoner than others. It has no syntax.
func ExampleText() []byte {
	const lines, wordsInALine = 500, 6
	rng := rand.New(rand.NewPCG(2, 1))
	byFrequency := rng.Perm(len(nouns))
	rank := rand.NewZipf(rng, 1.1, 20, uint64(len(nouns)-1))
	var text []byte
	for range lines {
		words := make([]string, wordsInALine)
		for i := range words {
			_, words[i] = inflect(nouns[byFrequency[rank.Uint64()]], rng.IntN(4) == 0, 0, rng.IntN(len(cases)))
		}
		text = fmt.Appendf(text, "%s.\n", strings.Join(words, " "))
	}
	return text
}

// In a suffix, A and I are vowels that harmonise, and D is t after a voiceless consonant, else d.
type suffix struct{ tag, afterConsonant, afterVowel string }

var (
	possessors = []suffix{
		{}, {"PSS(1,SG)", "Im", "m"}, {"PSS(2,SG)", "In", "n"}, {"PSS(1,PL)", "ImIz", "mIz"}, {"PSS(2,PL)", "InIz", "nIz"},
	}
	cases = []suffix{
		{"NOM", "", ""}, {"ACC", "I", "yI"}, {"DAT", "A", "yA"}, {"LOC", "DA", "DA"}, {"ABL", "DAn", "DAn"}, {"GEN", "In", "nIn"},
	}
)

func inflect(noun string, plural bool, possessor, nounCase int) (tags, form string) {
	number := suffix{tag: "SG"}
	if plural {
		number = suffix{"PL", "lAr", "lAr"}
	}
	word, tags := []rune(noun), "N"
	for _, s := range []suffix{number, possessors[possessor], cases[nounCase]} {
		if s.tag != "" {
			word = attach(word, s)
			tags += ";" + s.tag
		}
	}
	return tags, string(word)
}

const vowels = "aıoueiöü"

func attach(word []rune, s suffix) []rune {
	var vowel rune
	syllables := 0
	for _, letter := range word {
		if strings.ContainsRune(vowels, letter) {
			vowel = letter
			syllables++
		}
	}
	last, letters := &word[len(word)-1], s.afterConsonant
	if *last == vowel {
		letters = s.afterVowel
	}
	softened, softens := map[rune]rune{'p': 'b', 'ç': 'c', 't': 'd', 'k': 'ğ'}[*last]
	if softens && syllables > 1 && strings.IndexAny(letters, "AI") == 0 {
		*last = softened
	}
	for _, letter := range letters {
		harmony := func(choices string) rune {
			vowel = []rune(choices)[len([]rune(vowels[:strings.IndexRune(vowels, vowel)]))]
			return vowel
		}
		switch letter {
		case 'A':
			letter = harmony("aaaaeeee")
		case 'I':
			letter = harmony("ııuuiiüü")
		case 'D':
			letter = 'd'
			if strings.ContainsRune("çfhkpsşt", *last) {
				letter = 't'
			}
		}
		word = append(word, letter)
	}
	return word
}
