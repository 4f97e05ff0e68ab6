package server

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// largeSheet has 2,000 made-up words in three classes, and half of their 100 cells.
func largeSheet() [][]string {
	rng := rand.New(rand.NewPCG(1, 1))
	syllables := func(n int) (text string) {
		for range n {
			text += string("ptkmnslr"[rng.IntN(8)]) + string("aeiou"[rng.IntN(5)])
		}
		return text
	}
	cells := [][]string{{"lemma"}}
	var tenses, persons [10]string
	for i := range 10 {
		tenses[i], persons[i] = syllables(1), syllables(1)
		for j := range 10 {
			cells[0] = append(cells[0], fmt.Sprintf("V;T%c;P%c", 'A'+i, 'A'+j))
		}
	}
	for range 2000 {
		stem, class := syllables(2+rng.IntN(2)), []string{"", "n", "sk"}[rng.IntN(3)]
		row := []string{stem + "r"}
		for cell := range 100 {
			row = append(row, []string{"", stem + class + tenses[cell/10] + persons[cell%10]}[rng.IntN(2)])
		}
		cells = append(cells, row)
	}
	return cells
}

// largeFolder has the large sheet with made-up guesses, which spares minutes, and a model of its first words.
func largeFolder(b *testing.B, cells [][]string) string {
	dir := filepath.Join(b.TempDir(), "large.flexion")
	_, err := flexion.Fill(b.Context(), cells[:21], flexion.FillOptions{Save: dir})
	testenv.Must(b, err)
	source, err := importer.ReadSheet(sheet.Of("cells", cells), lexicon.ReadOptions{})
	testenv.Must(b, err)
	folder, p, err := project.Open(dir)
	testenv.Must(b, err)
	defer folder.Close()
	p, _, err = folder.Import(p, project.Of(dir, source, 0o600))
	testenv.Must(b, err)
	var words []*lexicon.Word
	for word := range p.Present() {
		guessed := word.With()
		guessed.GuessedBy = project.ModelID(dir)
		for _, gap := range p.Paradigms().Open(word) {
			guessed.Set(lexicon.Cell{Column: gap.Column, Kind: lexicon.Guessed, Text: word.Lemma + "mina", Confidence: float64(gap.Column) / 101})
		}
		words = append(words, guessed)
	}
	testenv.Must(b, folder.Save(p.With(words...)))
	return dir
}

// await returns once a workbench's state passes a test.
func await(b *testing.B, bench *workbench.Workbench, holds func(workbench.State) bool) {
	for state, changed := bench.State(); !holds(state); state, changed = bench.State() {
		select {
		case <-changed:
		case <-time.After(patience):
			b.Fatal("the workbench has stopped")
		}
	}
}

// BenchmarkALargeSheet times the page while the model is retrained. Run it with -benchtime 1x.
func BenchmarkALargeSheet(b *testing.B) {
	cells := largeSheet()
	folder := largeFolder(b, cells)
	started := time.Now()
	bench, err := workbench.Open(workbench.Options{Dir: folder})
	testenv.Must(b, err)
	b.ReportMetric(time.Since(started).Seconds(), "start-s")
	address := serve(b, Options{Workbench: bench, Folder: folder}).URL
	await(b, bench, func(s workbench.State) bool { return s.Progress > 0 })

	page := openBrowser(b, "about:blank")
	started = time.Now()
	page.do(chromedp.Navigate(address))
	page.sees(".row .cell.guessed", "")
	b.ReportMetric(time.Since(started).Seconds(), "open-s")
	frames, err := chromedp.Run(page.ctx, chromedp.Evaluate[[]float64](scroll, chromedp.EvalAwaitPromise))
	testenv.Must(b, err)
	slices.Sort(frames)
	b.ReportMetric(frames[len(frames)/2], "median-frame-ms")
	b.ReportMetric(frames[len(frames)*95/100], "p95-frame-ms")

	timeSelections(b, page)
	rows := timeEdits(b, bench, cells)
	b.ReportMetric(rows[len(rows)/2], "median-row-ms")
	b.ReportMetric(slices.Max(rows), "worst-row-ms")
}

// timeSelections times each job until the page shows it, and the server has it.
func timeSelections(b *testing.B, page *tab) {
	timed := func(name string, job func(), selector, text string) {
		started := time.Now()
		job()
		page.sees(selector, text)
		page.sees("#saved", "Saved")
		b.ReportMetric(float64(time.Since(started).Milliseconds()), name+"-ms")
	}
	timed("select-all", func() { page.control("a") }, "#cell h2", "200,000 cells")
	page.until(`(document.getElementById("grid").scrollTo(0, 0), true)`)
	page.click(cell(flexion.Heading, 1, ""))
	inColumn := `.cell[aria-colindex="3"]`
	timed("accept-column", func() { page.control("Enter") }, "#rows:not(:has("+inColumn+".guessed))", "")
	timed("undo", func() { page.control("z") }, inColumn+":is(.guessed, .gap)"+saved, "")
	timed("sort", func() { page.pick("#sort", "lemma") }, cell(0, flexion.Heading, ""), "kaka")
}

const scroll = `(async () => {
	const grid = document.getElementById("grid"), frames = [];
	for (let last = performance.now(); frames.length < 200; last = performance.now()) {
		grid.scrollBy(frames.length < 100 ? 0 : 40, frames.length < 100 ? 60 : 0);
		await new Promise(requestAnimationFrame);
		frames.push(performance.now() - last);
	}
	return frames;
})()`

// timeEdits returns the sorted milliseconds from an edit until a view has its word's new guesses.
func timeEdits(b *testing.B, bench *workbench.Workbench, cells [][]string) (times []float64) {
	for word := 100; word < 120; word++ {
		column := slices.Index(cells[word+1][1:], "")
		started := time.Now()
		_, err := bench.Edit(project.Batch{Whole: true, Edits: []lexicon.Edit{{Word: word, Column: column, Text: cells[word+1][0] + "a"}}})
		testenv.Must(b, err)
		await(b, bench, func(s workbench.State) bool { return s.Project.Word(word).GuessedBy == s.Model })
		times = append(times, float64(time.Since(started).Milliseconds()))
		time.Sleep(200 * time.Millisecond)
	}
	slices.Sort(times)
	return times
}
