package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/pipeline/grid"
)

// ErrBusy is returned for a run that another experiment is working on.
var ErrBusy = errors.New("another process is running it")

// Train takes a run to its end in a new process of program, and records a failure in its folder.
// When ctx ends, the process saves a checkpoint and stops.
func Train(ctx context.Context, program string, folder grid.Folder, r grid.Run, placement map[string]string) error {
	if err := os.MkdirAll(folder.Path(r), 0o777); err != nil {
		return err
	}
	lock := flock.New(folder.Path(r, ".claim"))
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or(err, ErrBusy)
	}
	defer func() { _ = lock.Unlock() }()
	// A job may have waited in a queue for days since these were last checked.
	if err := folder.Check(r); err != nil || folder.State(r) == grid.Done {
		return err
	}
	err := cmp.Or(r.CheckData(), folder.Begin(r))
	if err == nil {
		err = execute(ctx, program, folder, r, placement)
	}
	switch {
	case err == nil, folder.State(r) == grid.Done:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	_ = folder.Fail(r, err) // On a full disk, the run shows as missing instead.
	return err
}

func execute(ctx context.Context, program string, folder grid.Folder, r grid.Run, placement map[string]string) error {
	args := []string{"train", "--out=" + folder.Path(r)}
	for _, flags := range []map[string]string{r.Files, r.Flags, placement} {
		for _, name := range slices.Sorted(maps.Keys(flags)) {
			args = append(args, "--"+name+"="+flags[name])
		}
	}
	log, err := os.OpenFile(folder.Path(r, grid.LogName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.CommandContext(ctx, program, args...)
	process.Stdout, process.Stderr = log, log
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if err = process.Run(); err == nil {
		return nil
	}
	text, _ := os.ReadFile(log.Name())
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if message, ok := strings.CutPrefix(lines[len(lines)-1], "flexion: "); ok && process.ProcessState != nil && process.ProcessState.Exited() {
		return errors.New(message)
	}
	return fmt.Errorf("%w; see %s", err, grid.LogName)
}
