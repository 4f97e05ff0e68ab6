// Package arrays holds labelled arrays, and writes them as JSON that xarray reads, or as a picture.
package arrays

import (
	"encoding/json"
	"slices"
)

// Array has its values in row-major order.
type Array struct {
	Name   string
	Member int // from 1; 0 if it is of the whole model
	Axes   []Axis
	Values []float32
}

// Axis is a dimension of an array.
type Axis struct {
	Name   string
	Size   int
	Labels []string // nil if its places are only numbered
}

// Labelled returns an axis with a place for each label.
func Labelled(name string, labels []string) Axis { return Axis{name, len(labels), labels} }

// MarshalJSON writes what xarray's DataArray.from_dict takes.
func (a Array) MarshalJSON() ([]byte, error) {
	var dims []string
	coords := map[string]any{}
	for _, axis := range a.Axes {
		dims = append(dims, axis.Name)
		if axis.Labels != nil {
			coords[axis.Name] = map[string]any{"dims": []string{axis.Name}, "data": axis.Labels}
		}
	}
	attrs := map[string]int{}
	if a.Member > 0 {
		attrs["member"] = a.Member
	}
	return json.Marshal(map[string]any{"name": a.Name, "attrs": attrs, "dims": dims, "coords": coords, "data": nest(a.Values, a.Axes)})
}

func nest(values []float32, axes []Axis) any {
	if len(axes) == 1 {
		return values
	}
	var parts []any
	for part := range slices.Chunk(values, len(values)/axes[0].Size) {
		parts = append(parts, nest(part, axes[1:]))
	}
	return parts
}
