package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/config"
)

// progress shows work as a bar on a terminal, and as a line now and then in a log.
type progress struct {
	w        io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	logged   time.Time
}

func newProgress(w io.Writer) *progress {
	f, ok := w.(*os.File)
	return &progress{w: w, terminal: ok && term.IsTerminal(int(f.Fd()))}
}

func (p *progress) update(state flexion.Progress) {
	text := fmt.Sprintf("epoch %d/%d  loss %.3f", state.Epoch, state.Epochs, state.Loss)
	if state.Stage == config.Pretrain {
		text += " (pretraining)"
	}
	if state.Dev != nil {
		text += fmt.Sprintf("  dev %.1f%%", state.Dev.Accuracy)
	}
	p.show(state.Epoch, state.Epochs, text, state.Left)
}

// timed returns a function that shows the share of some work that is done, and the time that is left.
func (p *progress) timed(text string) func(share float64) {
	started := time.Now()
	return func(share float64) {
		left := time.Duration(-1)
		if share > 0 {
			left = time.Duration(float64(time.Since(started)) * (1 - share) / share)
		} else {
			started = time.Now()
		}
		p.show(int(1000*share), 1000, text, left)
	}
}

// show takes a negative time for one that is not known yet.
func (p *progress) show(done, total int, text string, left time.Duration) {
	if left >= 0 {
		text += fmt.Sprintf("  %s left", left.Round(time.Second))
	}
	if !p.terminal {
		if done == total || time.Since(p.logged) > 10*time.Second {
			fmt.Fprintln(p.w, text)
			p.logged = time.Now()
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(20),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	p.bar.Describe(text)
	_ = p.bar.Set(done)
	if done == total {
		p.close()
	}
}

// close ends the bar's line.
func (p *progress) close() {
	if p.bar != nil {
		fmt.Fprintln(p.w)
		p.bar = nil
	}
}
