package server

import (
	"bytes"
	"cmp"
	"context"
	"net/http"

	"golang.org/x/text/language"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/annotate"
	"github.com/flexion/flexion/pipeline/texts"
)

type textsRequest struct {
	Project string `json:"project"`
	Form    string `json:"form"`
}

// annotator returns one for the texts of the open project, or nil if it has none.
func (s *Server) annotator(ctx context.Context, id string) (*annotate.Annotator, error) {
	session, err := s.benchOf(id)
	if err != nil {
		return nil, err
	}
	state, _ := session.bench.State()
	if state.Corpus == nil {
		return nil, nil
	}
	return session.bench.Lazy().Annotator(ctx, language.Und, nil)
}

func (s *Server) coverage(ctx context.Context, request textsRequest) (any, error) {
	a, err := s.annotator(ctx, request.Project)
	if a == nil {
		return annotate.Coverage{Proposals: []*annotate.Proposal{}}, err
	}
	return a.Coverage()
}

func (s *Server) concordance(ctx context.Context, request textsRequest) (any, error) {
	const most = 200
	a, err := s.annotator(ctx, request.Project)
	if a == nil {
		return []texts.Hit{}, err
	}
	return orEmpty(a.Corpus.Concordance(a.Corpus.Words(a.Listed.Forms()), request.Form, most)), nil
}

func (s *Server) imprint(_ http.ResponseWriter, r *http.Request) (any, error) {
	session, err := s.benchOf(r.FormValue("project"))
	if err != nil {
		return nil, err
	}
	return project.ReadImprint(session.folder)
}

// describe sends JSON, unless the request names another format.
func (s *Server) describe(w http.ResponseWriter, r *http.Request) (any, error) {
	lexicon, err := s.lexicon()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	options := flexion.DescribeOptions{Format: cmp.Or(r.FormValue("format"), "json"), AttestedOnly: r.Form.Has("attested_only")}
	if err := lexicon.Describe(r.Context(), &out, options); err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", map[string]string{"json": "application/json", "html": "text/html", "text": "text/plain"}[options.Format]+"; charset=utf-8")
	_, _ = w.Write(out.Bytes()) // The client may have left.
	return nil, nil
}
