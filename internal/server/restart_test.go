package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/importer"
)

func TestTheQueueOfEdits(t *testing.T) {
	if out, err := exec.Command(testenv.Program(t, "node"), "--test", "queue.test.js").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

// machine is one address, at which servers come and go.
type machine struct {
	*httptest.Server
	t         *testing.T
	home, dir string
	running   atomic.Pointer[Server]
	isDying   atomic.Bool // Edits are saved, but their answers are lost.
}

func (m *machine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	server := m.running.Load()
	if server != nil && !m.isDying.Load() {
		server.ServeHTTP(w, r)
		return
	}
	if server != nil && r.Method == "POST" {
		server.ServeHTTP(httptest.NewRecorder(), r)
	}
	panic(http.ErrAbortHandler)
}

// start opens the folder, as serve does when it is given the file, or leaves that to the pages.
func (m *machine) start(token string, withFile bool) {
	o := Options{Home: m.home, Token: token, Trainer: guesstest.Trainer}
	if withFile {
		in, err := project.Take(project.Request{File: importer.File{Name: "verbs.csv", Content: []byte(verbs)}, Home: m.home})
		testenv.Must(m.t, err)
		defer in.Close()
		o.Folder = in.Dir
		o.Workbench, err = workbench.Open(workbench.Options{Dir: in.Dir, Intake: in, Trainer: o.Trainer})
		testenv.Must(m.t, err)
	}
	m.isDying.Store(false)
	m.running.Store(New(o))
}

// stop leaves the folder as a killed process would, if asked: with an old snapshot and a torn journal.
func (m *machine) stop(killed bool) {
	server := m.running.Swap(nil)
	if server == nil {
		return
	}
	m.CloseClientConnections()
	snapshot := testenv.Read(m.t, m.dir, "words.json")
	server.Close()
	if journal, err := os.ReadFile(filepath.Join(m.dir, "edits.jsonl")); killed && err == nil {
		testenv.Must(m.t, os.WriteFile(filepath.Join(m.dir, "words.json"), []byte(snapshot), 0o666))
		testenv.Must(m.t, os.WriteFile(filepath.Join(m.dir, "edits.jsonl"), append(journal, `{"format":5,"id":"to`...), 0o666))
	}
}

func TestEveryEditOfTwoPagesIsSavedOrListedThroughRestarts(t *testing.T) {
	m := &machine{t: t, home: t.TempDir()}
	m.dir = filepath.Join(m.home, "verbs.flexion")
	m.Server = httptest.NewServer(m)
	token := "t0"
	m.start(token, true)
	first := openBrowser(t, m.URL+"/#token="+token)
	pages := []*tab{first, first.another(m.URL + "/#token=" + token)}
	defer m.Close()
	defer m.stop(false)

	rng := rand.New(rand.NewPCG(1, 2))
	lemmas := []string{"kala", "mora", "sena"}
	typed := map[string]string{} // the word and the column of each text
	edit := func(edits int) {
		for range edits {
			b, text := pages[rng.IntN(2)], fmt.Sprint("x", len(typed), "x")
			row, column := rng.IntN(len(lemmas)), rng.IntN(2)
			call(b, page.BringToFront, cdp.Empty{})
			b.until(`document.querySelector("#grid").scrollTo(0, 0) ?? true`)
			b.click(cell(row, column, ""))
			typed[text] = lemmas[row] + []string{"V;PST", "V;PRS"}[column]
			if rng.IntN(4) == 0 {
				b.click("#add-words")
				b.insert("new" + text)
				b.click("#ask-yes")
				typed[text] = "new" + text + "V;PST"
			}
			b.keys(text + kb.Enter)
		}
	}
	for round, way := range rng.Perm(8) {
		killed, withFile, newToken := way&1 > 0, way&2 > 0, way&4 > 0
		edit(1)
		m.isDying.Store(killed)
		edit(1)
		m.stop(killed)
		edit(2)
		for i := 0; i < len(pages) && round == 0; i++ { // The others conflict only by chance.
			text := fmt.Sprint("x", len(typed), "x")
			typed[text] = "tulaV;PST"
			call(pages[i], page.BringToFront, cdp.Empty{})
			pages[i].click(cell(3, 0, ""))
			pages[i].keys(text + kb.Enter)
		}
		if newToken {
			token = fmt.Sprint("t", round+1)
		}
		m.start(token, withFile)
		edit(1)
		for _, b := range pages {
			b.until(`location.hash = "token=%s"`, token)
		}
		if reloaded := pages[rng.IntN(2)]; round%2 == 0 {
			call(reloaded, page.BringToFront, cdp.Empty{})
			reloaded.do(chromedp.Reload())
		}
		for _, b := range pages {
			b.until(`["Saved", "Not all saved"].includes(document.querySelector("#saved").textContent)`)
		}
	}

	p, err := project.Read(m.dir)
	testenv.Must(t, err)
	refused := 0
	for line := range strings.Lines(testenv.Read(t, m.dir, "edits.jsonl")) {
		var entry project.Entry
		_ = json.Unmarshal([]byte(line), &entry) // The last may be torn.
		for _, e := range entry.Edits {
			if e.IsOfCell() && typed[e.Text] != p.Word(e.Word).Lemma+p.Tags()[e.Column] {
				t.Errorf("%+v is misplaced, or was made twice", e)
			}
			delete(typed, e.Text)
		}
		for _, refusal := range entry.Refused {
			if refused++; !strings.Contains(refusal.Reason, "changed to") {
				t.Errorf("%+v is no true conflict", refusal)
			}
		}
	}
	for text, place := range typed {
		first.sees("#refused li", place+text)
	}
	if refused != len(typed) || refused == 0 || refused > 15 {
		t.Errorf("%d edits were refused, and %d are missing", refused, len(typed))
	}
}
