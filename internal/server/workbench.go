package server

import (
	"context"
	"crypto/rand"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/flexion/flexion"
)

// session lasts while one table is open, or none.
type session struct {
	id     string
	bench  *flexion.Workbench // nil if none is open
	folder string
	ended  context.Context
	end    context.CancelFunc
}

func newSession(bench *flexion.Workbench, folder string) *session {
	s := &session{id: rand.Text(), bench: bench}
	if bench != nil {
		s.folder, _ = filepath.Abs(folder)
	}
	s.ended, s.end = context.WithCancel(context.Background())
	return s
}

func (s *Server) current() *session {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.session
}

func (s *Server) replaceSession(next *session) {
	s.mutex.Lock()
	last := s.session
	s.session = next
	s.mutex.Unlock()
	last.end()
	if last.bench != nil {
		last.bench.Close()
	}
}

// state is all that the page shows.
type state struct {
	Session   string        `json:"session"`
	Folder    string        `json:"folder,omitempty"`
	View      *flexion.View `json:"view,omitempty"`      // of the table that is open
	Given     string        `json:"given,omitempty"`     // the name of a table that waits to be looked at
	Recent    []string      `json:"recent,omitempty"`    // folders to carry on in
	Model     []string      `json:"model,omitempty"`     // the columns of a model that is served alone
	Languages []string      `json:"languages,omitempty"` // of that model
}

// view sends what has changed since a version of a session, as soon as anything has.
func (s *Server) view(_ http.ResponseWriter, r *http.Request) (any, error) {
	const patience = 20 * time.Second // Proxies drop a connection that is silent for long.
	session := s.current()
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	defer context.AfterFunc(session.ended, cancel)()

	since, _ := strconv.Atoi(r.FormValue("since"))
	isKnown := r.FormValue("session") == session.id
	if !isKnown {
		since = 0
	}
	answer := state{Session: session.id, Folder: session.folder}
	switch {
	case session.bench != nil:
		answer.View = session.bench.View(ctx, since)
	case isKnown:
		<-ctx.Done()
	case s.options.Table != nil:
		answer.Given = s.options.Table.Name
	}
	if s.options.Model != nil {
		answer.Model = s.options.Model.Layout()
		answer.Languages = s.options.Model.Languages()
	} else if !isKnown {
		answer.Recent = s.recentFolders()
	}
	return answer, nil
}

// benchIn returns the open workbench, if it is the one that a page takes it for.
func (s *Server) benchIn(folder string) (*flexion.Workbench, error) {
	session := s.current()
	if session.bench == nil || session.folder != folder {
		return nil, refuse(http.StatusConflict, "that table is no longer the one that is open")
	}
	return session.bench, nil
}

type editRequest struct {
	Folder string         `json:"folder"`
	Edits  []flexion.Edit `json:"edits"`
}

func (s *Server) edit(_ context.Context, request editRequest) (any, error) {
	bench, err := s.benchIn(request.Folder)
	if err != nil {
		return nil, err
	}
	if err := checkCount("edits", len(request.Edits)); err != nil {
		return nil, err
	}
	if err := bench.Apply(request.Edits...); err != nil {
		return nil, err
	}
	return map[string]int{"version": bench.Version()}, nil
}

type explainRequest struct {
	Folder string `json:"folder"`
	Word   int    `json:"word"`
	Column int    `json:"column"`
}

type explanation struct {
	Candidates []candidate `json:"candidates"`
	From       string      `json:"from,omitempty"`
	FromTags   string      `json:"from_tags,omitempty"`
	LikeLemma  string      `json:"like_lemma,omitempty"`
	LikeForm   string      `json:"like_form,omitempty"`
}

func (s *Server) explain(ctx context.Context, request explainRequest) (any, error) {
	bench, err := s.benchIn(request.Folder)
	if err != nil {
		return nil, err
	}
	g, err := bench.Explain(ctx, request.Word, request.Column)
	if g == nil {
		return explanation{Candidates: []candidate{}}, err
	}
	best := flexion.Candidate{Form: g.Form, Probability: g.Confidence}
	return explanation{candidatesOf(slices.Insert(g.RunnersUp, 0, best)), g.From, g.FromTags, g.LikeLemma, g.LikeForm}, nil
}
