package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/flexion/flexion/internal/testenv"
)

func archive(t *testing.T, files map[string]string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	testenv.Must(t, w.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "abc123"}}))
	for name, content := range files {
		testenv.Must(t, w.WriteHeader(&tar.Header{Name: "repository-main/" + name, Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		testenv.Must(t, err)
	}
	testenv.Must(t, w.Close())
	testenv.Must(t, zipped.Close())
	return out.Bytes()
}

// serve answers for one repository, on loopback.
func serve(t *testing.T, repository string, body []byte) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/"+repository+"/archive/HEAD.tar.gz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func list(dir string) string {
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestEachSourceIsFetchedOnceWithItsCredit(t *testing.T) {
	for name, c := range map[string]struct{ repository, path, credit string }{
		"sigmorphon2023": {"sigmorphon/2023InflectionST", "part1/data/fin.trn", "Goldman"},
		"reinflection":   {"OnlpLab/InflectionWithPhonology", ".data/Reinflection/CleanedData/kat.V/kat.V.lemma.dev.txt", "Guriel"},
		"unimorph:swc":   {"unimorph/swc", "swc", "UniMorph"},
		"ud:Finnish-FTB": {"UniversalDependencies/UD_Finnish-FTB", "fi_ftb-ud-dev.conllu", "Universal Dependencies"},
	} {
		source, err := Find(name)
		testenv.Must(t, err)
		cache := t.TempDir()
		server := serve(t, c.repository, archive(t, map[string]string{c.path: "rows", "README.md": "License: CC BY 4.0\n", "code.py": "", "../" + c.path: "outside"}))
		for range 2 {
			dir, credit, err := source.Fetch(t.Context(), server.URL, cache)
			testenv.Must(t, err)
			if file := filepath.Base(c.path); list(dir) != "README.md SOURCE.txt "+file || testenv.Read(t, dir, file) != "rows" {
				t.Errorf("%s: got %s", name, list(dir))
			}
			if !strings.Contains(credit, c.credit) || !strings.Contains(credit, "abc123") || !strings.Contains(credit, "CC BY 4.0") {
				t.Errorf("%s: %s", name, credit)
			}
			server.Close()
		}
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	source, _ := Find("unimorph:swc")
	good := archive(t, map[string]string{"swc": "rows"})
	for want, server := range map[string]*httptest.Server{
		"404":                        serve(t, "other/name", good),
		"unexpected EOF":             serve(t, source.Repository, good[:len(good)-4]),
		"not an archive":             serve(t, source.Repository, []byte("<html>Sign in</html>")),
		"none of the expected files": serve(t, source.Repository, archive(t, map[string]string{"README": ""})),
		"Git LFS":                    serve(t, source.Repository, archive(t, map[string]string{"swc": "version https://git-lfs.example/spec"})),
	} {
		cache := t.TempDir()
		if _, _, err := source.Fetch(t.Context(), server.URL, cache); err == nil || !strings.Contains(err.Error(), want) || list(filepath.Join(cache, "unimorph")) != "" {
			t.Errorf("got %v, want %q and an empty cache", err, want)
		}
	}
	for _, name := range []string{"", "unimorph:../x", "ud:a/b-c", "ud:"} {
		if _, err := Find(name); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func packed(t *testing.T, text string) string {
	var out bytes.Buffer
	w, err := xz.NewWriter(&out)
	testenv.Must(t, err)
	_, err = w.Write([]byte(text))
	testenv.Must(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestPackedFilesAndPointersAreFollowedAndTheOwnLicenceShown(t *testing.T) {
	large := packed(t, "many rows")
	pointer := fmt.Sprintf("version https://git-lfs.example/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(large)), len(large))
	const readme = "# Words\n\n## Data\nFrom a dictionary.\n\n## License:\n\nIts terms are CC BY-NC-SA 4.0.\n\n## More\nNothing."
	for _, c := range []struct {
		files           map[string]string
		raw, want, says string
	}{
		{map[string]string{"ces": "rows", "ces.xz": large}, "", "ces ces.xz.tsv", "ces.xz is unpacked as ces.xz.tsv"},
		{map[string]string{"ces.xz": pointer}, large, "ces", "unpacked as ces."},
		{map[string]string{"ces": "many rows", "ces.xz": pointer}, "tampered", "ces", "Left out: ces.xz is kept in Git LFS"},
	} {
		c.files["README.md"] = readme
		server := serve(t, "unimorph/ces", archive(t, c.files))
		server.Config.Handler.(*http.ServeMux).HandleFunc("/unimorph/ces/raw/HEAD/ces.xz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.raw) })
		source, _ := Find("unimorph:ces")
		dir, credit, err := source.Fetch(t.Context(), server.URL, t.TempDir())
		testenv.Must(t, err)
		last := c.want[strings.LastIndex(c.want, " ")+1:]
		if list(dir) != "README.md SOURCE.txt "+c.want || testenv.Read(t, dir, last) != "many rows" || !strings.Contains(credit, c.says) ||
			!strings.HasSuffix(credit, "Licence: Its terms are CC BY-NC-SA 4.0.\nSome or all of it is for non-commercial use only.\n") {
			t.Errorf("got %s and %s", list(dir), credit)
		}
	}
}

func TestARevisionIsPinned(t *testing.T) {
	source, _ := Find("ud:Finnish-FTB")
	server := serve(t, source.Repository, archive(t, map[string]string{"a.conllu": "latest"}))
	_, credit, err := source.Fetch(t.Context(), server.URL, t.TempDir())
	if err != nil || !strings.Contains(credit, "lacks the pinned revision") || !strings.Contains(credit, "states none") {
		t.Errorf("got %s, %v", credit, err)
	}
	server.Config.Handler.(*http.ServeMux).HandleFunc("/"+source.Repository+"/archive/"+treebankRelease+".tar.gz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(archive(t, map[string]string{"a.conllu": "pinned"}))
	})
	cache := t.TempDir()
	dir, _, err := source.Fetch(t.Context(), server.URL, cache)
	if err != nil || testenv.Read(t, dir, "a.conllu") != "pinned" {
		t.Errorf("got %s, %v", list(dir), err)
	}
	other, _ := Find("ud:Finnish-FTB@r2.99")
	for want, cache := range map[string]string{"holds another revision": cache, "404": t.TempDir()} {
		if _, _, err := other.Fetch(t.Context(), server.URL, cache); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
