package server

import (
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/testenv"
)

// fromLibreOffice is what Calc 7.4 puts on the clipboard for three rows. It quotes nothing, and made a line break a space.
const fromLibreOffice = "wena\twenata\tsay \"so\"\nzika\ttwo lines\tzikami\n\"quoted\t\tכָּתַב\n"

func (b *tab) shift(key string) {
	b.t.Helper()
	const shift = 8
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: key, Modifiers: shift})
}

// pick chooses an option of a list.
func (b *tab) pick(selector, value string) {
	b.t.Helper()
	b.sees(selector, "")
	b.until(`(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q))`, value, selector)
}

func (b *tab) drag(from, to string) {
	var ends [2][]float64
	for i, selector := range []string{from, to} {
		ends[i] = b.centreOf(selector)
	}
	for i, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseMoved", "mouseReleased"} {
		at := ends[min(i, 1)]
		call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: 1})
	}
}

// clipboardGets fires a copy or a cut, and waits for the text.
func (b *tab) clipboardGets(event, text string) {
	b.t.Helper()
	b.until(`(data => (document.activeElement.dispatchEvent(new ClipboardEvent(%q, {clipboardData: data})), data.getData("text/plain").trim() === %q))(new DataTransfer())`, event, text)
}

func TestASelectionIsAcceptedCopiedClearedAndRestoredAtOnce(t *testing.T) {
	t.Parallel()
	b, _ := openVerbs(t, testenv.Write(t, "verbs.csv", verbs))
	b.sees(cell(7, 1, ".guessed"), "")
	b.control("a")
	b.sees("#cell h2", "16 cells selected")
	b.sees("#cell .primary", "Accept 3 guesses")
	b.control("Enter")
	b.sees(cell(7, 1, ".attested"+saved), "")
	b.sees("#saved", "Saved")

	t.Log("One undo takes all three back, also after a reload.")
	b.do(chromedp.Reload())
	b.sees(cell(0, 0, ".attested"), "")
	b.control("z")
	b.sees(cell(0, 0, ".guessed"), "")
	b.sees(cell(7, 1, ".guessed"), "")

	b.click(cell(2, 0, ""))
	b.shift("ArrowDown")
	b.shift("ArrowRight")
	b.clipboardGets("cut", "senata\tsenami\ntulata\ttulami")
	b.sees(cell(3, 1, ":not(.attested)"+saved), "")
	b.control("z")
	b.sees(cell(3, 1, ".attested"+saved), "tulami")
	b.drag(cell(4, 0, ""), cell(6, 0, ""))
	b.clipboardGets("copy", "pikata\nbanatta\nlirata")
	b.keys(kb.Delete)
	b.sees(cell(6, 0, ":not(.attested)"+saved), "")

	t.Log("A column is accepted from its heading, and removed in one step.")
	b.click(cell(flexion.Heading, 1, ""))
	b.control("Enter")
	b.sees(cell(7, 1, ".attested"+saved), "")
	b.click("#cell .actions button")
	b.until(`document.querySelector("#rows").ariaColCount === "2"`)
	b.control("z")
	b.sees(cell(2, 1, ".attested"+saved), "senami")

	t.Log("A paste past the last row adds words.")
	b.click(cell(7, flexion.Heading, ""))
	b.paste("dova\n" + fromLibreOffice)
	b.sees(cell(8, 1, saved), `say "so"`)
	b.sees(cell(9, 0, ".attested"+saved), "two lines")
	b.sees(cell(10, flexion.Heading, saved), `"quoted`)
	b.sees(cell(10, 1, ".attested"+saved), "כָּתַב")
}

func TestWordsAreFoundSortedAndDescribed(t *testing.T) {
	t.Parallel()
	b, _ := openVerbs(t, testenv.Write(t, "verbs.csv", verbs+"séna,know,sénata,sénami,\ngoma,sing,gemo,gema,\n"))
	b.click("#search")
	b.keys("sena")
	b.sees("#readings li:nth-child(2)", "know")
	b.keys(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	b.sees(cell(8, flexion.Heading, ".chosen"), "séna")
	b.until(`(document.querySelector("#search").value = "", true)`)
	b.click("#search")
	b.keys("come" + kb.Enter)
	b.sees(cell(3, flexion.Heading, ".chosen"), "tula")

	b.click(cell(5, 0, ".suspect"))
	b.sees("#cell .actions button", "It is right")
	b.click("#cell .actions button")
	b.sees(cell(5, 0, ".attested:not(.suspect)"+saved), "banatta")

	t.Log("A word needs no citation form, and can inflect like another.")
	b.click("#add-words")
	b.insert("-\ntoma")
	b.click("#ask-yes")
	b.sees(cell(10, flexion.Heading, saved), "(no form yet)")
	b.click(cell(11, flexion.Heading, ""))
	b.click("#like")
	b.keys("goma" + kb.Enter)
	b.sees(cell(11, 0, ".guessed"), "temo")
	b.click("#cell .additions button")
	b.keys("class")
	b.click("#ask-yes")
	b.sees("#cell label", "class")

	b.pick("#sort", "lemma")
	b.sees(cell(1, flexion.Heading, ""), "bana")
	b.pick("#filter", "open")
	b.sees(cell(1, flexion.Heading, ""), "dova")

	b.click("#to-describe")
	b.sees("#description .report", "kala")
	b.click("#download")
	b.sees("#downloads [value=unimorph]", "17 attested forms, 0 guessed")
}

func TestTheTextsProposeAWordThatOneClickAdds(t *testing.T) {
	t.Parallel()
	b, _ := openVerbs(t, testenv.Write(t, "verbs.csv", verbs))
	b.click("#to-texts")
	b.sees("#coverage", "no texts yet")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#text-file"), []string{testenv.Write(t, "story.txt", "Senami <b>, tulata rikata. Rikami pikata rikata senami rikami.")}))
	b.sees("#coverage", "of 9 tokens")
	b.sees("#proposals li", "Add rika")
	b.click("#proposals li .link")
	b.sees("#concordance mark", "rika")
	b.click("#proposals li button")
	b.sees("#coverage", "88.9%")
	b.click("#to-bench")
	b.sees(cell(8, 0, ".guessed"), "rikata")
}

func TestAColumnIsGivenItsRoleOnTheReadingScreen(t *testing.T) {
	t.Parallel()
	b := openBrowser(t, serve(t, Options{Home: t.TempDir(), Trainer: guesstest.Trainer}).URL)
	b.sees("#choose-file", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{testenv.Write(t, "verbs.pdf", "%PDF-1.7\n\x00")}))
	b.sees("#alert", "PDF")
	b.click("#not-this")
	b.upload(testenv.Write(t, "verbs.csv", verbs))
	b.pick(`[aria-label="What V;PRS holds"]`, "note")
	b.sees("#preview-counts", "8 words in 1 column")
	b.click("#begin")
	b.sees(cell(0, 0, ""), "")
	b.until(`document.querySelector("#rows").ariaColCount === "2"`)
	b.click("#other")
	b.sees("#recent", "8 words")
}

func TestTheMainJobsInFirefox(t *testing.T) {
	t.Parallel()
	served := serve(t, Options{Home: t.TempDir(), Trainer: guesstest.Trainer})
	nodeModule(t, "puppeteer-core")
	process := exec.Command(testenv.Program(t, "node"), "--test", "firefox.test.js")
	process.Env = append(os.Environ(), "FIREFOX="+testenv.Program(t, "firefox-esr"), "ADDRESS="+served.URL, "TABLE="+testenv.Write(t, "verbs.csv", verbs), "HOME="+t.TempDir())
	if out, err := process.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
