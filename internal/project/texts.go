package project

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// These folders have a copy of each text, and of each source that is a dictionary or a glossed text.
const (
	textsName   = "texts" // The user may delete any.
	sourcesName = "sources"
)

func loadFolder(dir, name string) ([]texts.File, error) {
	entries, _ := os.ReadDir(filepath.Join(dir, name))
	var paths []string
	for _, entry := range entries {
		if dir != "" && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, name, entry.Name()))
		}
	}
	return texts.Load(paths...)
}

// Originals returns the dictionaries and glossed texts that a project was imported from.
func Originals(dir string, p *lexicon.Project) ([]texts.File, error) {
	originals, err := loadFolder(dir, sourcesName)
	for i, file := range originals {
		originals[i].IsSource = true
		if at := slices.IndexFunc(p.Sources, func(s lexicon.Source) bool { return s.File == filepath.Base(file.Name) }); at >= 0 {
			originals[i].Roles = p.Sources[at].Options.Roles
		}
	}
	return originals, err
}

// keepOriginals also removes the copy of a source that has since been renamed.
func (f *Folder) keepOriginals(p *lexicon.Project, sources []*importer.Imported) error {
	for _, source := range sources {
		if source.Original == nil {
			continue
		}
		if err := os.MkdirAll(f.path(sourcesName), 0o700); err != nil {
			return err
		}
		if err := files.Write(filepath.Join(f.path(sourcesName), source.File), files.Bytes(source.Original.Content)); err != nil {
			return err
		}
	}
	entries, _ := os.ReadDir(f.path(sourcesName))
	for _, entry := range entries {
		if !slices.ContainsFunc(p.Sources, func(s lexicon.Source) bool { return s.File == entry.Name() }) {
			_ = os.Remove(filepath.Join(f.path(sourcesName), entry.Name())) // If it stays, it is only more text.
		}
	}
	return nil
}

// Texts reads those of a project, with the sentences of its sources. It returns nil if there are none, or the path is no project's.
func Texts(dir string, p *lexicon.Project) (*texts.Corpus, error) {
	if dir == "" || !Exists(dir) {
		return nil, nil
	}
	originals, err := Originals(dir, p)
	if err != nil {
		return nil, err
	}
	kept, err := loadFolder(dir, textsName)
	if err != nil {
		return nil, err
	}
	return texts.Read(append(originals, kept...)...)
}

// AddTexts keeps some, unless one cannot be read, and returns all that the project then has.
func (f *Folder) AddTexts(p *lexicon.Project, given ...texts.File) (*texts.Corpus, error) {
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
	return Texts(f.Dir, p)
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
