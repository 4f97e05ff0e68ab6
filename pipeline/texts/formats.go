package texts

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	countRow    = regexp.MustCompile(`^(?:"?([^\s,;"]+)"?\s*[\t,; ]\s*"?(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})"?|(\d{1,12})[\t,; ]\s*(\S+))$`)
	noDigit     = regexp.MustCompile(`\D`)
	conlluRow   = regexp.MustCompile(`^(\d+)(?:-(\d+))?\t([^\t]*)(?:\t[^\t]*){8}$`)
	toolboxLine = regexp.MustCompile(`^\\(\S+)\s*(.*)`)
)

// toolboxText lists the markers of a line as it was spoken, in interlinear texts and in a dictionary's examples.
var toolboxText = []string{"tx", "t", "xv"}

// addText tells the format by the first lines.
func (c *Corpus) addText(text string) error {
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
	switch {
	case len(head) > 0 && (strings.HasPrefix(head[0], "<?xml") || strings.HasPrefix(head[0], "<document")):
		return c.addFlexText(text)
	case mostMatch(conlluRow):
		c.addTreebank(text)
	case mostMatch(toolboxLine):
		c.addToolbox(text)
	default:
		c.addLines(text, mostMatch(countRow))
	}
	return nil
}

func (c *Corpus) addLines(text string, hasCounts bool) {
	before := c.Tokens
	for line := range strings.Lines(text) {
		if !hasCounts {
			c.addLine(line)
		} else if row := countRow.FindStringSubmatch(strings.TrimSpace(line)); row != nil {
			count, _ := strconv.Atoi(noDigit.ReplaceAllString(row[2]+row[3], ""))
			c.addCount(row[1]+row[4], count)
		} else if c.Tokens > before { // The first may be a header.
			c.addCount(line, 1)
		}
	}
}

// addTreebank takes a token that has several words as it is written.
func (c *Corpus) addTreebank(text string) {
	var sentence []string
	covered := 0 // the last word that a token has stood for
	for line := range strings.Lines(text + "\n\n") {
		line = strings.TrimRight(line, "\r\n")
		if row := conlluRow.FindStringSubmatch(line); row != nil {
			if number, _ := strconv.Atoi(row[1]); number > covered {
				sentence = append(sentence, row[3])
				covered, _ = strconv.Atoi(row[2])
			}
		} else if strings.TrimSpace(line) == "" {
			c.addLine(strings.Join(sentence, " "))
			sentence = nil
			covered = 0
		}
	}
}

// addToolbox follows a field onto the lines that have no marker.
func (c *Corpus) addToolbox(text string) {
	isSpoken := false
	for line := range strings.Lines(text) {
		if field := toolboxLine.FindStringSubmatch(strings.TrimSpace(line)); field != nil {
			isSpoken = slices.Contains(toolboxText, field[1])
			line = field[2]
		}
		if isSpoken {
			c.addLine(strings.Join(strings.Fields(line), " "))
		}
	}
}

// addFlexText takes each word in the first of its writing systems.
func (c *Corpus) addFlexText(text string) error {
	type item struct {
		Type string `xml:"type,attr"`
		Text string `xml:",chardata"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || start.Name.Local != "words" {
			continue
		}
		var phrase struct {
			Words []struct {
				Items []item `xml:"item"`
			} `xml:"word"`
		}
		if err := decoder.DecodeElement(&phrase, &start); err != nil {
			return err
		}
		var sentence []string
		for _, word := range phrase.Words {
			if at := slices.IndexFunc(word.Items, func(i item) bool { return i.Type == "txt" || i.Type == "punct" }); at >= 0 {
				sentence = append(sentence, word.Items[at].Text)
			}
		}
		c.addLine(strings.Join(sentence, " "))
	}
}
