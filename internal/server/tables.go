package server

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// recent is a project in the server's home.
type recent struct {
	Folder  string    `json:"folder"`
	Project string    `json:"project"` // its ID; empty if it cannot be read
	Name    string    `json:"name"`
	Changed time.Time `json:"changed"`
	Words   int       `json:"words"`
	Edits   int       `json:"edits"`
}

func (s *Server) home() string { return cmp.Or(s.options.Home, ".") }

func (s *Server) recentFolders() (names []string) {
	entries, _ := os.ReadDir(s.home())
	for _, entry := range entries {
		if dir := filepath.Join(s.home(), entry.Name()); strings.HasSuffix(dir, project.FolderEnding) && project.Exists(dir) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// recentProjects lists them, the last to change first.
func (s *Server) recentProjects() []recent {
	all := []recent{}
	for _, name := range s.recentFolders() {
		dir := filepath.Join(s.home(), name)
		next := recent{Folder: name, Name: name, Changed: project.Changed(dir)}
		if p, err := project.Read(dir); err == nil {
			imprint, _ := project.ReadImprint(dir) // Without it, the name serves.
			next.Project, next.Name = p.ID, cmp.Or(imprint.Title, p.Name)
			next.Words, next.Edits = len(slices.Collect(p.Present())), len(p.History)-1
		}
		all = append(all, next)
	}
	slices.SortStableFunc(all, func(a, b recent) int { return b.Changed.Compare(a.Changed) })
	return all
}

func (s *Server) listRecent(http.ResponseWriter, *http.Request) (any, error) {
	return s.recentProjects(), nil
}

var errModelAlone = refuse(http.StatusConflict, "this server has a model alone, and keeps no table")

// take reads the file in a request's body or, if it names none, the one that the server was given.
func (s *Server) take(w http.ResponseWriter, r *http.Request) (_ *project.Intake, err error) {
	query := r.URL.Query()
	var request project.Request
	switch {
	case s.options.Model != nil:
		return nil, errModelAlone
	case query.Has("name"):
		request = project.Request{File: importer.File{Name: filepath.Base(query.Get("name"))}, Home: s.home()}
		request.File.Content, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxUpload))
	case s.options.Table != nil:
		request = *s.options.Table
	default:
		err = refuse(http.StatusBadRequest, "the request names no table")
	}
	if err != nil {
		return nil, err
	}
	if open := s.current().folder; query.Has("here") && open != "" {
		request.Dir, request.Home = open, ""
	}
	if query.Has("exact") {
		request.Exact = true
		request.Options = lexicon.ReadOptions{
			Sheet: query.Get("sheet"), Columns: query.Get("columns"), Literal: query.Has("literal"), SkipBad: query.Has("skip_bad"),
			Skip: query["skip"], Forms: query["forms"],
		}
		for _, pair := range query["role"] {
			if request.Options.Roles == nil {
				request.Options.Roles = map[string]string{}
			}
			name, role, _ := strings.CutLast(pair, "=")
			request.Options.Roles[name] = role
		}
	}
	in, err := project.Take(request)
	if err != nil {
		return nil, unreadFile{err, importer.Glance(request.File, request.Options)}
	}
	return in, nil
}

// unreadFile is an error that comes with the file's columns, so that the user can say what they hold.
type unreadFile struct {
	error
	fields []dictionary.Field
}

func (u unreadFile) Unwrap() error { return u.error }

// preview is how a file is read, and what it would change in its project.
type preview struct {
	View    *view               `json:"view"` // of its first words
	Words   int                 `json:"words"`
	Notes   []string            `json:"notes"`
	Options lexicon.ReadOptions `json:"options"`
	Fields  []dictionary.Field  `json:"fields"`
	Roles   []string            `json:"roles"` // that a field can be given
	// Into names the project that it would be merged into, if there is one.
	Into      string   `json:"into,omitempty"`
	Added     []string `json:"added"`
	Changed   []string `json:"changed"`
	Removed   []string `json:"removed"`
	Headings  []string `json:"headings"`
	Conflicts []string `json:"conflicts"`
}

// read changes nothing.
func (s *Server) read(w http.ResponseWriter, r *http.Request) (any, error) {
	in, err := s.take(w, r)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	merges, err := in.Preview()
	if err != nil {
		return nil, err
	}
	first := in.Sources[0]
	alone := &lexicon.Project{Table: first.Table, Sources: []lexicon.Source{first.Source}}
	alone.Index()
	answer := preview{View: newView(workbench.State{Project: alone}, 0, summarise(alone)), Words: len(alone.Words), Options: first.Options}
	answer.Fields, answer.Roles = first.Fields, first.Roles
	const shown = 8
	if first.Original != nil { // A dictionary may begin with its affixes.
		slices.SortStableFunc(answer.View.Words, func(a, b viewWord) int { return min(len(b.Cells), 1) - min(len(a.Cells), 1) })
	}
	answer.View.Words = answer.View.Words[:min(answer.Words, shown)]
	for _, source := range in.Sources {
		for _, note := range source.Notes {
			answer.Notes = append(answer.Notes, note.Word(asField))
		}
	}
	if in.Kept() == nil {
		return answer, nil
	}
	answer.Into = filepath.Base(in.Dir)
	for _, merge := range merges {
		answer.Added = append(answer.Added, merge.Added...)
		answer.Changed = append(answer.Changed, merge.Changed...)
		answer.Removed = append(answer.Removed, merge.Removed...)
		answer.Headings = append(answer.Headings, merge.Headings...)
		for _, conflict := range merge.Conflicts {
			answer.Conflicts = append(answer.Conflicts, merge.Project.Describe(conflict))
		}
	}
	return answer, nil
}

// start opens a file that has been looked at.
func (s *Server) start(w http.ResponseWriter, r *http.Request) (any, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	in, err := s.take(w, r)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if r.URL.Query().Has("name") {
		return s.switchTo(in.Dir, in)
	}
	return s.switchTo(in.Dir, in, s.options.Table.Texts...)
}

// addText keeps the file in a request's body as one of a project's texts.
func (s *Server) addText(w http.ResponseWriter, r *http.Request) (any, error) {
	session, err := s.benchOf(r.URL.Query().Get("project"))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxUpload))
	if err != nil {
		return nil, err
	}
	return struct{}{}, session.bench.AddTexts(texts.File{Name: cmp.Or(r.URL.Query().Get("name"), "text"), Content: content})
}

type openRequest struct {
	Sample bool   `json:"sample"`
	Empty  string `json:"empty"`  // the name of a new table
	Recent string `json:"recent"` // the name of a folder
}

func (s *Server) open(_ context.Context, request openRequest) (any, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	const private = 0o600
	switch {
	case s.options.Model != nil:
		return nil, errModelAlone
	case request.Sample:
		dir := s.firstFolder("sample", func(p *lexicon.Project) bool {
			return p.Name == "sample" && len(p.Sources) > 0 && len(p.Sources[0].Table.Words) > 0
		})
		return s.switchTo(dir, project.Of(dir, importer.Sample(), private))
	case request.Empty != "":
		dir := s.firstFolder(request.Empty, func(*lexicon.Project) bool { return false })
		return s.switchTo(dir, project.Of(dir, importer.Empty(strings.TrimSuffix(filepath.Base(dir), project.FolderEnding)), private))
	case slices.Contains(s.recentFolders(), request.Recent):
		return s.switchTo(filepath.Join(s.home(), request.Recent), nil)
	}
	return nil, refuse(http.StatusBadRequest, "there is no such table to open")
}

// firstFolder returns the first for a name that is free, or whose project passes a test.
func (s *Server) firstFolder(name string, wanted func(*lexicon.Project) bool) (dir string) {
	for dir = range project.Folders(s.home(), name+project.FolderEnding) {
		if p, err := project.Read(dir); !files.Exists(dir) || err == nil && wanted(p) {
			break
		}
	}
	return dir
}

// switchTo opens a folder, unless it is open, and merges an intake into it, unless that is nil.
func (s *Server) switchTo(dir string, in *project.Intake, given ...texts.File) (any, error) {
	if session := s.current(); session.bench != nil && files.Same(dir, session.folder) && session.bench.IsHeld() {
		if in == nil {
			return struct{}{}, nil
		}
		return struct{}{}, cmp.Or(session.bench.Import(in), session.bench.AddTexts(given...))
	} else if session.bench != nil && !session.bench.IsHeld() { // Its folder was moved, and may be this one.
		s.replaceSession(newSession(nil, ""))
	}
	bench, err := workbench.Open(workbench.Options{Dir: dir, Intake: in, Texts: given, Trainer: s.options.Trainer})
	if err != nil {
		return nil, err
	}
	s.replaceSession(newSession(bench, dir))
	return struct{}{}, nil
}
