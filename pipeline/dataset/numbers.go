package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/sheet"
)

// ReadNumbers reads a file's column of numbers, below any title and header. The column is given by its heading or by its
// number from 1, or else is the last. A log probability may be -Inf.
func ReadNumbers(path, column string) (numbers []float64, err error) {
	rows, err := readFilledRows(path)
	if err != nil {
		return nil, err
	}
	at, first := findColumn(rows, column)
	if at < 0 {
		return nil, fault.Input.At(fault.In(path), "has no column %q", column)
	}
	for i, row := range rows[first:] {
		text := ""
		if at < len(row.Cells) {
			text = trim(row.Cells[at])
		}
		value, isNumber := parseScore(text)
		switch {
		case strings.EqualFold(strings.TrimPrefix(text, "'"), "-inf"):
			numbers = append(numbers, math.Inf(-1))
		case isNumber:
			numbers = append(numbers, value)
		case numbers != nil || first > 0 || i >= titleRows:
			return nil, fault.Input.At(fault.At(path, row.Line), "column %d has %q, which is not a number", at+1, text)
		}
	}
	if numbers == nil {
		return nil, fault.Input.At(fault.In(path), "has no numbers in column %d", at+1)
	}
	if last := rows[len(rows)-1]; isTotal(last, numbers) {
		return nil, fault.Input.At(fault.At(path, last.Line), "this row is the total of the others; remove it")
	}
	return numbers, nil
}

// isTotal reports whether the last row has the sum of the numbers above it, and lacks a cell that a word would have.
func isTotal(last sheet.Row, numbers []float64) bool {
	above, own := numbers[:len(numbers)-1], numbers[len(numbers)-1]
	return len(above) > 1 && filled(last.Cells) < len(last.Cells) && math.Abs(floats.Sum(above)-own) < 1e-6
}

func readFilledRows(path string) ([]sheet.Row, error) {
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader, err := Hints{}.Open(path, f)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	whole, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(whole.Rows, sheet.Row.Blank), nil
}

// findColumn returns a column's index, or -1, and that of the row below its heading, or 0.
func findColumn(rows []sheet.Row, column string) (at, first int) {
	width := 0
	for _, row := range rows {
		width = max(width, len(sheet.Trim(row.Cells)))
	}
	if column == "" {
		return width - 1, 0
	}
	if number, err := strconv.Atoi(column); err == nil && number <= width {
		return number - 1, 0
	}
	for i, row := range rows[:min(len(rows), titleRows)] {
		if at := slices.IndexFunc(row.Cells, func(cell string) bool { return plainName(cell) == plainName(column) }); at >= 0 {
			return at, i + 1
		}
	}
	return -1, 0
}
