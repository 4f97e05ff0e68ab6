// Package testenv holds what the tests of several packages share.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Root returns the checkout's folder.
func Root() string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "..", "..")
}

// Shared returns the path of a file of the public data, which a clone does not have, or skips.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the public data in ../shared/data/%s", name)
	}
	return path
}

// SharedFiles returns the public data's files that match a pattern, of which there must be some.
func SharedFiles(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(Shared(t, filepath.Dir(pattern)), filepath.Base(pattern)))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
}

// Property checks a property on the same cases in every run, unless -rapid.seed picks others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Must(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// Must stops the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write makes a file in a new temporary folder and returns its path.
func Write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o777))
	return path
}

// Read returns a file's content.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(content)
}

// LiveMemory returns the process's resident memory in KB, without Go's garbage.
func LiveMemory(t testing.TB) int {
	t.Helper()
	debug.FreeOSMemory()
	return Status(t, "VmRSS")
}

// Status returns a number of this process from /proc, such as VmRSS (in KB) or Threads.
func Status(t testing.TB, name string) int {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's /proc")
	}
	_, rest, _ := strings.Cut(Read(t, "/proc/self/status"), name+":")
	n, err := strconv.Atoi(strings.Fields(rest)[0])
	Must(t, err)
	return n
}

// Program returns the path of a program that .ci/run installs. Elsewhere a test that needs a missing one is skipped.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("FLEXION_NEEDS_PROGRAMS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("needs %s", name)
	}
	return path
}
