package lexicon

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Paradigms say which columns each word has. They follow from the project, and are never saved.
//
// A part of speech has the columns in which any of its words has something, and those whose tags begin
// as most of these do, as V;PST and V;PRS. A column that is still empty, and whose tags name no part of
// speech, goes to all that have a paradigm. A word with no part of speech is taken to have that of its
// tags. If those name none either, it has all the columns of its source.
type Paradigms struct {
	// Columns holds those of each paradigm, in the table's order.
	Columns map[string][]Column
	names   map[int]string // of each word's paradigm
}

// Name returns that of a word's paradigm, which is its part of speech if it has one.
func (p Paradigms) Name(word *Word) string { return p.names[word.ID] }

// Of returns a word's columns.
func (p Paradigms) Of(word *Word) []Column { return p.Columns[p.Name(word)] }

// Gaps counts a word's places that are to be guessed.
func (p Paradigms) Gaps(word *Word) (n int) {
	for _, column := range p.Of(word) {
		if word.Cell(column.ID).IsOpen() {
			n++
		}
	}
	return n
}

// PartOfSpeech returns a word's, or nothing.
func (p Paradigms) PartOfSpeech(word *Word) string {
	if name := p.Name(word); IsPartOfSpeech(name) {
		return name
	}
	return ""
}

// Open returns the places of some words that are to be guessed.
func (p Paradigms) Open(words ...*Word) (places []Place) {
	for _, word := range words {
		for _, column := range p.Of(word) {
			if word.Cell(column.ID).IsOpen() {
				places = append(places, Place{word.ID, column.ID})
			}
		}
	}
	return places
}

var partOfSpeech = regexp.MustCompile(`^(N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|ADP|COMP|CONJ|NUM|PART|INTJ)(?:\.\w+)?(?:;|$)`)

// TaggedAs returns the part of speech with which UniMorph begins a bundle, or nothing. V.PTCP belongs with V.
func TaggedAs(tags string) string {
	if found := partOfSpeech.FindStringSubmatch(tags); found != nil {
		return found[1]
	}
	return ""
}

// untagged begins the name of a paradigm that stands for no part of speech. A detail holds no line break.
const untagged = "\n"

// IsPartOfSpeech reports whether a paradigm's name is one.
func IsPartOfSpeech(name string) bool { return !strings.HasPrefix(name, untagged) }

// paradigmUse is what the words of one paradigm show.
type paradigmUse struct {
	columns map[int]bool
	tagged  map[string]int // how many cells have each part of speech in their tags
	sources map[int]bool   // by their places in the project; -1 for the workbench, or a list of headwords
}

// Paradigms returns those of the project.
func (p *Project) Paradigms() Paradigms {
	if p.paradigms == nil {
		return p.findParadigms()
	}
	return p.paradigms()
}

func (p *Project) findParadigms() Paradigms {
	tagged := map[int]string{}
	for id, tags := range p.Tags() {
		tagged[id] = TaggedAs(tags)
	}
	found := Paradigms{Columns: map[string][]Column{}, names: make(map[int]string, len(p.Words))}
	uses := map[string]*paradigmUse{}
	filled := map[int]bool{}
	for word := range p.Present() {
		source := slices.IndexFunc(p.Sources, func(s Source) bool { return s.Table.Columns != nil && s.Table.Word(word.ID) != nil })
		name := p.paradigmName(word, tagged, source)
		found.names[word.ID] = name
		if uses[name] == nil {
			uses[name] = &paradigmUse{map[int]bool{}, map[string]int{}, map[int]bool{}}
		}
		use := uses[name]
		use.sources[source] = true
		for cell := range word.Typed() {
			use.columns[cell.Column] = true
			use.tagged[tagged[cell.Column]]++
			filled[cell.Column] = true
		}
	}
	rare := p.RareColumns()
	for name, use := range uses {
		has := p.hasColumn(name, use, uses, tagged, filled)
		found.Columns[name] = slices.DeleteFunc(slices.Clone(p.Columns), func(c Column) bool { return c.Tags == "" || rare[c.ID] || !use.columns[c.ID] && !has(c.ID) })
	}
	found.joinBareWords(uses)
	return found
}

// joinBareWords gives words that show no part of speech the one that has just their columns.
func (p Paradigms) joinBareWords(uses map[string]*paradigmUse) {
	joined := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		for bare, use := range uses {
			if IsPartOfSpeech(name) && !IsPartOfSpeech(bare) && len(use.columns) == 0 && len(p.Columns[name]) > 0 && slices.Equal(p.Columns[bare], p.Columns[name]) {
				joined[bare] = cmp.Or(joined[bare], name)
			}
		}
	}
	for id, name := range p.names {
		p.names[id] = cmp.Or(joined[name], name)
	}
}

// RareColumns returns the IDs of those that all their sources have as rare.
func (p *Project) RareColumns() map[int]bool {
	rare := map[int]bool{}
	for _, source := range p.Sources {
		for _, column := range source.Table.Columns {
			wasRare, seen := rare[column.ID]
			rare[column.ID] = column.Rare && (wasRare || !seen)
		}
	}
	return rare
}

func (p *Project) paradigmName(word *Word, tagged map[int]string, source int) string {
	if name := p.Detail(word, PartOfSpeech); name != "" {
		return strings.ToUpper(name)
	}
	for cell := range word.Typed() {
		if tagged[cell.Column] != "" {
			return tagged[cell.Column]
		}
	}
	if source < 0 {
		return untagged
	}
	return untagged + p.Sources[source].File + " " + p.Sources[source].Options.Sheet
}

// hasColumn returns a test of whether a paradigm has a column that none of its words has filled.
func (p *Project) hasColumn(name string, use *paradigmUse, all map[string]*paradigmUse, tagged map[int]string, filled map[int]bool) func(id int) bool {
	isNear := p.nearColumns(use.sources)
	if IsPartOfSpeech(name) {
		own := name
		if len(use.tagged) > 0 {
			own = slices.MaxFunc(slices.Sorted(maps.Keys(use.tagged)), func(a, b string) int { return cmp.Compare(use.tagged[a], use.tagged[b]) })
		}
		inflects := len(use.columns) > 0 || len(filled) == 0
		return func(id int) bool {
			return tagged[id] != "" && tagged[id] == own || tagged[id] == "" && !filled[id] && inflects && isNear(id)
		}
	}
	// Among the columns of several parts of speech, there is no telling which a bare word has.
	owners := 0
	for other, otherUse := range all {
		if IsPartOfSpeech(other) && slices.ContainsFunc(slices.Collect(maps.Keys(otherUse.columns)), isNear) {
			owners++
		}
	}
	return func(id int) bool { return isNear(id) && (owners <= 1 || !filled[id] && tagged[id] == "") }
}

// nearColumns returns a test of whether a column is in one of some sources. What was added in the
// workbench, be it word or column, goes with all.
func (p *Project) nearColumns(sources map[int]bool) func(id int) bool {
	near := map[int]bool{}
	for i, source := range p.Sources {
		for _, column := range source.Table.Columns {
			near[column.ID] = near[column.ID] || sources[i] || sources[-1]
		}
	}
	return func(id int) bool {
		isNear, isImported := near[id]
		return isNear || !isImported
	}
}
