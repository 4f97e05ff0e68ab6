// Package describe says how a project's words inflect: their classes, stems and exceptions, and which cells predict which.
package describe

import (
	"cmp"
	"slices"

	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
)

// Description is that of a project.
type Description struct {
	Title     string      `json:"title"`
	Classes   []*Class    `json:"classes"` // of all the paradigms, the largest first
	Paradigms []*Paradigm `json:"paradigms"`
}

// Support counts the forms that something rests on.
type Support struct {
	Attested int `json:"attested"`
	Guessed  int `json:"guessed"`
}

func (s *Support) add(cell lexicon.Cell) {
	switch cell.Kind {
	case lexicon.Attested:
		s.Attested++
	case lexicon.Guessed:
		s.Guessed++
	}
}

// Paradigm is that of a part of speech.
type Paradigm struct {
	PartOfSpeech string   `json:"pos"`
	Words        int      `json:"words"`
	Cells        []string `json:"cells"`
	Support
	Classes      []*Class       `json:"-"`
	Alternations []*Alternation `json:"alternations"`
	// StemGroups are the cells that have the same stem, whichever way it alternates.
	StemGroups [][]string   `json:"stem_groups"`
	Syncretism []Syncretism `json:"syncretism"`
	// PrincipalParts are the fewest cells that, with the lemma, tell a word's class and its alternation.
	PrincipalParts []string `json:"principal_parts"`
	// Entropy has, for each known cell and each other one, the bits that are left open. The lemma comes first.
	Entropy      [][]float64 `json:"entropy"`
	EntropyWords int         `json:"entropy_words"` // that it was worked out from

	*patterns.Paradigm `json:"-"`
}

// Class is some words that have the same affixes.
type Class struct {
	PartOfSpeech string   `json:"pos"`
	Model        string   `json:"model"`
	Words        []string `json:"words"`
	// Unattested are those of the words that have only guessed forms.
	Unattested []string `json:"unattested"`
	Support
	Endings    []Ending    `json:"endings"`
	Shapes     []Shape     `json:"shapes"`
	Exceptions []Exception `json:"exceptions"`
}

// Ending is what a class has in a cell.
type Ending struct {
	Cell    string `json:"cell"`
	Prefix  string `json:"prefix"`
	Suffix  string `json:"suffix"`
	Example string `json:"example"` // the model's form
	Support
}

// Exception is a form that does not follow its word's class.
type Exception struct {
	Lemma    string `json:"lemma"`
	Cell     string `json:"cell"`
	Form     string `json:"form"`
	Attested bool   `json:"attested"`
}

// Syncretism is some cells that have one form in nearly all words.
type Syncretism struct {
	Cells []string `json:"cells"`
	// Attested counts the words that attest the same form in two of them.
	Attested int `json:"attested"`
}

// Of describes a project's attested forms and guesses.
func Of(p *lexicon.Project, title string) *Description {
	d := &Description{Title: title, Classes: []*Class{}, Paradigms: []*Paradigm{}}
	for _, found := range patterns.Paradigms(p) {
		paradigm := &Paradigm{Paradigm: found, PartOfSpeech: found.PartOfSpeech, Words: len(found.Words)}
		for _, column := range found.Columns {
			paradigm.Cells = append(paradigm.Cells, column.Tags)
		}
		for _, class := range found.Classes {
			paradigm.addClass(class)
		}
		paradigm.findSyncretism()
		paradigm.findPrincipalParts(paradigm.findAlternations())
		paradigm.findEntropy()
		d.Paradigms = append(d.Paradigms, paradigm)
		d.Classes = append(d.Classes, paradigm.Classes...)
	}
	slices.SortStableFunc(d.Classes, func(a, b *Class) int { return len(b.Words) - len(a.Words) })
	return d
}

// cell returns a word's, by its place from 1.
func (p *Paradigm) cell(word, cell int) lexicon.Cell {
	return p.Paradigm.Words[word].Cell(p.Columns[cell-1].ID)
}

func (p *Paradigm) attestedIn(word int) (n int) {
	for cell := range p.Columns {
		if p.cell(word, cell+1).Kind == lexicon.Attested {
			n++
		}
	}
	return n
}

// addClass takes for its model the best attested of the words whose stem does not change.
func (p *Paradigm) addClass(class *patterns.Class) {
	model, most := class.Model, -1
	for _, w := range class.Words[:class.Regular] {
		if n := p.attestedIn(w); n > most && len(p.changesOf(w)) == 0 {
			model, most = w, n
		}
	}
	c := &Class{PartOfSpeech: p.PartOfSpeech, Model: p.Forms[model][0], Shapes: p.shapesOf(class), Unattested: []string{}, Exceptions: []Exception{}}
	for _, w := range class.Words {
		if c.Words = append(c.Words, p.Paradigm.Words[w].Name()); p.attestedIn(w) == 0 {
			c.Unattested = append(c.Unattested, p.Paradigm.Words[w].Name())
		}
	}
	for i, tags := range p.Cells {
		ending := Ending{Cell: tags, Example: p.Forms[model][i+1]}
		if affixes := class.Affixes[i+1]; affixes != nil {
			ending.Prefix, ending.Suffix = affixes.Prefix, affixes.Suffix
		}
		for _, w := range class.Words {
			cell := p.cell(w, i+1)
			c.add(cell)
			p.add(cell)
			if _, follows := class.Stem(p.Forms[w], i+1); follows || len(class.Words) == 1 {
				ending.add(cell)
			} else if form := p.Forms[w][i+1]; form != "" {
				c.Exceptions = append(c.Exceptions, Exception{p.Forms[w][0], tags, form, cell.Kind == lexicon.Attested})
			}
		}
		c.Endings = append(c.Endings, ending)
	}
	slices.SortStableFunc(c.Exceptions, func(a, b Exception) int { return cmp.Compare(a.Lemma, b.Lemma) })
	p.Classes = append(p.Classes, c)
}

// findSyncretism groups cells that are the same in nineteen words of twenty.
func (p *Paradigm) findSyncretism() {
	p.Syncretism = []Syncretism{}
	grouped := map[int]bool{}
	for a := 1; a <= len(p.Cells); a++ {
		group, attesting := Syncretism{Cells: []string{p.Cells[a-1]}}, map[int]bool{}
		for b := a + 1; b <= len(p.Cells) && !grouped[a]; b++ {
			var same []int
			both := 0
			for w, forms := range p.Forms {
				if forms[a] == "" || forms[b] == "" {
					continue
				} else if both++; forms[a] == forms[b] {
					same = append(same, w)
				}
			}
			if grouped[b] || both == 0 || 20*len(same) < 19*both {
				continue
			}
			grouped[b] = true
			group.Cells = append(group.Cells, p.Cells[b-1])
			for _, w := range same {
				if p.cell(w, a).Kind == lexicon.Attested && p.cell(w, b).Kind == lexicon.Attested {
					attesting[w] = true
				}
			}
		}
		if group.Attested = len(attesting); len(group.Cells) > 1 {
			p.Syncretism = append(p.Syncretism, group)
		}
	}
}
