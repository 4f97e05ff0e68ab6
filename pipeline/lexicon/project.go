package lexicon

import (
	"slices"
	"sync"
)

// Project is all that is known of a language's words. Like its table, it is never changed.
type Project struct {
	ID   string `json:"id"` // It stays the same when the folder is moved.
	Name string `json:"name"`
	Table
	Sources   []Source   `json:"sources,omitempty"`
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// History holds the IDs of the journal's entries that it has.
	History []string `json:"history,omitempty"`

	paradigms func() Paradigms // remembers them, since guesses change none
}

// Source is a file, or a sheet of one, that words were imported from.
type Source struct {
	File    string      `json:"file"` // its name, without a folder
	Options ReadOptions `json:"options"`
	// Table is what it held at the last import, under the project's IDs.
	Table Table `json:"table"`
}

// ReadOptions settle what a file does not show. flexion.ReadOptions documents them.
type ReadOptions struct {
	Columns string            `json:"columns,omitempty"`
	Sheet   string            `json:"sheet,omitempty"`
	Literal bool              `json:"literal,omitempty"`
	SkipBad bool              `json:"skip_bad,omitempty"`
	Skip    []string          `json:"skip,omitempty"`
	Forms   []string          `json:"forms,omitempty"`
	Roles   map[string]string `json:"roles,omitempty"`
}

// IsLiteral reports whether what the user types is one form, whatever signs it holds.
func (p *Project) IsLiteral() bool {
	return slices.ContainsFunc(p.Sources, func(s Source) bool { return s.Options.Literal })
}

// Index is [Table.Index] for the project's table and those of its sources.
func (p *Project) Index() bool {
	for i := range p.Sources {
		if !p.Sources[i].Table.Index() {
			return false
		}
	}
	p.paradigms = sync.OnceValue(p.findParadigms)
	return p.Table.Index()
}

// With returns the project with some words in the place of those that have their IDs. Only their guesses may differ.
func (p *Project) With(words ...*Word) *Project {
	changed := *p
	changed.Words = slices.Clone(p.Words)
	for _, word := range words {
		changed.Words[p.rows[word.ID]] = word
	}
	return &changed
}

// Stale returns the words whose gaps a model is still to guess.
func (p *Project) Stale(model string) (stale []*Word) {
	for word := range p.Present() {
		if word.GuessedBy != model {
			stale = append(stale, word)
		}
	}
	return stale
}
