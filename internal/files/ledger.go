package files

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ledger is the path of a folder that lists, with their hashes, the files that Flexion wrote there.
// A file that is not listed, or has been changed since, is the user's.
type Ledger string

const ledgerName = ".written"

func (l Ledger) path(name string) string { return filepath.Join(string(l), name) }

// Exists reports whether the folder has the list.
func (l Ledger) Exists() bool { return Exists(l.path(ledgerName)) }

func (l Ledger) entries() []string {
	text, _ := os.ReadFile(l.path(ledgerName))
	return slices.Collect(strings.Lines(string(text)))
}

// An entry is a line as sha256sum writes it.
func entry(hash, name string) string { return hash + "  " + name + "\n" }

// Lists reports whether the folder's file of that name is as Flexion wrote it.
func (l Ledger) Lists(name string) bool {
	hash, err := Hash(l.path(name))
	return err == nil && slices.Contains(l.entries(), entry(hash, name))
}

// Announce lists files, by name and hash, before they are put in place. The files that they will
// replace stay listed, so the ledger is true wherever the process may die.
func (l Ledger) Announce(hashes map[string]string) error {
	var entries []string
	for _, line := range l.entries() {
		if _, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  "); Exists(l.path(name)) && (hashes[name] == "" || l.holds(name, line)) {
			entries = append(entries, line)
		}
	}
	for name, hash := range hashes {
		entries = append(entries, entry(hash, name))
	}
	slices.Sort(entries)
	return Write(l.path(ledgerName), Bytes([]byte(strings.Join(slices.Compact(entries), ""))))
}

func (l Ledger) holds(name, line string) bool {
	hash, err := Hash(l.path(name))
	return err == nil && line == entry(hash, name)
}

// Write lists a file and writes it.
func (l Ledger) Write(name string, content []byte) error { return l.WriteFor(name, content, 0o666) }

// WriteFor is Write for a file that is to have no more than some permissions.
func (l Ledger) WriteFor(name string, content []byte, permissions os.FileMode) error {
	if err := l.Announce(map[string]string{name: fmt.Sprintf("%x", sha256.Sum256(content))}); err != nil {
		return err
	}
	return WriteFor(l.path(name), Bytes(content), permissions)
}

// Adopt lists a file as it is now.
func (l Ledger) Adopt(name string) error {
	hash, err := Hash(l.path(name))
	if err != nil || l.Lists(name) {
		return err
	}
	return l.Announce(map[string]string{name: hash})
}

// Knows reports whether Flexion has written a file of that name there, whatever it holds now.
func (l Ledger) Knows(name string) bool {
	return slices.ContainsFunc(l.entries(), func(line string) bool { return strings.HasSuffix(line, "  "+name+"\n") })
}
