package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/importer"
)

// serve listens on loopback until the test ends.
func serve(t testing.TB, o Options) *httptest.Server {
	s := New(o)
	served := httptest.NewServer(s)
	t.Cleanup(func() {
		s.Close()
		served.CloseClientConnections()
		served.Close()
	})
	return served
}

func ask(served *httptest.Server, method, path, body string, headers ...string) (int, string) {
	request, _ := http.NewRequest(method, served.URL+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := served.Client().Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

func smallModel(t *testing.T) (*flexion.Model, []flexion.Row) {
	train, dev, _ := flexion.SampleRows()
	cfg, _ := flexion.NewConfig("", "")
	cfg.Width, cfg.Hidden, cfg.Ensemble, cfg.Epochs = 16, 16, 2, 3
	model, _, err := flexion.Fit(context.Background(), flexion.TrainOptions{Config: cfg, TrainRows: train})
	testenv.Must(t, err)
	t.Cleanup(model.Close)
	return model, dev
}

func TestFiftyClientsGetTheModelsAnswers(t *testing.T) {
	model, rows := smallModel(t)
	served := serve(t, Options{Model: model})
	want, err := model.Predict(t.Context(), rows, flexion.PredictOptions{})
	testenv.Must(t, err)
	var group errgroup.Group
	for client := range 50 {
		group.Go(func() error {
			part, _ := rowsJSON(rows[client : client+10])
			_, text := ask(served, "POST", "/api/predict", `{"rows":`+part+`}`)
			var answer struct{ Predictions []prediction }
			if err := json.Unmarshal([]byte(text), &answer); err != nil || len(answer.Predictions) != 10 {
				return fmt.Errorf("got %s", text)
			}
			for i, p := range answer.Predictions {
				if p.Candidates[0].Form != want[client+i].Candidates[0].Form {
					return fmt.Errorf("got %v, want %v", p, want[client+i])
				}
			}
			return nil
		})
	}
	testenv.Must(t, group.Wait())

	for _, c := range []struct {
		path, body string
		status     int
		want       string
	}{
		{"score", `{"rows":[{"lemma":"ev","tags":"N;PL;NOM","form":"evler"},{"lemma":"ev","tags":"N;PL;NOM","form":"ж"}]}`, 200, ",null]"},
		{"paradigm", `{"lemma":"ev","tags":"PL;DAT","nbest":2}`, 200, `"tags":"N;PL;DAT"`},
		{"predict", `{"rows":[{"lemma":"ev","tags":"N;XX"}]}`, 200, `"unknown_tags":["XX"]`},
		{"predict", `{"rows":[{"lemma":"ev","tags":"N"},{"tags":"N"}]}`, 400, "rows:2: the lemma is empty"},
		{"predict", `{"rows":[],"beam":1000}`, 400, `\"beam\"`},
		{"predict", `{"row":[]}`, 400, "unknown field"},
		{"predict", `{"rows":[` + strings.Repeat("{},", MaxRows) + `{}]}`, 413, "limit is 10000"},
		{"predict", strings.Repeat(" ", MaxBody+1), 413, "limit of 4 MB"},
		{"workbench/open", `{"sample":true}`, 409, "keeps no table"},
	} {
		if status, text := ask(served, "POST", "/api/"+c.path, c.body); status != c.status || !strings.Contains(text, c.want) {
			t.Errorf("%s %.80s: got %d %.300s", c.path, c.body, status, text)
		}
	}
}

func rowsJSON(rows []flexion.Row) (string, error) {
	var converted []row
	for _, r := range rows {
		converted = append(converted, row(r))
	}
	text, err := json.Marshal(converted)
	return string(text), err
}

func TestOnlyTheOwnPageAndProgramsGetIn(t *testing.T) {
	open, guarded := serve(t, Options{Home: t.TempDir()}), serve(t, Options{Home: t.TempDir(), Token: "secret"})
	for _, c := range []struct {
		served       *httptest.Server
		method, path string
		headers      []string
		status       int
	}{
		{open, "GET", "/api/workbench", nil, 200},
		{open, "GET", "/api/workbench", []string{"Sec-Fetch-Site", "same-origin"}, 200},
		{open, "GET", "/api/workbench", []string{"Sec-Fetch-Site", "same-site"}, 403},
		{open, "GET", "/api/export?format=html", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{open, "POST", "/api/workbench/open", []string{"Origin", "http://other.example"}, 403},
		{open, "GET", "/api/workbench", []string{"Host", "rebound.example"}, 403},
		{open, "GET", "/", []string{"Host", "localhost.example"}, 403},
		{guarded, "GET", "/", []string{"Host", "lab.example"}, 200},
		{guarded, "GET", "/api/workbench", nil, 401},
		{guarded, "GET", "/api/workbench", []string{"Authorization", "Bearer secre"}, 401},
		{guarded, "GET", "/api/workbench", []string{"Authorization", "Bearer secret", "Host", "lab.example"}, 200},
	} {
		if status, text := ask(c.served, c.method, c.path, "", c.headers...); status != c.status {
			t.Errorf("%s %s %v: got %d %s", c.method, c.path, c.headers, status, text)
		}
	}
}

func TestATablesNameCannotLeadOutOfItsHome(t *testing.T) {
	for name, want := range map[string]string{"../../x.tsv": "h/x.flexion", "..": "h/table.flexion", `a\b:c.csv`: "h/a-b-c.flexion", "verbs.xlsx": "h/verbs.flexion"} {
		for got := range project.Folders("h", importer.File{Name: name, Content: []byte{}}.BaseName()) {
			if got != want {
				t.Errorf("%s: got %s", name, got)
			}
			break
		}
	}
	served := serve(t, Options{Home: t.TempDir()})
	if status, _ := ask(served, "POST", "/api/workbench/open", `{"recent":"../../testdata/format2/saved"}`); status != 400 {
		t.Errorf("got %d", status)
	}
}
