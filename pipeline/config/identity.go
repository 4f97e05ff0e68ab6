package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
)

// Identity is what must not change for work to count as the same run. Its keys are saved with runs:
// "--seed" for a setting, and phrases such as "the --aux-words file" for data.
type Identity map[string]string

// Identity leaves out the hardware, since a pre-empted job can land on another node. It leaves out
// zero values too, so that a setting added later does not orphan a run. A language counts by
// its rules, among the data's fingerprints.
func (c Config) Identity() Identity {
	id := Identity{}
	for _, s := range c.Settings() {
		isIncidental := slices.Contains([]string{"threads", "device", "cuda-graphs", "lang"}, s.Name)
		if !isIncidental && !s.Value.IsZero() && s.Applies() == nil {
			id["--"+s.Name] = fmt.Sprint(s.Value)
		}
	}
	return id
}

// Differences lists what differs between two identities, for a message, and whether anything does.
func (id Identity) Differences(other Identity) (list fault.Text, differ bool) {
	both := maps.Clone(other)
	maps.Copy(both, id)
	var items []any
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if id[key] == other[key] {
			continue
		}
		name := strings.TrimPrefix(key, "the ")
		if option, ok := strings.CutPrefix(name, "--"); ok {
			option, noun, _ := strings.Cut(option, " ")
			items = append(items, fault.Textf("%v%s", fault.Option(option), strings.TrimSuffix(" "+noun, " ")))
		} else {
			items = append(items, name)
		}
	}
	return fault.Join(items...), items != nil
}

// TestFile is the key of the one input that has no effect on the weights.
const TestFile = "the test file"

// WithoutTest returns a copy of the identity without that.
func (id Identity) WithoutTest() Identity {
	without := Identity{}
	maps.Copy(without, id)
	delete(without, TestFile)
	return without
}
