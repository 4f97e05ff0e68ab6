package workbench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// journal is a file with a line for each batch of edits. It only grows, so it is also their history.
type journal struct {
	path    string
	size    int64 // of its whole lines
	batches int
}

// readJournal returns the batches in a file, if there is one. A last line that was cut short was never acknowledged.
func readJournal(path string) (*journal, [][]lexicon.Edit, error) {
	j := &journal{path: path}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	var batches [][]lexicon.Edit
	for line := range bytes.Lines(content[:bytes.LastIndexByte(content, '\n')+1]) {
		var batch []lexicon.Edit
		j.batches++
		if err := json.Unmarshal(line, &batch); err != nil {
			return nil, nil, fault.Input.At(fault.At(path, j.batches), "is damaged: %w", err)
		}
		j.size += int64(len(line))
		batches = append(batches, batch)
	}
	return j, batches, nil
}

// add returns once a batch is on disk. If it fails, the journal is as it was.
func (j *journal) add(batch []lexicon.Edit) error {
	line, err := json.Marshal(batch)
	if err == nil {
		err = j.write(append(line, '\n'))
	}
	if err != nil {
		return fault.Other.At(fault.In(j.path), "the edit could not be saved: %w", files.Cause(err))
	}
	j.size += int64(len(line)) + 1
	j.batches++
	return nil
}

func (j *journal) write(line []byte) error {
	f, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteAt(line, j.size)
	if err == nil { // A longer line may have been cut short here before.
		err = cmp.Or(f.Truncate(j.size+int64(len(line))), f.Sync())
	}
	if err == nil && j.size == 0 {
		err = syncFolders(filepath.Dir(j.path), filepath.Dir(filepath.Dir(j.path)))
	}
	if err != nil {
		_ = f.Truncate(j.size)
	}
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
