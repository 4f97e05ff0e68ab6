// Package annotate gives each word of a running text its likeliest reading.
package annotate

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v3/sentences"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// Token is a word or a sign, with the space around it.
type Token struct {
	*Analysis
	Before, After string // Only a text's first token has space before it.
}

// Annotator is for one goroutine.
type Annotator struct {
	Listed *lexicon.Analyser
	Corpus *texts.Corpus // whose glossed words settle what is ambiguous; may be nil
	// Unlisted guesses the readings of other words. It may be nil.
	Unlisted func(forms []string) ([][]lexicon.Reading, error)

	cutter  texts.Cutter
	chunks  map[string][]*Analysis
	unknown []*Analysis // that wait for Unlisted
}

// These bound memory.
const (
	blockSize  = 1 << 16 // bytes, and so the longest sentence
	mostChunks = 200_000
)

// Each visits the sentences of a text. Their tokens and spaces make up all of it but a byte-order mark.
func (a *Annotator) Each(name string, text io.Reader, visit func(sentence []Token) error) error {
	blocks := bufio.NewScanner(transform.NewReader(text, textunicode.BOMOverride(transform.Nop)))
	blocks.Buffer(make([]byte, blockSize), blockSize)
	blocks.Split(splitBlock)
	var waiting [][]Token // The last one waits for the space after it.
	leading, line := "", 1
	for blocks.Scan() {
		block := blocks.Text()
		if !utf8.ValidString(block) || strings.Contains(block, "\x00") {
			bad := strings.IndexFunc(block, func(r rune) bool { return r == utf8.RuneError || r == 0 })
			return fault.Input.At(fault.At(name, line+strings.Count(block[:bad], "\n")), "is not plain text in UTF-8; save it as that")
		}
		line += strings.Count(block, "\n")
		for parts := sentences.FromString(block); parts.Next(); {
			space, sentence := a.cut(parts.Value())
			if len(waiting) > 0 {
				last := waiting[len(waiting)-1]
				last[len(last)-1].After += space
			} else if leading += space; sentence != nil {
				sentence[0].Before = leading
			}
			if sentence != nil {
				waiting = append(waiting, sentence)
			}
		}
		if err := a.guess(); err != nil {
			return err
		}
		for ; len(waiting) > 1; waiting = waiting[1:] {
			if err := visit(waiting[0]); err != nil {
				return err
			}
		}
	}
	if err := blocks.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fault.Input.At(fault.At(name, line), "has more than %d KB without a space", blockSize>>10)
	} else if err != nil || len(waiting) == 0 {
		return err
	}
	return visit(waiting[0])
}

// splitBlock ends one at a line break, or else at a space.
func splitBlock(data []byte, atEOF bool) (advance int, block []byte, err error) {
	switch {
	case atEOF:
		advance = len(data)
	case len(data) < blockSize/2:
	case bytes.Contains(data, []byte("\n")):
		advance = bytes.LastIndexByte(data, '\n') + 1
	default:
		advance = bytes.LastIndexByte(data, ' ') + 1
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// cut returns the space at the start of a sentence, and its tokens.
func (a *Annotator) cut(text string) (leading string, tokens []Token) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	leading = text[:len(text)-len(rest)]
	for rest != "" {
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end < 0 {
			end = len(rest)
		}
		for _, analysis := range a.chunk(rest[:end]) {
			tokens = append(tokens, Token{Analysis: analysis})
		}
		next := strings.TrimLeftFunc(rest[end:], unicode.IsSpace)
		tokens[len(tokens)-1].After = rest[end : len(rest)-len(next)]
		rest = next
	}
	return leading, tokens
}

// chunk analyses a stretch between spaces.
func (a *Annotator) chunk(text string) []*Analysis {
	if analyses, known := a.chunks[text]; known {
		return analyses
	}
	if a.chunks == nil {
		a.cutter = texts.CutterFor(a.Listed.Forms())
	}
	if a.chunks == nil || len(a.chunks) >= mostChunks {
		a.chunks = map[string][]*Analysis{}
	}
	text = strings.Clone(text) // It would keep its whole block alive.
	var analyses []*Analysis
	for _, form := range a.cutter.Tokens(text, a.Listed.Has) {
		if len(a.chunks[form]) == 1 {
			analyses = append(analyses, a.chunks[form][0])
			continue
		}
		analysis := a.analyse(form)
		if analysis.Status == Unknown {
			a.unknown = append(a.unknown, analysis)
		}
		a.chunks[form] = []*Analysis{analysis}
		analyses = append(analyses, analysis)
	}
	a.chunks[text] = analyses
	return analyses
}

// leastConfidence is that of an unlisted word's reading, if it is to be given.
const leastConfidence = 0.2

func (a *Annotator) guess() error {
	unknown := a.unknown
	if a.unknown = nil; a.Unlisted == nil || unknown == nil {
		return nil
	}
	forms := make([]string, len(unknown))
	for i, analysis := range unknown {
		forms[i] = analysis.Form
	}
	found, err := a.Unlisted(forms)
	for i, readings := range found {
		// Any word at all could be a bare lemma, so that reading says nothing.
		if len(readings) > 0 && readings[0].Confidence >= leastConfidence && a.Listed.Folded(readings[0].Lemma) != a.Listed.Folded(forms[i]) {
			*unknown[i] = analysisOf(forms[i], readings[0])
		}
	}
	return err
}
