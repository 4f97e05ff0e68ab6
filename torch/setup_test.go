package torch

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
)

// machine is a PATH of basic tools and stand-ins, and a folder to install into. The stand-in
// compiler keeps these tests quick; every other test runs on what the real one built.
type machine struct {
	t           *testing.T
	bin, prefix string
}

func newMachine(t *testing.T) machine {
	m := machine{t, t.TempDir(), filepath.Join(t.TempDir(), "it's a prefix")}
	for _, tool := range strings.Fields("dirname uname mkdir rm mv ln cat wc date sha256sum grep tr sort head flock curl unzip touch") {
		path, err := exec.LookPath(tool)
		if err != nil {
			t.Skipf("needs %s", tool)
		}
		testenv.Must(t, os.Symlink(path, filepath.Join(m.bin, tool)))
	}
	m.tool("g++", `[ "$1" = --version ] && exit; for last; do :; done; echo "$@" >"$last"`)
	return m
}

func (m machine) tool(name, script string) {
	testenv.Must(m.t, os.WriteFile(filepath.Join(m.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777))
}

func (m machine) command(url string, args ...string) *exec.Cmd {
	cmd := exec.Command("bash", append([]string{"shim/setup.sh", "--prefix", m.prefix}, args...)...)
	cmd.Env = []string{"PATH=" + m.bin, "FLEXION_LIBTORCH_URL=" + url}
	return cmd
}

func (m machine) expect(cmd *exec.Cmd, succeeds bool, says string, installed ...string) {
	m.t.Helper()
	output, err := cmd.CombinedOutput()
	if (err == nil) != succeeds || !bytes.Contains(output, []byte(says)) {
		m.t.Errorf("got %v and\n%s\nwant success %v and %q", err, output, succeeds, says)
	}
	m.expectInstalled(installed...)
}

func (m machine) expectInstalled(want ...string) {
	m.t.Helper()
	entries, _ := os.ReadDir(m.prefix)
	var names []string
	for _, entry := range entries {
		if entry.Name() != ".lock" {
			names = append(names, entry.Name())
		}
	}
	if !slices.Equal(names, want) {
		m.t.Errorf("installed %v, want %v", names, want)
	}
}

var whole = []string{".built", "libflexion.so", "libtorch"}

func archive(t *testing.T) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, name := range []string{"lib/libtorch_cpu.so", "lib/libc10.so", "include/ATen/ATen.h"} {
		_, err := w.Create("libtorch/" + name)
		testenv.Must(t, err)
	}
	testenv.Must(t, w.Close())
	return buffer.Bytes()
}

func TestSetupFromAnArchive(t *testing.T) {
	m, content := newMachine(t), archive(t)
	var downloads atomic.Int32
	stalled := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/whole":
			downloads.Add(1)
			_, _ = w.Write(content)
		case "/cut":
			w.Header().Set("Content-Length", strconv.Itoa(len(content)))
			_, _ = w.Write(content[:50])
		case "/page":
			_, _ = w.Write([]byte("<html>"))
		case "/stall":
			close(stalled)
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()

	m.expect(m.command(server.URL+"/missing"), false, "could not download")
	m.expect(m.command(server.URL+"/cut"), false, "could not download")
	m.expect(m.command(server.URL+"/page"), false, "not a whole zip")
	checked := m.command(server.URL + "/whole")
	checked.Env = append(checked.Env, "FLEXION_LIBTORCH_SHA256="+strings.Repeat("0", 64))
	m.expect(checked, false, "SHA-256")

	interrupted := m.command(server.URL + "/stall")
	interrupted.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	testenv.Must(t, interrupted.Start())
	<-stalled
	testenv.Must(t, syscall.Kill(-interrupted.Process.Pid, syscall.SIGTERM))
	if interrupted.Wait() == nil {
		t.Error("an interrupted set-up succeeded")
	}
	m.expectInstalled()

	downloads.Store(0)
	m.expect(m.command(server.URL+"/whole"), true, "Building the shim (cpu)", whole...)
	if output, err := m.command(server.URL + "/whole").CombinedOutput(); err != nil || len(output) > 0 || downloads.Load() != 1 {
		t.Errorf("a second run did work again: %v, %s", err, output)
	}
	m.expect(m.command(server.URL+"/cut", "--cuda"), false, "nothing was changed", whole...)
	m.expect(m.command("", "--libtorch", filepath.Join(m.prefix, "libtorch")), true, "", whole...)
	testenv.Read(t, m.prefix, "libtorch/lib/libc10.so")

	other := newMachine(t)
	other.expect(other.command("", "--libtorch", t.TempDir()), false, "holds no libtorch")
	other.expect(other.command("", "--cuda", "--libtorch", m.prefix), false, "is a CPU build")
	other.expect(other.command("", "--libtorch", m.prefix), true, "Building", whole...)
}

func TestSetupChoosesTheBuildByTheCard(t *testing.T) {
	for capability, want := range map[string]string{"": "/cpu/", "7.0": "/cu126/", "12.0": "/cu128/"} {
		m := newMachine(t)
		testenv.Must(t, os.Remove(filepath.Join(m.bin, "curl")))
		m.tool("curl", "exit 1")
		m.tool("nvidia-smi", "echo "+capability)
		m.expect(m.command(""), false, want)
	}
	m := newMachine(t)
	m.tool("nvidia-smi", "echo 7.0")
	m.tool("mamba", `echo "$@"; mkdir -p "$5/lib" "$5/include/ATen"; cd "$5"; touch include/ATen/ATen.h lib/libc10.so lib/libtorch_cpu.so lib/libtorch_cuda.so`)
	m.expect(m.command(""), true, "libtorch=2.10.0=cuda129", whole...)
	if flags := testenv.Read(t, m.prefix, shimName); !strings.Contains(flags, "-ltorch_cpu -lc10 -ltorch_cuda") {
		t.Errorf("torch_cuda is not linked: %s", flags)
	}
}

func TestSetupNamesAMissingCompiler(t *testing.T) {
	m := newMachine(t)
	testenv.Must(t, os.Remove(filepath.Join(m.bin, "g++")))
	m.expect(m.command(""), false, "C++ compiler g++")
}

func TestPackedLibrariesLeadNowhereElse(t *testing.T) {
	outside := testenv.Write(t, "libcublas.so.12.9", "code")
	from, to := t.TempDir(), t.TempDir()
	for _, name := range []string{"libcublas.so.12", "libcublas.so.12.9"} {
		testenv.Must(t, os.Symlink(outside, filepath.Join(from, name)))
	}
	testenv.Must(t, exec.Command("shim/copy-libraries.sh", from, to).Run())
	testenv.Must(t, os.Remove(outside))
	if got := testenv.Read(t, to, "libcublas.so.12"); got != "code" {
		t.Errorf("got %q", got)
	}
}

func TestOtherSystemsGetTheirOwnBuilds(t *testing.T) {
	for system, want := range map[string][2]string{"Darwin arm64": {"dylib", "@loader_path"}, "Linux aarch64": {"so", "$ORIGIN"}} {
		m := newMachine(t)
		for _, missing := range []string{"uname", "flock", "sha256sum"} {
			testenv.Must(t, os.Remove(filepath.Join(m.bin, missing)))
		}
		m.tool("uname", "echo "+system)
		m.tool("shasum", "cat >/dev/null; echo 0")
		m.tool("perl", "")
		m.tool("micromamba", `echo "$@"; mkdir -p "$5/lib" "$5/include/ATen"; touch "$5/include/ATen/ATen.h" "$5/lib/libc10.`+want[0]+`" "$5/lib/libtorch_cpu.`+want[0]+`"`)
		m.expect(m.command(""), true, "=cpu_generic*", whole...)
		if flags := testenv.Read(t, m.prefix, shimName); !strings.Contains(flags, want[1]) || strings.Contains(flags, "--no-undefined") != (want[0] == "so") {
			t.Errorf("%s: %s", system, flags)
		}
	}
}

func TestSetupRefusesALibtorchThatLacksTheV100(t *testing.T) {
	for targets, succeeds := range map[string]bool{"code=sm_75;code=sm_90": false, "code=sm_70;code=sm_90": true} {
		m, given := newMachine(t), t.TempDir()
		m.tool("nvidia-smi", "echo 7.0")
		for _, name := range []string{"include/ATen/ATen.h", "lib/libc10.so", "lib/libtorch_cpu.so", "lib/libtorch_cuda.so"} {
			testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(given, name)), 0o777))
			testenv.Must(t, os.WriteFile(filepath.Join(given, name), []byte(targets), 0o666))
		}
		if succeeds {
			m.expect(m.command("", "--libtorch", given), true, "Building", whole...)
		} else {
			m.expect(m.command("", "--libtorch", given), false, "use a cu126 build")
		}
	}
}
