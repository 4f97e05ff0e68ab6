package model

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/viterin/vek"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/arrays"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// The names of some arrays and axes.
const (
	StepAxis        = "step"
	StepProbability = "step_probability"
)

// Embeddings returns each member's vectors of the symbols and the tags.
func (m *Model) Embeddings() (tables []arrays.Array, err error) {
	if !m.Config.IsNetwork() {
		return nil, m.needsNetwork("inspecting")
	}
	var symbols, tags []string
	for symbol := range m.Vocab.Size() {
		symbols = append(symbols, m.Vocab.Label(vocab.Query{}, symbol))
	}
	for tag := range m.Vocab.TagCount() {
		tags = append(tags, m.Vocab.TagLabel(tag))
	}
	err = m.eachMember(func(s *torch.Scope, member *Member) error {
		add := func(name string, table *torch.Tensor, labels []string) {
			axes := []arrays.Axis{arrays.Labelled(name, labels), {Name: nn.UnitAxis, Size: table.Shape()[1]}}
			values := s.Values(s.Contiguous(s.Narrow(table, 0, 0, len(labels))))
			tables = append(tables, arrays.Array{Name: name + "_embeddings", Member: m.numberOf(member), Axes: axes, Values: values})
		}
		ofSymbols, ofTags := member.Embeddings(nn.Predicting(s))
		add("symbol", ofSymbols, symbols)
		add("tag", ofTags, tags)
		return nil
	})
	return tables, err
}

func (m *Model) numberOf(member *Member) int { return 1 + slices.Index(m.Members, member) }

// Inspect returns what the networks compute as they write a row's form. The first array has each symbol's probability.
func (m *Model) Inspect(ctx context.Context, row dataset.Row) (found []arrays.Array, err error) {
	if !m.Config.IsNetwork() {
		return nil, m.needsNetwork("inspecting")
	}
	symbols, writable := m.Vocab.Output(m.Vocab.Query(row), row.Form)
	if !writable {
		return nil, fault.Input.Errorf("%s has a letter that the model cannot write", row.Form)
	}
	err = m.inBatches(ctx, []dataset.Row{row}, Options{Beam: 1}, func(b *batch, _ []int) { found = b.inspect(symbols) })
	return found, err
}

// inspect works on a batch of one query.
func (b *batch) inspect(symbols []int) (found []arrays.Array) {
	directions := b.directions(false, false)
	chances := vek.Ones(len(symbols) + 1)
	for _, d := range directions {
		b.watch = nil
		path := d.Path(b.ctx, search.Target{Symbols: symbols})
		steps := arrays.Labelled(StepAxis, b.stepLabels(d, path))
		sights := map[*Member][]nn.Sight{}
		b.watch = func(member *Member, sight nn.Sight) { sights[member] = append(sights[member], sight) }
		bySteps, bySymbols := d.Follow(0, path)
		for i, chance := range bySymbols {
			chances[i] *= math.Pow(chance, 1/float64(len(directions)))
		}
		for _, member := range b.Members {
			if sights[member] != nil {
				found = append(found, arrays.Array{Name: StepProbability, Member: b.numberOf(member), Axes: []arrays.Axis{steps}, Values: vek.ToFloat32(bySteps)})
				found = append(found, b.label(member, sights[member], steps)...)
			}
		}
	}
	slices.SortStableFunc(found, func(x, y arrays.Array) int { return x.Member - y.Member })
	axis := arrays.Labelled("symbol", b.stepLabels(search.Direction{}, append(symbols, vocab.End)))
	return slices.Insert(found, 0, arrays.Array{Name: "symbol_probability", Axes: []arrays.Axis{axis}, Values: vek.ToFloat32(chances)})
}

// stepLabels names each step by the symbol that it writes. An editor's other steps copy or delete.
func (b *batch) stepLabels(d search.Direction, path []int) (labels []string) {
	for i, step := range path {
		if d.Editor == nil || step < b.Vocab.Size() {
			labels = append(labels, b.Vocab.Label(b.queries[0], step))
			continue
		}
		before, after := d.Editor.Output(d.Sources[0], path[:i]), d.Editor.Output(d.Sources[0], path[:i+1])
		if len(after) == len(before) {
			labels = append(labels, "<delete>")
		} else {
			labels = append(labels, "<copy> "+b.Vocab.Label(b.queries[0], after[len(before)]))
		}
	}
	return labels
}

// label turns what a member showed into arrays. Those of its steps are stacked.
func (b *batch) label(member *Member, sights []nn.Sight, steps arrays.Axis) (found []arrays.Array) {
	positions := b.positionLabels(member)
	for _, sight := range sights {
		if at := slices.IndexFunc(found, func(a arrays.Array) bool { return a.Name == sight.Name }); at >= 0 {
			found[at].Values = append(found[at].Values, sight.Values...)
			continue
		}
		array := arrays.Array{Name: sight.Name, Member: b.numberOf(member), Values: sight.Values}
		if sight.PerStep {
			array.Axes = append(array.Axes, steps)
		}
		for i, name := range sight.Axes {
			axis := arrays.Axis{Name: name, Size: sight.Shape[i]}
			if name == nn.PositionAxis || name == nn.QueryAxis {
				axis.Labels = positions
			}
			array.Axes = append(array.Axes, axis)
		}
		found = append(found, array)
	}
	return found
}

func (b *batch) positionLabels(member *Member) (labels []string) {
	q := b.queries[0]
	for _, tokens := range member.Reads(member.Present(vocab.Inflect, []vocab.Example{q.Example})[0]) {
		var names []string
		for _, token := range tokens {
			if token.IsTag {
				names = append(names, b.Vocab.TagLabel(token.Number))
			} else {
				names = append(names, b.Vocab.Label(q, token.Number))
			}
		}
		labels = append(labels, strings.Join(names, " "))
	}
	return labels
}
