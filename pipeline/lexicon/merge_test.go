package lexicon_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// cell is what a place has in the file, had there at the last import, and should have in the project.
type cell struct {
	file, base, own string
	inConflict      bool
}

type row struct {
	id, lemma string
	cells     map[string]*cell // by tags
	word      int              // its ID in the project; -1 until it is imported
}

func (r *row) isEdited() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.cells)), func(c *cell) bool { return c.own != c.base })
}

// spreadsheet is a source that its user keeps changing.
type spreadsheet struct {
	columns []string
	rows    []*row
	hasIDs  bool
	made    int
}

// fresh returns letters that it has never returned before.
func (s *spreadsheet) fresh() string {
	s.made++
	return string([]byte{"ptkmnslr"[s.made%8], "aeiou"[s.made/8%5], "bdgvz"[s.made/40%5], "aeiou"[s.made/200%5]})
}

func (s *spreadsheet) add() {
	r := &row{id: fmt.Sprint("w", s.made), lemma: s.fresh(), cells: map[string]*cell{}, word: -1}
	for _, tags := range s.columns {
		r.cells[tags] = &cell{file: r.lemma + s.fresh()}
	}
	s.rows = append(s.rows, r)
}

func (s *spreadsheet) text() string {
	lines := []string{"lemma|" + strings.Join(s.columns, "|") + map[bool]string{true: "|ID"}[s.hasIDs]}
	for _, r := range s.rows {
		line := r.lemma
		for _, tags := range s.columns {
			line += "|" + r.cells[tags].file
		}
		lines = append(lines, line+map[bool]string{true: "|" + r.id}[s.hasIDs])
	}
	return strings.Join(lines, "\n")
}

func columnOf(p *lexicon.Project, tags string) int {
	return p.Columns[slices.IndexFunc(p.Columns, func(c lexicon.Column) bool { return c.Tags == tags })].ID
}

// checkMerged expects each cell to have the file's text, unless it has been edited. If both have changed, it is in conflict.
func (s *spreadsheet) checkMerged(t *rapid.T, p *lexicon.Project) {
	for _, r := range s.rows {
		at := slices.IndexFunc(p.Words, func(w *lexicon.Word) bool { return w.Lemma == r.lemma })
		if at < 0 || r.word >= 0 && r.word != p.Words[at].ID {
			t.Fatalf("%s is lost, or has another ID", r.lemma)
		}
		r.word = p.Words[at].ID
		for tags, c := range r.cells {
			if c.own == c.base {
				c.own = c.file
			}
			c.inConflict = c.inConflict || c.file != c.base && c.file != c.own
			c.base = c.file
			column := columnOf(p, tags)
			isAsked := slices.ContainsFunc(p.Conflicts, func(k lexicon.Conflict) bool { return k.Word == r.word && k.Column == column && k.Text == c.file })
			if got := p.Words[at].Cell(column).Text; got != c.own || isAsked != c.inConflict {
				t.Fatalf("%s %s is %q, with the conflicts %+v; want %+v", r.lemma, tags, got, p.Conflicts, c)
			}
		}
	}
}

func TestNoEditAndNoChangeToTheSourceIsLost(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		s := &spreadsheet{columns: []string{"V;PST", "V;PRS", "V;FUT"}, hasIDs: rapid.Bool().Draw(t, "IDs")}
		for range 8 {
			s.add()
		}
		p := &lexicon.Project{}
		var removed []*row
		for range 6 {
			p = merged(t, p, "t", s.text()).Project
			if again := merged(t, p, "t", s.text()); again.IsNew || !maps.Equal(typed(again.Project), typed(p)) {
				t.Fatalf("merging twice gave %+v", again.Import)
			}
			s.checkMerged(t, p)
			for _, r := range removed {
				if isKept := p.Word(r.word) != nil; isKept != r.isEdited() {
					t.Fatalf("%s is kept: %t", r.lemma, isKept)
				}
			}

			changed := map[*row]bool{} // Without an ID, a word is known by its lemma or its forms, so both cannot change at once.
			for range 4 {
				r := rapid.SampledFrom(s.rows).Draw(t, "row")
				tags := rapid.SampledFrom(s.columns).Draw(t, "column")
				c := r.cells[tags]
				switch step := rapid.SampledFrom([]string{"edit", "edit", "change", "respell", "add", "remove", "sort", "move"}).Draw(t, "step"); {
				case r.word < 0:
				case step == "edit":
					e := lexicon.Edit{Word: r.word, Column: columnOf(p, tags), Text: s.fresh(), Was: c.own}
					var err error
					if p, err = apply(p, e); err != nil {
						t.Fatal(err)
					}
					c.own = e.Text
					c.inConflict = false
				case step == "change" && (s.hasIDs || !changed[r]):
					changed[r] = true
					c.file = r.lemma + s.fresh()
				case step == "respell" && (s.hasIDs || !changed[r]):
					changed[r] = true
					r.lemma = s.fresh()
				case step == "add":
					s.add()
				case step == "remove" && len(s.rows) > 6:
					s.rows = slices.DeleteFunc(s.rows, func(other *row) bool { return other == r })
					removed = append(removed, r)
				case step == "sort":
					s.rows = rapid.Permutation(s.rows).Draw(t, "rows")
				case step == "move":
					s.columns = rapid.Permutation(s.columns).Draw(t, "columns")
				}
			}
		}
	})
}

func TestAMergeNamesWhatItAddsChangesAndRemoves(t *testing.T) {
	m := merged(t, read(t, verbs), "t", "lemma|V;PRS|V;PST|gloss\nask|asks||\nmust|must|-|\ncry|cries|cried|weep\n")
	if got := fmt.Sprint(m.Added, m.Changed, m.Removed); got != "[ask] [cry] [dream]" {
		t.Errorf("got %s", got)
	}
}

func TestAFileWithAFewOfTheWordsRemovesNone(t *testing.T) {
	p := merged(t, read(t, verbs), "t", "lemma|V;PST|V;PRS\ncry|cried|cries\n").Project
	if words := slices.Collect(p.Present()); len(words) != 3 || len(p.Conflicts) != 2 {
		t.Errorf("got %d words, and the conflicts %+v", len(words), p.Conflicts)
	}
}

func TestHomographsKeepTheirIDsWhenTheyAreSorted(t *testing.T) {
	const header, tell, rest = "lemma|gloss|V;PST|V;PRS\n", "lie|tell a lie|lied|\n", "lie|rest|lay|\n"
	p, err := apply(read(t, header+tell+rest), lexicon.Edit{Word: 1, Column: 1, Text: "lies"})
	testenv.Must(t, err)
	if m := merged(t, p, "t", header+rest+tell); m.Edits != nil || m.Words[0] != 1 {
		t.Errorf("got %+v and %v", m.Edits, m.Words)
	}
}

func TestASecondSourceAddsToTheProject(t *testing.T) {
	p := merged(t, read(t, verbs), "nouns", "lemma|N;PL\ncat|cats\ncry|cries\ndog|\n").Project
	if got := gaps(p); got != "cry V;PRS, dream V;PRS, dog N;PL" || len(p.Words) != 6 {
		t.Errorf("got %s, in %d words", got, len(p.Words))
	}
}
