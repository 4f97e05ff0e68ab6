package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Kind is what a cell in a column of forms stands for.
type Kind int

// The kinds of cell. Only the first is learnt from.
const (
	Attested Kind = iota // one form, or several variants
	Gap                  // The form is not known.
	Guessed              // a form that fill wrote, and that nobody has accepted
	Absent               // There is no such form.
	Debris               // a spreadsheet's error, date, number, truth value or formula
	Unclear              // variants of which some are abbreviated, as amigo/a
)

// Cell is the meaning of a cell's text.
type Cell struct {
	Kind
	Text  string   // as typed, without the spaces around it
	Forms []string // attested or guessed
	Noted bool     // A note in brackets was left out.
}

// In returns the cell as a project keeps it in a column. A guess becomes a gap.
func (c Cell) In(column int) lexicon.Cell {
	cell := lexicon.Cell{Column: column, Kind: lexicon.Unread, Text: c.Text}
	switch c.Kind {
	case Gap, Guessed:
		return lexicon.Cell{Column: column, Kind: lexicon.Gap}
	case Absent:
		cell.Kind = lexicon.Absent
	case Attested:
		cell.Kind = lexicon.Attested
		if !slices.Equal(c.Forms, []string{c.Text}) {
			cell.Variants = c.Forms
		}
	}
	return cell
}

// Mark writes a guess so that it stands apart, is no formula, and is a guess when read again.
// changed says that the guess before was another.
func Mark(form string, confidence float64, seen int, changed bool) string {
	remarks := Percent(confidence)
	if seen > 0 {
		remarks += ", " + Seen(seen)
	}
	if changed {
		remarks += ", changed"
	}
	return fmt.Sprintf("? %s (%s)", form, remarks)
}

// Seen says how often the texts have a form.
func Seen(times int) string {
	if times == 1 {
		return "seen once"
	}
	return fmt.Sprintf("seen %d times", times)
}

// Percent writes a confidence, never as a certainty.
func Percent(confidence float64) string { return fmt.Sprint(percent(confidence), "%") }

func percent(confidence float64) int { return min(int(100*confidence+0.5), 99) }

// Reaches reports whether a confidence, as [Percent] writes it, is at least some threshold.
func Reaches(confidence, least float64) bool { return float64(percent(confidence)) >= 100*least-1e-6 }

var (
	markedGuess = regexp.MustCompile(`^\? (.*) \(\d+%(?:, seen (?:once|\d+ times))?(?:, changed)?\)$`)
	gapSign     = regexp.MustCompile(`^(\?+|#MISSING#)$`)
	absentSign  = regexp.MustCompile(`(?i)^([-‐‑‒–—―−]+|n/a|n\.a\.?|#DEF#|[∅×]|[(\[]none[)\]])$`)
	errorValue  = regexp.MustCompile(`^(#[\p{Lu}/0¡¿_]{3,}[!?]?|#{3,}|Err:\d+|TRUE|FALSE)$`)
	formula     = regexp.MustCompile(`^=(.*\$?[A-Z]{1,3}\$?\d+.*|[A-Z.]+\(.*\))$`)
	number      = regexp.MustCompile(`^(-?(0|[1-9]\d*)([.,]\d+)?(E[-+]\d+)?%?|\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?([ T][\d:]+)?|\d+:\d\d[\d:]*)$`)
	namedMonth  = regexp.MustCompile(`^(\d{1,2}[- ])?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)([- ]\d{2,4})?$`)
	// A note is set off by a space, which the optional letter of Νομάσι(ν) is not.
	note         = regexp.MustCompile(`\s+[(\[][^()\[\]]*[)\]](\s|$)|^[(\[][^()\[\]]*[)\]]\s+`)
	variantJoint = regexp.MustCompile(`\s*[/,;\r\n]+\s*|\s+~\s+`)
)

// ReadCell tells what a cell of a lemma's row stands for. A sign that the lemma has too is part of
// the spelling. With literal, all signs are, and any text but a whole guess of fill's is one form.
func ReadCell(text, lemma string, literal bool) Cell {
	text = trim(text)
	cell := Cell{Text: text}
	switch {
	case text == "":
		cell.Kind = Gap
	case isPlainWord(text):
		cell.Forms = []string{text}
	case markedGuess.MatchString(text):
		cell.Kind = Guessed
		cell.Forms = markedGuess.FindStringSubmatch(text)[1:]
	case literal, text == lemma:
		cell.Forms = []string{text}
	case gapSign.MatchString(text):
		cell.Kind = Gap
	case absentSign.MatchString(text):
		cell.Kind = Absent
	case isDebris(text, lemma):
		cell.Kind = Debris
	case strings.HasPrefix(text, "? "):
		cell.Kind = Guessed
		cell.Forms = []string{withoutNotes(text[2:])}
	default:
		cell.readForms(lemma)
	}
	return cell
}

// trim also drops a zero-width space that stands alone, and makes a cell look empty.
func trim(text string) string {
	text = strings.TrimSpace(text)
	if text == "\u200b" || text == "\ufeff" {
		return ""
	}
	return text
}

// isPlainWord spares most cells all the other tests.
func isPlainWord(text string) bool {
	for _, r := range text {
		if !unicode.IsLetter(r) && r != ' ' && !unicode.IsMark(r) {
			return false
		}
	}
	return text != "TRUE" && text != "FALSE"
}

func isDebris(text, lemma string) bool {
	if errorValue.MatchString(text) || formula.MatchString(text) {
		return true
	}
	isDate := namedMonth.MatchString(text) && strings.ContainsFunc(text, unicode.IsDigit)
	return (isDate || number.MatchString(text)) && !strings.ContainsFunc(lemma, unicode.IsDigit)
}

func withoutNotes(text string) string {
	if bare := strings.TrimSpace(note.ReplaceAllString(text, " ")); bare != "" {
		return bare
	}
	return text
}

func (c *Cell) readForms(lemma string) {
	text := c.Text
	if !strings.ContainsAny(lemma, "([") {
		text = withoutNotes(strings.NewReplacer("),", ") ,", ")/", ") /", ");", ") ;").Replace(text))
		c.Noted = strings.Count(text, "(")+strings.Count(text, "[") < strings.Count(c.Text, "(")+strings.Count(c.Text, "[")
	}
	if strings.ContainsAny(lemma, "/,;~") {
		c.Forms = []string{text}
		return
	}
	for _, variant := range variantJoint.Split(text, -1) {
		variant = strings.TrimSpace(variant)
		if variant != "" && !absentSign.MatchString(variant) && !gapSign.MatchString(variant) && !slices.Contains(c.Forms, variant) {
			c.Forms = append(c.Forms, variant)
		}
	}
	switch {
	case c.Forms == nil && absentSign.MatchString(text):
		c.Kind = Absent
	case c.Forms == nil:
		c.Kind = Gap
	case abbreviated(c.Forms, text):
		c.Kind = Unclear
		c.Forms = nil
	}
}

// abbreviated reports whether some variants are only parts of forms: amigo/a, dreamed/-t, or one
// word of a phrase in "hat/ist gefahren".
func abbreviated(variants []string, text string) bool {
	if len(variants) < 2 {
		return false
	}
	spaced := strings.Contains(text, " / ") || !strings.Contains(text, "/")
	first := variants[0]
	for _, other := range variants[1:] {
		a, b := utf8.RuneCountInString(first), utf8.RuneCountInString(other)
		lopsided := 2*min(a, b) < max(a, b) && !resemble(first, other) || 3*min(a, b) < max(a, b)
		inPhrase := strings.Contains(first+other, " ") && !resemble(first, other)
		if !spaced && (lopsided || inPhrase) || strings.HasPrefix(other, "-") != strings.HasPrefix(first, "-") {
			return true
		}
	}
	return false
}

// census counts the cells that were not taken as they stand, to tell the user once.
type census struct{ variants, noted, gaps, guessed, absent, debris, unclear fault.Tally }

func (c *census) add(line int, cell Cell) {
	switch cell.Kind {
	case Attested:
		if len(cell.Forms) > 1 {
			c.variants.Add(line)
		}
		if cell.Noted {
			c.noted.Add(line)
		}
	case Gap:
		c.gaps.Add(line)
	case Guessed:
		c.guessed.Add(line)
	case Absent:
		c.absent.Add(line, cell.Text)
	case Debris:
		c.debris.Add(line, cell.Text)
	case Unclear:
		c.unclear.Add(line, cell.Text)
	}
}

func (c *census) notes(file string) []fault.Note {
	signs := slices.Concat(
		c.variants.Notes(fault.Reading, file, "%d of the cells hold variants, each of which is taken as a form"),
		c.noted.Notes(fault.Reading, file, "%d of the cells have a note in brackets, which is no part of the form"),
		c.absent.Notes(fault.Reading, file, "%d of the cells say that there is no such form, and are not learnt"),
		c.debris.Notes(fault.Reading, file, "%d of the cells hold a spreadsheet's error, date, number, truth value or formula, and are left out"),
		c.unclear.Notes(fault.Reading, file, "%d of the cells abbreviate a variant, and are not learnt until it is written out"),
		c.gaps.Notes(fault.Reading, file, "%d of the cells are gaps, and are left out"),
	)
	if signs != nil {
		const advice = "if those signs are part of the spelling, %v takes each cell as it stands"
		signs = append(signs, fault.Reading.At(fault.In(file), advice, fault.Option("literal")))
	}
	return append(c.guessed.Notes(fault.Reading, file, "%d of the cells are guesses, which count as gaps until their ? is removed"), signs...)
}
