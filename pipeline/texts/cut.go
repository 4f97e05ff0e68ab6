package texts

import (
	"iter"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v3/words"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// Cutter cuts running text into tokens by Unicode's rules. It holds the signs that a lexicon's forms have, such
// as an apostrophe, which may belong to a word.
type Cutter string

// CutterFor observes a lexicon's forms.
func CutterFor(forms []string) Cutter {
	signs := ""
	for _, form := range forms {
		for _, r := range form {
			if !unicode.In(r, unicode.L, unicode.M, unicode.Z) && !strings.ContainsRune(signs, r) {
				signs += string(r)
			}
		}
	}
	if strings.ContainsAny(strings.Join(forms, ""), lexicon.Apostrophes) {
		signs += lexicon.Apostrophes
	}
	return Cutter(signs)
}

// runs yields the segments of a chunk, which has no space in it. Those that signs join come together.
func (c Cutter) runs(chunk string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var run []string
		for segments := words.FromString(chunk); segments.Next(); {
			segment := segments.Value()
			if hasLetter(segment) || strings.Trim(segment, string(c)) == "" {
				run = append(run, segment)
				continue
			}
			if run != nil && !yield(run) || !yield([]string{segment}) {
				return
			}
			run = nil
		}
		if run != nil {
			yield(run)
		}
	}
}

// words returns those in a chunk. A sign may be punctuation too, so a word that it joins is also given in its parts.
func (c Cutter) words(chunk string) (found []string) {
	for run := range c.runs(chunk) {
		for _, segment := range run {
			if hasLetter(segment) {
				found = append(found, segment)
			}
		}
		if joined := strings.Join(run, ""); len(run) > 1 && hasLetter(joined) {
			found = append(found, joined)
		}
	}
	return found
}

// Tokens returns pieces that make up a chunk. Signs stay with their neighbours where that gives a known word.
func (c Cutter) Tokens(chunk string, isKnown func(string) bool) (tokens []string) {
	const mostJoined = 8
	for run := range c.runs(chunk) {
		for len(run) > 0 {
			n := min(len(run), mostJoined)
			for n > 1 && !isKnown(strings.Join(run[:n], "")) {
				n--
			}
			tokens = append(tokens, strings.Join(run[:n], ""))
			run = run[n:]
		}
	}
	return tokens
}

// Chunks yields each stretch of the texts between spaces, with its count.
func (c *Corpus) Chunks() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for chunk, found := range c.chunks {
			if !yield(chunk, found.count) {
				return
			}
		}
	}
}

// Hit is a place in the texts.
type Hit struct {
	Before string `json:"before"`
	Word   string `json:"word"`
	After  string `json:"after"`
}

// Concordance returns the first places that have a form, in any way that the words allow.
func (c *Corpus) Concordance(w *Words, form string, most int) (hits []Hit) {
	key, wanted := w.Key(form), map[string]bool{}
	for chunk := range c.chunks {
		for _, word := range w.cutter.words(chunk) {
			if w.Key(word) == key {
				wanted[chunk] = true
			}
		}
	}
	for _, line := range c.lines {
		for start, end := range chunksOf(line) {
			if len(hits) == most {
				return hits
			} else if wanted[line[start:end]] {
				from, to := around(line, start, end)
				hits = append(hits, Hit{line[from:start], line[start:end], line[end:to]})
			}
		}
	}
	return hits
}

// chunksOf yields where each stretch between spaces starts and ends.
func chunksOf(line string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		end := 0
		for chunk := range strings.FieldsSeq(line) {
			start := end + strings.Index(line[end:], chunk)
			end = start + len(chunk)
			if !yield(start, end) {
				return
			}
		}
	}
}

// around widens a part of a line by the whole words that are near it.
func around(line string, start, end int) (from, to int) {
	const reach = 60 // bytes
	to = len(line)
	if start > reach {
		from = start - reach + strings.IndexByte(line[start-reach:start]+" ", ' ')
	}
	if to > end+reach {
		to = end + max(strings.LastIndexByte(line[end:end+reach], ' '), 0)
	}
	return from, to
}
