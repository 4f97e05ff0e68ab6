package project

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// Batch is some edits that are sent together.
type Batch struct {
	ID    string // by which it is known if it is sent again; empty for a new one
	Time  time.Time
	Edits []lexicon.Edit
	// Whole makes a refusal of any edit an error, and then none is made.
	Whole bool
}

// Edit makes those of a batch's edits that can be made, and returns once they are on disk. p must be
// the project that the folder last returned, but for its guesses. The one returned is that from now on,
// even with an error.
func (f *Folder) Edit(p *lexicon.Project, b Batch) (*lexicon.Project, []Refusal, error) {
	p, err := f.catchUp(p)
	if err != nil {
		return p, nil, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if refused, made := f.journal.refused[b.ID]; made {
		return p, refused, nil
	}
	entry := Entry{Format: saved.Format, ID: cmp.Or(b.ID, rand.Text()), Time: b.Time.UTC().Truncate(time.Second)}
	draft := p.Draft()
	for i, sent := range b.Edits {
		edit, err := importer.ReadEdit(&draft.Project, sent)
		if err == nil {
			err = draft.Check(edit)
		}
		if err == nil {
			err = draft.Make(edit)
		}
		switch {
		case err == nil:
			entry.Edits = append(entry.Edits, edit)
		case b.Whole:
			kind, _ := fault.Describe(err)
			return p, nil, kind.Errorf("%q was not saved: %w", sent.Text, err)
		default:
			entry.Refused = append(entry.Refused, Refusal{i, sent, err.Error()})
		}
	}
	if err := f.journal.add(entry); err != nil {
		return p, nil, err
	}
	draft.History = append(draft.History, entry.ID)
	return draft.Finish(), entry.Refused, nil
}

// catchUp takes in a journal that another program has put in the folder. It may be an older copy, so
// a snapshot then saves what that lacks.
func (f *Folder) catchUp(p *lexicon.Project) (*lexicon.Project, error) {
	f.mutex.Lock()
	err := f.checkHeld()
	if err != nil || f.journal.isAsLeft() {
		f.mutex.Unlock()
		return p, err
	}
	caughtUp, err := f.journal.replay(p)
	f.mutex.Unlock()
	if err == nil {
		p = caughtUp
		err = f.Save(p)
	}
	if err != nil {
		f.mutex.Lock()
		f.journal.doubted = true
		f.mutex.Unlock()
	}
	return p, err
}

// Import merges sources into the project, which is as for [Folder.Edit], and returns once that is on disk.
func (f *Folder) Import(p *lexicon.Project, in *Intake) (*lexicon.Project, []lexicon.Merge, error) {
	p, err := f.catchUp(p)
	if err == nil {
		err = f.Restrict(in.permissions)
	}
	if err != nil {
		return p, nil, err
	}
	steps, err := in.steps(p)
	if err != nil {
		return p, nil, err
	}
	var merges []lexicon.Merge
	hasSnapshot := Exists(f.Dir)
	for _, step := range steps {
		merges = append(merges, step.Merge)
		if step.IsNew && hasSnapshot { // A first import is the snapshot that the journal starts from.
			f.mutex.Lock()
			err = f.journal.add(Entry{Format: saved.Format, ID: step.id, Import: &step.Import})
			f.mutex.Unlock()
		}
		if err != nil {
			return p, nil, err
		}
		p = step.Project
	}
	return p, merges, cmp.Or(f.Save(p), f.keepOriginals(p, in.Sources))
}
