package texts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The columns of CoNLL-U.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	posColumn
	_
	featuresColumn
	miscColumn = 9
)

// eachOfTreebank takes a token that has several words as it is written, and as one that is not analysed.
func eachOfTreebank(text string, visit func(Sentence)) error {
	var written strings.Builder
	var tokens []Token
	covered, number := 0, 0 // the last word that a token has stood for, and the line
	for line := range strings.Lines(text + "\n\n") {
		number++
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		switch {
		case strings.TrimSpace(line) == "":
			visit(Sentence{strings.TrimSpace(written.String()), tokens})
			written.Reset()
			tokens, covered = nil, 0
			continue
		case line[0] == '#':
			continue
		case len(cells) != miscColumn+1:
			return fmt.Errorf("line %d has %d columns parted by tabs, and CoNLL-U has 10", number, len(cells))
		}
		first, last, isRange := strings.Cut(cells[idColumn], "-")
		if id, err := strconv.Atoi(first); err != nil || id <= covered {
			continue
		}
		covered, _ = strconv.Atoi(last)
		written.WriteString(cells[formColumn])
		if !strings.Contains(cells[miscColumn], "SpaceAfter=No") {
			written.WriteByte(' ')
		}
		if token, isWord := treebankToken(cells); isWord && !isRange {
			token.Line = number
			tokens = append(tokens, token)
		}
	}
	return nil
}

// treebankToken leaves out what is no word of the language, or is not spelt as one.
func treebankToken(cells []string) (Token, bool) {
	token := Token{Form: cells[formColumn], Lemma: strings.ReplaceAll(cells[lemmaColumn], "#", ""), PartOfSpeech: cells[posColumn]}
	if features := cells[featuresColumn]; features != "_" {
		token.Tags = strings.Split(features, "|")
	}
	for field := range strings.SplitSeq(cells[miscColumn], "|") {
		if gloss, found := strings.CutPrefix(field, "Gloss="); found {
			token.Gloss = gloss
			token.Meaning, _ = splitGloss(gloss)
		}
	}
	isOdd := func(feature string) bool {
		return slices.Contains([]string{"Typo=Yes", "Abbr=Yes", "Foreign=Yes"}, feature)
	}
	isWord := !slices.Contains([]string{"PUNCT", "SYM", "X"}, token.PartOfSpeech) && !slices.ContainsFunc(token.Tags, isOdd)
	if token.PartOfSpeech == "_" {
		token.PartOfSpeech = ""
	}
	return token, isWord && hasLetter(token.Form) && hasLetter(token.Lemma)
}
