package server

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion"
)

// Upload is a table's file.
type Upload struct {
	Name    string
	Content []byte
	Read    flexion.ReadOptions
}

// Draft reads it.
func (u *Upload) Draft() (*flexion.Draft, error) {
	return flexion.ReadDraft(u.Name, bytes.NewReader(u.Content), u.Read)
}

const folderEnding = ".flexion"

// FolderFor returns the folder in home that keeps a table, or else a new one. With no draft, it is a new one.
func FolderFor(home, name string, draft *flexion.Draft) string {
	isUnsafe := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:`, r) }
	stem := strings.Join(strings.FieldsFunc(strings.TrimSuffix(name, filepath.Ext(name)), isUnsafe), "-")
	stem = cmp.Or(strings.TrimLeft(stem, ". -"), "table")
	folder := filepath.Join(home, stem+folderEnding)
	for n := 2; ; n++ {
		if _, err := os.Lstat(folder); err != nil || draft != nil && draft.IsKeptIn(folder) {
			return folder
		}
		folder = filepath.Join(home, fmt.Sprint(stem, "-", n, folderEnding))
	}
}

func (s *Server) recentFolders() (names []string) {
	entries, _ := os.ReadDir(cmp.Or(s.options.Home, "."))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), folderEnding) && flexion.HoldsWords(filepath.Join(s.options.Home, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// upload returns the table in a request's body or, if it names none, the one that the server was given.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) (u Upload, err error) {
	query := r.URL.Query()
	switch {
	case s.options.Model != nil:
		return u, errModelAlone
	case query.Has("name"):
		u.Name = filepath.Base(query.Get("name"))
		u.Content, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxUpload))
	case s.options.Table != nil:
		u = *s.options.Table
	default:
		return u, refuse(http.StatusBadRequest, "the request names no table")
	}
	u.Read.Sheet = cmp.Or(query.Get("sheet"), u.Read.Sheet)
	u.Read.Columns = cmp.Or(query.Get("columns"), u.Read.Columns)
	u.Read.Literal = u.Read.Literal || query.Has("literal")
	u.Read.SkipBad = u.Read.SkipBad || query.Has("skip_bad")
	u.Read.Skip = slices.Concat(u.Read.Skip, query["skip"])
	u.Read.Forms = slices.Concat(u.Read.Forms, query["forms"])
	return u, err
}

// draft reads a request's table, and returns its file's name too.
func (s *Server) draft(w http.ResponseWriter, r *http.Request) (*flexion.Draft, string, error) {
	u, err := s.upload(w, r)
	if err != nil {
		return nil, "", err
	}
	draft, err := u.Draft()
	return draft, u.Name, err
}

var errModelAlone = refuse(http.StatusConflict, "this server has a model alone, and keeps no table")

// read shows how a table is read, and changes nothing.
func (s *Server) read(w http.ResponseWriter, r *http.Request) (any, error) {
	draft, _, err := s.draft(w, r)
	if err != nil {
		return nil, err
	}
	notes := []string{}
	for _, note := range draft.Notes {
		notes = append(notes, note.Word(asField))
	}
	view := draft.View()
	const shown = 8
	words := len(view.Words)
	view.Words = view.Words[:min(words, shown)]
	return map[string]any{"view": view, "words": words, "notes": notes}, nil
}

// start opens a table that has been looked at.
func (s *Server) start(w http.ResponseWriter, r *http.Request) (any, error) {
	draft, name, err := s.draft(w, r)
	if err != nil {
		return nil, err
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	folder := s.options.Folder
	if folder == "" || r.URL.Query().Has("name") {
		folder = FolderFor(s.options.Home, filepath.Base(name), draft)
	}
	return s.switchTo(folder, draft.Open)
}

type openRequest struct {
	Sample bool   `json:"sample"`
	Empty  string `json:"empty"`  // the name of a new table
	Recent string `json:"recent"` // the name of a folder
}

func (s *Server) open(_ context.Context, request openRequest) (any, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	home := s.options.Home
	switch {
	case s.options.Model != nil:
		return nil, errModelAlone
	case request.Sample:
		draft := flexion.SampleDraft()
		return s.switchTo(FolderFor(home, "sample", draft), draft.Open)
	case request.Empty != "":
		folder := FolderFor(home, request.Empty+folderEnding, nil)
		return s.switchTo(folder, flexion.EmptyDraft(strings.TrimSuffix(filepath.Base(folder), folderEnding)).Open)
	case slices.Contains(s.recentFolders(), request.Recent):
		return s.switchTo(filepath.Join(home, request.Recent), flexion.OpenWorkbench)
	}
	return nil, refuse(http.StatusBadRequest, "there is no such table to open")
}

func (s *Server) switchTo(folder string, open func(string) (*flexion.Workbench, error)) (any, error) {
	whole, err := filepath.Abs(folder)
	if err != nil || whole == s.current().folder {
		return struct{}{}, err
	}
	bench, err := open(folder)
	if err != nil {
		return nil, err
	}
	s.replaceSession(newSession(bench, folder))
	return struct{}{}, nil
}
