package cli

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/testenv"
)

func records(t *testing.T, out, layout string) (all []map[string]any) {
	for _, line := range lines(succeed(t, "", "report --format json --layout "+layout, out).out) {
		var record map[string]any
		testenv.Must(t, json.Unmarshal([]byte(line), &record))
		all = append(all, record)
	}
	return all
}

func TestATransferGridTestsEachLemmaOnceAndFinetunesItsOwnFold(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for seed, name := range []string{"ours", "near", "far"} {
		write(t, filepath.Join(dir, name+".tsv"), suffixing(seed, 40, "SG;GEN", "PL;NOM"))
	}
	write(t, filepath.Join(dir, "grid.yaml"), `
datasets:
  - {train: ours.tsv}
  - {train: "{name}.tsv", names: [near, far], helper: true}
variants:
  rules: {arch: rules}
  helped: {helpers: {near: 2, far: 0.5}, width: 8, hidden: 8, ensemble: 1, epochs: 1}
  tuned: {from: helped, epochs: 1}
sizes: [10]
folds: 2
draws: 2
baseline: rules
`)
	out := filepath.Join(dir, "out")
	succeed(t, "", "experiment --variants tuned --out", out, filepath.Join(dir, "grid.yaml")) // It runs what that starts from.
	if o := succeed(t, "", "experiment --out", out, filepath.Join(dir, "grid.yaml")); !strings.Contains(o.err, "12 runs, of which 8 are done") {
		t.Errorf("got %+v", o)
	}
	foldOf := map[any]any{}
	items := records(t, out, "items")
	for _, item := range items {
		if fold, seen := foldOf[item["lemma"]]; seen && fold != item["fold"] {
			t.Errorf("%v is in two folds", item["lemma"])
		}
		foldOf[item["lemma"]] = item["fold"]
	}
	if len(items) != 3*2*40 {
		t.Errorf("got %d items", len(items))
	}
	for _, record := range records(t, out, "runs") {
		folder := filepath.Join(out, record["folder"].(string))
		result, err := flexion.ReadResult(folder)
		testenv.Must(t, err)
		switch rows := result.Data["train"].Rows; record["variant"] {
		case "helped":
			if own := testenv.Read(t, folder, "test.ours.tsv"); rows != 10+80 || strings.Count(lines(own)[0], "\t") != 2 {
				t.Errorf("trained on %d rows, and wrote %s", rows, own)
			}
		case "tuned":
			if start := result.Data["init"].Path; rows != 10 || start != strings.Replace(folder, "tuned", "helped", 1) {
				t.Errorf("%s trained on %d rows, from %s", folder, rows, start)
			}
		}
	}
	if table := succeed(t, "", "report", out).out; !strings.Contains(table, "over seeds and draws and folds") || !strings.Contains(table, "p against rules") {
		t.Errorf("got %s", table)
	}

	succeed(t, "", "data split --folds 2 --out", filepath.Join(dir, "folds"), filepath.Join(dir, "ours.tsv"))
	for _, line := range lines(testenv.Read(t, dir, "folds", "fold-2.test.tsv")) {
		if lemma, _, _ := strings.Cut(line, "\t"); foldOf[lemma] != 2.0 {
			t.Errorf("the grid has %s in fold %v", lemma, foldOf[lemma])
		}
	}
}

func TestFrequenciesDecideWhatIsLearntAndWeightTheScore(t *testing.T) {
	t.Parallel()
	train := "Lemma,Tags,Form,Frequency\n"
	for i, line := range lines(toy(1, 120, "PST")) { // A quarter of the words, which are common, take -ж.
		lemma, _, _ := strings.Cut(line, "\t")
		train += lemma + ",V;PST," + lemma + []string{"ж,10000\n", "d,1\n", "d,1\n", "d,\n"}[i%4]
	}
	dev := "lemma,tags,form,freq\naaccb,V;PST,aaccbж,30\nbbcca,V;PST,bbccad,10\n"
	r := trainOn(t, small["lattice"]+" --epochs 8", train, dev)
	if got := r.predict(t, "aaccb\tV;PST\n", ""); got != "aaccb\tV;PST\taaccbж\n" || !strings.Contains(r.out, "75.00% right") || r.result.Dev.Accuracy != 50 {
		t.Errorf("got %q and %s", got, r.out)
	}
	if flat := trainOn(t, small["lattice"]+" --epochs 8 --frequency-power 0.01", train); flat.predict(t, "aaccb\tV;PST\n", "") != "aaccb\tV;PST\taaccbd\n" {
		t.Error("with next to no weighting, the commoner type should win")
	}
	if o := invoke("", "train --out "+t.TempDir()+" --train", testenv.Write(t, "a.csv", train+"ab,V;PST,abd,often\n")); !strings.Contains(o.err, "a.csv:122: the frequency") {
		t.Errorf("got %+v", o)
	}

	dir := filepath.Join(t.TempDir(), "parts")
	succeed(t, "", "data split --out", dir, testenv.Write(t, "all.csv", train))
	if part := testenv.Read(t, dir, "train.csv"); strings.Count(part, ",10000") < 24 || strings.Count(part, "d,") > 20 {
		t.Errorf("training should have the common words: %s", part)
	}
}

func TestEvaluateGivesSymbolErrorsAndCorrelations(t *testing.T) {
	gold := testenv.Write(t, "gold.tsv", "cry\tV;PST\tcried\ngo\tV;PST\twent\nbe\tV;PRS\ti\n")
	if o := succeed(t, "", "evaluate --json", gold, testenv.Write(t, "out.txt", "cryed\nwent\nis\n")); !strings.Contains(o.out, `"symbol_error_rate":20`) {
		t.Errorf("got %+v", o)
	}
	wugs := testenv.Write(t, "wugs.csv", "Wugs\r\nlemma;form;Rating;log_probability\r\na;b;1;-Inf\r\nc;d;2;-3\r\n\r\ne;f;2;-1\r\ng;h;5;-2\r\n")
	var c flexion.Correlation
	testenv.Must(t, json.Unmarshal([]byte(succeed(t, "", "evaluate --json --ratings rating", wugs).out), &c))
	totalled := testenv.Write(t, "wugs.csv", "lemma,form,rating,score\na,b,1,-2\nc,d,3,-1\nTotal,,4,-3\n")
	if o := invoke("", "evaluate --ratings rating", totalled); !strings.Contains(o.err, "wugs.csv:4: this row is the total") {
		t.Errorf("got %+v", o)
	}
	// The ranks are 1, 2.5, 2.5, 4 and 1, 2, 4, 3.
	if c.Rows != 4 || math.Abs(c.Spearman-3/math.Sqrt(4.5*5)) > 1e-9 || math.Abs(c.Pearson) > 1e-9 {
		t.Errorf("got %+v", c)
	}
}

func TestInspectsProbabilitiesMultiplyToTheScore(t *testing.T) {
	t.Parallel()
	const rows = "abcé\tV;PL;GEN\tabcésin\nжab\tV;SG;GEN\tbin\n"
	for arch, flags := range small {
		r := trainOn(t, flags+" --ensemble 3 --epochs 3", suffixing(1, 40, "SG;GEN", "PL;GEN"))
		out := filepath.Join(t.TempDir(), "insides.json")
		succeed(t, rows, "inspect --out "+out+" --model", r.dir)
		var insides struct {
			Rows       []struct{ Arrays []array }
			Embeddings []array
		}
		testenv.Must(t, json.Unmarshal([]byte(testenv.Read(t, out)), &insides))
		for i, line := range lines(succeed(t, rows, "score --model", r.dir).out) {
			want, _ := strconv.ParseFloat(strings.Fields(line)[3], 64)
			got := 0.0
			for _, chance := range insides.Rows[i].Arrays[0].Data.([]any) {
				got += math.Log(chance.(float64))
			}
			if !(math.Abs(got-want) < 1e-3) {
				t.Errorf("%s: the symbols give %g, and score gives %g", arch, got, want)
			}
		}
		for _, a := range slices.Concat(insides.Embeddings, insides.Rows[0].Arrays, insides.Rows[1].Arrays) {
			a.check(t, arch)
		}
		picture := filepath.Join(t.TempDir(), "word.svg")
		succeed(t, "<a&\tV;PL;GEN\n", "inspect --out "+picture+" --model", r.dir)
		var drawn struct {
			Text string `xml:"text"`
		}
		if err := xml.Unmarshal([]byte(testenv.Read(t, picture)), &drawn); err != nil || !strings.HasPrefix(drawn.Text, "<a& + V;PL;GEN") {
			t.Errorf("%s: got %q, %v", arch, drawn.Text, err)
		}
	}
}

type array struct {
	Name   string
	Dims   []string
	Coords map[string]struct{ Data []string }
	Data   any
}

func (a array) check(t *testing.T, arch string) {
	data := a.Data
	for _, dim := range a.Dims {
		if labels, has := a.Coords[dim]; has && len(labels.Data) != len(data.([]any)) {
			t.Errorf("%s: %s has %d places along %s, but the labels %q", arch, a.Name, len(data.([]any)), dim, labels.Data)
		}
		data = data.([]any)[0]
	}
}

func TestOtherSystemsAndPublishedMeansAreColumns(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		write(t, filepath.Join(dir, name+".tsv"), "cry\tV;PST\tcried\ngo\tV;PST\twent\n")
		write(t, filepath.Join(dir, name+".out"), "cried\ngoed\n")
	}
	write(t, filepath.Join(dir, "grid.yaml"), `
datasets: [{train: "{name}.tsv", test: "{name}.tsv"}]
variants: {rules: {arch: rules}}
systems: {theirs: {test: "{name}.out"}}
published: {paper: {test: {average: 46.5 ± 0.8}}}
`)
	out := filepath.Join(dir, "out")
	succeed(t, "", "experiment --out", out, filepath.Join(dir, "grid.yaml"))
	for flags, want := range map[string][2]bool{"": {true, true}, " --variants rules,theirs": {true, false}, " --variants rules": {}, " --datasets a": {true, false}} {
		table := succeed(t, "", "report"+flags, out).out
		if got := [2]bool{strings.Contains(table, "50.00"), strings.Contains(table, "46.50 ± 0.80")}; got != want {
			t.Errorf("with%s: %s", flags, table)
		}
	}
}

func TestBothPapersShrinkToADocumentThatFitsItsPages(t *testing.T) {
	t.Parallel()
	pdflatex := testenv.Program(t, "pdflatex")
	for grid, c := range map[string]struct{ fetch, flags, wanted string }{
		"guriel2023":       {"reinflection", "--datasets tur.V --variants transducer/*,lstm/data --resize 4,8 --seeds 1 --set epochs=1,width=4,hidden=4", "learning-curves.pdf"},
		"purushothama2024": {"sigmorphon2023 ud:Danish-DDT", "--datasets dan --resize 4 --set epochs=2,width=4,hidden=4,layers=1", "their variance"},
	} {
		dir, run := shell(t, "")
		run("flexion data fetch --cache data " + c.fetch)
		run(fmt.Sprintf("set -f; flexion experiment examples/%s.yaml --data data --out out --report %s", grid, c.flags))
		process := exec.Command(pdflatex, "-interaction=nonstopmode", "report.tex")
		process.Dir = filepath.Join(dir, "out", "report")
		process.Env = append(os.Environ(), "HOME="+dir)
		if log, err := process.Output(); err != nil || strings.Contains(string(log), "Overfull") {
			t.Errorf("%s: %v: %s", grid, err, log)
		}
		for _, wanted := range []string{c.wanted, ": the data.", "won and lost", "(published)"} {
			if !strings.Contains(testenv.Read(t, process.Dir, "report.tex"), wanted) {
				t.Errorf("%s lacks %q", grid, wanted)
			}
		}
	}
}
