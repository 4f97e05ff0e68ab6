package tags

import (
	_ "embed" // for the glossary
	"slices"
	"strings"
	"unicode"
)

// Term is a tag that UniMorph or the Leipzig rules define.
type Term struct {
	Name    string // UniMorph's
	Feature string // such as tense
	English string
	UD      string // its feature and value in Universal Dependencies, or its part of speech there
	Rank    int    // its place in the order that grammars use
}

// POS is the feature of the parts of speech.
const POS = "pos"

//go:embed glossary.tsv
var glossaryFile string

// terms and partsOfSpeech go by each name in lower case. They are apart because PRT and POST are in both.
var terms, partsOfSpeech = readGlossary()

func readGlossary() (terms, partsOfSpeech map[string]Term) {
	terms, partsOfSpeech = map[string]Term{}, map[string]Term{}
	for rank, line := range strings.Split(strings.TrimRight(glossaryFile, "\n"), "\n")[1:] {
		cells := strings.Split(line+"\t", "\t")
		names := strings.Fields(cells[0])
		term := Term{Name: names[0], Feature: cells[1], English: cells[2], UD: cells[3], Rank: rank}
		for _, name := range names {
			if term.Feature == POS {
				partsOfSpeech[strings.ToLower(name)] = term
			} else {
				terms[strings.ToLower(name)] = term
			}
		}
		if _, taken := terms[strings.ToLower(term.UD)]; !taken && strings.Contains(term.UD, "=") {
			terms[strings.ToLower(term.UD)] = term
		}
	}
	for _, term := range partsOfSpeech {
		terms[strings.ToLower(term.Name)] = term
	}
	partsOfSpeech["cconj"], partsOfSpeech["sconj"] = partsOfSpeech["conj"], partsOfSpeech["comp"]
	return terms, partsOfSpeech
}

// PartOfSpeech finds the one in a dictionary's label, such as n.masc or "Transitive verb".
func PartOfSpeech(label string) (Term, bool) {
	label = strings.ToLower(label)
	if strings.Contains(label, "proper") {
		return partsOfSpeech["propn"], true
	}
	for _, word := range strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if term, found := partsOfSpeech[word]; found {
			return term, true
		}
	}
	return Term{}, false
}

// Terms returns one for each tag of a bundle. A tag that the glossary lacks has only a Name and an English, which are itself.
func Terms(bundle string) (found []Term) {
	for _, tag := range Leaves(bundle) {
		found = append(found, termsOf(tag)...)
	}
	return found
}

// termsOf cuts a tag such as 1sg.pst into its parts, if any of those is known.
func termsOf(tag string) []Term {
	if term, known := terms[strings.ToLower(tag)]; known {
		return []Term{term}
	}
	var parts []Term
	for _, word := range Words(tag) {
		term, known := terms[strings.ToLower(word)]
		if !known {
			term = Term{Name: word, English: word}
		}
		parts = append(parts, term)
	}
	if strings.Contains(tag, "=") || !slices.ContainsFunc(parts, func(t Term) bool { return t.Feature != "" }) {
		return []Term{{Name: tag, English: tag}}
	}
	return parts
}
