// Package fetch downloads public datasets into a cache.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// Host is where the owners keep their repositories.
const Host = "https://github.com"

// markerName records a dataset's origin. Only a whole download has one.
const markerName = "SOURCE.txt"

// Fetch puts a dataset in the cache unless it is there, and returns its folder and a text that
// gives its origin, credit and licence. The folder appears whole or not at all.
func (s Source) Fetch(ctx context.Context, host, cache string) (dir, credit string, err error) {
	dir = filepath.Join(cache, s.Folder)
	if !files.Exists(dir) {
		err = s.fetchInto(ctx, strings.TrimSuffix(host, "/"), dir)
	}
	if err != nil {
		return "", "", err
	}
	marker, err := os.ReadFile(filepath.Join(dir, markerName))
	switch {
	case err != nil:
		return "", "", fault.Occupied.At(fault.In(dir), "is in the way, and was not fetched by Flexion; choose another %v", fault.Option("cache"))
	case s.asked && !strings.Contains(string(marker), " "+s.Revision):
		return "", "", fault.Occupied.At(fault.In(dir), "holds another revision than %s; delete it, or choose another %v", s.Revision, fault.Option("cache"))
	}
	// The licence is read from the files each time, since an earlier release recorded only the usual one.
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(marker))), func(line string) bool { return strings.HasPrefix(line, "Licence:") })
	return dir, strings.Join(lines, "") + s.licence(dir), nil
}

func (s Source) fetchInto(ctx context.Context, host, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), ".partial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	d := &download{Source: s, host: host, dir: filepath.Join(work, "data"), room: MaxBytes}
	if err := os.Mkdir(d.dir, 0o777); err != nil { // Unlike work, it is as readable as the user's other folders.
		return err
	}
	err = d.run(ctx)
	if errors.Is(err, errNotFound) && host != Host && !s.asked && s.Revision != latest {
		d.notes = append(d.notes, fmt.Sprintf("The mirror lacks the pinned revision, so this is its latest, which may differ: %.12s…", s.Revision))
		d.Revision = latest
		err = d.run(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.address("archive", d.Revision+".tar.gz"), err)
	}
	marker := fmt.Sprintf("Source: %s/%s, revision %s, commit %s\nCredit: %s\n", Host, s.Repository, d.Revision, d.commit, s.Credit)
	for _, note := range d.notes {
		marker += note + "\n"
	}
	if err := os.WriteFile(filepath.Join(d.dir, markerName), []byte(marker), 0o666); err != nil {
		return err
	}
	if err := os.Rename(d.dir, dir); err != nil && !files.Exists(filepath.Join(dir, markerName)) { // Another process may have won.
		return err
	}
	return nil
}

var errNotFound = errors.New("the server answered 404 Not Found; check the name, or give another revision as NAME@REVISION")

func get(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	_ = response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, errNotFound
	}
	return nil, fmt.Errorf("the server answered %s", response.Status)
}
