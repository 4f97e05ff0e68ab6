// Package server serves the workbench's page, and a JSON API over a model.
package server

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/describe"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

// Limits on a request.
const (
	MaxRows   = 10_000   // or words, or edits
	MaxBody   = 4 << 20  // bytes of JSON
	MaxUpload = 32 << 20 // bytes of a table
)

// Options say what to serve. With none of Model, Workbench and Table, the page asks for a table.
type Options struct {
	// Model is served by the API alone, and nothing is written. ModelPath is where its words are.
	Model     *flexion.Model
	ModelPath string

	// Workbench is open on Folder. The server closes it.
	Workbench *workbench.Workbench
	Folder    string
	// Table waits for the user to see how it was read.
	Table *project.Request
	// Home is where tables get their folders.
	Home string
	// Trainer is that of the workbenches that the server opens, if it is not the usual one.
	Trainer guess.Trainer

	// Token, if set, must come with every request but those for the page's own files.
	Token string
}

// Server is an [http.Handler].
type Server struct {
	http.Handler
	options Options
	turns   chan struct{} // one for each request that is computing, which keeps memory flat
	words   func() (*flexion.Lexicon, error)
	stop    context.CancelFunc

	opening sync.Mutex // held while one table takes another's place
	mutex   sync.Mutex
	session *session
}

// New returns a server, which the caller closes.
func New(o Options) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{options: o, turns: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), stop: stop}
	s.words = sync.OnceValues(func() (*flexion.Lexicon, error) { return flexion.OpenLexicon(ctx, o.ModelPath) })
	s.session = newSession(o.Workbench, o.Folder)

	api := http.NewServeMux()
	api.Handle("POST /api/predict", withJSON(s, s.predict))
	api.Handle("POST /api/score", withJSON(s, s.score))
	api.Handle("POST /api/paradigm", withJSON(s, s.paradigm))
	api.Handle("POST /api/analyze", withJSON(s, s.analyze))
	api.Handle("POST /api/annotate", withJSON(s, s.annotate))
	api.Handle("GET /api/export", handler(s.export))
	api.Handle("GET /api/describe", handler(s.describe))
	api.Handle("GET /api/workbench/imprint", handler(s.imprint))
	api.Handle("POST /api/workbench/coverage", withJSON(s, s.coverage))
	api.Handle("POST /api/workbench/concordance", withJSON(s, s.concordance))
	api.Handle("GET /api/workbench", handler(s.view))
	api.Handle("GET /api/workbench/recent", handler(s.listRecent))
	api.Handle("POST /api/workbench/read", handler(s.read))
	api.Handle("POST /api/workbench/start", handler(s.start))
	api.Handle("POST /api/workbench/texts", handler(s.addText))
	api.Handle("POST /api/workbench/open", withJSON(nil, s.open))
	api.Handle("POST /api/workbench/edits", withJSON(nil, s.edit))
	api.Handle("POST /api/workbench/explain", withJSON(nil, s.explain))

	own, _ := fs.Sub(pageFiles, "page")
	all := http.NewServeMux()
	all.Handle("/api/", s.guardAPI(api))
	all.Handle("/describe.css", http.FileServerFS(describe.Files))
	all.Handle("/", http.FileServerFS(own))
	s.Handler = s.guard(all)
	return s
}

// Serve answers on a listener until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	const grace = 2 * time.Second
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_ = server.Shutdown(patience) // A browser may hold a connection that it never uses.
	return server.Close()
}

// Close closes the workbench, if one is open.
func (s *Server) Close() {
	s.stop()
	s.opening.Lock()
	defer s.opening.Unlock()
	s.replaceSession(newSession(nil, ""))
}

// refusal is an error with an HTTP status of its own.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// handler answers with JSON, unless it returns nothing and has answered by itself.
type handler func(http.ResponseWriter, *http.Request) (any, error)

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := h(w, r)
	if err != nil {
		fail(w, err)
	} else if answer != nil {
		reply(w, http.StatusOK, answer)
	}
}

func reply(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // The client may have left.
}

var statuses = map[fault.Kind]int{
	fault.Setting:  http.StatusBadRequest,
	fault.Input:    http.StatusBadRequest,
	fault.Occupied: http.StatusConflict,
	fault.Model:    http.StatusUnprocessableEntity,
}

func fail(w http.ResponseWriter, err error) {
	kind, _ := fault.Describe(err)
	status, message := cmp.Or(statuses[kind], http.StatusInternalServerError), fault.Word(err, asField)
	if own, ok := errors.AsType[refusal](err); ok {
		status = own.status
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status = http.StatusRequestEntityTooLarge
		message = fmt.Sprintf("the request is larger than the limit of %d MB", tooLarge.Limit>>20)
	}
	answer := map[string]any{"error": message}
	if unread, ok := errors.AsType[unreadFile](err); ok {
		answer["fields"], answer["roles"] = unread.fields, dataset.Roles
	}
	reply(w, status, answer)
}

// asField names an option as requests and the page's form do.
func asField(option string) string { return `"` + strings.ReplaceAll(option, "-", "_") + `"` }

// withJSON reads a request for f. With a server, the request then waits for one of its turns.
func withJSON[Request any](s *Server, f func(context.Context, Request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) (any, error) {
		var request Request
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, MaxBody))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			return nil, refuse(http.StatusBadRequest, "the request is not the JSON that was expected: %w", err)
		}
		if s != nil {
			select {
			case s.turns <- struct{}{}:
				defer func() { <-s.turns }()
			case <-r.Context().Done():
				return nil, r.Context().Err()
			}
		}
		return f(r.Context(), request)
	}
}

// Unwrap lets a refusal's cause be found.
func (r refusal) Unwrap() error { return r.error }

func checkCount(what string, count int) error {
	if count > MaxRows {
		return refuse(http.StatusRequestEntityTooLarge, "the request has %d %s; the limit is %d", count, what, MaxRows)
	}
	return nil
}
