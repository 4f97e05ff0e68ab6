package annotate

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"

	"github.com/flexion/flexion/pipeline/tags"
)

// Text returns a sentence with one space wherever it has any.
func Text(sentence []Token) string {
	var text strings.Builder
	for i, token := range sentence {
		if text.WriteString(token.Form); token.After != "" && i < len(sentence)-1 {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// WriteCoNLLU keeps all spaces in the last column, as Universal Dependencies has it.
func WriteCoNLLU(out *bufio.Writer, number int, sentence []Token) {
	fmt.Fprintf(out, "# sent_id = %d\n# text = %s\n", number, Text(sentence))
	for i, token := range sentence {
		if token.columns == "" {
			token.columns = token.conllu()
		}
		spaces := ""
		if token.Before != "" {
			spaces = "|SpacesBefore=" + escaped(token.Before)
		}
		if token.After == "" {
			spaces += "|SpaceAfter=No"
		} else if token.After != " " {
			spaces += "|SpacesAfter=" + escaped(token.After)
		}
		if token.Status == Sign {
			spaces = cmp.Or(strings.TrimPrefix(spaces, "|"), "_")
		}
		_, _ = out.WriteString(strconv.Itoa(i+1) + token.columns + spaces + "\n") // Flush reports a failure.
	}
	_ = out.WriteByte('\n')
}

func escaped(space string) string {
	var text strings.Builder
	for _, r := range space {
		if at := strings.IndexRune(" \t\r\n", r); at >= 0 {
			text.WriteString(`\` + "strn"[at:at+1])
		} else {
			fmt.Fprintf(&text, `\u%04X`, r)
		}
	}
	return text.String()
}

// conllu returns all of a token's line but its number and its spaces. The project's own tags are in XPOS.
func (a *Analysis) conllu() string {
	lemma, pos, misc := a.Lemma, "", "Status="+a.Status
	if term, known := tags.PartOfSpeech(a.PartOfSpeech); known {
		pos = term.UD
	}
	switch oneValue := strings.NewReplacer("|", ".", " ", "_").Replace; a.Status {
	case Sign:
		lemma, pos, misc = a.Form, "SYM", ""
		if strings.ContainsFunc(a.Form, unicode.IsNumber) {
			pos = "NUM"
		} else if strings.ContainsFunc(a.Form, unicode.IsPunct) {
			pos = "PUNCT"
		}
	case Unknown:
	case Attested:
		misc = "Gloss=" + oneValue(a.Gloss) + "|MSeg=" + oneValue(a.Morphs) + "|" + misc
	default:
		misc = fmt.Sprintf("Confidence=%.2f|Gloss=%s|MSeg=%s|%s", a.Confidence, oneValue(a.Gloss), oneValue(a.Morphs), misc)
	}
	columns := []string{"", a.Form, lemma, pos, strings.ReplaceAll(a.Tags, " ", "_"), featuresOf(a.Tags), "", "", ""}
	for i := 1; i < len(columns); i++ {
		columns[i] = cmp.Or(columns[i], "_")
	}
	return strings.Join(append(columns, misc), "\t")
}

// featuresOf leaves out the tags that Universal Dependencies has no feature for.
func featuresOf(bundle string) string {
	values := map[string]string{}
	for _, term := range tags.Terms(bundle) {
		written := term.UD
		if term.Feature == "" && unicode.IsUpper([]rune(term.Name)[0]) {
			written = strings.ReplaceAll(term.Name, "+", ",")
		}
		for feature := range strings.SplitSeq(written, "|") {
			if name, value, isPair := strings.Cut(feature, "="); isPair {
				values[name] = cmp.Or(values[name], value)
			}
		}
	}
	var features []string
	for _, name := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) }) {
		features = append(features, name+"="+values[name])
	}
	return strings.Join(features, "|")
}

// WriteInterlinear sets words over their morphs and glosses, under Toolbox's markers. A ? follows the gloss of a guess.
func WriteInterlinear(out *bufio.Writer, number int, sentence []Token) {
	var tiers [3][]string
	open := false // The last token has no space after it, so a sign joins its word.
	for _, token := range sentence {
		morphs, gloss := strings.ReplaceAll(token.Morphs, " ", "_"), token.Gloss
		switch token.Status {
		case Unknown:
			morphs, gloss = token.Form, "***"
		case Guessed, Unlisted:
			gloss += "?"
		}
		if last := len(tiers[0]) - 1; open && (morphs == "" || tiers[1][last] == "") {
			tiers[0][last] += token.Form
			tiers[1][last] += morphs
			tiers[2][last] += gloss
		} else {
			tiers = [3][]string{append(tiers[0], token.Form), append(tiers[1], morphs), append(tiers[2], gloss)}
		}
		open = token.After == ""
	}
	lines := [3][]byte{[]byte(`\tx`), []byte(`\mb`), []byte(`\ge`)}
	for i := range tiers[0] {
		widths := [3]int{displaywidth.String(tiers[0][i]), displaywidth.String(tiers[1][i]), displaywidth.String(tiers[2][i])}
		for k, tier := range tiers {
			lines[k] = append(lines[k], " "+tier[i]+strings.Repeat(" ", slices.Max(widths[:])-widths[k])...)
		}
	}
	fmt.Fprintf(out, "\\ref %d\n", number)
	for _, line := range lines {
		fmt.Fprintln(out, strings.TrimRight(string(line), " "))
	}
	_ = out.WriteByte('\n')
}
