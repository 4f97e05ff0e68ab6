package data

import (
	"fmt"
	"slices"
	"strings"
)

// What a [Tally] counts.
const (
	UnknownTags      = "tags that training never saw were ignored"
	UncoveredLetters = "letters that the rules lack were passed through"
)

// Tally counts the rows that have something to report, so as to report it once.
type Tally struct {
	rows  int
	names []string
}

// Add counts a row, if it has any names.
func (t *Tally) Add(names []string) {
	const named = 8
	if len(names) > 0 {
		t.rows++
	}
	for _, name := range names {
		if len(t.names) <= named && !slices.Contains(t.names, name) {
			if len(t.names) == named {
				name = "…"
			}
			t.names = append(t.names, name)
		}
	}
}

// Notes returns one message about the file of that name, or none if no row was counted.
func (t *Tally) Notes(file, what string) []string {
	if t.rows == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s in %d of the rows: %s", file, what, t.rows, strings.Join(t.names, " "))}
}
