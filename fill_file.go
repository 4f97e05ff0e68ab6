package flexion

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// FillFile is [Fill] from a table, a Paralex package or a dictionary to another file, in the format that the latter's
// name ends in: .xlsx, .csv or .tsv. Every cell that was no gap stays as it was. With FillOptions.Save,
// output may be empty.
//
// It keeps checkpoints in the project, or in a hidden folder beside the output. If it is stopped, the same call carries on.
func FillFile(ctx context.Context, input, output string, options FillOptions) (*Filled, error) {
	if output == "" && options.Save == "" {
		return nil, public(fault.Setting.Errorf("give %v, %v or both", fault.Option("out"), fault.Option("save")))
	}
	file := importer.File{Name: input}
	given, err := texts.Load(options.Texts...)
	if err != nil {
		return nil, public(err)
	}
	in, err := project.Take(project.Request{File: file, Options: lexicon.ReadOptions(options.Read), Dir: options.Save, Texts: given})
	if err != nil {
		return nil, public(err)
	}
	defer in.Close()
	outputs := fillOutputs{FillOptions: options, input: file, source: in.Sources[0], table: output}
	if err := outputs.check(); err != nil {
		return nil, public(err)
	}
	filled, err := fillIntake(ctx, in, given, options, filepath.Join(filepath.Dir(output), "."+filepath.Base(output)+".unfinished"))
	if err == nil {
		err = outputs.write(filled)
	}
	if err != nil {
		return nil, public(err)
	}
	return filled, nil
}

// fillOutputs are the filled table and the list of guesses. Either may be left out.
type fillOutputs struct {
	FillOptions
	input  importer.File
	source *importer.Imported
	table  string
}

func (o fillOutputs) write(f *Filled) error {
	if toAsk := f.ToAsk(o.Ask); toAsk != nil {
		f.sheet.AddSheet("Ask next", listGuesses(toAsk))
	}
	if err := o.writeSheet(f.sheet, o.table, "out"); err != nil {
		return err
	}
	rows := listGuesses(f.Guesses)
	for _, cells := range rows {
		for i := 0; i < len(cells) && !sheet.IsWorkbook(o.List); i++ {
			cells[i] = sheet.Inert(cells[i])
		}
	}
	return o.writeSheet(sheet.Of(o.List, rows), o.List, "list")
}

// writeSheet makes a file that is no more readable than the input, and lists it as Flexion's.
func (o fillOutputs) writeSheet(s *sheet.Sheet, path string, option fault.Option) error {
	if path == "" {
		return nil
	}
	if err := o.checkOne(path, option); err != nil { // The user may have saved it meanwhile.
		return err
	}
	var content bytes.Buffer
	escaped, err := s.Write(&content, path)
	if err != nil {
		return err
	}
	if escaped > 0 {
		notifier(o.Note).tell(fault.Running.At(fault.In(path), "%d cells now begin with ', so that a spreadsheet takes none for a formula", escaped))
	}
	return files.Ledger(filepath.Dir(path)).WriteFor(filepath.Base(path), content.Bytes(), o.input.Permissions()&0o666|0o600)
}

// check refuses before the work starts, and not after it.
func (o fillOutputs) check() error {
	if o.List != "" && (filepath.Clean(o.List) == filepath.Clean(o.table) || files.Same(o.List, o.table)) {
		return fault.Setting.Errorf("%v and %v name the same file", fault.Option("list"), fault.Option("out"))
	}
	return cmp.Or(o.checkOne(o.table, "out"), o.checkOne(o.List, "list"))
}

func (o fillOutputs) checkOne(path string, out fault.Option) error {
	place := fault.In(path)
	existing, err := os.Stat(path)
	switch exists := err == nil; {
	case path == "":
		return nil
	case !slices.Contains([]string{".xlsx", ".csv", ".tsv", ".txt", ""}, strings.ToLower(filepath.Ext(path))):
		return fault.Setting.Errorf("%v must end in .xlsx, .csv or .tsv", out)
	case exists && (files.Same(o.input.Name, path) || !existing.Mode().IsRegular()):
		return fault.Occupied.At(place, "is the input, or not a plain file; choose another %v", out)
	case exists && !o.Overwrite:
		return fault.Occupied.At(place, "exists already; choose another %v, or replace it with %v", out, fault.Option("overwrite"))
	case exists && existing.Size() > 0 && !o.mayReplace(path):
		return fault.Occupied.At(place, "is not as a fill wrote it, so it may hold corrections; give it as the input, delete it, or choose another %v", out)
	}
	input, err := os.Stat(o.input.Name)
	if err != nil {
		return err
	}
	return files.CheckWritable(path, input.Size())
}

// mayReplace reports whether replacing a file would lose nothing. Either it is as it was written or, if
// there is no record of that, it holds only guesses and what the input holds.
func (o fillOutputs) mayReplace(path string) bool {
	if ledger, name := files.Ledger(filepath.Dir(path)), filepath.Base(path); ledger.Knows(name) {
		return ledger.Lists(name)
	}
	file, err := files.Open(path)
	if err != nil || o.source.Sheet == nil {
		return false
	}
	defer file.Close()
	reader, err := dataset.Hints{}.Open(path, file)
	if err != nil {
		return false
	}
	defer reader.Close()
	earlier, err := reader.ReadAll()
	if err != nil {
		return false
	}
	isList := len(earlier.Rows) > 0 && strings.HasPrefix(strings.Join(earlier.Rows[0].Cells, " "), strings.Join(guessHeader[:5], " "))
	inInput := typedCells(o.source.Sheet)
	return isList || !slices.ContainsFunc(slices.Collect(maps.Keys(typedCells(earlier))), func(cell [3]string) bool { return !inInput[cell] })
}

// typedCells returns the cells that are no gaps or guesses, each with its row's first cell and its column's number.
func typedCells(s *sheet.Sheet) map[[3]string]bool {
	typed := map[[3]string]bool{}
	for _, row := range s.Rows {
		for column, text := range row.Cells {
			if dataset.ReadCell(text, "", true).Kind == dataset.Attested {
				typed[[3]string{row.Cells[0], strconv.Itoa(column), text}] = true
			}
		}
	}
	return typed
}
