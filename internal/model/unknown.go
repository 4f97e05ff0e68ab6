package model

import "github.com/flexion/flexion/pipeline/data"

// Unknowns tallies the tags and letters that a model had no knowledge of, to report them once.
type Unknowns struct{ tags, letters data.Tally }

// Add counts predictions.
func (u *Unknowns) Add(predictions []Prediction) {
	for _, p := range predictions {
		u.tags.Add(p.UnknownTags)
		u.letters.Add(p.UncoveredLetters)
	}
}

// Notes returns the messages about the file of that name.
func (u *Unknowns) Notes(name string) []string {
	return append(u.tags.Notes(name, data.UnknownTags), u.letters.Notes(name, data.UncoveredLetters)...)
}
