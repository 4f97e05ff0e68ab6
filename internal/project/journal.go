package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Entry is a line of the journal: some edits that were made together, or an import.
type Entry struct {
	Format int `json:"format"`
	// ID is the same whenever the entry is sent or read again, so that it takes effect once.
	ID      string          `json:"id"`
	Time    time.Time       `json:"time,omitzero"`
	Edits   []lexicon.Edit  `json:"edits,omitempty"`
	Refused []Refusal       `json:"refused,omitempty"`
	Import  *lexicon.Import `json:"import,omitempty"`
}

// Refusal is an edit that was not made.
type Refusal struct {
	Index  int          `json:"index"` // among those that were sent
	Edit   lexicon.Edit `json:"edit"`
	Reason string       `json:"reason"`
}

// journal is a file that only grows, so it is also the project's history. Other programs may put
// another copy in its place at any time.
type journal struct {
	path    string
	seen    fs.FileInfo          // the file as this process last left it; nil if there was none
	torn    int64                // bytes at its end that are no whole entry, and so were never acknowledged
	doubted bool                 // It must be read again, since the last reading came to nothing.
	unended bool                 // Its last entry has no line break.
	refused map[string][]Refusal // of each entry that has taken effect, by its ID
}

func newJournal(dir string) *journal {
	return &journal{path: filepath.Join(dir, journalName), refused: map[string][]Refusal{}}
}

// line is an entry that has been read, or else the reason why it could not be.
type line struct {
	Entry
	number int
	err    error
}

func (j *journal) read() (lines []line, err error) {
	j.seen, _ = os.Stat(j.path)
	j.torn = 0
	j.unended = false
	j.doubted = false
	if j.seen == nil || !j.seen.Mode().IsRegular() {
		return nil, nil
	}
	content, err := os.ReadFile(j.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	number := 0
	for text := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		number++
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		next := line{number: number}
		next.err = json.Unmarshal(migrate.JournalLine(text, len(lines)+1), &next.Entry)
		isEnded := bytes.HasSuffix(text, []byte("\n"))
		if next.err != nil && !isEnded {
			j.torn = int64(len(text))
			break
		}
		j.unended = !isEnded
		lines = append(lines, next)
	}
	return lines, nil
}

// readJournalLines returns the edits of each entry in a folder's journal, by the entry's ID.
func readJournalLines(dir string) (map[string][]lexicon.Edit, error) {
	lines, err := newJournal(dir).read()
	edits := map[string][]lexicon.Edit{}
	for _, l := range lines {
		edits[l.ID] = l.Edits
	}
	return edits, err
}

// replay makes the entries that a project lacks. They were checked when they were first made, and are not again.
func (j *journal) replay(p *lexicon.Project) (*lexicon.Project, error) {
	lines, err := j.read()
	if err != nil {
		return nil, err
	}
	inProject := map[string]bool{}
	for _, id := range p.History {
		inProject[id] = true
		if _, known := j.refused[id]; !known {
			j.refused[id] = nil
		}
	}
	lastInProject := -1
	for i, l := range lines {
		if inProject[l.ID] {
			lastInProject = i
			j.refused[l.ID] = l.Refused
		}
	}
	draft := p.Draft()
	for i, l := range lines {
		if inProject[l.ID] || l.err != nil && i < lastInProject { // The snapshot has what a damaged line held.
			continue
		}
		if l.err == nil {
			l.err = l.makeIn(draft)
		}
		if l.err != nil {
			return nil, fault.Input.At(fault.At(j.path, l.number), "is damaged: %w", l.err)
		}
		inProject[l.ID] = true
		j.refused[l.ID] = l.Refused
	}
	if len(draft.History) == len(p.History) {
		return p, nil
	}
	return draft.Finish(), nil
}

func (e Entry) makeIn(draft *lexicon.Draft) error {
	if e.Format < 1 || e.Format > saved.Format || e.ID == "" {
		return errors.New("it is no entry of a format that this Flexion reads")
	}
	edits := e.Edits
	if e.Import != nil {
		edits = e.Import.Edits
		if !e.Import.Source.Table.Index() {
			return saved.ErrMismatch
		}
	}
	for _, edit := range edits {
		if err := draft.Make(edit); err != nil {
			return err
		}
	}
	if e.Import != nil {
		draft.Record(*e.Import)
	}
	draft.History = append(draft.History, e.ID)
	return nil
}

// isAsLeft is false if another program has been at the file.
func (j *journal) isAsLeft() bool {
	now, err := os.Stat(j.path)
	if err != nil || j.seen == nil || j.doubted {
		return err != nil && j.seen == nil && !j.doubted
	}
	return os.SameFile(now, j.seen) && now.Size() == j.seen.Size() && now.ModTime().Equal(j.seen.ModTime())
}

// add returns once an entry is on disk. If it fails, the journal is as it was.
func (j *journal) add(e Entry) error {
	text, err := json.Marshal(e)
	if j.unended {
		text = append([]byte("\n"), text...)
	}
	if err == nil {
		err = j.write(append(text, '\n'))
	}
	if err != nil {
		return fault.Other.At(fault.In(j.path), "the edit could not be saved: %w", files.Cause(err))
	}
	j.unended = false
	j.refused[e.ID] = e.Refused
	return nil
}

func (j *journal) write(text []byte) error {
	f, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	before, err := f.Stat()
	if err != nil {
		return err
	}
	size := before.Size() - j.torn
	if j.torn > 0 {
		err = f.Truncate(size)
	}
	if err == nil {
		j.torn = 0
		_, err = f.Write(text)
	}
	err = cmp.Or(err, f.Sync())
	if err == nil && size == 0 {
		err = syncFolders(filepath.Dir(j.path), filepath.Dir(filepath.Dir(j.path)))
	}
	if err != nil {
		_ = f.Truncate(size)
	}
	j.seen, _ = f.Stat()
	return err
}

// syncFolders makes new names outlast a power cut.
func syncFolders(dirs ...string) error {
	for _, dir := range dirs {
		if f, err := os.Open(dir); err == nil { // A folder above may be unreadable.
			if err := cmp.Or(f.Sync(), f.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}
