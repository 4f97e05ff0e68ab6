package grid

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// MaxTrials is the most trials in a sweep.
const MaxTrials = 1000

// values are what a flag is given: one value, or to sweep a list or a range.
type values struct {
	list []string
	span *span // to draw from, where it has no step
}

// span is a range of numbers, with both its ends.
type span struct {
	From, To, Step float64
	Log            bool // Each factor is as likely as any other, and a step is a factor.
	isWhole        bool
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (v *values) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.MappingNode:
		return v.readSpan(node)
	case yaml.SequenceNode:
		if len(node.Content) == 0 {
			return fmt.Errorf("line %d: the list has no values", node.Line)
		}
		return node.Decode(&v.list)
	}
	v.list = make([]string, 1)
	return node.Decode(&v.list[0])
}

func (v *values) readSpan(node *yaml.Node) error {
	s := &span{isWhole: true}
	err := node.Decode(s)
	ends := 0
	for pair := range slices.Chunk(node.Content, 2) {
		switch pair[0].Value {
		case "from", "to":
			ends++
			s.isWhole = s.isWhole && pair[1].Tag == "!!int"
		case "step":
			s.isWhole = s.isWhole && pair[1].Tag == "!!int"
		case "log":
		default:
			return fmt.Errorf("line %d: unknown key %s; a range has from, to, and maybe step and log. Put a {placeholder} in quotes", pair[0].Line, pair[0].Value)
		}
	}
	switch {
	case err != nil:
		return err
	case ends < 2 || !(s.From < s.To) || math.IsInf(s.To-s.From, 0) || !(s.Step >= 0):
		return fmt.Errorf("line %d: a range must rise from one number to another", node.Line)
	case s.Log && (s.From <= 0 || s.Step != 0 && s.Step <= 1):
		return fmt.Errorf("line %d: a log range begins above 0, and its step is a factor above 1", node.Line)
	case s.Step == 0:
		v.span = s
		return nil
	}
	const rounding = 1e-9
	for x := s.From; x <= s.To+rounding*math.Abs(s.To); x = s.after(x) {
		if len(v.list) == MaxTrials {
			return fmt.Errorf("line %d: the range has more than %d values", node.Line, MaxTrials)
		}
		v.list = append(v.list, s.text(x, 9))
	}
	return nil
}

func (s *span) after(x float64) float64 {
	if s.Log {
		return x * s.Step
	}
	return x + s.Step
}

func (s *span) text(x float64, digits int) string {
	if s.isWhole {
		return strconv.Itoa(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

func (v values) draw(rng *rand.Rand) string {
	const digits = 3
	switch s := v.span; {
	case s == nil:
		return v.list[rng.IntN(len(v.list))]
	case s.Log:
		return s.text(s.From*math.Pow(s.To/s.From, rng.Float64()), digits)
	case s.isWhole:
		return s.text(s.From+math.Floor(rng.Float64()*(s.To-s.From+1)), digits)
	default:
		return s.text(s.From+rng.Float64()*(s.To-s.From), digits)
	}
}

// trial is one choice of a value for each flag.
type trial struct {
	name  string // lists the values that were swept; empty if none was
	flags map[string]string
}

// sweep is the flags of a variant.
type sweep map[string]values

// trials returns every combination of values or, if there are more than a budget, a seeded draw of
// that many. A larger budget draws the same ones first.
func (s sweep) trials(budget int) ([]trial, error) {
	var swept []string
	combinations := 1.0
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name].span != nil {
			combinations = math.Inf(1)
		} else if len(s[name].list) > 1 {
			combinations *= float64(len(s[name].list))
		} else {
			continue
		}
		swept = append(swept, name)
	}
	switch {
	case budget < 0 || budget > MaxTrials:
		return nil, fmt.Errorf("trials must be from 1 to %d", MaxTrials)
	case budget > 0 && combinations > float64(budget):
		return s.draw(swept, budget), nil
	case combinations > MaxTrials:
		return nil, fmt.Errorf("the sweep has more than %d trials; give each range a step, or the variant a number of trials", MaxTrials)
	}
	trials := make([]trial, int(combinations))
	for i := range trials {
		rest := i
		trials[i] = s.trial(swept, func(name string) string {
			list := s[name].list
			value := list[rest%len(list)]
			rest /= len(list)
			return value
		})
	}
	return withoutRepeats(trials), nil
}

func (s sweep) draw(swept []string, budget int) (trials []trial) {
	streams := map[string]*rand.Rand{} // Each flag has its own, so that it does not depend on the others.
	for _, name := range swept {
		hash := fnv.New64a()
		hash.Write([]byte(name))
		streams[name] = rand.New(rand.NewPCG(1, hash.Sum64()))
	}
	const triesForATrial = 50 // A narrow range may have fewer values than the budget.
	for range triesForATrial * budget {
		trials = append(trials, s.trial(swept, func(name string) string { return s[name].draw(streams[name]) }))
	}
	trials = withoutRepeats(trials)
	return trials[:min(len(trials), budget)]
}

func withoutRepeats(trials []trial) []trial {
	seen := map[string]bool{}
	return slices.DeleteFunc(trials, func(t trial) bool {
		isRepeat := seen[t.name]
		seen[t.name] = true
		return isRepeat
	})
}

func (s sweep) trial(swept []string, choose func(name string) string) trial {
	flags := map[string]string{}
	for name, v := range s {
		flags[name] = ""
		if len(v.list) > 0 {
			flags[name] = v.list[0]
		}
	}
	var parts []string
	for _, name := range swept {
		flags[name] = choose(name)
		parts = append(parts, name+"="+flags[name])
	}
	return trial{strings.Join(parts, ","), flags}
}
