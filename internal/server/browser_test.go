package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/flexion/flexion/internal/testenv"
)

// tab is a page in headless Chromium.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// openBrowser returns a tab with a small laptop's screen. The browser can look up no host.
func openBrowser(t testing.TB, address string) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1280, 720),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	return (&tab{t, ctx}).another(address)
}

func (b *tab) another(address string) *tab {
	ctx, cancel := chromedp.NewContext(b.ctx)
	b.t.Cleanup(cancel)
	testenv.Must(b.t, chromedp.Do(ctx, chromedp.Navigate(address)))
	testenv.Must(b.t, chromedp.Listen(ctx, func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			b.t.Errorf("the page threw %v", thrown.ExceptionDetails)
		}
		if _, ok := event.(*page.EventJavascriptDialogOpening); ok { // It asks before it leaves unsaved edits.
			go func() {
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}()
		}
	}))
	return &tab{b.t, ctx}
}

func call[Params, Result any](b *tab, command cdp.Command[Params, Result], params Params) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	testenv.Must(b.t, err)
}

const patience = 60 * time.Second

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	testenv.Must(b.t, chromedp.Do(ctx, actions...))
}

// until waits for a script to give true.
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	script := fmt.Sprintf(format, args...)
	for started := time.Now(); time.Since(started) < patience; time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+script+")")); holds {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.t.Fatalf("never true: %s\nThe page says: %s", script, text)
}

// sees waits for an element that is shown, and has some text in it.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

// centreOf finds the element anew, since the page draws its parts again.
func (b *tab) centreOf(selector string) []float64 {
	b.t.Helper()
	b.sees(selector, "")
	script := fmt.Sprintf("(e => (e.scrollIntoView({block: 'center'}), (r => [r.x + r.width/2, r.y + r.height/2])(e.getBoundingClientRect())))(document.querySelector(%q))", selector)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](script))
	testenv.Must(b.t, err)
	return at
}

func (b *tab) click(selector string) {
	b.t.Helper()
	at := b.centreOf(selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// downloaded waits for a file, and returns its path.
func (b *tab) downloaded(dir, name string) string {
	b.t.Helper()
	path := filepath.Join(dir, name)
	for started := time.Now(); time.Since(started) < patience; time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		}
	}
	entries, _ := os.ReadDir(dir)
	b.t.Fatalf("%s was not downloaded, but these were: %v", name, entries)
	return ""
}

func (b *tab) keys(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *tab) control(key string) {
	b.t.Helper()
	const control = 2
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: key, Modifiers: control})
}

func (b *tab) insert(text string) { call(b, input.InsertText, input.InsertTextParams{Text: text}) }

func (b *tab) downloadTo(dir string) {
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
}

// paste gives the grid a text as the clipboard would.
func (b *tab) paste(text string) {
	b.t.Helper()
	b.until(`(data => (data.setData("text/plain", %q), document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data})), true))(new DataTransfer())`, text)
}

// cell selects one by its place among the words and the columns that are shown, which count from 0.
func cell(row, column int, classes string) string {
	return fmt.Sprintf(`.row[aria-rowindex="%d"] .cell%s[aria-colindex="%d"]`, row+2, classes, column+2)
}
