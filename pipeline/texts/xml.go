package texts

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// ErrEntities refuses a document that defines its own.
var ErrEntities = errors.New("it has a DOCTYPE, which could define entities without end; FLEx writes none")

// eachOfXML reads the phrases of FLEx's interlinear texts, and the examples of a LIFT dictionary.
func eachOfXML(text string, visit func(Sentence)) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if _, isDoctype := token.(xml.Directive); isDoctype {
			return ErrEntities
		}
		var element interface{ sentence(line int) Sentence }
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "words":
			element = new(phrase)
			err = decoder.DecodeElement(element, &start)
		case "example":
			element = new(example)
			err = decoder.DecodeElement(element, &start)
		}
		if err != nil {
			return err
		} else if line, _ := decoder.InputPos(); element != nil {
			visit(element.sentence(line))
		}
	}
}

type example struct {
	Forms []struct {
		Text spans `xml:"text"`
	} `xml:"form"`
}

// sentence is in the first of the example's writing systems.
func (e *example) sentence(int) Sentence {
	if len(e.Forms) == 0 {
		return Sentence{}
	}
	return Sentence{Text: strings.Join(strings.Fields(string(e.Forms[0].Text)), " ")}
}

// spans is an element's text, with that of the elements in it.
type spans []byte

func (s *spans) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	for depth := 1; depth > 0; {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			*s = append(*s, token...)
		}
	}
	return nil
}

type item struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

// first returns an item in the first of its writing systems.
func first(items []item, kind string) string {
	if at := slices.IndexFunc(items, func(i item) bool { return i.Type == kind }); at >= 0 {
		return strings.TrimSpace(items[at].Text)
	}
	return ""
}

type phrase struct {
	Words []struct {
		Items  []item `xml:"item"`
		Morphs []struct {
			Items []item `xml:"item"`
		} `xml:"morphemes>morph"`
	} `xml:"word"`
}

func (p *phrase) sentence(line int) (s Sentence) {
	var written []string
	for _, word := range p.Words {
		form := first(word.Items, "txt")
		written = append(written, cmp.Or(form, first(word.Items, "punct")))
		var morphs []morph
		for _, m := range word.Morphs {
			if text := strings.TrimPrefix(first(m.Items, "txt"), "*"); text != "" { // A star marks a bound root.
				morphs = append(morphs, morph{text, first(m.Items, "gls"), first(m.Items, "msa"), strings.TrimPrefix(first(m.Items, "cf"), "*")})
			}
		}
		if token, isSound := tokenOf(form, morphs); isSound && form != "" {
			token.Line = line
			s.Tokens = append(s.Tokens, token)
		}
	}
	s.Text = strings.Join(written, " ")
	return s
}
