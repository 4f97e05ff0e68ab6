// Package texts reads a user's texts, and counts their words.
package texts

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// MaxFile is in bytes.
const MaxFile = 256 << 20

// File is a text as the user saved it.
type File struct {
	Name    string
	Content []byte
}

// Load reads some files.
func Load(paths ...string) (loaded []File, err error) {
	for _, path := range paths {
		file, err := files.Open(path)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(file, MaxFile+1))
		file.Close()
		if err != nil {
			return nil, fault.Input.At(fault.In(path), "%w", files.Cause(err))
		}
		loaded = append(loaded, File{path, content})
	}
	return loaded, nil
}

// Corpus is some texts, cut at their spaces. How they are cut further depends on the lexicon. A nil one has no texts.
type Corpus struct {
	Names  []string // of the files, without their folders
	Tokens int
	id     string // a digest of all their content, in any order
	chunks map[string]occurrence
}

type occurrence struct {
	count   int
	context string // around the first; empty if it comes from a list
}

// Read takes running text, rows of word and count, CoNLL-U, FLEx's interlinear texts and Toolbox's. A file
// that is given twice counts once.
func Read(given ...File) (*Corpus, error) {
	if len(given) == 0 {
		return nil, nil
	}
	c := &Corpus{chunks: map[string]occurrence{}}
	var digests []string
	for _, file := range given {
		digest := fmt.Sprintf("%x", sha256.Sum256(file.Content))
		if slices.Contains(digests, digest) {
			continue
		}
		digests = append(digests, digest)
		c.Names = append(c.Names, filepath.Base(file.Name))
		if err := c.read(file); err != nil {
			return nil, err
		}
	}
	slices.Sort(digests)
	c.id = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(digests, ""))))
	return c, nil
}

// ReadPaths is [Load] and then [Read].
func ReadPaths(paths ...string) (*Corpus, error) {
	loaded, err := Load(paths...)
	if err != nil {
		return nil, err
	}
	return Read(loaded...)
}

// ID tells a corpus from any other, and is empty for a nil one.
func (c *Corpus) ID() string {
	if c == nil {
		return ""
	}
	return c.id
}

func (c *Corpus) read(file File) error {
	if len(file.Content) > MaxFile {
		return fault.Input.At(fault.In(file.Name), "is above the limit of %d MB for a text; give it in parts, or as rows of word and count", MaxFile>>20)
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Content) // Neither decoder fails.
	if !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		isBad := func(line []byte) bool { return !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 }
		line := 1 + slices.IndexFunc(bytes.Split(decoded, []byte("\n")), isBad)
		return fault.Input.At(fault.At(file.Name, line), "is not plain text in UTF-8; save it as that")
	}
	before := c.Tokens
	if err := c.addText(string(decoded)); err != nil {
		return fault.Input.At(fault.In(file.Name), "%w", err)
	} else if c.Tokens == before {
		return fault.Input.At(fault.In(file.Name), "holds no words")
	}
	return nil
}

// addLine counts the chunks of some running text.
func (c *Corpus) addLine(line string) {
	end := 0
	for chunk := range strings.FieldsSeq(line) {
		start := end + strings.Index(line[end:], chunk)
		end = start + len(chunk)
		found := c.chunks[chunk]
		if found.context == "" {
			found.context = around(line, start, end)
		}
		found.count++
		c.chunks[chunk] = found
		c.Tokens++
	}
}

func (c *Corpus) addCount(words string, count int) {
	for chunk := range strings.FieldsSeq(words) {
		found := c.chunks[chunk]
		found.count += count
		c.chunks[chunk] = found
		c.Tokens += count
	}
}

// around returns a part of a line with the whole words that are near it.
func around(line string, start, end int) string {
	const reach = 60 // bytes
	from, to := 0, len(line)
	if start > reach {
		from = start - reach + strings.IndexByte(line[start-reach:start]+" ", ' ')
	}
	if to > end+reach {
		to = end + max(strings.LastIndexByte(line[end:end+reach], ' '), 0)
	}
	return strings.TrimSpace(line[from:to])
}
