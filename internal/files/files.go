// Package files reads and writes whole files, with errors that begin with the path. A write is all
// or nothing, and can be held to replace only what Flexion itself wrote.
package files

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/flexion/flexion/internal/fault"
)

// Cause drops the operation and the path from a file error, for a message that names the file itself.
func Cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}

// Open opens a file for reading.
func Open(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fault.Input.At(fault.In(path), "%w", Cause(err))
	}
	return f, nil
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Hash returns a file's SHA-256, in hexadecimal.
func Hash(path string) (string, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// Content writes what a file is to hold.
type Content func(io.Writer) error

// Bytes returns a content that is at hand.
func Bytes(content []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// JSON returns a value as content that people can read too.
func JSON(value any) Content {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
}

// ReadJSON reads a file of [JSON].
func ReadJSON(path string, value any) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := json.NewDecoder(f).Decode(value); err != nil {
		return fault.Input.At(fault.In(path), "is damaged: %w", err)
	}
	return nil
}

func failed(path string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Other.At(fault.In(path), "%w", Cause(err))
}

// begin writes a content beside its path. The caller cleans the result up.
func begin(path string, content Content, permissions os.FileMode) (*renameio.PendingFile, error) {
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(permissions))
	if err != nil {
		return nil, failed(path, err)
	}
	err = content(pending)
	if err == nil {
		err = pending.Sync() // Some file systems tell only now that they are full.
	}
	if err != nil {
		_ = pending.Cleanup()
		return nil, failed(path, err)
	}
	return pending, nil
}

// Write replaces the file at path, or leaves it as it was.
func Write(path string, content Content) error { return WriteFor(path, content, 0o666) }

// WriteFor is Write for a file that is to have no more than some permissions.
func WriteFor(path string, content Content, permissions os.FileMode) error {
	pending, err := begin(path, content, permissions)
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	return failed(path, pending.CloseAtomicallyReplace())
}

// CheckWritable finds out, before long work, whether there is room and leave to write that many bytes at path.
func CheckWritable(path string, size int64) error {
	pending, err := begin(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, size))
		return err
	}, 0o600)
	if err != nil {
		return err
	}
	return pending.Cleanup()
}

// WriteNew writes all of some files into a folder that has none of them, or else none.
func WriteNew(dir string, contents map[string]Content) (err error) {
	names := slices.Sorted(maps.Keys(contents))
	for _, name := range names {
		if path := filepath.Join(dir, name); Exists(path) {
			return fault.Occupied.At(fault.In(path), "exists already; choose another %v", fault.Option("out"))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var ready []*renameio.PendingFile
	defer func() {
		for _, pending := range ready {
			_ = pending.Cleanup()
		}
	}()
	for _, name := range names {
		pending, err := begin(filepath.Join(dir, name), contents[name], 0o666)
		if err != nil {
			return err
		}
		ready = append(ready, pending)
	}
	for i, pending := range ready {
		if err := pending.CloseAtomicallyReplace(); err != nil {
			for _, name := range names[:i] {
				_ = os.Remove(filepath.Join(dir, name))
			}
			return failed(filepath.Join(dir, names[i]), err)
		}
	}
	return nil
}
