package lexicon

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// matcher finds, for the words and columns of a table that was read, those of the project that they are.
type matcher struct {
	project *Project
	base    *Table // the source at its last import
	read    *Table

	words, columns map[int]int // the project's IDs, by those of read
	takenWords     map[int]bool
}

// match returns the table under the project's IDs. What is new gets IDs that are not in use.
func match(project *Project, base, read *Table) (matched Table, words, columns map[int]int) {
	m := &matcher{project: project, base: base, read: read, words: map[int]int{}, columns: map[int]int{}, takenWords: map[int]bool{}}
	m.matchColumnsByTags(base)
	m.matchByIdentifier()
	m.matchByLemma(base)
	m.matchRenamedColumns()
	m.matchColumnsByTags(&project.Table)
	m.matchRespelt()
	m.matchByLemma(&project.Table)
	return m.renumbered(), m.words, m.columns
}

func (m *matcher) pair(read, known *Word) {
	m.words[read.ID] = known.ID
	m.takenWords[known.ID] = true
}

// unmatched returns the words that were read and have no match yet, and those of a table that are nobody's.
func (m *matcher) unmatched(known *Table) (read, free []*Word) {
	for _, word := range m.read.Words {
		if _, matched := m.words[word.ID]; !matched {
			read = append(read, word)
		}
	}
	for word := range known.Present() {
		if !m.takenWords[word.ID] {
			free = append(free, word)
		}
	}
	return read, free
}

func groupBy(words []*Word, key func(*Word) string) map[string][]*Word {
	groups := map[string][]*Word{}
	for _, word := range words {
		if k := norm.NFC.String(key(word)); k != "" {
			groups[k] = append(groups[k], word)
		}
	}
	return groups
}

func lemmaOf(word *Word) string { return word.Lemma }

// matchByIdentifier does not believe one that has passed to another lemma of the source, as row numbers do.
func (m *matcher) matchByIdentifier() {
	read, free := m.unmatched(m.base)
	known := groupBy(free, func(w *Word) string { return m.base.Detail(w, Identifier) })
	oldLemmas, newLemmas := groupBy(free, lemmaOf), groupBy(read, lemmaOf)
	for id, words := range groupBy(read, func(w *Word) string { return m.read.Detail(w, Identifier) }) {
		if len(words) != 1 || len(known[id]) != 1 {
			continue
		}
		now, before := norm.NFC.String(words[0].Lemma), norm.NFC.String(known[id][0].Lemma)
		if now == before && len(oldLemmas[now]) == 1 || m.likeness(words[0], known[id][0], m.base) > 1 || oldLemmas[now] == nil && newLemmas[before] == nil {
			m.pair(words[0], known[id][0])
		}
	}
}

// matchByLemma tells homographs apart by what else they have in common, and then by their order.
func (m *matcher) matchByLemma(known *Table) {
	read, free := m.unmatched(known)
	homographs := groupBy(free, lemmaOf)
	var candidates []candidate
	for lemma, words := range groupBy(read, lemmaOf) {
		const mostCompared = 50 // Beyond that, comparing each with each would take too long.
		for i, word := range words {
			others := homographs[lemma]
			if len(others) > mostCompared {
				others = others[min(i, len(others)):min(i+1, len(others))]
			}
			for _, other := range others {
				likeness := m.likeness(word, other, known)
				isOnlyOne := known == m.base && len(words) == 1 && len(others) == 1
				if isOnlyOne || !m.isAnotherWord(word, other, known, likeness) {
					candidates = append(candidates, candidate{word, other, likeness})
				}
			}
		}
	}
	m.pairBest(candidates)
}

// isAnotherWord is true of a homograph with another part of speech, or with another gloss and nothing in common.
func (m *matcher) isAnotherWord(read, known *Word, table *Table, likeness int) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(m.read.taggedAs(read), table.taggedAs(known)) ||
		likeness == 0 && differ(m.read.Detail(read, Gloss), table.Detail(known, Gloss))
}

type candidate struct {
	read, known *Word
	likeness    int
}

func (m *matcher) pairBest(candidates []candidate) {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.likeness-a.likeness, cmp.Compare(a.read.ID, b.read.ID), m.project.rows[a.known.ID]-m.project.rows[b.known.ID])
	})
	for _, c := range candidates {
		if _, matched := m.words[c.read.ID]; !matched && !m.takenWords[c.known.ID] {
			m.pair(c.read, c.known)
		}
	}
}

// likeness counts the forms that two words share, and their gloss and identifier.
func (m *matcher) likeness(read, known *Word, table *Table) (shared int) {
	for cell := range read.Typed() {
		if column, matched := m.columns[cell.Column]; matched && cell.Kind == Attested && known.Cell(column).Says(cell) {
			shared++
		}
	}
	for _, role := range []Role{Gloss, Identifier} {
		if value := m.read.Detail(read, role); value != "" && value == table.Detail(known, role) {
			shared++
		}
	}
	return shared
}

// matchRespelt pairs a word that has gone with one that has come, if they have the same forms, or if
// they alone have a gloss and their lemmas are alike. Words with no lemma are matched only so.
func (m *matcher) matchRespelt() {
	read, free := m.unmatched(m.base)
	holders := map[string][]*Word{}
	for _, word := range free {
		for _, sign := range m.base.signsOf(word) {
			holders[sign] = append(holders[sign], word)
		}
	}
	var candidates []candidate
	for _, word := range read {
		shared := map[*Word]int{}
		signs := m.read.signsOf(word)
		for _, sign := range signs {
			const mostHolders = 4 // A sign that more words have tells none apart.
			for _, other := range holders[sign][:min(len(holders[sign]), mostHolders)] {
				shared[other]++
			}
		}
		for other, count := range shared {
			isMostlySame := 2*count > min(len(signs), len(m.base.signsOf(other))) && m.likeness(word, other, m.base) > m.glossInCommon(word, other)
			if isMostlySame || areAlike(word.Name(), other.Name()) {
				candidates = append(candidates, candidate{word, other, count})
			}
		}
	}
	m.pairBest(candidates)
}

func (m *matcher) glossInCommon(read, known *Word) int {
	if gloss := m.read.Detail(read, Gloss); gloss != "" && gloss == m.base.Detail(known, Gloss) {
		return 1
	}
	return 0
}

// signsOf lists a word's attested forms and its gloss.
func (t *Table) signsOf(word *Word) (signs []string) {
	for cell := range word.Typed() {
		if cell.Kind == Attested {
			signs = append(signs, cell.Text)
		}
	}
	if gloss := t.Detail(word, Gloss); gloss != "" {
		signs = append(signs, "\n"+gloss)
	}
	slices.Sort(signs)
	return slices.Compact(signs)
}

// areAlike reports whether two words share at least half of their letters.
func areAlike(a, b string) bool {
	first, second := []rune(norm.NFD.String(a)), []rune(norm.NFD.String(b))
	shared, length := 0, max(len(first), len(second))
	for _, letter := range first {
		if at := slices.Index(second, letter); at >= 0 {
			second = slices.Delete(second, at, at+1)
			shared++
		}
	}
	return 2*shared >= length
}

// freeColumns returns those that were read and have no match yet, and those of a table that are nobody's.
func (m *matcher) freeColumns(known *Table) (read, free []Column) {
	taken := map[int]bool{}
	for _, column := range m.read.Columns {
		if id, matched := m.columns[column.ID]; matched {
			taken[id] = true
		} else {
			read = append(read, column)
		}
	}
	return read, slices.DeleteFunc(slices.Clone(known.Columns), func(c Column) bool { return c.Tags == "" || taken[c.ID] })
}

func (m *matcher) matchColumnsByTags(known *Table) {
	read, free := m.freeColumns(known)
	ids := map[string]int{}
	for _, column := range free {
		ids[column.Tags] = column.ID
	}
	for _, column := range read {
		if id, found := ids[column.Tags]; found {
			m.columns[column.ID] = id
		}
	}
}

// matchRenamedColumns pairs a column that has gone with one that has come, if most of its forms are there.
func (m *matcher) matchRenamedColumns() {
	read, free := m.freeColumns(m.base)
	if len(free) == 0 {
		return
	}
	inUse := map[string]bool{}
	for _, column := range m.project.Columns {
		inUse[column.Tags] = true
	}
	for _, column := range read {
		same, all := map[int]int{}, 0
		for _, word := range m.read.Words {
			id, matched := m.words[word.ID]
			if cell := word.Cell(column.ID); matched && cell.Kind == Attested {
				all++
				for old := range m.base.Word(id).Typed() {
					if old.Says(cell) {
						same[old.Column]++
					}
				}
			}
		}
		if at := slices.IndexFunc(free, func(c Column) bool { return 2*same[c.ID] > all }); at >= 0 && !inUse[column.Tags] {
			m.columns[column.ID] = free[at].ID
			free = slices.Delete(free, at, at+1)
		}
	}
}

// renumbered gives what is new the lowest IDs that are free, so that a first import counts from 0.
func (m *matcher) renumbered() Table {
	t := Table{Details: m.read.Details}
	usedColumns := map[int]bool{}
	for _, column := range m.project.Columns {
		usedColumns[column.ID] = true
	}
	next := 0
	for _, column := range m.read.Columns {
		if _, matched := m.columns[column.ID]; !matched {
			for usedColumns[next] {
				next++
			}
			m.columns[column.ID] = next
			next++
		}
		t.Columns = append(t.Columns, Column{m.columns[column.ID], column.Tags, column.Rare})
	}
	next = 0
	for _, word := range m.read.Words {
		if _, matched := m.words[word.ID]; !matched {
			for _, used := m.project.rows[next]; used; _, used = m.project.rows[next] {
				next++
			}
			m.words[word.ID] = next
			next++
		}
		renumbered := &Word{ID: m.words[word.ID], Lemma: word.Lemma, Details: word.Details}
		for cell := range word.Typed() {
			cell.Column = m.columns[cell.Column]
			renumbered.Set(cell)
		}
		t.Words = append(t.Words, renumbered)
	}
	t.Index()
	return t
}

// taggedAs returns a word's part of speech, or else that of its first cell's tags.
func (t *Table) taggedAs(word *Word) string {
	name := strings.ToUpper(t.Detail(word, PartOfSpeech))
	if name != "" || len(word.Cells) == 0 {
		return name
	}
	first := slices.IndexFunc(t.Columns, func(c Column) bool { return c.ID == word.Cells[0].Column })
	return TaggedAs(t.Columns[first].Tags)
}
