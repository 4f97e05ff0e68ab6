package server

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/flexion/flexion/internal/guess/guesstest"
	"github.com/flexion/flexion/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder for a picture of each screen at each width")

const hebrew = `lemma,gloss,V;PST;1;SG,V;PST;2;SG,V;PST;1;PL,V;PST;2;PL,speaker
כָּתַב,write,כָּתַבְתִּי,כָּתַבְתָּ,כָּתַבְנוּ,,A
שָׁמַר,guard,שָׁמַרְתִּי,,שָׁמַרְנוּ,שְׁמַרְתֶּם,A
לָמַד,learn,,לָמַדְתָּ,לָמַדְנוּ,לְמַדְתֶּם,B
סָגַר,close,סָגַרְתִּי,סָגַרְתָּ,,סְגַרְתֶּם,B
גָּמַר,finish,גָּמַרְתִּי,גָּמַרְתָּ,גָּמַרְנוּ,,A
זָכַר,remember,זָכַרְתִּי,,,זְכַרְתֶּם,B
`

// nodeModule returns the folder of one that npm ci installs. Outside .ci/run, a test that needs a missing one is skipped.
func nodeModule(t *testing.T, name string) string {
	path := filepath.Join(testenv.Root(), "node_modules", name)
	if _, err := os.Stat(path); err != nil && os.Getenv("FLEXION_NEEDS_PROGRAMS") == "" {
		t.Skip("needs npm ci")
	}
	return path
}

const seriousFaults = `axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
	.filter(({impact}) => impact === "serious" || impact === "critical")
	.map(({id, nodes}) => id + ": " + nodes[0].html + " " + nodes[0].failureSummary))`

// looksRight checks the screen on a phone and a laptop in light colours, and on a tablet in dark ones.
func (b *tab) looksRight(name, axe string) {
	b.t.Helper()
	for _, screen := range []struct {
		width   int64
		colours string
	}{{390, "light"}, {768, "dark"}, {1280, "light"}} {
		b.do(chromedp.EmulateViewport(screen.width, 720))
		call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.colours}}})
		b.until(`document.documentElement.scrollWidth <= %d`, screen.width)
		faults, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string]("if (!window.axe) {"+axe+"\n};"+seriousFaults, chromedp.EvalAwaitPromise))
		testenv.Must(b.t, err)
		if len(faults) > 0 {
			b.t.Errorf("%s at %d pixels: %q", name, screen.width, faults)
		}
		if *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			testenv.Must(b.t, err)
			testenv.Must(b.t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%04d.png", name, screen.width)), picture, 0o666))
		}
	}
}

func TestEachScreenFitsAndIsAccessibleInHebrew(t *testing.T) {
	t.Parallel()
	axe := testenv.Read(t, nodeModule(t, "axe-core"), "axe.min.js")
	b := openBrowser(t, serve(t, Options{Home: t.TempDir(), Trainer: guesstest.Trainer}).URL)
	b.sees("#choose-file", "")
	b.looksRight("1-start", axe)
	b.upload(testenv.Write(t, "פעלים.csv", hebrew))
	b.looksRight("2-reading", axe)
	b.click("#begin")
	b.click(cell(1, 1, ".guessed"))
	b.sees("#cell .grounds", "follows from")
	b.looksRight("3-table", axe)
	b.click("#to-texts")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#text-file"), []string{testenv.Write(t, "story.txt", "אתמול כתבתי מכתב, ואתה שמרת אותו. בדקתי ובדקנו, בדקנו ובדקתי.")}))
	b.sees("#coverage", "10.0% by attested forms") // The text writes no points.
	b.click("#proposals li .link")
	b.sees("#concordance mark", "")
	b.looksRight("4-texts", axe)
	b.click("#to-describe")
	b.sees("#description .report", "")
	b.looksRight("5-description", axe)

	dir := t.TempDir()
	b.downloadTo(dir)
	b.click("#download")
	b.sees("#formats li", "")
	b.looksRight("6-download", axe)
	b.click("#downloads [value=html]")
	conjugator := b.another("file://" + b.downloaded(dir, "פעלים-html.html"))
	conjugator.click("summary")
	conjugator.looksRight("7-conjugator", axe)
}
