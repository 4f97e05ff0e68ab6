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
	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// MaxFile is in bytes.
const MaxFile = 256 << 20

// File is a text as the user saved it.
type File struct {
	Name    string
	Content []byte
	// IsSource says that it is a project's source too, which need have no sentences. Roles are those of its markers.
	IsSource bool
	Roles    map[string]string
}

// Decode returns the file's text.
func (f File) Decode() (string, error) {
	if len(f.Content) > MaxFile {
		return "", fault.Input.At(fault.In(f.Name), "is above the limit of %d MB for a text; give it in parts, or as rows of word and count", MaxFile>>20)
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Content) // Neither decoder fails.
	if !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		isBad := func(line []byte) bool { return !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 }
		line := 1 + slices.IndexFunc(bytes.Split(decoded, []byte("\n")), isBad)
		return "", fault.Input.At(fault.At(f.Name, line), "is not plain text in UTF-8; save it as that")
	}
	return string(decoded), nil
}

// Format tells the file's from its first bytes.
func (f File) Format() Format {
	head, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Content[:min(len(f.Content), HeadSize)])
	return FormatOf(string(head))
}

// HeadSize is how many bytes show a file's format.
const HeadSize = 1 << 14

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
		loaded = append(loaded, File{Name: path, Content: content})
	}
	return loaded, nil
}

// Corpus is some texts, cut at their spaces. How they are cut further depends on the lexicon. A nil one has no texts.
type Corpus struct {
	Names  []string // of the files, without their folders
	Tokens int
	id     string // a digest of all their content, in any order
	chunks map[string]occurrence
	lines  []string
	// analyses counts those that the glossed texts give each form, in NFC and in lower case.
	analyses map[string][]analysis
}

type analysis struct {
	Token
	count int
}

type occurrence struct {
	count   int
	context string // around the first; empty if it comes from a list
}

// Read takes running text, rows of word and count, CoNLL-U, FLEx's interlinear texts and Toolbox's. A file
// that is given twice counts once.
func Read(given ...File) (*Corpus, error) {
	c := &Corpus{chunks: map[string]occurrence{}, analyses: map[string][]analysis{}}
	var digests []string
	for _, file := range given {
		digest := fmt.Sprintf("%x", sha256.Sum256(file.Content))
		if slices.Contains(digests, digest) {
			continue
		}
		before := c.Tokens
		switch err := c.read(file); {
		case err != nil:
			return nil, err
		case c.Tokens > before:
			digests = append(digests, digest)
			c.Names = append(c.Names, filepath.Base(file.Name))
		case !file.IsSource:
			return nil, fault.Input.At(fault.In(file.Name), "holds no words")
		}
	}
	if digests == nil {
		return nil, nil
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
	text, err := file.Decode()
	if err != nil {
		return err
	}
	if FormatOf(text) == Counts {
		c.addCounts(text)
		return nil
	}
	repeats := map[string]bool{}
	err = EachSentence(text, file.Roles, func(s Sentence) {
		if file.IsSource && repeats[s.Text] { // A dictionary cites one sentence under many words.
			return
		} else if file.IsSource {
			repeats[s.Text] = true
		}
		c.addLine(s.Text)
		for _, token := range s.Tokens {
			c.addAnalysis(token)
		}
	})
	if err != nil {
		return fault.Input.At(fault.In(file.Name), "%w", err)
	}
	return nil
}

func analysisKey(form string) string { return norm.NFC.String(strings.ToLower(form)) }

func (c *Corpus) addAnalysis(token Token) {
	key := analysisKey(token.Form)
	at := slices.IndexFunc(c.analyses[key], func(a analysis) bool {
		return a.Lemma == token.Lemma && a.Gloss == token.Gloss && slices.Equal(a.Tags, token.Tags)
	})
	if at < 0 {
		c.analyses[key] = append(c.analyses[key], analysis{token, 1})
	} else {
		c.analyses[key][at].count++
	}
}

// Usual returns the analysis that the glossed texts give a form most often, if they have it.
func (c *Corpus) Usual(form string) (Token, bool) {
	if c == nil || c.analyses[analysisKey(form)] == nil {
		return Token{}, false
	}
	return slices.MaxFunc(c.analyses[analysisKey(form)], func(a, b analysis) int { return a.count - b.count }).Token, true
}

// addLine counts the chunks of some running text.
func (c *Corpus) addLine(line string) {
	if line != "" {
		c.lines = append(c.lines, line)
	}
	for start, end := range chunksOf(line) {
		chunk := line[start:end]
		found := c.chunks[chunk]
		if found.context == "" {
			from, to := around(line, start, end)
			found.context = strings.TrimSpace(line[from:to])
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
