package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flexion/flexion/internal/testenv"
)

// killable is a run that saves a checkpoint after each epoch, in a process of its own.
type killable struct{ out string }

const killableFlags = "train --example --rows 100 --ensemble 2 --width 16 --hidden 16 --epochs 150 --eval-every 25 --beam 1 --threads 2 --checkpoint-every 1ns"

func (k killable) args() []string { return append(strings.Fields(killableFlags), "--out", k.out) }

func (k killable) checkpoint() string { return filepath.Join(k.out, "checkpoint.safetensors") }

// signal starts the run, and sends a signal that long after its next checkpoint.
func (k killable) signal(t *testing.T, signal syscall.Signal, after time.Duration) (messages string) {
	t.Helper()
	saved := func() string { content, _ := os.ReadFile(k.checkpoint()); return string(content) }
	var log strings.Builder
	before, process := saved(), exec.Command(os.Args[0], k.args()...)
	process.Stderr = &log
	testenv.Must(t, process.Start())
	exited := make(chan error, 1)
	go func() { exited <- process.Wait() }()
	for saved() == before && len(exited) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(after)
	_ = process.Process.Signal(signal)
	if err := <-exited; err == nil {
		t.Fatal("the run ended before the signal")
	}
	return log.String()
}

func TestKilledRunsEndWithTheSameWeights(t *testing.T) {
	whole, cut := killable{t.TempDir()}, killable{t.TempDir()}
	started := time.Now()
	succeed(t, "", "", whole.args()...)
	rng, twoEpochs := rand.New(rand.NewPCG(1, 1)), time.Since(started)/75
	for range 10 {
		cut.signal(t, syscall.SIGKILL, time.Duration(rng.Float64()*float64(twoEpochs)))
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		contains(t, cut.signal(t, signal, 0), "resuming after epoch", "the same command resumes it")
	}

	// A limit on file size fails a write as a full disk does.
	last := testenv.Read(t, cut.checkpoint())
	limit := fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec "$@"`, len(last)/2048)
	log, _ := exec.Command("sh", append([]string{"-c", limit, "sh", os.Args[0]}, cut.args()...)...).CombinedOutput()
	contains(t, string(log), "checkpoint.safetensors: file too large")
	if testenv.Read(t, cut.checkpoint()) != last {
		t.Error("a failed save changed the last checkpoint")
	}

	succeed(t, "", "", cut.args()...)
	if testenv.Read(t, whole.out, "model.safetensors") != testenv.Read(t, cut.out, "model.safetensors") {
		t.Error("the weights differ")
	}
}
