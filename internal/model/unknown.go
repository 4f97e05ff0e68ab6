package model

import (
	"fmt"
	"slices"
	"strings"
)

// UnknownTags tallies the rows whose tags training never saw, to report them once.
type UnknownTags struct {
	rows  int
	names []string
}

// Add counts predictions.
func (u *UnknownTags) Add(predictions []Prediction) {
	const named = 8
	for _, p := range predictions {
		if len(p.UnknownTags) > 0 {
			u.rows++
		}
		for _, tag := range p.UnknownTags {
			if len(u.names) == named {
				tag = "…"
			}
			if len(u.names) <= named && !slices.Contains(u.names, tag) {
				u.names = append(u.names, tag)
			}
		}
	}
}

// Notes returns one message about the file of that name, or none if all its tags were known.
func (u *UnknownTags) Notes(name string) []string {
	if u.rows == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: tags that training never saw were ignored in %d of the rows: %s", name, u.rows, strings.Join(u.names, " "))}
}
