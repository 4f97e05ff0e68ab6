package fetch

import (
	"archive/tar"
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ulikunitz/xz"

	"github.com/flexion/flexion/internal/files"
)

// MaxBytes is the most that a repository may unpack to.
const MaxBytes = 8 << 30

var errTooLarge = fmt.Errorf("it unpacks to more than %d GB", MaxBytes>>30)

// download is one under way. It writes files under their last names only, so no path leaves its folder.
type download struct {
	Source
	host, dir string
	room      int64

	commit   string
	found    []string  // the names of the data's files
	pointers []pointer // that stand for others
	notes    []string
}

// pointer is a file that Git LFS keeps outside the repository.
type pointer struct{ path, sha256 string }

var lfsPointer = regexp.MustCompile(`^version https://git-lfs.*\n(?:oid sha256:([0-9a-f]{64}))?`)

func (d *download) address(parts ...string) string {
	return d.host + "/" + d.Repository + "/" + path.Join(parts...)
}

func (d *download) run(ctx context.Context) error {
	if err := d.getArchive(ctx); err != nil {
		return err
	}
	var failure error
	for _, p := range d.pointers {
		if err := d.follow(ctx, p); err != nil {
			failure = fmt.Errorf("%s is kept in Git LFS, and could not be fetched from there: %v", p.path, err) // Not %w: the archive was found.
			d.notes = append(d.notes, "Left out: "+failure.Error())
		}
	}
	if d.found == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), failure, errors.New("the repository holds none of the expected files"))
	}
	for _, name := range d.found {
		if err := d.decompress(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (d *download) getArchive(ctx context.Context) error {
	body, err := get(ctx, d.address("archive", d.Revision+".tar.gz"))
	if err != nil {
		return err
	}
	defer body.Close()
	stream, err := gzip.NewReader(body)
	if err != nil {
		return fmt.Errorf("it is not an archive: %w", err)
	}
	if err := d.unpack(tar.NewReader(stream)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(stream, 1<<20)) // The checksum comes last.
	return err
}

func (d *download) unpack(archive *tar.Reader) error {
	d.commit = "unknown"
	for room := int64(MaxBytes); ; {
		header, err := archive.Next()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case header.Size > room:
			return errTooLarge
		case header.Typeflag == tar.TypeXGlobalHeader: // where git archive names the commit
			d.commit = excerpt(header.PAXRecords["comment"])
		}
		room -= header.Size
		_, name, _ := strings.Cut(header.Name, "/")
		if header.Typeflag == tar.TypeReg {
			err = d.take(name, archive)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
}

// take saves a file of the archive, if it is wanted.
func (d *download) take(name string, content io.Reader) error {
	if notices.MatchString(name) {
		return d.save(name, content)
	}
	if !d.files.MatchString(name) {
		return nil
	}
	buffered := bufio.NewReader(content)
	start, _ := buffered.Peek(256) // A shorter file gives what it has.
	if found := lfsPointer.FindSubmatch(append(start[:len(start):len(start)], '\n')); found != nil {
		d.pointers = append(d.pointers, pointer{name, string(found[1])})
		return nil
	}
	d.found = append(d.found, path.Base(name))
	return d.save(path.Base(name), buffered)
}

// follow fetches the file that a pointer stands for. The host serves it in the pointer's place as a raw file.
func (d *download) follow(ctx context.Context, p pointer) error {
	body, err := get(ctx, d.address("raw", d.Revision, p.path))
	if err != nil {
		return err
	}
	defer body.Close()
	name := path.Base(p.path)
	err = d.save(name, body)
	if hash, _ := files.Hash(filepath.Join(d.dir, name)); err != nil || hash != p.sha256 {
		_ = os.Remove(filepath.Join(d.dir, name))
		return cmp.Or(err, errors.New("its checksum is wrong"))
	}
	d.found = append(d.found, name)
	return nil
}

// decompress replaces an .xz file by its content.
func (d *download) decompress(name string) error {
	plain, isPacked := strings.CutSuffix(name, ".xz")
	if !isPacked {
		return nil
	}
	if files.Exists(filepath.Join(d.dir, plain)) { // Czech has both, from different sources.
		plain = name + ".tsv"
	}
	packed, err := os.Open(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	defer packed.Close()
	content, err := xz.NewReader(bufio.NewReader(packed))
	if err != nil {
		return err
	}
	d.notes = append(d.notes, fmt.Sprintf("%s is unpacked as %s.", name, plain))
	return cmp.Or(d.save(plain, content), os.Remove(packed.Name()))
}

func (d *download) save(name string, content io.Reader) error {
	f, err := os.Create(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	defer f.Close()
	written, err := io.Copy(f, io.LimitReader(content, d.room+1))
	d.room -= written
	if d.room < 0 {
		return errTooLarge
	}
	return cmp.Or(err, f.Sync())
}
