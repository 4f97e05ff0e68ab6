package server

import (
	"cmp"
	"context"
	"maps"
	"math"
	"mime"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/export"
)

var errNoTable = refuse(http.StatusUnprocessableEntity, "no table is open yet")

func (s *Server) withModel(language string, f func(*flexion.Model) error) error {
	inLanguage := func(m *flexion.Model) error {
		m, err := m.In(language)
		if err != nil {
			return err
		}
		return f(m)
	}
	if s.options.Model != nil {
		return inLanguage(s.options.Model)
	}
	if bench := s.current().bench; bench != nil {
		return (*flexion.Workbench)(bench).WithModel(inLanguage)
	}
	return errNoTable
}

func (s *Server) lexicon() (*flexion.Lexicon, error) {
	if s.options.Model != nil {
		return s.words()
	}
	if session := s.current(); session.bench != nil {
		return session.words(), nil
	}
	return nil, errNoTable
}

// row is [flexion.Row] under the API's names.
type row struct {
	Lemma      string `json:"lemma"`
	SourceTags string `json:"source_tags"`
	Tags       string `json:"tags"`
	Form       string `json:"form"`
}

func rowsOf(given []row) ([]flexion.Row, error) {
	rows := make([]flexion.Row, len(given))
	for i, r := range given {
		rows[i] = flexion.Row(r)
	}
	return rows, checkCount("rows", len(rows))
}

// search holds a request's options for a prediction.
type search struct {
	Beam  int `json:"beam"`
	NBest int `json:"nbest"`
}

// predictOptions gives a request one thread if there are enough others, since whole requests make better batches than their parts.
func (s *Server) predictOptions(asked search) flexion.PredictOptions {
	options := flexion.PredictOptions{Beam: asked.Beam, NBest: asked.NBest}
	if len(s.turns) > runtime.GOMAXPROCS(0) {
		options.Threads = 1
	}
	return options
}

type candidate struct {
	Form        string  `json:"form"`
	Probability float64 `json:"probability"`
}

type prediction struct {
	Tags             string      `json:"tags,omitempty"` // only in a paradigm
	Candidates       []candidate `json:"candidates"`
	Attested         bool        `json:"attested,omitempty"`
	UnknownTags      []string    `json:"unknown_tags,omitempty"`
	UncoveredLetters []string    `json:"uncovered_letters,omitempty"`
}

func candidatesOf(found []flexion.Candidate) []candidate {
	candidates := make([]candidate, len(found))
	for i, c := range found {
		candidates[i] = candidate(c)
	}
	return candidates
}

func predictionOf(tags string, p flexion.Prediction) prediction {
	return prediction{tags, candidatesOf(p.Candidates), p.Attested, p.UnknownTags, p.UncoveredLetters}
}

type predictRequest struct {
	Language string `json:"language"`
	Rows     []row  `json:"rows"`
	search
}

func (s *Server) predict(ctx context.Context, request predictRequest) (any, error) {
	rows, err := rowsOf(request.Rows)
	if err != nil {
		return nil, err
	}
	predictions := []prediction{}
	err = s.withModel(request.Language, func(m *flexion.Model) error {
		found, err := m.Predict(ctx, rows, s.predictOptions(request.search))
		for _, p := range found {
			predictions = append(predictions, predictionOf("", p))
		}
		return err
	})
	return map[string]any{"predictions": predictions}, err
}

type scoreRequest struct {
	Language string `json:"language"`
	Rows     []row  `json:"rows"`
}

func (s *Server) score(ctx context.Context, request scoreRequest) (any, error) {
	rows, err := rowsOf(request.Rows)
	if err != nil {
		return nil, err
	}
	scores := make([]*float64, len(rows)) // JSON has null, and no infinity.
	err = s.withModel(request.Language, func(m *flexion.Model) error {
		found, err := m.Score(ctx, rows, flexion.ScoreOptions{})
		for i, score := range found {
			if !math.IsInf(score, 0) {
				scores[i] = &score
			}
		}
		return err
	})
	return map[string]any{"log_probabilities": scores}, err
}

type paradigmRequest struct {
	Language   string `json:"language"`
	Lemma      string `json:"lemma"`
	SourceTags string `json:"source_tags"`
	Tags       string `json:"tags"`
	search
}

func (s *Server) paradigm(ctx context.Context, request paradigmRequest) (any, error) {
	var cells []prediction
	err := s.withModel(request.Language, func(m *flexion.Model) error {
		found, err := m.Paradigm(ctx, flexion.Row{Lemma: request.Lemma, SourceTags: request.SourceTags, Tags: request.Tags}, s.predictOptions(request.search))
		for _, cell := range found {
			cells = append(cells, predictionOf(cell.Tags, cell.Prediction))
		}
		return err
	})
	return map[string]any{"cells": cells}, err
}

type analyzeRequest struct {
	Words    []string `json:"words"`
	Language string   `json:"language"`
	Guess    bool     `json:"guess"`
	NBest    int      `json:"nbest"`
}

func (s *Server) analyze(ctx context.Context, request analyzeRequest) (any, error) {
	if err := checkCount("words", len(request.Words)); err != nil {
		return nil, err
	}
	lexicon, err := s.lexicon()
	if err != nil {
		return nil, err
	}
	readings, err := lexicon.AnalyzeAll(ctx, request.Words, flexion.AnalyzeOptions{Language: request.Language, Guess: request.Guess, NBest: request.NBest})
	return map[string]any{"readings": readings}, err
}

type annotateRequest struct {
	Text       string `json:"text"`
	Language   string `json:"language"`
	ListedOnly bool   `json:"listed_only"`
}

func (s *Server) annotate(ctx context.Context, request annotateRequest) (any, error) {
	lexicon, err := s.lexicon()
	if err != nil {
		return nil, err
	}
	sentences := [][]flexion.Token{}
	options := flexion.AnnotateOptions{Language: request.Language, ListedOnly: request.ListedOnly}
	err = lexicon.Annotate(ctx, strings.NewReader(request.Text), options, func(sentence []flexion.Token) error {
		sentences = append(sentences, sentence)
		return nil
	})
	return map[string]any{"sentences": sentences}, err
}

// export sends an export's one file, or a ZIP archive of its several.
func (s *Server) export(w http.ResponseWriter, r *http.Request) (any, error) {
	options := flexion.ExportOptions{Format: r.FormValue("format"), Language: r.FormValue("language")}
	options.Details, options.Title, options.Credits = r.Form["details"], r.FormValue("title"), r.FormValue("credits")
	if r.Form.Has("label") {
		options.Labels = map[string]string{}
	}
	for _, pair := range r.Form["label"] {
		if tag, label, paired := strings.CutLast(pair, "="); paired {
			options.Labels[strings.TrimSpace(tag)] = strings.TrimSpace(label)
		} else if pair != "" {
			return nil, refuse(http.StatusBadRequest, "the label %q is not of the form tag = label", pair)
		}
	}
	if text := r.FormValue("min_confidence"); text != "" {
		least, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, refuse(http.StatusBadRequest, "min_confidence is not a number")
		}
		options.MinConfidence = cmp.Or(least, -1) // As on the command line, 0 leaves out nothing.
	}
	lexicon, err := s.lexicon()
	if err != nil {
		return nil, err
	}
	files, err := lexicon.ExportFiles(options)
	if err != nil {
		return nil, err
	}
	attach := func(name string) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	}
	names := slices.Sorted(maps.Keys(files))
	if len(names) == 1 {
		attach(names[0])
		_, _ = w.Write(files[names[0]])
		return nil, nil
	}
	attach(lexicon.Name() + "-" + options.Format + ".zip")
	_, _ = w.Write(export.Files(files).Zip()) // The client may have left.
	return nil, nil
}
