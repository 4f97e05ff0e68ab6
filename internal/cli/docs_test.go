package cli

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// publicFiles returns made-up files under the paths that a repository has them, by its name.
func publicFiles(repository string) map[string]string {
	files := map[string]string{}
	add := func(names, pattern string, splits map[string]string) {
		for name := range strings.FieldsSeq(names) {
			for split, rows := range splits {
				files[fmt.Sprintf(pattern, name, split)] = rows
			}
		}
	}
	rows := func(pattern string, count int) string {
		var text strings.Builder
		for _, line := range lines(suffixing(count, count, "SG;NOM")) {
			lemma, _, _ := strings.Cut(line, "\t")
			fmt.Fprintf(&text, pattern, lemma, strings.Join(strings.Split(lemma, ""), " "))
		}
		return text.String()
	}
	switch repository {
	case "2023InflectionST":
		const languages = "afb amh arz bel dan deu eng fin fra grc heb heb_unvoc hun hye ita jap kat klr mkd nav rus san sme spa sqi swa tur"
		const row = "%[1]s\tV;PST\t%[1]sta\n"
		add(languages, "part1/data/%s.%s", map[string]string{"trn": rows(row, 1000), "dev": rows(row, 9), "tst": rows(row, 8)})
	case "InflectionWithPhonology":
		const sets = "bul.ADJ bul.V fin.ADJ fin.N fin.V hun.V kat.N kat.V lav.N lav.V sqi.V swc.ADJ swc.V tur.ADJ tur.V"
		const row = "V;PRS\t%[1]s\tV;PST\t%[1]sta\r\n"
		add(sets, ".data/Reinflection/CleanedData/%s/%[1]s.lemma.%s.txt", map[string]string{"train": rows(row, 8000), "dev": rows(row, 9), "test": rows(row, 8)})
	case "conll2017":
		some := rows("%[1]s\t%[1]sta\tV;PST\n", 9)
		add("turkish", "all/task1/%s-%s", map[string]string{"train-low": some, "train-medium": some, "dev": some})
		files["answers/task1/turkish-uncovered-test"] = some
	case "2021-task1":
		some := rows("%s\t%s\n", 9)
		add("ice", "data/low/%s_%s.tsv", map[string]string{"train": some, "dev": some, "test": some})
	default:
		files["xx_yy-ud-test.conllu"] = "# text = cats\n1\tcats\tcat\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
	}
	return files
}

// shell returns a function that runs a documented command line in a new folder, which has the examples.
// flexion there fetches from loopback, serves until its input ends, and is given more flags for an experiment.
func shell(t *testing.T, experimentFlags string) (dir string, run func(line string)) {
	mirror := http.NewServeMux()
	mirror.HandleFunc("/{owner}/{name}/archive/{revision}", func(w http.ResponseWriter, r *http.Request) {
		zipped, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		archive := tar.NewWriter(zipped)
		for path, content := range publicFiles(r.PathValue("name")) {
			_ = archive.WriteHeader(&tar.Header{Name: "top/" + path, Size: int64(len(content))})
			_, _ = archive.Write([]byte(content))
		}
		_, _ = archive.Close(), zipped.Close()
	})
	server := httptest.NewServer(mirror)
	t.Cleanup(server.Close)
	binary, err := os.Executable()
	testenv.Must(t, err)
	wrapper := testenv.Write(t, "flexion", fmt.Sprintf(`#!/bin/sh
case "$1 $2" in
  "data fetch") exec '%[1]s' "$@" --mirror %s;;
  serve*) exec '%[1]s' "$@" --port 0 --until-eof;;
  experiment*) exec '%[1]s' "$@" %[3]s;;
esac
exec '%[1]s' "$@"
`, binary, server.URL, experimentFlags))
	dir = t.TempDir()
	testenv.Must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(testenv.Root(), "examples"))))
	return dir, func(line string) {
		t.Helper()
		process := exec.Command("bash", "-o", "pipefail", "-c", line)
		process.Dir = dir
		process.Env = append(os.Environ(), "PATH="+filepath.Dir(wrapper)+":"+os.Getenv("PATH"))
		if out, err := process.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%.1000s", line, err, out)
		}
	}
}

func TestEachExampleGridRunsAfterTheCommandsInItsComment(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", "*.yaml"))
	for _, path := range paths {
		_, run := shell(t, "--dry-run")
		commands := regexp.MustCompile(`(?m)^#   (flexion (?:data|experiment) .*)`).FindAllStringSubmatch(testenv.Read(t, path), -1)
		if len(commands) == 0 || !strings.Contains(commands[len(commands)-1][1], filepath.Base(path)) {
			t.Errorf("%s does not say how to run it", path)
		}
		for _, command := range commands {
			run(command[1])
		}
	}
}

// checkedElsewhere are the commands that .ci/run and checks/install.sh run.
var checkedElsewhere = regexp.MustCompile(`^(\./build\.sh|\./test\.sh|go install|pip install)`)

func TestEachCommandInTheReadmeAndTheGuideRuns(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"README.md", "docs/guide.md"} {
		dir, run := shell(t, "--set epochs=1 --seeds 1 --cores 1")
		for name, content := range map[string]string{"fin.trn": finnish, "fin.dev": finnish, "fin.tst": finnish, "krl.trn": finnish, "krl.dev": finnish} {
			write(t, filepath.Join(dir, name), content)
		}
		book, err := os.Create(filepath.Join(dir, "nouns.xlsx"))
		testenv.Must(t, err)
		var cells [][]string
		for _, row := range dataset.ExampleTable()[:5] {
			cells = append(cells, row[:6])
		}
		_, err = sheet.Of("nouns", cells).Write(book, "nouns.xlsx")
		testenv.Must(t, errors.Join(err, book.Close()))

		blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(testenv.Read(t, testenv.Root(), page), -1)
		if len(blocks) < 3 {
			t.Fatalf("%s has %d blocks of commands", page, len(blocks))
		}
		for _, block := range blocks {
			for _, line := range lines(block[1]) {
				if !checkedElsewhere.MatchString(line) {
					run(strings.Replace(line, "bin/flexion", "flexion", 1))
				}
			}
		}
	}
}

const finnish = "talo\tN;GEN;PL\ttalojen\ntalo\tN;IN+ESS;PL\ttaloissa\nvalo\tN;GEN;PL\tvalojen\nvalo\tN;IN+ESS;PL\tvaloissa\n"

func TestThePythonPackage(t *testing.T) {
	t.Parallel()
	binary, err := os.Executable()
	testenv.Must(t, err)
	process := exec.Command(testenv.Program(t, "python3"), "-m", "unittest", "discover", "-s", "tests")
	process.Dir = filepath.Join(testenv.Root(), "python")
	process.Env = append(os.Environ(), "FLEXION_BINARY="+binary, "PYTHONPATH=.")
	if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), "\nOK") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheManualsPythonGoesFromADataFrameToATableOfRuns(t *testing.T) {
	t.Parallel()
	pythons := []string{"python3", "/usr/bin/python3"}
	at := slices.IndexFunc(pythons, func(python string) bool { return exec.Command(python, "-c", "import pandas").Run() == nil })
	if at < 0 {
		testenv.Program(t, "a Python with pandas")
	}
	binary, err := os.Executable()
	testenv.Must(t, err)
	script := ""
	for _, block := range regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(testenv.Read(t, testenv.Root(), "docs/api.md"), -1) {
		script += block[1]
	}
	process := exec.Command(pythons[at], "-c", script+"print('shapes', len(runs), len(items), runs.accuracy.dtype, items.right.dtype)")
	process.Dir = t.TempDir()
	write(t, filepath.Join(process.Dir, "verbs.csv"), "lemma,tags,form\n"+strings.ReplaceAll(suffixing(1, 12, "SG;GEN", "PL;NOM"), "\t", ","))
	process.Env = append(os.Environ(), "FLEXION_BINARY="+binary, "PYTHONPATH="+filepath.Join(testenv.Root(), "python"))
	if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), "shapes 6 24 ") || !strings.Contains(string(out), "bool") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheVersionIsTheChangelogsFirst(t *testing.T) {
	number, _, _ := strings.Cut(record.Release, " ")
	for file, want := range map[string]string{
		"CHANGELOG.md": "\n## " + record.Release, "python/pyproject.toml": `version = "` + number, "conda/recipe.yaml": `version: "` + number,
	} {
		if !strings.Contains(testenv.Read(t, testenv.Root(), file), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}
	if o := succeed(t, "", "--version"); !strings.Contains(o.out, record.Release) {
		t.Errorf("got %+v", o)
	}
}
