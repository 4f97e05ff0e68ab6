package texts

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
	"unicode"
)

var toolboxLine = regexp.MustCompile(`^\\\S+`)

// Field is one of a file in Toolbox's standard format.
type Field struct {
	Marker string // without its backslash
	Text   string // with one space for each run of spaces or line breaks
	Line   int
}

// Fields follows each onto the lines that have no marker.
func Fields(text string) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		var field Field
		var words []string
		number := 0
		for line := range strings.Lines(text + "\n\\end") {
			number++
			more := strings.Fields(line)
			if len(more) == 0 || len(more[0]) < 2 || more[0][0] != '\\' {
				words = append(words, more...)
				continue
			}
			field.Text = strings.Join(words, " ")
			if field.Marker != "" && !yield(field) {
				return
			}
			field, words = Field{Marker: more[0][1:], Line: number}, more[1:]
		}
	}
}

// The roles of the lines of an interlinear sentence.
const (
	ExampleRole     = "example"
	MorphsRole      = "morphs"
	GlossesRole     = "glosses"
	WordClassesRole = "word-classes"
)

// TierOf returns the usual role of a marker that follows a sentence, or begins one.
func TierOf(marker string) string {
	switch marker {
	case "tx", "t", "xv":
		return ExampleRole
	case "mb", "m", "xvm", "xm":
		return MorphsRole
	case "ge", "g", "gl", "xeg", "xg":
		return GlossesRole
	case "ps", "p":
		return WordClassesRole
	}
	return ""
}

// eachOfToolbox takes the lines that directly follow a sentence for its analysis, since a dictionary uses \ge and \ps for its entries too.
func eachOfToolbox(text string, roles map[string]string, visit func(Sentence)) {
	var sentence Field
	var tiers map[string]string
	end := func() {
		if sentence.Text != "" {
			visit(Sentence{sentence.Text, align(sentence, tiers)})
		}
		sentence, tiers = Field{}, nil
	}
	for field := range Fields(text) {
		switch role := cmp.Or(roles[field.Marker], TierOf(field.Marker)); role {
		case ExampleRole:
			end()
			sentence, tiers = field, map[string]string{}
		case MorphsRole, GlossesRole, WordClassesRole:
			if tiers != nil && tiers[role] == "" {
				tiers[role] = field.Text
			}
		default:
			end()
		}
	}
	end()
}

// align pairs a sentence's words with their morphs and glosses. It returns nothing if their numbers differ.
func align(sentence Field, tiers map[string]string) (tokens []Token) {
	var words []string
	for word := range strings.FieldsSeq(sentence.Text) {
		if word = strings.TrimFunc(word, isPunctuation); hasLetter(word) {
			words = append(words, word)
		}
	}
	grouped := groupMorphs(strings.Fields(tiers[MorphsRole]), strings.Fields(tiers[GlossesRole]), strings.Fields(tiers[WordClassesRole]))
	if len(grouped) != len(words) {
		return nil
	}
	for i, morphs := range grouped {
		if token, isSound := tokenOf(words[i], morphs); isSound {
			token.Line = sentence.Line
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) && r != '\'' && r != '’' }

// groupMorphs makes words of morphs, which a hyphen or an equals sign joins.
func groupMorphs(texts, glosses, classes []string) (words [][]morph) {
	if len(glosses) != len(texts) {
		return nil
	}
	isOpen := false
	for i, text := range texts {
		if !strings.ContainsFunc(text, func(r rune) bool { return !isPunctuation(r) }) {
			continue
		}
		if len(words) == 0 || !isOpen && !strings.ContainsAny(text[:1], joints) {
			words = append(words, nil)
		}
		next := morph{text: text, gloss: glosses[i]}
		if len(classes) == len(texts) {
			next.class = classes[i]
		}
		words[len(words)-1] = append(words[len(words)-1], next.parts()...)
		isOpen = strings.ContainsAny(text[len(text)-1:], joints)
	}
	return words
}
