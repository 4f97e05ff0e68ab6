package flexion

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/arrays"
	"github.com/flexion/flexion/pipeline/dataset"
)

// MaxInspected is the most rows that are inspected at a time. Each takes tens of kilobytes.
const MaxInspected = 10_000

// Array is a labelled array. As JSON, it is what xarray's DataArray.from_dict takes.
type Array = arrays.Array

// Inspection is what a model's networks compute as they write a form.
type Inspection struct {
	Lemma      string  `json:"lemma"`
	SourceTags string  `json:"source_tags,omitempty"`
	Tags       string  `json:"tags"`
	Form       string  `json:"form"`
	Arrays     []Array `json:"arrays"`
}

// Embeddings returns each member's vectors of the symbols and the tags.
func (m *Model) Embeddings() (tables []Array, err error) {
	err = m.whileOpen(func() error {
		tables, err = m.inner.Embeddings()
		return err
	})
	return tables, err
}

// Inspect follows the networks as they write a row's form or, if it has none, the one that the model predicts.
func (m *Model) Inspect(ctx context.Context, row Row) (inspection Inspection, err error) {
	err = m.whileOpen(func() error {
		queries, err := m.queries([]Row{row}, row.Form != "")
		if err == nil {
			inspection, err = m.inspect(ctx, queries[0])
		}
		return err
	})
	return inspection, err
}

func (m *Model) inspect(ctx context.Context, row dataset.Row) (Inspection, error) {
	row.Language = m.language
	if row.Form == "" {
		predictions, err := m.inner.Predict(ctx, []dataset.Row{row}, model.Options{})
		if err != nil {
			return Inspection{}, err
		}
		row.Form = predictions[0].Candidates[0].Form
	}
	found, err := m.inner.Inspect(ctx, row)
	return Inspection{row.Lemma, row.SourceTags, row.Tags, row.Form, found}, err
}

// InspectStream writes the embeddings, and an [Inspection] of each row, as one JSON object. With
// asPicture, it draws the attention or the edit paths of a single row as SVG.
func (m *Model) InspectStream(ctx context.Context, stream Stream, asPicture bool) error {
	return m.whileOpen(func() error {
		rows, err := m.readInspected(stream)
		if err != nil {
			return err
		} else if !asPicture {
			return m.writeInspections(ctx, stream, rows)
		} else if len(rows) > 1 {
			return fault.Input.At(fault.In(stream.Name), "has %d rows, and a picture is of one", len(rows))
		}
		inspection, err := m.inspect(ctx, rows[0])
		if err != nil {
			return err
		}
		return inspection.Draw(stream.Out)
	})
}

func (m *Model) readInspected(stream Stream) ([]dataset.Row, error) {
	options, err := stream.Read.internal()
	if err != nil {
		return nil, err
	}
	table, err := dataset.Read(stream.Name, stream.In, dataset.Hints{Options: options, Model: m.layout(), Query: true})
	if err != nil {
		return nil, err
	}
	if len(table.Rows) > MaxInspected {
		return nil, fault.Input.At(fault.In(stream.Name), "has %d rows; the limit is %d", len(table.Rows), MaxInspected)
	}
	notifier(stream.Note).tell(table.AllNotes()...)
	for _, row := range table.Rows {
		if err := row.CheckForm(m.layout()); err != nil && row.Form != "" {
			return nil, fault.Input.At(fault.At(stream.Name, row.Line), "%w", err)
		}
	}
	return table.Rows, nil
}

// writeInspections holds one row's arrays at a time.
func (m *Model) writeInspections(ctx context.Context, stream Stream, rows []dataset.Row) error {
	embeddings, err := m.inner.Embeddings()
	if err != nil {
		return err
	}
	write := func(before string, value any) error {
		if _, err := io.WriteString(stream.Out, before); err != nil {
			return err
		}
		return json.NewEncoder(stream.Out).Encode(value)
	}
	if err := write(`{"embeddings":`, embeddings); err != nil {
		return err
	}
	before := `,"rows":[`
	for _, row := range rows {
		inspection, err := m.inspect(ctx, row)
		if err != nil {
			return fault.Input.At(fault.At(stream.Name, row.Line), "%w", err)
		}
		if err := write(before, inspection); err != nil {
			return err
		}
		before = ","
	}
	_, err = io.WriteString(stream.Out, "]}\n")
	return err
}

// Draw writes an SVG picture of where each member looks at each step, with the step's probability.
// It shows the mean over an attention's heads, and the sum over a lattice's passes.
func (in Inspection) Draw(w io.Writer) error {
	var maps []arrays.Map
	var chances []string
	for _, array := range in.Arrays {
		switch {
		case array.Name == model.StepProbability:
			chances = nil
			for _, chance := range array.Values {
				chances = append(chances, fmt.Sprintf("%.2f", chance))
			}
		case array.Axes[0].Name == model.StepAxis:
			title := fmt.Sprintf("member %d: %s", array.Member, array.Name)
			maps = append(maps, arrays.Map{Title: title, Rows: array.Axes[0].Labels, Columns: array.Axes[2].Labels, Values: byPosition(array), Notes: chances})
		}
	}
	return arrays.Draw(w, fmt.Sprintf("%s + %s → %s", in.Lemma, in.Tags, in.Form), maps)
}

// byPosition turns [steps, heads or passes, positions] into [steps, positions], whose rows sum to 1.
func byPosition(array Array) (shares []float32) {
	positions := array.Axes[2].Size
	for step := range slices.Chunk(array.Values, array.Axes[1].Size*positions) {
		row := make([]float32, positions)
		for part := range slices.Chunk(step, positions) {
			vek32.Add_Inplace(row, part)
		}
		shares = append(shares, vek32.DivNumber(row, vek32.Sum(row))...)
	}
	return shares
}
