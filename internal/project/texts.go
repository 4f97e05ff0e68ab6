package project

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/texts"
)

// textsName is the folder that has a copy of each text. The user may delete any.
const textsName = "texts"

// Texts reads those of a project. It returns nil if there are none, or the path is no project's.
func Texts(dir string) (*texts.Corpus, error) {
	if dir == "" || !Exists(dir) {
		return nil, nil
	}
	entries, _ := os.ReadDir(filepath.Join(dir, textsName))
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, textsName, entry.Name()))
		}
	}
	return texts.ReadPaths(paths...)
}

// AddTexts keeps some, unless one cannot be read, and returns all that the project then has.
func (f *Folder) AddTexts(given ...texts.File) (*texts.Corpus, error) {
	added, err := texts.Read(given...)
	if err == nil {
		err = f.Check()
	}
	if err == nil && added != nil {
		err = os.MkdirAll(f.path(textsName), 0o700)
	}
	for i := 0; i < len(given) && err == nil; i++ {
		err = files.Write(f.placeFor(given[i]), files.Bytes(given[i].Content))
	}
	if err != nil {
		return nil, err
	}
	return Texts(f.Dir)
}

// placeFor returns the path of a text's earlier state, or else one that is free.
func (f *Folder) placeFor(text texts.File) string {
	name := strings.TrimLeft(filepath.Base(text.Name), ".")
	path := filepath.Join(f.path(textsName), name)
	for n := 2; ; n++ {
		if earlier, err := os.ReadFile(path); !files.Exists(path) || err == nil && keepsMostLines(text.Content, earlier) {
			return path
		}
		path = filepath.Join(f.path(textsName), fmt.Sprint(n, "-", name))
	}
}

// keepsMostLines ignores numbers, so that a list is known when its counts have changed.
func keepsMostLines(now, earlier []byte) bool {
	bare := func(line []byte) string { return string(bytes.Trim(line, "0123456789 \t\r\n")) }
	lines := map[string]bool{}
	for line := range bytes.Lines(now) {
		lines[bare(line)] = true
	}
	kept, all := 0, 0
	for line := range bytes.Lines(earlier) {
		if all += len(line); lines[bare(line)] {
			kept += len(line)
		}
	}
	return 10*kept >= 9*all
}
