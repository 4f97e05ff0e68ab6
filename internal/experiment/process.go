package experiment

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/flexion/flexion/pipeline/grid"
)

var errBusy = errors.New("another process is running it")

// train takes a run to its end in a new process, and records a failure in its folder. When ctx ends,
// the process saves a checkpoint and stops.
func (j Job) train(ctx context.Context, r grid.Run, placement Placement) error {
	folder := j.Folder
	if err := os.MkdirAll(folder.Path(r), 0o777); err != nil {
		return err
	}
	lock := flock.New(folder.Path(r, ".claim"))
	locked, err := lock.TryLock()
	if !locked && r.IsStart { // Whoever has it will finish it, and what follows needs it.
		locked, err = lock.TryLockContext(ctx, time.Second)
	}
	if !locked {
		return cmp.Or(err, errBusy)
	}
	defer func() { _ = lock.Unlock() }()
	// A job may have waited in a queue for days since these were last checked.
	if err := folder.Check(r); err != nil || folder.State(r) == grid.Done {
		return err
	}
	_, err = r.CheckedInputs()
	err = cmp.Or(err, folder.Begin(r))
	if err == nil && r.From != nil {
		if err = j.train(ctx, *r.From, placement); err != nil {
			err = fmt.Errorf("%s, which it starts from: %w", r.From.Name(), err)
		}
	}
	if err == nil {
		err = j.execute(ctx, r, placement)
	}
	switch {
	case err == nil:
		return folder.End(r)
	case folder.State(r) == grid.Done:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	_ = folder.Fail(r, err) // On a full disk, the run shows as missing instead.
	return err
}

func (j Job) execute(ctx context.Context, r grid.Run, placement Placement) error {
	flags := r.Flags.Texts()
	maps.Copy(flags, fileFlags(r.Files))
	maps.Copy(flags, placement)
	if r.From != nil {
		flags["init"] = j.Folder.Path(*r.From)
	}
	args := []string{"train", "--out=" + j.Folder.Path(r)}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		args = append(args, "--"+name+"="+flags[name])
	}
	for name, role := range r.Files.Roles {
		args = append(args, "--role="+name+"="+role)
	}
	for _, language := range r.Files.Languages {
		if language.Weight > 0 {
			args = append(args, "--helper="+language.Name+"="+language.Train, fmt.Sprint("--weight=", language.Name, "=", language.Weight))
			continue
		}
		for flag, path := range map[string]string{"train": language.Train, "dev": language.Dev, "test": language.Test} {
			if path != "" {
				args = append(args, "--"+flag+"="+language.Name+"="+path)
			}
		}
	}
	if j.Folder.State(r) == grid.Unscored {
		args = append(args, "--rescore")
	}
	log, err := os.OpenFile(j.Folder.Path(r, grid.LogName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.CommandContext(ctx, j.Program, args...)
	process.Stdout = log
	process.Stderr = log
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	stopWithParent(process)
	err = process.Run()
	if err == nil {
		return nil
	}
	message, explained := strings.CutPrefix(lastLine(log.Name()), "flexion: ")
	if explained && process.ProcessState != nil && process.ProcessState.Exited() {
		return errors.New(message)
	}
	return fmt.Errorf("%w; see %s", err, grid.LogName)
}

func fileFlags(f grid.Files) map[string]string {
	flags := map[string]string{
		"train": f.Train, "dev": f.Dev, "test": f.Test, "aux-words": f.AuxWords, "text": f.Text, "init": f.Init,
		"columns": f.Columns, "sheet": f.Sheet, "skip": commaList(f.Skip), "forms": commaList(f.Forms),
	}
	maps.DeleteFunc(flags, func(_, value string) bool { return value == "" })
	for name, on := range map[string]bool{"example": f.Example, "literal": f.Literal, "skip-bad": f.SkipBad} {
		if on {
			flags[name] = strconv.FormatBool(on)
		}
	}
	return flags
}

// commaList writes a list as a flag takes it.
func commaList(items []string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll([][]string{items})
	return strings.TrimSuffix(text.String(), "\n")
}

func lastLine(path string) string {
	content, _ := os.ReadFile(path)
	text := strings.TrimSpace(string(content))
	return text[strings.LastIndex(text, "\n")+1:]
}
