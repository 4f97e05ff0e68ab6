package server

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/fill"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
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
	read, err := dataset.ReadParadigms(sheet.Of("large", cells), dataset.Options{})
	testenv.Must(b, err)
	table := lexicon.Of(read)
	for _, word := range table.Words {
		for i, cell := range word.Cells {
			if cell.IsOpen() {
				word.Cells[i] = lexicon.Cell{Column: i, Kind: lexicon.Guessed, Text: word.Lemma + "mina", Confidence: float64(i) / 101}
			}
		}
	}
	folder, err := fill.OpenFolder(dir)
	testenv.Must(b, err)
	defer folder.Close()
	testenv.Must(b, folder.SaveWords(fill.Words{Table: table, Untrained: true}))
	return dir
}

// BenchmarkALargeSheet times the page while the model is retrained. Run it with -benchtime 1x.
func BenchmarkALargeSheet(b *testing.B) {
	cells := largeSheet()
	folder := largeFolder(b, cells)
	started := time.Now()
	bench, err := flexion.OpenWorkbench(folder)
	testenv.Must(b, err)
	b.ReportMetric(time.Since(started).Seconds(), "start-s")
	address := serve(b, Options{Workbench: bench, Folder: folder}).URL
	for view := bench.View(b.Context(), 0); view.Progress == 0 && time.Since(started) < 40*time.Second; {
		ctx, cancel := context.WithTimeout(b.Context(), time.Second)
		view = bench.View(ctx, view.Version)
		cancel()
	}
	if !bench.View(b.Context(), 0).Training {
		b.Fatal("it is not retraining")
	}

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

	rows := timeEdits(b, bench, cells)
	b.ReportMetric(rows[len(rows)/2], "median-row-ms")
	b.ReportMetric(slices.Max(rows), "worst-row-ms")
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
func timeEdits(b *testing.B, bench *flexion.Workbench, cells [][]string) (times []float64) {
	for word := 100; word < 120; word++ {
		column := slices.Index(cells[word+1][1:], "")
		started := time.Now()
		testenv.Must(b, bench.Apply(flexion.Edit{Word: word, Column: column, Text: cells[word+1][0] + "a"}))
		ctx, cancel := context.WithTimeout(b.Context(), 10*time.Second)
		isTheWord := func(w flexion.TableWord) bool { return w.Number == word }
		view := &flexion.View{Version: bench.Version()}
		for !slices.ContainsFunc(view.Words, isTheWord) && ctx.Err() == nil {
			view = bench.View(ctx, view.Version)
		}
		cancel()
		times = append(times, float64(time.Since(started).Milliseconds()))
		time.Sleep(200 * time.Millisecond)
	}
	slices.Sort(times)
	return times
}
