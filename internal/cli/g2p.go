package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/pipeline/data"
)

var g2pCommand = command{
	name:    "g2p",
	summary: "Convert a word or phrase on each line to phonemes or features, or back",
	usage:   "--lang L [FILE] [flags]",
	examples: `flexion g2p --lang tur words.txt
echo kenkä | flexion g2p --lang fin --features | flexion g2p --lang fin --features --reverse
echo asszony | flexion g2p --lang hun --trace
flexion g2p --lang my-rules.txt --check words.txt`,
	setUp: setUpG2P,
}

// converter holds the flags of g2p, and what it has met.
type converter struct {
	*g2p.Language
	features, reverse, exact, trace, check bool

	out           *bufio.Writer
	uncovered     data.Tally
	letters       map[string][]int // the lines of each uncovered one, with --check
	words, failed int
}

func setUpG2P(flags *pflag.FlagSet) action {
	c := converter{letters: map[string][]int{}}
	lang := flags.String("lang", "", strings.Join(g2p.Codes(), ", ")+", or a rule file")
	flags.BoolVar(&c.features, "features", false, "features in place of phonemes")
	flags.BoolVar(&c.reverse, "reverse", false, "convert to spelling")
	flags.BoolVar(&c.exact, "exact", false, "keep capitals and rare spellings, so that --reverse gives the same text back")
	flags.BoolVar(&c.trace, "trace", false, "list the rules that fired under each line")
	flags.BoolVar(&c.check, "check", false, "report uncovered letters and failed round trips, and fail if there are any")

	return func(_ context.Context, s Streams, args []string) (err error) {
		switch {
		case *lang == "" || len(args) > 1:
			return usagef("give --lang L, and at most one FILE")
		case c.check && (c.features || c.reverse || c.exact || c.trace), c.exact && (c.reverse || c.trace):
			return usagef("--check takes no other flag but --lang, and --exact neither --reverse nor --trace")
		}
		if c.Language, err = g2p.Load(*lang); err != nil {
			return err
		}
		name, input, err := s.open(args)
		if err != nil {
			return err
		}
		defer input.Close()
		each := c.convert
		if c.out = bufio.NewWriter(s.Out); c.check {
			each = c.checkLine
		}
		if err = data.EachLine(name, flushing{input, c.out}, each); err == nil && c.check {
			err = c.verdict()
		}
		s.note(c.uncovered.Notes(name, data.UncoveredLetters)...)
		return cmp.Or(c.out.Flush(), err)
	}
}

// flushing writes out the answers so far before it waits for more input.
type flushing struct {
	io.Reader
	out *bufio.Writer
}

func (f flushing) Read(p []byte) (int, error) {
	_ = f.out.Flush() // An error stays with the writer.
	return f.Reader.Read(p)
}

func (c *converter) convert(_ int, text string) error {
	text = strings.TrimSpace(text)
	var phonemes []string
	var fired []g2p.Fired
	var result string
	if c.reverse {
		if phonemes = strings.Fields(text); c.features {
			phonemes = c.FromFeatures(phonemes)
		}
		if result = c.Spell(phonemes); c.trace {
			fired = c.TraceSpelling(phonemes)
		}
	} else {
		if !c.exact {
			phonemes = c.Phonemes(text)
		} else if slices.ContainsFunc(strings.Split(text, " "), func(word string) bool { return utf8.RuneCountInString(word) > data.MaxWord }) {
			return fmt.Errorf("with --exact, a word can have at most %d characters", data.MaxWord)
		} else {
			phonemes = c.Exact(text)
		}
		if result = strings.Join(phonemes, " "); c.features {
			result = strings.Join(c.Features(phonemes), " ")
		}
		if c.trace {
			fired = c.Trace(text)
		}
	}
	c.uncovered.Add(c.Uncovered(phonemes))
	fmt.Fprintln(c.out, result)
	for _, f := range fired {
		rule := "no rule"
		if f.Line > 0 {
			rule = fmt.Sprintf("line %d: %s", f.Line, f.Rule)
		}
		fmt.Fprintf(c.out, "\t%s\t%s\t%s\n", f.From, f.To, rule)
	}
	return nil
}

// checkLine compares in lower case, since capitals are no part of the rules.
func (c *converter) checkLine(number int, text string) error {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	c.words++
	phonemes := c.Phonemes(text)
	for _, letter := range c.Uncovered(phonemes) {
		c.letters[letter] = append(c.letters[letter], number)
	}
	if back := c.Spell(c.FromFeatures(c.Features(phonemes))); back != c.Fold(text) {
		c.failed++
		fmt.Fprintf(c.out, "line %d: %s → %s → %s\n", number, text, strings.Join(phonemes, " "), back)
	}
	return nil
}

func (c *converter) verdict() error {
	for _, letter := range slices.Sorted(maps.Keys(c.letters)) {
		lines := c.letters[letter]
		fmt.Fprintf(c.out, "line %d: no rule reads %s (%d in all)\n", lines[0], letter, len(lines))
	}
	fmt.Fprintf(c.out, "%d words, %d failed round trips, %d uncovered letters\n", c.words, c.failed, len(c.letters))
	if c.failed+len(c.letters) > 0 {
		return errors.New("the rules do not cover the list")
	}
	return nil
}
