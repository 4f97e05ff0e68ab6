package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flexion/flexion"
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
	status, text := ask(served, "POST", "/api/workbench/edits",
		`{"folder":"`+filepath.Join(home, "verbs.flexion")+`","edits":[{"word":7,"column":1,"text":"early"}]}`, "Authorization", "Bearer secret")
	if status != 200 {
		t.Fatal(text)
	}
	second.sees(cell(7, 1, ".attested"), "early")
	second.keys(kb.Enter)
	second.sees("#alert", `"late" was not saved`)

	call(b, page.BringToFront, cdp.Empty{})
	b.do(chromedp.Reload())
	b.sees(cell(7, 1, ".attested"), "early")
	checkDownloads(b)
	if testenv.Read(t, path) != verbs {
		t.Error("the user's file was changed")
	}
}

func checkDownloads(b *tab) {
	dir := b.t.TempDir()
	b.downloadTo(dir)
	for format, name := range map[string]string{
		"unimorph": "verbs-unimorph.tsv", "paralex": "paralex.zip", "lexc": "verbs-lexc.lexc",
		"hunspell": "hunspell.zip", "html": "verbs-html.html", "xlsx": "verbs-xlsx.xlsx",
	} {
		b.click("#download")
		b.click("#downloads [value=" + format + "]")
		for started := time.Now(); !isDownloaded(filepath.Join(dir, name)); time.Sleep(20 * time.Millisecond) {
			if time.Since(started) > patience {
				b.t.Fatalf("%s was not downloaded", name)
			}
		}
	}
	if list := testenv.Read(b.t, dir, "verbs-unimorph.tsv"); !strings.Contains(list, "dova\tearly\tV;PRS\n") {
		b.t.Errorf("got %s", list)
	}
	conjugator := b.another("file://" + filepath.Join(dir, "verbs-html.html"))
	conjugator.click("#search")
	conjugator.keys("Senami")
	conjugator.sees(".found", "senami")
	conjugator.until(`document.querySelectorAll("details:not([hidden])").length === 1`)
}

func isDownloaded(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

func TestAnEmptyTableTakesAnyScriptAndShowsAFullDisk(t *testing.T) {
	home := t.TempDir()
	b := openBrowser(t, serve(t, Options{Home: home}).URL)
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
	b.click("#other")
	b.sees("#recent", "mine.flexion")
	b.click("#recent button")
	b.sees(cell(0, 0, ".attested"), "本a")
}

func TestThePageInflectsWithAModelAlone(t *testing.T) {
	model, _ := smallModel(t)
	b := openBrowser(t, serve(t, Options{Model: model}).URL)
	b.click("[name=lemma]")
	b.keys("ev" + kb.Enter)
	b.sees("#lookup-table td", "N;PL;DAT")
}
