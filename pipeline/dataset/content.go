package dataset

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/patterns"
)

// This file holds what the content of cells and columns can show, whatever their headings.

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// looksLikeTags is true of V;PST, PL, 3, 1sg.pst and Case=Nom|Number=Sing.
func looksLikeTags(cell string) bool {
	if strings.Contains(cell, ";") && !strings.Contains(cell, "; ") {
		return true
	}
	cell = strings.NewReplacer("; ", ";", ", ", ",").Replace(cell)
	if cell == "" || strings.ContainsFunc(cell, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII }) {
		return false
	}
	if unicode.IsDigit(rune(cell[0])) {
		return true
	}
	_, value, _ := strings.Cut(cell, "=")
	isFeature := value != strings.ToLower(value) || strings.Count(cell, "=") > 1 && strings.ContainsAny(cell, ",|")
	isGloss := strings.Contains(strings.Trim(cell, "."), ".")
	return hasLetter(cell) && (cell == strings.ToUpper(cell) || isFeature || isGloss || strings.Contains(cell, ";"))
}

// looksLikePhones is true of several symbols that are, on average, too short to be words.
func looksLikePhones(cell string) bool {
	spaces := strings.Count(cell, " ")
	return spaces > 0 && 2*(utf8.RuneCountInString(cell)-spaces) <= 5*(spaces+1)
}

// holdsPhones is true of a column in which nearly all that stands between spaces is one letter or two,
// as the syllables of Vietnamese and the words of a phrase are not.
func holdsPhones(cells []string) bool {
	cells = nonEmpty(cells)
	isShort := func(symbol string) bool {
		isBase := func(r rune) bool { return !unicode.In(r, unicode.M, unicode.Lm, unicode.Sk) }
		return len(slices.DeleteFunc([]rune(symbol), func(r rune) bool { return !isBase(r) })) <= 2
	}
	hasSpace := func(cell string) bool { return strings.Contains(trim(cell), " ") }
	return share(cells, hasSpace) >= 0.8 && share(strings.Fields(strings.Join(cells, " ")), isShort) >= 0.95
}

// isBundle is true of several tags, as no heading or form is.
func isBundle(cell string) bool {
	return looksLikeTags(cell) && strings.ContainsAny(strings.Trim(cell, "."), ";.|") && hasLetter(cell)
}

// resemble reports whether two words share a stretch as long as a stem, whatever their marks: half of the shorter
// one, and two letters if it has them. One Chinese character is enough, and so are the letters of a root in their order.
func resemble(a, b string) bool {
	if len(a) > 4*MaxWord || len(b) > 4*MaxWord {
		return false
	}
	first, second := soundsOf(a), soundsOf(b)
	if len(first) > len(second) {
		first, second = second, first
	}
	if len(first) == 0 {
		return false
	}
	const longStem = 4
	enough := min(max(2, (len(first)+1)/2), longStem, len(first))
	if unicode.Is(unicode.Han, first[0]) && slices.Contains(second, first[0]) || patterns.FindStem(first, second).Length >= enough {
		return true
	}
	for _, letter := range first {
		at := slices.Index(second, letter)
		if at < 0 {
			return false
		}
		second = second[at+1:]
	}
	return len(first) > 2
}

// soundsOf returns a word's letters in lower case, without their marks, and with Korean syllables taken apart.
func soundsOf(word string) []rune {
	return slices.DeleteFunc([]rune(norm.NFD.String(strings.ToLower(word))), func(r rune) bool { return r == '-' || r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) })
}

// share returns the part of some items of which something holds; 0 if there are none.
func share[T any](items []T, holds func(T) bool) float64 {
	n := 0
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return float64(n) / float64(max(len(items), 1))
}

// columnOf returns a column's cells, and an empty one for each row that ends before it.
func columnOf(rows [][]string, column int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		if column < len(row) {
			cells[i] = row[column]
		}
	}
	return cells
}

func nonEmpty(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

func countDistinct(cells []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(cells))))
}

// isCategorical reports whether a column has a few values that each recur, as a gender or a tense does.
func isCategorical(cells []string) bool {
	values := nonEmpty(cells)
	return len(values) >= 4 && 2*countDistinct(values) <= len(values)
}

// variesWithin reports whether some lemma has two different values.
func variesWithin(lemmas, values []string) bool {
	first := map[string]string{}
	for i, lemma := range lemmas {
		if earlier, seen := first[lemma]; seen && earlier != values[i] {
			return true
		}
		first[lemma] = values[i]
	}
	return false
}

// commonRows returns the trimmed cells of the rows that have the most common number of them,
// without the columns at the end that all leave empty.
func commonRows(rows [][]string) [][]string {
	byWidth := map[int][][]string{}
	width := 0
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = trim(cell)
		}
		byWidth[len(cells)] = append(byWidth[len(cells)], cells)
		if len(byWidth[len(cells)]) > len(byWidth[width]) {
			width = len(cells)
		}
	}
	common := byWidth[width]
	for width > 1 && len(nonEmpty(columnOf(common, width-1))) == 0 {
		width--
	}
	for i := range common {
		common[i] = common[i][:width]
	}
	return common
}
