package data

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// TreebankWords is how many of a treebank's tokens a secondary task uses.
const TreebankWords = 2000

// Words are the bare words of a secondary task, duplicates included.
type Words struct {
	Name   string
	Forms  []string
	UPOS   []string // of each form, if they are a treebank's
	Notes  []string // what was passed over, to tell the user
	SHA256 string
}

// ReadWords reads a list with a word on each line, a CoNLL-U file, or a table's lemmas and forms.
func ReadWords(path string) (*Words, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	// The lines that tell the kind of file are read twice.
	var start bytes.Buffer
	input := io.TeeReader(f, hash)
	sample, sampler := []line(nil), newLines(path, io.TeeReader(input, &start))
	for len(sample) < sniffed {
		next, err := sampler.next()
		if err != nil { // The second reading reports it.
			break
		}
		sample = append(sample, next)
	}
	w, whole := &Words{Name: path}, io.MultiReader(&start, input)
	switch {
	case strings.HasSuffix(path, ".conllu") || slices.ContainsFunc(sample, looksLikeCoNLLU):
		err = w.readTreebank(newLines(path, whole))
	case IsWorkbook(path) || looksLikeTable(sample):
		err = w.readTable(whole)
	default:
		err = w.readList(newLines(path, whole))
	}
	if err == nil && len(w.Forms) == 0 {
		err = fmt.Errorf("%s: the file has no words", path)
	}
	w.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return w, err
}

func looksLikeTable(sample []line) bool {
	several := 0
	for _, l := range sample {
		if strings.ContainsAny(strings.Trim(l.text, "\t,; "), "\t,;") {
			several++
		}
	}
	return several > len(sample)/2
}

func (w *Words) readTable(r io.Reader) error {
	table, err := Read(w.Name, r, Hints{})
	if err != nil {
		return err
	}
	for _, row := range table.Rows {
		if w.Forms = append(w.Forms, row.Lemma); row.Form != "" && !table.Layout.Has(Phones) {
			if n := utf8.RuneCountInString(row.Form); n > MaxWord {
				return fmt.Errorf("%s:%d: the form has %d characters; the limit is %d", w.Name, row.Line, n, MaxWord)
			}
			w.Forms = append(w.Forms, row.Form)
		}
	}
	w.Notes = append(table.Notes, fmt.Sprintf("%s: its words were taken from a table of %s", w.Name, table.Layout))
	return nil
}

func (w *Words) readList(lines *lines) error {
	for l, err := range lines.all() {
		word := strings.TrimSpace(l.text)
		column, _ := columnNamed(word)
		switch n := utf8.RuneCountInString(word); {
		case err != nil:
			return err
		case strings.Contains(word, "\t"):
			return lines.errorf(l.number, "expected one word, as on the other lines, but found a tab")
		case n > MaxWord:
			return lines.errorf(l.number, "the word has %d characters; the limit is %d", n, MaxWord)
		case w.Forms == nil && w.Notes == nil && (column == Lemma || column == Form):
			w.Notes = append(w.Notes, fmt.Sprintf("%s:%d: taken as a header and skipped", w.Name, l.number))
		default:
			w.Forms = append(w.Forms, word)
		}
	}
	return nil
}

// A line's ID is a word's number, a range for a multiword token, or a decimal for an empty node.
var conlluID = regexp.MustCompile(`^\d+([-.]\d+)?$`)

const conlluColumns = 10

func looksLikeCoNLLU(l line) bool {
	cells := strings.Split(l.text, "\t")
	return strings.HasPrefix(l.text, "# sent_id") || len(cells) == conlluColumns && conlluID.MatchString(cells[0])
}

// readTreebank keeps the words that are neither numbers nor punctuation.
func (w *Words) readTreebank(lines *lines) error {
	var long []int
	for l, err := range lines.all() {
		cells := strings.Split(l.text, "\t")
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(l.text, "#"):
		case len(cells) != conlluColumns:
			return lines.errorf(l.number, "a CoNLL-U line has %d columns parted by tabs; found %d", conlluColumns, len(cells))
		case !conlluID.MatchString(cells[0]):
			return lines.errorf(l.number, "%q is not a CoNLL-U word's ID", cells[0])
		case strings.TrimSpace(cells[1]) == "":
			return lines.errorf(l.number, "the word's FORM is empty")
		case strings.ContainsAny(cells[0], "-.") || cells[3] == "NUM" || cells[3] == "PUNCT" || cells[1] == "_":
		case utf8.RuneCountInString(cells[1]) > MaxWord:
			long = append(long, l.number)
		default:
			w.Forms, w.UPOS = append(w.Forms, strings.TrimSpace(cells[1])), append(w.UPOS, cells[3])
		}
	}
	if len(w.Forms) == 0 {
		return fmt.Errorf("%s: the treebank has no usable words: each is a number, punctuation or withheld (_)", w.Name)
	}
	if long != nil {
		w.Notes = append(w.Notes, fmt.Sprintf("%s:%d: left out, as longer than %d characters (%d such words)", w.Name, long[0], MaxWord, len(long)))
	}
	return nil
}

// Draw keeps n of the words at random.
func (w *Words) Draw(n int, seed uint64) error {
	if n > len(w.Forms) {
		return tooFew(w.Name, len(w.Forms), "usable words", n)
	}
	if w.Forms = draw(w.Forms, n, seed); w.UPOS != nil {
		w.UPOS = draw(w.UPOS, n, seed)
	}
	return nil
}

// DrawFromTreebank keeps [TreebankWords] of a treebank's words, and all of any other file's.
func (w *Words) DrawFromTreebank(seed uint64) {
	if w.UPOS != nil && w.Draw(TreebankWords, seed) != nil {
		w.Notes = append(w.Notes, fmt.Sprintf("%s: has only %d usable words, so all are used", w.Name, len(w.Forms)))
	}
}
