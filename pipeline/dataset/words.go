package dataset

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/sheet"
)

// TreebankWords is how many of a treebank's tokens a secondary task uses.
const TreebankWords = 2000

// Words are the bare words of a secondary task, duplicates included.
type Words struct {
	Name   string
	Forms  []string
	UPOS   []string     // of each form, if they are a treebank's
	Notes  []fault.Note // what was passed over
	SHA256 string
}

// ReadWords reads a list with a word on each line, a CoNLL-U file, or a table's lemmas and forms.
// Given a treebank's folder, it reads the training file or, if there is none, the dev or else the test file.
func ReadWords(path string) (*Words, error) {
	path = treebankFile(path)
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	input := io.TeeReader(f, hash)
	var start bytes.Buffer // The lines that tell the kind of file are read twice.
	sample := firstLines(io.TeeReader(input, &start))
	whole := io.MultiReader(&start, input)

	w := &Words{Name: path}
	switch {
	case isTreebank(path, sample):
		err = w.readTreebank(whole)
	case sheet.IsWorkbook(path) || share(sample, hasColumns) > 0.5:
		err = w.readTable(whole)
	default:
		err = sheet.EachLine(path, whole, w.readListLine)
	}
	if err == nil && len(w.Forms) == 0 {
		err = fault.Input.At(fault.In(path), "the file has no words")
	}
	w.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return w, err
}

func treebankFile(path string) string {
	entries, _ := os.ReadDir(path)
	for _, split := range []string{"train", "dev", "test"} {
		for _, entry := range entries {
			if name := entry.Name(); strings.Contains(name, "-"+split) && strings.HasSuffix(name, ".conllu") {
				return filepath.Join(path, name)
			}
		}
	}
	return path
}

// firstLines leaves any fault for the second reading to report.
func firstLines(r io.Reader) (lines []string) {
	const enough = 500
	_ = sheet.EachLine("", r, func(_ int, text string) error {
		if strings.Trim(text, "\t,; ") != "" {
			lines = append(lines, text)
		}
		if len(lines) == enough {
			return io.EOF
		}
		return nil
	})
	return lines
}

func hasColumns(line string) bool { return strings.ContainsAny(strings.Trim(line, "\t,; "), "\t,;") }

func (w *Words) note(line int, format string, args ...any) {
	w.Notes = append(w.Notes, fault.Reading.At(fault.At(w.Name, line), format, args...))
}

func (w *Words) readTable(r io.Reader) error {
	table, err := Read(w.Name, r, Hints{})
	if err != nil {
		return err
	}
	for _, row := range table.Rows {
		w.Forms = append(w.Forms, row.Lemma)
		if row.Form == "" || table.Layout.Has(Phones) {
			continue
		}
		if err := row.CheckForm(table.Layout); err != nil {
			return fault.Input.At(fault.At(w.Name, row.Line), "%w", err)
		}
		w.Forms = append(w.Forms, row.Cell().Forms...)
	}
	w.Notes = table.Notes
	w.note(0, "its words were taken from a table of %s", table.Layout)
	return nil
}

func (w *Words) readListLine(number int, text string) error {
	word := strings.TrimSpace(text)
	isFirst := w.Forms == nil && w.Notes == nil
	switch {
	case strings.Trim(word, "\t,; ") == "":
	case strings.Contains(word, "\t"):
		return errors.New("expected one word, as on the other lines, but found a tab")
	case isFirst && slices.Contains([]heading{lemmaHeading, wordHeading, formHeading}, headingOf(word)):
		w.note(number, "taken as a header and skipped")
	default:
		w.Forms = append(w.Forms, word)
		return checkWord("word", word, utf8.RuneCountInString(word))
	}
	return nil
}

// Draw keeps n of the words at random.
func (w *Words) Draw(n int, seed uint64) error {
	if n > len(w.Forms) {
		return tooFew(w.Name, len(w.Forms), "usable words", n)
	}
	w.Forms = draw(w.Forms, n, seed)
	if w.UPOS != nil {
		w.UPOS = draw(w.UPOS, n, seed)
	}
	return nil
}

// DrawFromTreebank keeps [TreebankWords] of a treebank's words, and all of any other file's.
func (w *Words) DrawFromTreebank(seed uint64) {
	if w.UPOS != nil && w.Draw(TreebankWords, seed) != nil {
		w.note(0, "has only %d usable words, so all are used", len(w.Forms))
	}
}
