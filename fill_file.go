package flexion

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// FillFile is [Fill] from one file to another, in the format that the latter's name ends in: .xlsx,
// .csv or .tsv. Every cell that was no gap stays as it was.
//
// It keeps checkpoints in a hidden folder beside the output. If it is stopped, the same call carries on.
func FillFile(ctx context.Context, input, output string, options FillOptions) (*Filled, error) {
	var filled *Filled
	work := filepath.Join(filepath.Dir(output), "."+filepath.Base(output)+".unfinished")
	err := withSheet(input, options.Read, func(s *sheet.Sheet, notes []fault.Note) (err error) {
		if err := checkFillOutputs(s, output, options); err != nil {
			return err
		}
		notifier(options.Note).tell(notes...)
		filled, err = fillSheet(ctx, s, options, work)
		if err != nil {
			return err
		}
		return filled.write(s, output, options)
	})
	if err != nil {
		return nil, public(err)
	}
	return filled, public(os.RemoveAll(work))
}

func (f *Filled) write(s *sheet.Sheet, output string, o FillOptions) error {
	if toAsk := f.ToAsk(o.Ask); toAsk != nil {
		s.AddSheet("Ask next", listGuesses(toAsk))
	}
	err := files.Write(output, func(w io.Writer) error {
		escaped, err := s.Write(w, output)
		if escaped > 0 {
			notifier(o.Note).tell(fault.Running.At(fault.In(output), "%d cells now begin with ', so that a spreadsheet takes none for a formula", escaped))
		}
		return err
	})
	if err != nil || o.List == "" {
		return err
	}
	rows := listGuesses(f.Guesses)
	for _, cells := range rows {
		for i := 0; i < len(cells) && !sheet.IsWorkbook(o.List); i++ {
			cells[i] = sheet.Inert(cells[i])
		}
	}
	return files.Write(o.List, func(w io.Writer) error {
		_, err := sheet.Of(o.List, rows).Write(w, o.List)
		return err
	})
}

// withSheet calls f with all the cells of a file, and the notes from finding them.
func withSheet(path string, options ReadOptions, f func(*sheet.Sheet, []fault.Note) error) error {
	file, err := files.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return readSheet(path, file, options, f)
}

func readSheet(name string, content io.Reader, options ReadOptions, f func(*sheet.Sheet, []fault.Note) error) error {
	reading, err := options.internal()
	if err != nil {
		return err
	}
	reader, err := dataset.Hints{Options: reading}.Open(name, content)
	if err != nil {
		return err
	}
	defer reader.Close()
	s, err := reader.ReadAll()
	if err != nil {
		return err
	}
	return f(s, reader.Notes)
}

// checkFillOutputs refuses before the work starts, and not after it.
func checkFillOutputs(input *sheet.Sheet, output string, o FillOptions) error {
	if err := checkFillOutput(input, output, "out", o); err != nil || o.List == "" {
		return err
	}
	if filepath.Clean(o.List) == filepath.Clean(output) || files.Same(o.List, output) {
		return fault.Setting.Errorf("%v and %v name the same file", fault.Option("list"), fault.Option("out"))
	}
	return checkFillOutput(input, o.List, "list", o)
}

func checkFillOutput(input *sheet.Sheet, output string, out fault.Option, o FillOptions) error {
	place := fault.In(output)
	existing, err := os.Stat(output)
	switch exists := err == nil; {
	case !slices.Contains([]string{".xlsx", ".csv", ".tsv", ".txt", ""}, strings.ToLower(filepath.Ext(output))):
		return fault.Setting.Errorf("%v must end in .xlsx, .csv or .tsv", out)
	case exists && (files.Same(input.Name, output) || !existing.Mode().IsRegular()):
		return fault.Occupied.At(place, "is the input, or not a plain file; choose another %v", out)
	case exists && !o.Overwrite:
		return fault.Occupied.At(place, "exists already; choose another %v, or replace it with %v", out, fault.Option("overwrite"))
	case exists && existing.Size() > 0 && !wasFilled(output, input, o.Read):
		return fault.Occupied.At(place, "holds no guesses, so it may not be a table that was filled here; delete it, or choose another %v", out)
	}
	source, err := os.Stat(input.Name)
	if err != nil {
		return err
	}
	return files.CheckWritable(output, source.Size())
}

// wasFilled reports whether a file shows itself to be an output of fill: it has a guess, is a list
// of guesses, or is the input over again.
func wasFilled(path string, input *sheet.Sheet, options ReadOptions) (filled bool) {
	isGuess := func(cell string) bool { return dataset.ReadCell(cell, "", true).Kind == dataset.Guessed }
	hasGuess := func(cells []string) bool { return slices.ContainsFunc(cells, isGuess) }
	sameCells := func(a, b []string) bool { return slices.Equal(sheet.Trim(a), sheet.Trim(b)) }
	if !sheet.IsWorkbook(path) || !sheet.IsWorkbook(input.Name) {
		options.Sheet = ""
	}
	_ = withSheet(path, options, func(s *sheet.Sheet, _ []fault.Note) error {
		isList := len(s.Rows) > 0 && sameCells(s.Rows[0].Cells, guessHeader)
		filled = isList || slices.ContainsFunc(s.Cells(), hasGuess) || slices.EqualFunc(s.Cells(), input.Cells(), sameCells)
		return nil
	})
	return filled
}
