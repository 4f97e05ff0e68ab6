package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/pipeline/sheet"
)

var (
	runColumns   = []string{"dataset", "variant", "trial", "size", "draw", "fold", "seed", "split"}
	scoreColumns = []string{"status", "accuracy", "edit_distance", "token_accuracy", "symbol_error_rate", "train_seconds", "folder"}
	itemColumns  = []string{"line", "lemma", "source_tags", "tags", "form", "predicted", "right", "edit_distance"}
)

// WriteRecords writes the layouts Runs and Items, as CSV or as a JSON object on each line. Of a sweep, it has the chosen trial.
func (r *Report) WriteRecords(w io.Writer, asJSON bool) error {
	header, rowsOf := slices.Concat(runColumns, scoreColumns), r.scoresOf
	if r.Layout == Items {
		header, rowsOf = slices.Concat(runColumns, itemColumns), r.itemsOf
	}
	out := recordWriter{header: header, json: json.NewEncoder(w)}
	if !asJSON {
		out.csv = csv.NewWriter(w)
		_ = out.csv.Write(header)
	}
	for k := range r.eachKey {
		for _, run := range r.runs[k] {
			for _, split := range r.Splits {
				rows, err := rowsOf(run, k.dataset, split)
				if err == nil {
					err = out.write(run.cells(k, split), rows)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r run) cells(k key, split string) []any {
	given := r.Flags.Values()
	cells := []any{k.dataset, k.variant, r.Trial, grid.SizeName(k.size), max(given.Draw, 1), nil, nil, split}
	if given.Fold > 0 {
		cells[slices.Index(runColumns, "fold")] = given.Fold
	}
	if r.Seeded() {
		cells[slices.Index(runColumns, "seed")] = r.Seed
	}
	return cells
}

func (r *Report) scoresOf(run run, _, split string) ([][]any, error) {
	cells := []any{string(run.state)}
	for _, metric := range []Metric{Accuracy, Distance, TokenAccuracy, SymbolErrorRate} {
		if value := metric.of(run.Scored, split); value != nil {
			cells = append(cells, *value)
		} else {
			cells = append(cells, nil)
		}
	}
	var seconds any
	if run.result != nil {
		seconds = run.result.TrainSeconds
	}
	return [][]any{append(cells, seconds, run.Name())}, nil
}

// itemsOf needs the run's data, since its folder has no gold forms.
func (r *Report) itemsOf(run run, name, split string) (rows [][]any, err error) {
	if run.Of(split) == nil {
		return nil, nil
	}
	in, err := run.CheckedInputs()
	if err != nil {
		return nil, err
	}
	table := map[string]*dataset.Table{"dev": in.Dev, "test": in.Test}[split]
	predictions, err := eval.ReadPredictions(r.folder.Path(run.Run, split+".tsv"), table, dataset.Options{Columns: table.Layout})
	if err != nil {
		return nil, err
	}
	gold := eval.NewGold(table, run.Files.Literal)
	for i, row := range gold.Rows() {
		if form := predictions.Best[i]; row.Language == "" || row.Language == name {
			rows = append(rows, []any{row.Line, row.Lemma, row.SourceTags, row.Tags, row.Cell().Text, form, gold.Accepts(i, form), gold.Distance(i, form)})
		}
	}
	return rows, nil
}

type recordWriter struct {
	header []string
	csv    *csv.Writer // nil for JSON
	json   *json.Encoder
}

// write writes some rows, each after the same first cells.
func (w recordWriter) write(first []any, rows [][]any) error {
	var lines [][]string
	for _, row := range rows {
		row = slices.Concat(first, row)
		if w.csv != nil {
			lines = append(lines, texts(row))
			continue
		}
		record := map[string]any{}
		for i, value := range row {
			record[w.header[i]] = value
		}
		if err := w.json.Encode(record); err != nil {
			return err
		}
	}
	if w.csv == nil {
		return nil
	}
	return w.csv.WriteAll(lines)
}

func texts(row []any) []string {
	line := make([]string, len(row))
	for i, value := range row {
		switch value := value.(type) {
		case nil:
		case string:
			line[i] = sheet.Inert(value)
		case float64:
			line[i] = number(value)
		default:
			line[i] = fmt.Sprint(value)
		}
	}
	return line
}
