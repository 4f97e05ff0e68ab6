// Package project keeps a project in a folder: a snapshot of its words, a journal of all changes, and its model.
package project

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// The files of a folder, beside its model.
const (
	snapshotName    = "words.json"
	journalName     = "edits.jsonl"
	lockName        = ".lock"
	checkpointsName = ".training"
)

// Exists reports whether a folder holds a project, or what is left of one.
func Exists(dir string) bool {
	return files.Exists(filepath.Join(dir, snapshotName)) || files.Exists(filepath.Join(dir, journalName)) || migrate.HoldsProject(dir)
}

// snapshot is a project as it was at some point of its journal.
type snapshot struct {
	Format  int              `json:"format"`
	Project *lexicon.Project `json:"project"`
}

func readSnapshot(dir string) (*lexicon.Project, error) {
	path := filepath.Join(dir, snapshotName)
	var s snapshot
	if !migrate.HoldsProject(dir) {
		if err := files.ReadJSON(path, &s); err != nil {
			return nil, fault.Input.Errorf("%w; put back a copy of it, as nothing else holds all the words", err)
		}
		if err := saved.CheckFormat(path, s.Format); err != nil {
			return nil, err
		}
	}
	var err error
	if s.Format < saved.Format {
		s.Project, err = migrate.Project(dir, readJournalLines, func() (*lexicon.Project, error) { return OfModel(dir) })
	}
	if err == nil && (s.Project == nil || s.Project.ID == "" || !s.Project.Index()) {
		err = saved.Unusable(path, saved.ErrMismatch)
	}
	return s.Project, err
}

// Read returns a folder's project with all its edits. It takes no lock and writes nothing, so a workbench may be open on it.
func Read(dir string) (*lexicon.Project, error) {
	p, err := readSnapshot(dir)
	if err != nil {
		return nil, err
	}
	return newJournal(dir).replay(p)
}

// OfModel returns the words that a model holds, given its file or its folder.
func OfModel(path string) (*lexicon.Project, error) {
	file, err := saved.ReadModel(path)
	if err != nil {
		return nil, err
	}
	held, err := model.ReadEvidence(file)
	if err != nil {
		return nil, err
	}
	return importer.OfModel(filepath.Base(path), held.Words), nil
}

// Folder is held by one process at a time. It is safe for concurrent use.
type Folder struct {
	Dir string
	id  string

	mutex   sync.Mutex // of the lock and the journal
	lock    *flock.Flock
	journal *journal

	saving      sync.Mutex
	savedLength int // of the history in the last snapshot
}

// Open returns a folder and its project. If it has none, that is a new one, and nothing is
// in the folder until it is saved. The caller closes the folder.
func Open(dir string) (*Folder, *lexicon.Project, error) {
	f := &Folder{Dir: dir, journal: newJournal(dir)}
	if path := saved.ModelPath(dir); !Exists(dir) && files.Exists(path) {
		return nil, nil, fault.Occupied.At(fault.In(path), "is no part of a project; choose another folder")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	if err := f.takeLock(); err != nil {
		return nil, nil, err
	}
	p := &lexicon.Project{ID: rand.Text()}
	var err error
	if Exists(dir) {
		p, err = readSnapshot(dir)
	}
	if err == nil {
		p, err = f.journal.replay(p)
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	f.id = p.ID
	return f, p, nil
}

func (f *Folder) takeLock() error {
	lock := flock.New(f.path(lockName))
	if locked, err := lock.TryLock(); err != nil {
		return fault.Other.At(fault.In(f.Dir), "cannot be locked: %w", err)
	} else if !locked {
		return fault.Other.At(fault.In(f.Dir), "another process is at work in this folder")
	}
	if f.lock != nil {
		_ = f.lock.Unlock()
	}
	f.lock = lock
	return nil
}

// checkHeld makes sure that the path still leads to the folder that is locked. If a copy of that has
// taken its place, it locks the copy.
func (f *Folder) checkHeld() error {
	if f.lock == nil {
		return fault.Other.At(fault.In(f.Dir), "is closed")
	}
	held, _ := f.lock.Stat()
	if there, err := os.Stat(f.path(lockName)); err == nil && os.SameFile(held, there) {
		return nil
	}
	if p, err := readSnapshot(f.Dir); err != nil || p.ID != f.id {
		return fault.Other.At(fault.In(f.Dir), "has been moved or replaced; put it back, or start again where it now is")
	}
	return f.takeLock()
}

// Close lets other processes have the folder.
func (f *Folder) Close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.lock != nil {
		_ = f.lock.Unlock()
		f.lock = nil
	}
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

// Checkpoints returns the folder in which training keeps those.
func (f *Folder) Checkpoints() string { return f.path(checkpointsName) }

// Restrict closes the folder to all who may not read a file that has some permissions.
func (f *Folder) Restrict(like os.FileMode) error {
	info, err := os.Stat(f.Dir)
	if err != nil {
		return err
	}
	mode := info.Mode()
	for _, who := range []os.FileMode{0o070, 0o007} {
		if like&who&0o444 == 0 {
			mode &^= who
		}
	}
	if mode == info.Mode() {
		return nil
	}
	return os.Chmod(f.Dir, mode)
}

// Check finds out whether the folder is still there to be written in.
func (f *Folder) Check() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.checkHeld()
}

// Save writes a snapshot, unless a later one has been written.
func (f *Folder) Save(p *lexicon.Project) error {
	if err := f.Check(); err != nil {
		return err
	}
	f.saving.Lock()
	defer f.saving.Unlock()
	if len(p.History) < f.savedLength {
		return nil
	}
	err := files.Write(f.path(snapshotName), func(w io.Writer) error { return json.NewEncoder(w).Encode(snapshot{saved.Format, p}) })
	if err == nil {
		f.savedLength = len(p.History)
	}
	return err
}

// SaveModel replaces the folder's model. The folder must have a snapshot already.
func (f *Folder) SaveModel(m *model.Model) error {
	content, err := m.Content()
	if err = cmp.Or(err, f.Check()); err != nil {
		return err
	}
	return files.Write(f.path(saved.ModelName), content)
}

// LoadModel returns the model in a folder. It is nil if there is none that can be used, since one can be trained again.
func LoadModel(dir string) (*model.Model, error) {
	file, err := saved.ReadModel(dir)
	if err != nil || !file.Config.Evidence {
		return nil, nil //nolint:nilerr // It is missing or damaged.
	}
	m, err := model.Open(file, "")
	if kind, _ := fault.Describe(err); kind == fault.Model {
		return nil, nil
	}
	return m, err
}

// ModelID returns that of the model at a path, or nothing if there is none that can be used.
func ModelID(path string) string {
	if path == "" {
		return ""
	}
	file, err := saved.ReadModel(path)
	if err != nil {
		return ""
	}
	held, err := model.ReadEvidence(file)
	if err != nil {
		return ""
	}
	return held.ID
}

// Changed returns when a folder's project last did.
func Changed(dir string) time.Time {
	for _, name := range []string{journalName, snapshotName, "."} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}
