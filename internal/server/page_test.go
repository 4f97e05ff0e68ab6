package server

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/testenv"
)

// verbs has a slip in the row of bana.
const verbs = `lemma,gloss,V;PST,V;PRS,notes
kala,<img src=x onerror=alert(1)>,,kalami,
mora,eat,morata,,
sena,see,senata,senami,
tula,come,tulata,tulami,
pika,cut,pikata,pikami,
bana,say,banatta,banami,
lira,run,lirata,lirami,
dova,sit,dovata,,
`

const saved = ":not(.unsaved)"

func TestThePageFillsATableFromOpeningToDownload(t *testing.T) {
	home := t.TempDir()
	path := testenv.Write(t, "verbs.csv", verbs)
	served := serve(t, Options{Home: home, Token: "secret"})
	address := served.URL + "/#token=secret"
	b := openBrowser(t, address)

	b.sees("#choose-file", "Open a sheet")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	b.sees("#preview-counts", "8 words in 2 columns, with 13 attested cells and 3 gaps")
	b.sees("#preview-table td", "<img src=x")
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("looking at a table wrote %v", entries)
	}
	b.click("#begin")
	b.sees(cell(0, 0, ".guessed"), "kalata")
	b.sees("#tab li", "kala")

	t.Log("Looking at a guess shows its grounds, and does not accept it.")
	b.click(cell(0, 0, ""))
	b.sees("#cell .grounds", "follows from")
	b.keys(kb.Enter + kb.Tab)
	b.sees(cell(0, 1, ".chosen"), "")
	b.sees(cell(0, 0, ".guessed"), "kalata")

	t.Log("The keyboard accepts, corrects, marks and undoes.")
	b.keys(kb.ArrowLeft)
	b.control("Enter")
	b.sees(cell(0, 0, ".attested"+saved), "kalata")
	b.keys(kb.ArrowRight + "-" + kb.Enter)
	b.sees(cell(1, 1, ".absent"+saved), "-")
	b.keys("=oops" + kb.Enter)
	b.sees(cell(2, 1, ".attested"+saved), "=oops")
	b.control("z")
	b.sees(cell(2, 1, ".attested"+saved), "senami")
	b.control("z")
	b.sees(cell(1, 1, ".guessed"), "morami")
	b.control("y")
	b.sees(cell(1, 1, ".absent"+saved), "-")

	b.click("#tab-check")
	b.sees("#tab li", "banatta or banata?")
	b.click("#tab-accuracy")
	b.sees("#tab .figure", "%")

	t.Log("A new word is guessed, and can be searched for by a guessed form.")
	b.click("#add-words")
	b.keys("tika")
	b.click("#ask-yes")
	b.sees(cell(8, 0, ".guessed"), "tikata")
	b.click("#search")
	b.keys("tikami")
	b.sees("#readings li", "guessed")
	b.keys(kb.Enter)
	b.sees(cell(8, 1, ".chosen"), "")
	b.click("#search")
	b.keys("zz")
	b.sees("#readings li", "No word has")

	t.Log("A second tab has the edits, and cannot write over one that it has not seen.")
	second := b.another(address)
	second.sees(cell(0, 0, ".attested"), "kalata")
	second.click(cell(7, 1, ""))
	second.keys("late")
	editElsewhere(t, served, `{"word":7,"column":1,"text":"early"}`)
	second.sees(cell(7, 1, ".attested"), "early")
	second.keys(kb.Enter)
	second.sees("#refused li", "dovaV;PRSlate")
	second.sees("#saved", "Not all saved")

	call(b, page.BringToFront, cdp.Empty{})
	b.do(chromedp.Reload())
	b.sees(cell(7, 1, ".attested"), "early")
	checkDownloads(b)
	if testenv.Read(t, path) != verbs {
		t.Error("the user's file was changed")
	}
}

// editElsewhere makes an edit as another page would.
func editElsewhere(t *testing.T, served *httptest.Server, edit string) {
	var now state
	_, text := ask(served, "GET", "/api/workbench", "", "Authorization", "Bearer secret")
	testenv.Must(t, json.Unmarshal([]byte(text), &now))
	request := `{"project":"` + now.View.Project + `","edits":[` + edit + `]}`
	if _, text := ask(served, "POST", "/api/workbench/edits", request, "Authorization", "Bearer secret"); !strings.Contains(text, `"refused":[]`) {
		t.Fatal(text)
	}
}

func checkDownloads(b *tab) {
	dir := b.t.TempDir()
	b.downloadTo(dir)
	for format, name := range map[string]string{
		"unimorph": "verbs-unimorph.tsv", "paralex": "verbs-paralex.zip", "lexc": "verbs-lexc.lexc",
		"hunspell": "verbs-hunspell.zip", "html": "verbs-html.html", "xlsx": "verbs-xlsx.xlsx",
	} {
		b.click("#download")
		b.click("#downloads [value=" + format + "]")
		b.downloaded(dir, name)
	}
	if list := testenv.Read(b.t, dir, "verbs-unimorph.tsv"); !strings.Contains(list, "dova\tearly\tV;PRS\n") || strings.Contains(list, "tikata") {
		b.t.Errorf("got %s", list)
	}
	conjugator := b.another("file://" + filepath.Join(dir, "verbs-html.html"))
	conjugator.click("#search")
	conjugator.keys("Senami")
	conjugator.sees(".found", "senami")
	conjugator.until(`document.querySelectorAll("details:not([hidden])").length === 1`)
}

func TestAnEmptyTableTakesAnyScriptAndShowsAFullDisk(t *testing.T) {
	home := t.TempDir()
	b := openBrowser(t, serve(t, Options{Home: home, Trainer: guesstest.Trainer}).URL)
	b.click("#choose-empty")
	b.keys("mine")
	b.click("#ask-yes")
	b.sees("#hint", "Begin with")
	for _, step := range [][2]string{{"#add-columns", "sg\npl"}, {"#add-words", "كتاب\nẹ̀kọ́"}} {
		b.click(step[0])
		b.insert(step[1])
		b.click("#ask-yes")
	}
	b.sees(cell(1, flexion.Heading, saved), "ẹ̀kọ́")
	b.until(`getComputedStyle(document.querySelector(%q + " bdi")).direction === "rtl"`, cell(0, flexion.Heading, ""))

	t.Log("The Enter that ends a composition does not end the typing.")
	call(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "ほん", SelectionStart: 2, SelectionEnd: 2})
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 229})
	b.insert("本")
	b.keys("a" + kb.Enter)
	b.sees(cell(0, 0, ".attested"+saved), "本a")

	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("the rest needs /dev/full")
	}
	journal := filepath.Join(home, "mine.flexion", "edits.jsonl")
	testenv.Must(t, os.Rename(journal, journal+".aside"))
	testenv.Must(t, os.Symlink("/dev/full", journal))
	b.keys("-" + kb.Enter)
	b.sees("#alert", "no space left on device")
	b.sees("#saved", "Not saved")
	b.sees(cell(1, 0, ".unsaved"), "-")
	testenv.Must(t, os.Rename(journal+".aside", journal))
	b.sees(cell(1, 0, ".absent"+saved), "-")
	b.sees("#saved", "Saved")
	b.until(`document.querySelector("#alert").hidden`)

	b.click("#other")
	b.click("#choose-sample")
	b.sees("#title", "sample")
	b.sees("#status", "3,000 tokens of text")
	b.click("#other")
	b.sees("#recent", "mine.flexion")
	b.click("#recent li:last-child button")
	b.sees(cell(0, 0, ".attested"), "本a")
}

// openVerbs returns a page that has a file open.
func openVerbs(t *testing.T, path string) (*tab, *httptest.Server) {
	served := serve(t, Options{Home: t.TempDir(), Trainer: guesstest.Trainer})
	b := openBrowser(t, served.URL)
	b.upload(path)
	b.click("#begin")
	b.sees(cell(0, 0, ".guessed"), "")
	return b, served
}

func (b *tab) upload(path string) {
	b.sees("#choose-file", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	b.until(`!document.querySelector("#begin").disabled && document.querySelector("#begin").checkVisibility()`)
}

func TestNoKeyAndNoPasteLosesAForm(t *testing.T) {
	b, served := openVerbs(t, testenv.Write(t, "verbs.csv", verbs))

	t.Log("A mark for a gap or a guess replaces nothing.")
	b.click(cell(2, 0, ""))
	b.keys("?" + kb.Enter)
	b.sees("#refused li", "replaces nothing")
	b.click("#refused-close")
	b.click(cell(2, 0, ""))
	b.paste("? senada (97%)\tsenamo\n")
	b.sees("#alert", "left out 1 cell")
	b.sees(cell(2, 1, ".attested"+saved), "senamo")
	b.sees(cell(2, 0, ".attested"+saved), "senata")

	t.Log("A cell with a line break stays in its row.")
	b.paste("\"one\ntwo\"\tsenamu\r\ntulada\t\r\n")
	b.sees(cell(3, 0, ".attested"+saved), "tulada")
	b.sees(cell(2, 1, ".attested"+saved), "senamu")
	b.sees(cell(4, 0, ".attested"+saved), "pikata")

	t.Log("A word with forms is removed only by its button, and comes back whole.")
	b.click(cell(3, flexion.Heading, ""))
	b.keys(kb.Delete)
	b.sees("#alert", "Remove the word")
	b.sees(cell(3, flexion.Heading, ".chosen"), "tula")
	b.click("#cell .actions button")
	b.sees(cell(3, flexion.Heading, ""), "pika")
	b.control("z")
	b.sees(cell(3, flexion.Heading, saved), "tulacome")
	b.sees(cell(3, 1, ".attested"+saved), "tulami")

	t.Log("Tab goes from a gloss to the notes, and a gloss does not replace one that it has not seen.")
	b.click(cell(4, flexion.Heading, ""))
	b.click("#cell input")
	b.keys("s")
	editElsewhere(t, served, `{"word":4,"column":-1,"detail":"gloss","text":"slice","was":"cut"}`)
	b.sees(cell(4, flexion.Heading, ""), "slice")
	b.keys(kb.Tab + "a no")
	b.sees("#refused li", "pikaglosscuts")
	b.keys("te" + kb.Tab)
	b.until(`document.querySelector("#cell input").value === "slice"`)
	b.sees("#saved", "Not all saved")
	b.do(chromedp.Reload())
	b.click(cell(4, flexion.Heading, ""))
	b.until(`document.querySelectorAll("#cell input")[1].value === "a note"`)
}

func TestAChangedWorkbookIsMergedWithTheEdits(t *testing.T) {
	var rows [][]string
	for line := range strings.Lines(verbs) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), ","))
	}
	b, _ := openVerbs(t, testenv.Save(t, testenv.Workbook(t, rows)))
	b.keys("kalata" + kb.Enter + kb.ArrowRight + "morami" + kb.Enter)
	b.sees(cell(1, 1, ".attested"+saved), "morami")

	rows[2][3] = "moramo"
	rows = slices.Insert(rows, 1, []string{"wena", "go", "wenata"}, []string{"zika", "fly", "", "zikami"})
	b.click("#other")
	b.upload(testenv.Save(t, testenv.Workbook(t, rows)))
	b.sees("#preview-merge", "Words added (2): wena; zika")
	b.sees("#preview-merge", `the project has "morami"`)
	b.click("#begin")
	b.sees(cell(0, 0, ".attested"), "kalata")
	b.sees(cell(9, 1, ".attested"), "zikami")
	b.click("#tab-check")
	b.sees(".conflicts", "Keep morami")
	b.click(".conflicts .actions button:last-child")
	b.sees(cell(1, 1, ".attested"+saved), "moramo")
	b.until(`!document.querySelector(".conflicts")`)
}

func TestThePageInflectsWithAModelAlone(t *testing.T) {
	model, _ := smallModel(t)
	b := openBrowser(t, serve(t, Options{Model: model}).URL)
	b.click("[name=lemma]")
	b.keys("ev" + kb.Enter)
	b.sees("#lookup-table td", "N;PL;DAT")
}
