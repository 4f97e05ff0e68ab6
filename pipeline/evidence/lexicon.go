// Package evidence guesses a cell of a paradigm from all that is known of its word.
//
// Networks learn to make a form from any one source: the lemma, or another form of the word
// ([Lexicon.Pairs]). [Lexicon.Guess] asks them from several sources, adds what analogy with other
// words suggests, and checks the leading candidates against the word's known forms. [Trust] weighs all
// that, and says how often the winner is right. It is learnt from cells that the networks were not
// shown ([Lexicon.Fold]).
package evidence

import (
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
	"github.com/flexion/flexion/pipeline/texts"
)

// Word is all that is known of a lexeme.
type Word struct {
	Lemma      string `json:"lemma,omitempty"`
	Properties string `json:"properties,omitempty"` // as [dataset.AllConcealed] gives them
	Cells      []Cell `json:"cells,omitempty"`
}

// Cell is an attested place in a paradigm.
type Cell struct {
	Tags  string   `json:"tags"`
	Forms []string `json:"forms"` // its variants
}

// Group gathers rows into words, by their Word or else by their lemma.
func Group(rows []dataset.Row) (words []Word) {
	type identity struct {
		word  int
		lemma string
	}
	type place struct {
		word int
		tags string
	}
	wordAt, cellAt := map[identity]int{}, map[place]int{}
	for _, row := range rows {
		id := identity{row.Word, norm.NFC.String(row.Lemma)}
		if _, seen := wordAt[id]; !seen {
			wordAt[id] = len(words)
			words = append(words, Word{Lemma: row.Lemma, Properties: dataset.AllConcealed(row.Properties)})
		}
		word, at := &words[wordAt[id]], place{wordAt[id], row.Tags}
		if _, seen := cellAt[at]; !seen {
			cellAt[at] = len(word.Cells)
			word.Cells = append(word.Cells, Cell{Tags: row.Tags})
		}
		cell := &word.Cells[cellAt[at]]
		if !slices.Contains(cell.Forms, row.Form) {
			cell.Forms = append(cell.Forms, row.Form)
		}
	}
	return words
}

// Lexicon is some words, indexed. It is safe for concurrent use.
type Lexicon struct {
	Words []Word
	// Earlier has the folds that forms were in for the networks that training starts from.
	Earlier Folding
	// Texts may be nil. They must be set before the first guess.
	Texts *texts.Words

	scheme  tags.Scheme
	slots   map[string]int // A slot is the same for all ways of writing a bundle.
	typed   map[string]int // the slot of each way that the words have
	tagsOf  [][]string     // by slot
	holders [][]int        // by slot: the words that attest it
	cellIn  []map[int]int  // by word: its cell in each slot
	byLemma map[string]int
	cells   int

	mutex     sync.Mutex
	relations map[[2]int]*relation
	keys      sync.Map // of forms, in the texts

	// These are worked out when they are first needed.
	alternants func() []alternants // by word
	vowelPairs func() vowelPairs
	usage      func() usage
	slips      func() map[slip][]int
}

// These stand where a slot would.
const (
	lemmaSlot = -1
	noSlot    = -2 // of a bundle that no word attests
)

// NewLexicon indexes words whose tags are written in a scheme.
func NewLexicon(words []Word, scheme tags.Scheme) *Lexicon {
	l := &Lexicon{
		Words:     words,
		scheme:    scheme,
		slots:     map[string]int{},
		typed:     map[string]int{},
		byLemma:   map[string]int{},
		relations: map[[2]int]*relation{},
	}
	l.alternants = sync.OnceValue(l.findAlternants)
	l.vowelPairs = sync.OnceValue(l.countVowelPairs)
	l.usage = sync.OnceValue(l.learnUsage)
	l.slips = sync.OnceValue(l.findSlips)
	for w, word := range slices.Backward(words) {
		if word.Lemma != "" {
			l.byLemma[norm.NFC.String(word.Lemma)] = w
		}
	}
	for w, word := range words {
		l.cellIn = append(l.cellIn, map[int]int{})
		for c, cell := range word.Cells {
			slot := l.addSlot(cell.Tags)
			l.cellIn[w][slot] = c
			l.holders[slot] = append(l.holders[slot], w)
			l.cells++
		}
	}
	return l
}

func (l *Lexicon) addSlot(bundle string) int {
	slot := l.slot(bundle)
	if slot == noSlot {
		slot = len(l.tagsOf)
		l.slots[l.scheme.Key(bundle)] = slot
		l.tagsOf = append(l.tagsOf, l.scheme.Split(bundle))
		l.holders = append(l.holders, nil)
	}
	l.typed[bundle] = slot
	return slot
}

func (l *Lexicon) slot(bundle string) int {
	if slot, known := l.typed[bundle]; known {
		return slot
	}
	if slot, known := l.slots[l.scheme.Key(bundle)]; known {
		return slot
	}
	return noSlot
}

// Target is a cell to guess.
type Target struct {
	Word *Word
	// Index is the word's place in the lexicon, where it is no analogy for itself; -1 if it has none.
	Index int
	Tags  string
}

// Find returns the target for a lemma and tags. Of homographs, it takes the first.
func (l *Lexicon) Find(lemma, tags string) Target {
	if w, known := l.byLemma[norm.NFC.String(lemma)]; known {
		return Target{&l.Words[w], w, tags}
	}
	return Target{&Word{Lemma: lemma}, -1, tags}
}

// Attested returns the forms that a target's word has in its cell, if any.
func (l *Lexicon) Attested(t Target) []string {
	slot := l.slot(t.Tags)
	for _, cell := range t.Word.Cells {
		if slot != noSlot && l.slot(cell.Tags) == slot {
			return cell.Forms
		}
	}
	return nil
}

// othersAttesting counts the other words that have a form in a target's slot.
func (l *Lexicon) othersAttesting(t Target) int {
	slot := l.slot(t.Tags)
	if slot == noSlot {
		return 0
	}
	if t.Index >= 0 && l.form(t.Index, slot) != "" {
		return len(l.holders[slot]) - 1
	}
	return len(l.holders[slot])
}

// form returns a word's first form in a slot, or nothing.
func (l *Lexicon) form(word, slot int) string {
	if slot == lemmaSlot {
		return l.Words[word].Lemma
	}
	if c, attested := l.cellIn[word][slot]; attested {
		return l.Words[word].Cells[c].Forms[0]
	}
	return ""
}

func isAmong(form string, forms []string) bool {
	return slices.ContainsFunc(forms, func(other string) bool { return norm.NFC.String(other) == norm.NFC.String(form) })
}
