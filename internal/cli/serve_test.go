package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/testenv"
)

// startServer runs flexion serve as a process, and returns its address.
func startServer(t *testing.T, args ...string) (*exec.Cmd, string) {
	process := exec.Command(os.Args[0], append([]string{"serve", "--port=0"}, args...)...)
	var messages strings.Builder
	process.Stderr = &messages
	out, err := process.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, process.Start())
	t.Cleanup(func() { _ = process.Process.Kill(); _ = process.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("%v: %s", process.Wait(), &messages)
	}
	return process, strings.TrimSpace(address)
}

func post(address, path string, request any) error {
	body, _ := json.Marshal(request)
	response, err := http.Post(address+"/api/"+path, "application/json", strings.NewReader(string(body)))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK || strings.Contains(string(answer), `"reason"`) {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}

func projectID(t *testing.T, dir string) string {
	p, err := project.Read(dir)
	testenv.Must(t, err)
	return p.ID
}

// format2Folder returns a copy of a folder that fill saved, which has a model.
func format2Folder(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "saved")
	testenv.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "testdata/format2/saved"))))
	return dir
}

func TestTwentyKillsLoseNoEditThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	dir := format2Folder(t)
	rng := rand.New(rand.NewPCG(1, 1))
	const firstWords = 9
	acknowledged, id := 0, projectID(t, dir)
	for range 20 {
		process, address := startServer(t, "--model", dir)
		killed := make(chan struct{})
		for first := true; ; first = false {
			word, lemma := firstWords+acknowledged, fmt.Sprint("w", acknowledged)
			edits := []flexion.Edit{{Word: word, Column: flexion.Heading, Text: lemma}, {Word: word, Column: 1, Text: lemma + "lar"}}
			if err := post(address, "workbench/edits", map[string]any{"project": id, "edits": edits}); err != nil && first {
				t.Fatal(err)
			} else if err != nil {
				break
			}
			acknowledged++
			if first {
				time.AfterFunc(time.Duration(rng.IntN(60_000))*time.Microsecond, func() { _ = process.Process.Kill(); close(killed) })
			}
		}
		<-killed
		_ = process.Wait()
	}
	succeed(t, "", "fill --folds 1 --save", dir, filepath.Join(testenv.Root(), "testdata/format2/nouns.tsv"))
	out := filepath.Join(t.TempDir(), "out.tsv")
	succeed(t, "", "export --format unimorph --model", dir, "--out", out)
	list := testenv.Read(t, out)
	for i := range acknowledged {
		if !strings.Contains(list, fmt.Sprintf("w%d\tw%[1]dlar\tN;PL\n", i)) {
			t.Fatalf("edit %d of %d was lost", i, acknowledged)
		}
	}
}

func TestAnEditThatWasCutShortIsDropped(t *testing.T) {
	dir := format2Folder(t)
	for _, form := range []string{"first", "second"} {
		bench, err := flexion.OpenWorkbench(dir)
		testenv.Must(t, err)
		if _, err := flexion.OpenWorkbench(dir); err == nil {
			t.Error("the folder was opened twice")
		}
		testenv.Must(t, bench.Apply(flexion.Edit{Word: 8, Column: len(form) % 2, Text: form}))
		bench.Close()
		journal, err := os.OpenFile(filepath.Join(dir, "edits.jsonl"), os.O_WRONLY|os.O_APPEND, 0)
		testenv.Must(t, err)
		fmt.Fprint(journal, `[{"word":0,"text":"`+strings.Repeat("x", 200))
		testenv.Must(t, journal.Close())
	}
	if o := succeed(t, "first\nsecond\n", "analyze --model", dir); o.out != "taş\tfirst\tN;PL\t1\ntaş\tsecond\tN;SG\t1\n" {
		t.Errorf("got %+v", o)
	}
}

func TestAFolderOfFormat2IsAnalysedExportedAndFilledAgain(t *testing.T) {
	dir, out := format2Folder(t), t.TempDir()
	for range 2 {
		o := succeed(t, "\ufeffEvler\r\n\ntaş\nno, none\n", "analyze --model", dir)
		if !strings.HasPrefix(o.out, "ev\tevler\tN;PL\t1\n") || !strings.Contains(o.out, "taş\ttaş\tN;SG\t0.") ||
			!strings.HasSuffix(o.out, "\n\tno\t\t0\n\tnone\t\t0\n") || !strings.Contains(o.err, "2 of the words have no reading") {
			t.Errorf("got %+v", o)
		}
		succeed(t, "", "fill --overwrite --out", filepath.Join(out, "filled.tsv"), "--save", dir, filepath.Join(testenv.Root(), "testdata/format2/nouns.tsv"))
	}
	path := filepath.Join(out, "all.tsv")
	succeed(t, "", "export --format unimorph --min-confidence 0 --model", dir, "--out", path)
	if list := testenv.Read(t, path); strings.Count(list, "taş\t") < 2 || strings.Count(list, "dil\t") != 2 { // dil has no plural.
		t.Errorf("got %s", list)
	}
	if o := invoke("", "export --format lexc --model", dir, "--out", path); o.status != 1 || !strings.Contains(o.err, "exists already") {
		t.Errorf("got %+v", o)
	}
	if o := invoke("a\n", "analyze --model", filepath.Join(testenv.Root(), "testdata/format2/lattice.safetensors")); !strings.Contains(o.err, "holds no words") {
		t.Errorf("got %+v", o)
	}
}

func TestServeCarriesOnWithATableAndLeavesItAloneForAnotherOfThatName(t *testing.T) {
	table := testenv.Write(t, "verbs.tsv", "lemma\tV;PST\tV;PRS\ncry\tcried\t\n")
	folder := strings.TrimSuffix(table, ".tsv") + ".flexion"
	for i, starts := range []bool{true, false, true} {
		process, address := startServer(t, table)
		if starts {
			err := post(address, "workbench/start", nil)
			testenv.Must(t, err)
		}
		edit := map[string]any{"project": projectID(t, folder), "edits": []flexion.Edit{{Column: 1, Text: "-"}}}
		if err := post(address, "workbench/edits", edit); (err != nil) != (i == 2) {
			t.Errorf("server %d: %v", i, err)
		}
		testenv.Must(t, process.Process.Signal(os.Interrupt))
		testenv.Must(t, process.Wait())
		if i == 1 {
			testenv.Must(t, os.WriteFile(table, []byte("lemma\tV;PST\tV;PRS\ntry\ttried\t\n"), 0o666))
		}
	}
	if o := succeed(t, "cried\n", "analyze --model", folder); !strings.HasPrefix(o.out, "cry\t") {
		t.Errorf("got %+v", o)
	}
}
