package flexion

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/sheet"
)

// AnalyzeOptions shape an analysis.
type AnalyzeOptions struct {
	// Guess gives a form that no word has up to NBest guessed readings, or five. Their Word is -1.
	Guess bool
	NBest int
	// Language is a BCP 47 tag, which says how letters change their case. Without it, I is the capital
	// of ı if the words have that letter.
	Language string
	// Progress, if set, is called with the share that is done of any guessing that takes a while.
	Progress func(share float64)
}

func parseLanguage(tag string) (language.Tag, error) {
	if tag == "" {
		return language.Und, nil
	}
	parsed, err := language.Parse(tag)
	if err != nil {
		return parsed, fault.Setting.Errorf("%v must be a BCP 47 tag, such as tr or pt-BR: %w", fault.Option("language"), err)
	}
	return parsed, nil
}

// Analyze is [Lexicon.AnalyzeWith] with no options. If guessing fails, it returns nothing.
func (l *Lexicon) Analyze(form string) []Reading {
	readings, _ := l.AnalyzeWith(context.Background(), form, AnalyzeOptions{})
	return readings
}

// AnalyzeWith returns every reading of a form, the surest first. Neither its Unicode normal form matters
// nor its kind of apostrophe, unless the words tell those apart. Its letter case matters only if some cell has it so.
func (l *Lexicon) AnalyzeWith(ctx context.Context, form string, options AnalyzeOptions) ([]Reading, error) {
	all, err := l.AnalyzeAll(ctx, []string{form}, options)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// AnalyzeAll is AnalyzeWith for several forms, which is quicker where they need guessing.
func (l *Lexicon) AnalyzeAll(ctx context.Context, forms []string, options AnalyzeOptions) ([][]Reading, error) {
	tag, err := parseLanguage(options.Language)
	if options.NBest < 0 || options.NBest > 0 && !options.Guess {
		err = fault.Setting.Errorf("%v must be at least 1, and needs %v", fault.Option("nbest"), fault.Option("guess"))
	}
	if err != nil {
		return nil, public(err)
	}
	all := make([][]Reading, len(forms))
	var unknown []string
	var places []int
	for i, form := range forms {
		found, err := l.inner.Analyse(ctx, form, tag, options.Progress)
		if err != nil {
			return nil, public(err)
		}
		if all[i] = publicReadings(found); options.Guess && len(found) == 0 && strings.ContainsFunc(form, unicode.IsLetter) {
			unknown, places = append(unknown, strings.TrimSpace(form)), append(places, i)
		}
	}
	guessed, err := l.inner.Unlisted(ctx, unknown, cmp.Or(options.NBest, 5))
	for k, found := range guessed {
		all[places[k]] = publicReadings(found)
	}
	return all, public(err)
}

// AnalyzeStream writes a row of lemma, form, tags and confidence for each reading of each line. A line that is
// no one form is cut into words. A word with no reading gets one row with no lemma and no tags, and a note at the end.
func (l *Lexicon) AnalyzeStream(ctx context.Context, stream Stream) error {
	return l.AnalyzeStreamWith(ctx, stream, AnalyzeOptions{})
}

// AnalyzeStreamWith is AnalyzeStream with options.
func (l *Lexicon) AnalyzeStreamWith(ctx context.Context, stream Stream, options AnalyzeOptions) error {
	reader, err := sheet.NewReader(stream.Name, stream.In, sheet.Options{Sense: sheet.OnlyTabs, Sheet: stream.Read.Sheet, Live: true})
	if err != nil {
		return public(err)
	}
	defer reader.Close()
	a := analysis{Lexicon: l, options: options, out: sheet.NewWriter(stream.Out, sheet.Plain)}
	for err == nil {
		var lines []string
		var numbers []int
		lines, numbers, err = nextLines(reader)
		err = cmp.Or(a.answer(ctx, lines, numbers), a.out.Flush(), ctx.Err(), err)
	}
	notifier(stream.Note).tell(a.unknown.Notes(fault.Unknown, stream.Name, "%d of the words have no reading")...)
	if err == io.EOF {
		return nil
	}
	return public(err)
}

// analysis is that of a stream.
type analysis struct {
	*Lexicon
	options AnalyzeOptions
	out     *sheet.Writer
	unknown fault.Tally
}

func (a *analysis) answer(ctx context.Context, lines []string, numbers []int) error {
	all, err := a.AnalyzeAll(ctx, lines, a.options)
	for i := 0; i < len(all) && err == nil; i++ {
		words := []string{lines[i]}
		if len(all[i]) == 0 || !all[i][0].IsListed() && !strings.Contains(lines[i], " ") {
			words = a.inner.Cut(lines[i])
		}
		found := all[i : i+1]
		if len(words) == 0 {
			words = lines[i : i+1]
		} else if words[0] != lines[i] {
			found, err = a.AnalyzeAll(ctx, words, a.options)
		}
		for k, readings := range found {
			a.write(words[k], numbers[i], readings)
		}
	}
	return err
}

func (a *analysis) write(form string, line int, readings []Reading) {
	if len(readings) == 0 {
		a.unknown.Add(line, form)
		readings = []Reading{{Form: form}}
	}
	for _, r := range readings {
		a.out.Write([]string{r.Lemma, r.Form, r.Tags, strconv.FormatFloat(r.Confidence, 'g', 3, 64)})
	}
}

// nextLines returns some that are not empty, without waiting for more than one.
func nextLines(reader *sheet.Reader) (lines []string, numbers []int, err error) {
	const most = 512
	for first := true; first || reader.Ready() && len(lines) < most; first = false {
		row, err := reader.Read()
		cells := sheet.Trim(row.Cells)
		if err = cmp.Or(err, row.Err); err == nil && len(cells) > 1 {
			err = fault.Input.At(fault.At(reader.Name, row.Line), "has %d columns; give words without tabs between them", len(cells))
		}
		if err != nil {
			return lines, numbers, err
		} else if !row.Blank() {
			lines, numbers = append(lines, strings.TrimSpace(cells[0])), append(numbers, row.Line)
		}
	}
	return lines, numbers, nil
}
