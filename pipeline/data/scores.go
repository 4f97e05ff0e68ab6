package data

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Scores is a file of dataset and score rows.
type Scores struct {
	Names  []string // in the file's order
	Values map[string]float64
	Notes  []string // what was passed over, to tell the user
}

// ReadScores reads two columns, parted by tabs, semicolons or commas. A header may come first.
func ReadScores(path string) (*Scores, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	lines, notes, err := tableLines(path, f)
	if err != nil {
		return nil, err
	}
	s := &Scores{Values: map[string]float64{}, Notes: notes}
	for {
		l, err := lines.next()
		if err == io.EOF && len(s.Names) == 0 {
			return nil, fmt.Errorf("%s: the file has no rows of a dataset and a score", path)
		} else if err == io.EOF {
			return s, nil
		} else if err != nil {
			return nil, err
		}
		separators := []rune("\t;,")
		cells, err := split(l.text, separators[max(0, slices.IndexFunc(separators, func(r rune) bool { return strings.ContainsRune(l.text, r) }))])
		if err != nil {
			return nil, lines.errorf(l.number, "%w", err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
		last := strings.Join(cells[min(1, len(cells)):], " ")
		// No score is in the thousands, so a comma in one is a decimal comma.
		value, err := strconv.ParseFloat(strings.TrimSpace(strings.Replace(strings.TrimSuffix(last, "%"), ",", ".", 1)), 64)
		switch {
		case len(s.Names) == 0 && err != nil && !strings.ContainsAny(last, "0123456789") && !slices.Contains([]string{"NA", "N/A", "-", "?"}, strings.ToUpper(last)):
			s.Notes = append(s.Notes, fmt.Sprintf("%s:%d: taken as a title or header and skipped", path, l.number))
		case len(cells) != 2:
			return nil, lines.errorf(l.number, "expected 2 columns (dataset, score), found %d", len(cells))
		case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
			return nil, lines.errorf(l.number, "the score %q is not a number", last)
		default:
			if _, twice := s.Values[cells[0]]; twice {
				return nil, lines.errorf(l.number, "%s is given twice", cells[0])
			}
			s.Names, s.Values[cells[0]] = append(s.Names, cells[0]), value
		}
	}
}
