package dataset

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/pipeline/sheet"
)

// heading is what a column's name says of it.
type heading int

const (
	unknownHeading heading = iota
	lemmaHeading
	wordHeading // the lemma, unless another column has a better claim
	tagsHeading
	sourceTagsHeading
	formHeading
	phonesHeading
	featureHeading // such as tense: a part of each row's tags, or in a paradigm table maybe a property of the word
	glossHeading   // a translation, or in a list maybe the tags
	remarkHeading
	valueHeading // such as plural: it heads a column of forms
)

// The names of columns that say what words mean, and which part of speech they are.
const (
	glossNames = "glosses meaning meanings translation definition sense english anglais englisch inglés inglês engels " +
		"glosa glose glossa significado significato signification sens traducción traduction tradução traduzione vertaling betekenis " + //nolint:misspell // Italian
		"bedeutung übersetzung перевод значение глосса переклад значення tłumaczenie znaczenie anlam anlamı arti makna maana merkitys jelentés"
	languageNames = "spanish french german italian portuguese russian dutch catalan arabic chinese indonesian swahili hindi " +
		"español castellano français deutsch italiano português русский"
	partOfSpeechNames = "pos part-of-speech word-class wortart categoría-gramatical catégorie-grammaticale часть-речи"
)

// headings is the one list of the names that mean something in a header. Columns with other names,
// as in most languages, are told by their content.
var headings = byName(map[heading]string{
	lemmaHeading:      "lemma lemmas lemmata lexeme headword citation citation-form source-form lema lemme lexema лемма",
	wordHeading:       "word source",
	tagsHeading:       "tags tag features feats msd cell target-tags target-features",
	sourceTagsHeading: "source-tags source-features",
	formHeading:       "form inflected inflected-form inflection target target-form orth-form wordform word-form surface surface-form",
	phonesHeading:     "phones phonemes phon-form",
	featureHeading: "person number case tense mood aspect voice polarity definiteness degree possessor animacy gender " +
		"class noun-class verb-class inflection-class conjugation declension paradigm group type transitivity " + partOfSpeechNames,
	glossHeading: "gloss",
	remarkHeading: "skip # id no nr form-id lexeme-id note notes comment comments remark remarks status date reference example examples " +
		"speaker speakers consultant informant informants collector recorded-by hablante informante locuteur informateur sprecher информант " +
		"page frequency freq ipa pronunciation root stem etymology notas ejemplo beispiel " + glossNames + " " + languageNames,
	valueHeading: "sg pl du singular plural dual prs pst fut pres present past future perfect imperfect preterite aorist " +
		"pfv ipfv perfective imperfective imp imperative ind indicative sbjv subjunctive cond conditional inf infinitive " +
		"ptcp participle gerund pass passive neg negative nom acc gen dat abl loc ins voc erg abs nominative accusative " +
		"genitive dative ablative locative instrumental vocative ergative absolutive m f n masc fem neut masculine " +
		"feminine neuter def indf definite indefinite comparative superlative",
})

func byName(lists map[heading]string) map[string]heading {
	all := map[string]heading{}
	for meaning, names := range lists {
		for name := range strings.FieldsSeq(names) {
			all[name] = meaning
		}
	}
	return all
}

// plainName puts a heading in lower case, with hyphens between its words.
func plainName(text string) string {
	isJoint := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-.:,", r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), isJoint), "-")
}

func headingOf(text string) heading {
	const longest = 40
	if len(text) > longest {
		return unknownHeading
	}
	return headings[plainName(text)]
}

func namesLemma(text string) bool {
	h := headingOf(text)
	return h == lemmaHeading || h == wordHeading
}

// namesForms reports whether a heading is plainly tags, as 1sg.pst, N;PL and "past tense" are.
func namesForms(text string) bool {
	if h := headingOf(text); h != unknownHeading {
		return h == valueHeading
	}
	isValue := func(word string) bool { return headings[word] == valueHeading }
	return looksLikeTags(text) && hasLetter(text) && text != strings.ToUpper(text) || strings.ContainsAny(text, ";0123456789") ||
		slices.ContainsFunc(strings.Split(plainName(text), "-"), isValue)
}

// These match the headings of columns that are likely to hold the lemmas, and of those that could.
var (
	citationName = regexp.MustCompile(`^(inf|infinit\pL*|инфинитив|v-nfin|dictionary-form|verb[eo]?|noun|adjective|wort|mot|palabra|глагол|слово)$`) //nolint:misspell // a stem
	stemName     = regexp.MustCompile(`^(root|stem|english|` + strings.ReplaceAll(languageNames, " ", "|") + `)$`)
)

// mentionsRemarks is true of a heading such as "English infinitive" or "notes on the plural".
func mentionsRemarks(text string) bool {
	isRemark := func(word string) bool {
		return len(word) > 3 && (headings[word] == remarkHeading || headings[word] == glossHeading)
	}
	return slices.ContainsFunc(strings.Split(plainName(text), "-"), isRemark)
}

// titleRows is how many rows can stand above a header.
const titleRows = 15

// findHeader returns the index of the first row that names the lemmas' column and has others, or -1.
func findHeader(rows [][]string) int {
	return slices.IndexFunc(rows[:min(len(rows), titleRows)], isHeader)
}

// isHeader is false of a row of data whose lemma happens to be a heading: word, N;PL, words.
func isHeader(cells []string) bool {
	at := slices.IndexFunc(cells, namesLemma)
	if at < 0 || filled(cells) < 2 {
		return false
	}
	name := plainName(cells[at])
	for i, cell := range sheet.Trim(cells) {
		other := plainName(cell)
		isItsForm := other == name || strings.HasPrefix(other, name) && !strings.Contains(other, "-") && headings[other] == unknownHeading
		if i != at && isItsForm {
			return false
		}
	}
	return true
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if trim(cell) != "" {
			n++
		}
	}
	return n
}
