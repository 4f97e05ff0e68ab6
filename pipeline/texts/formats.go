package texts

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Format is that of a text.
type Format int

// The formats.
const (
	Running Format = iota
	Counts
	Treebank
	Toolbox  // an interlinear text, or a dictionary with its examples
	FlexText // FLEx's interlinear text
	LIFT     // a dictionary with its examples
)

var (
	countRow  = regexp.MustCompile(`^(?:"?([^\s,;"]+)"?\s*[\t,; ]\s*"?(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})"?|(\d{1,12})[\t,; ]\s*(\S+))$`)
	noDigit   = regexp.MustCompile(`\D`)
	conlluRow = regexp.MustCompile(`^\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3}$`)
	xmlRoot   = regexp.MustCompile(`^(?s:\s*<\?.*?\?>|\s*<!--.*?-->)*\s*<(?:!DOCTYPE\s+)?(lift|document)\b`)
)

// FormatOf tells it from the beginning of a text.
func FormatOf(text string) Format {
	const sample = 200
	var head []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			head = append(head, line)
		}
		if len(head) == sample {
			break
		}
	}
	mostMatch := func(pattern *regexp.Regexp) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(head), pattern.MatchString)) <= len(head)-1
	}
	switch root := xmlRoot.FindStringSubmatch(text[:min(len(text), HeadSize)]); {
	case root != nil && root[1] == "lift":
		return LIFT
	case root != nil:
		return FlexText
	case mostMatch(conlluRow):
		return Treebank
	case mostMatch(toolboxLine):
		return Toolbox
	case mostMatch(countRow):
		return Counts
	}
	return Running
}

// Sentence is a line of a text, with what its author says of its words.
type Sentence struct {
	Text   string
	Tokens []Token // those that are analysed
}

// Token is an analysed word. It has a Lemma, a Stem or both.
type Token struct {
	Form, Lemma, Stem string
	PartOfSpeech      string   // as the text names it
	Meaning           string   // the gloss of its stem
	Tags              []string // the grammatical glosses
	Morphs, Gloss     string   // as an interlinear text sets them, as dog-s and dog-PL
	Line              int
}

// EachSentence visits those of a text that is no list of counts. roles are the user's for Toolbox's markers.
func EachSentence(text string, roles map[string]string, visit func(Sentence)) error {
	switch FormatOf(text) {
	case Treebank:
		return eachOfTreebank(text, visit)
	case Toolbox:
		eachOfToolbox(text, roles, visit)
	case FlexText, LIFT:
		return eachOfXML(text, visit)
	default:
		for line := range strings.Lines(text) {
			visit(Sentence{Text: strings.TrimSpace(line)})
		}
	}
	return nil
}

func (c *Corpus) addCounts(text string) {
	before := c.Tokens
	for line := range strings.Lines(text) {
		if row := countRow.FindStringSubmatch(strings.TrimSpace(line)); row != nil {
			count, _ := strconv.Atoi(noDigit.ReplaceAllString(row[2]+row[3], ""))
			c.addCount(row[1]+row[4], count)
		} else if c.Tokens > before { // The first may be a header.
			c.addCount(line, 1)
		}
	}
}
