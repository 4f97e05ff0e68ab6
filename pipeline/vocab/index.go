package vocab

import (
	"encoding/json"
	"maps"
	"slices"
)

// Index numbers names from 0. In JSON it is the list of them.
type Index struct {
	names   []string
	numbers map[string]int
}

func newIndex(names []string) Index {
	index := Index{names, make(map[string]int, len(names))}
	for i, name := range names {
		index.numbers[name] = i
	}
	return index
}

func (x Index) extend(set map[string]bool) Index {
	for _, name := range x.names {
		delete(set, name)
	}
	return newIndex(slices.Concat(x.names, slices.Sorted(maps.Keys(set))))
}

// MarshalJSON implements [json.Marshaler].
func (x Index) MarshalJSON() ([]byte, error) { return json.Marshal(x.names) }

// UnmarshalJSON implements [json.Unmarshaler].
func (x *Index) UnmarshalJSON(text []byte) error {
	var names []string
	err := json.Unmarshal(text, &names)
	*x = newIndex(names)
	return err
}
