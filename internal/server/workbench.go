package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// session lasts while one project is open, or none.
type session struct {
	id     string
	bench  *workbench.Workbench // nil if none is open
	folder string
	ended  context.Context
	end    context.CancelFunc

	summary latest[summary]
	lexicon latest[*flexion.Lexicon]
}

// latest keeps what was last worked out from a project, for as long as that stays the same.
type latest[T any] struct {
	mutex sync.Mutex
	of    *lexicon.Project
	value T
}

func (l *latest[T]) get(p *lexicon.Project, workOut func() T) T {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.of != p {
		l.of = p
		l.value = workOut()
	}
	return l.value
}

func newSession(bench *workbench.Workbench, folder string) *session {
	s := &session{id: rand.Text(), bench: bench}
	if bench != nil {
		s.folder, _ = filepath.Abs(folder)
	}
	s.ended, s.end = context.WithCancel(context.Background())
	return s
}

// view returns what has changed since a version. If nothing has, it waits until something does or the context ends.
func (s *session) view(ctx context.Context, since int) *view {
	state, changed := s.bench.State()
	if state.Version == since {
		select {
		case <-changed:
		case <-ctx.Done():
		}
		state, _ = s.bench.State()
	}
	return newView(state, since, s.summary.get(state.Project, func() summary { return summarise(state.Project) }))
}

func (s *session) words() *flexion.Lexicon {
	state, _ := s.bench.State()
	return s.lexicon.get(state.Project, (*flexion.Workbench)(s.bench).Lexicon)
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
	Session   string   `json:"session"`
	Folder    string   `json:"folder,omitempty"`
	View      *view    `json:"view,omitempty"`      // of the project that is open
	Given     string   `json:"given,omitempty"`     // the name of a file that waits to be looked at
	Recent    []recent `json:"recent,omitempty"`    // projects to carry on in
	Model     []string `json:"model,omitempty"`     // the columns of a model that is served alone
	Languages []string `json:"languages,omitempty"` // of that model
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
		answer.View = session.view(ctx, since)
	case isKnown:
		<-ctx.Done()
	case s.options.Table != nil:
		answer.Given = s.options.Table.File.Name
	}
	if s.options.Model != nil {
		answer.Model = s.options.Model.Layout()
		answer.Languages = s.options.Model.Languages()
	} else if !isKnown && session.bench == nil {
		answer.Recent = s.recentProjects()
	}
	return answer, nil
}

// benchOf returns the open workbench, if it has the project that a page takes it for.
func (s *Server) benchOf(id string) (*session, error) {
	session := s.current()
	if session.bench != nil {
		if state, _ := session.bench.State(); state.Project.ID == id {
			return session, nil
		}
	}
	return nil, refuse(http.StatusServiceUnavailable, "The server does not have this table open.")
}

type editRequest struct {
	Project string         `json:"project"`
	ID      string         `json:"id"`
	Edits   []lexicon.Edit `json:"edits"`
}

// edit answers with the edits that it refused, and a version that has the others. If it fails, it has
// made none, and they can be sent again.
func (s *Server) edit(_ context.Context, request editRequest) (any, error) {
	session, err := s.benchOf(request.Project)
	if err = cmp.Or(err, checkCount("edits", len(request.Edits))); err != nil {
		return nil, err
	}
	refused, err := session.bench.Edit(project.Batch{ID: request.ID, Edits: request.Edits})
	if err != nil {
		return nil, refusal{http.StatusInternalServerError, err}
	}
	state, _ := session.bench.State()
	return map[string]any{"session": session.id, "version": state.Version, "refused": orEmpty(refused)}, nil
}

type explainRequest struct {
	Project string `json:"project"`
	lexicon.Place
}

type explanation struct {
	Candidates []candidate `json:"candidates"`
	From       string      `json:"from,omitempty"`
	FromTags   string      `json:"from_tags,omitempty"`
	LikeLemma  string      `json:"like_lemma,omitempty"`
	LikeFrom   string      `json:"like_from,omitempty"`
	LikeForm   string      `json:"like_form,omitempty"`
	Seen       int         `json:"seen,omitempty"`
	Context    string      `json:"context,omitempty"`
}

func (s *Server) explain(ctx context.Context, request explainRequest) (any, error) {
	session, err := s.benchOf(request.Project)
	if err != nil {
		return nil, err
	}
	g, err := (*flexion.Workbench)(session.bench).Explain(ctx, request.Word, request.Column)
	if g == nil {
		return explanation{Candidates: []candidate{}}, err
	}
	best := flexion.Candidate{Form: g.Form, Probability: g.Confidence}
	return explanation{candidatesOf(slices.Insert(g.RunnersUp, 0, best)), g.From, g.FromTags, g.LikeLemma, g.LikeFrom, g.LikeForm, g.Seen, g.Context}, nil
}
