package edits

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/vocab"
)

// enumerate walks every path from a cell, and sums their probabilities.
func enumerate(g *Grid, pass, i, j int) (sum float64) {
	p := func(pass, i, move int) float64 { return math.Exp(float64(g.Moves(pass, i, j)[move])) }
	if i == g.source && j == g.target {
		sum += p(pass, i, Insert)
	}
	if j < g.target {
		sum += p(pass, i, Insert) * enumerate(g, pass, i, j+1)
	}
	if i < g.source {
		sum += p(pass, i, Delete) * enumerate(g, pass, i+1, j)
	}
	if i < g.source && j < g.target {
		sum += p(pass, i, Replace) * enumerate(g, pass, i+1, j+1)
	}
	for k := 0; k <= g.source && pass+1 < g.passes; k++ {
		sum += p(0, i, Turn) * p(1, k, Turn) * enumerate(g, 1, k, j)
	}
	return sum
}

func TestSumAndItsGradientMatchEnumeration(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := new(Grid)
		g.Reset(rapid.IntRange(0, 3).Draw(t, "source"), rapid.IntRange(0, 3).Draw(t, "target"), rapid.IntRange(1, 2).Draw(t, "passes"))
		n := len(g.scores)
		g.scores = rapid.SliceOfN(rapid.Float32Range(-8, 0), n, n).Draw(t, "scores")
		for i := Replace; i < n; i += Moves(g.passes) {
			if rapid.Bool().Draw(t, "impossible") {
				g.scores[i] = float32(math.Inf(-1))
			}
		}
		summed := *g
		summed.scores = slices.Clone(g.scores)
		if got, want := summed.Sum(), math.Log(enumerate(g, 0, 0, 0)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("sum %v, want %v", got, want)
		}
		for i, score := range g.scores {
			at := func(step float32) float64 { g.scores[i] = score + step; return math.Log(enumerate(g, 0, 0, 0)) }
			const step = 1.0 / 128
			if slope := (at(step) - at(-step)) / (2 * step); math.Abs(slope-float64(summed.scores[i])) > 1e-3 {
				t.Fatalf("move %d: use %v, slope %v", i, summed.scores[i], slope)
			}
			g.scores[i] = score
		}
	})
}

func TestABandHoldsTheCellsThatLoseFewCopies(t *testing.T) {
	var copies func(a, b []int) int
	copies = func(a, b []int) int {
		switch {
		case len(a) == 0 || len(b) == 0:
			return 0
		case a[0] == b[0]:
			return 1 + copies(a[1:], b[1:])
		}
		return max(copies(a[1:], b), copies(a, b[1:]))
	}
	testenv.Property(t, func(t *rapid.T) {
		word := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 6)
		source, target, width := word.Draw(t, "source"), word.Draw(t, "target"), rapid.IntRange(1, 3).Draw(t, "width")
		for at, inside := range Band(source, target, width) {
			i, j := at%(len(source)+1), at/(len(source)+1)
			lost := copies(source, target) - copies(source[:i], target[:j]) - copies(source[i:], target[j:])
			if inside != (lost < width) {
				t.Fatalf("cell %d, %d loses %d copies, and inside is %t", i, j, lost, inside)
			}
		}
	})
}

func TestSymbolsThatAreOnlyCopiedGetNoEdit(t *testing.T) {
	got := NewAlphabet([]vocab.Example{
		{Source: []int{14, 15, 16}, Target: []int{14, 15, 17}},
		{Source: []int{14, 15, 16}, Target: []int{18, 14, 15, 16}},
		{Source: []int{19, 15, vocab.Mask}, Target: []int{19, 15}},
	})
	if want := (Alphabet{Written: []int{17, 18}, Rare: []int{14, 16, 19}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReplayingTheOracleGivesTheTarget(t *testing.T) {
	s := Script{Symbols: 20, Space: 10}
	word := rapid.SliceOfN(rapid.IntRange(10, 14), 0, 12)
	testenv.Property(t, func(t *rapid.T) {
		source, target := word.Draw(t, "source"), word.Draw(t, "target")
		actions, pointer := s.Steps(source, target), 0
		for i, action := range actions {
			if pointer = s.Advance(pointer, action); action == s.Delete() && i > 0 && actions[i-1] < s.Symbols {
				t.Fatalf("a deletion follows an insertion in %v", actions)
			}
		}
		if !slices.Equal(s.Output(source, actions), target) || pointer != len(source) {
			t.Fatalf("%v writes %v and reads %d symbols", actions, s.Output(source, actions), pointer)
		}
	})
}

func TestTheOracleLinesUpStemsWordByWord(t *testing.T) {
	s := Script{Symbols: '~', Space: ' '}
	numbers := func(text string) (symbols []int) {
		for _, r := range text {
			symbols = append(symbols, int(r))
		}
		return symbols
	}
	for want, pair := range map[string][2]string{
		"~~-ied": {"cry", "cried"}, "ge~-u~~en": {"sing", "gesungen"}, "~~s~~~~s": {"ab cde", "abs cdes"}, "w ~~": {"go", "w go"},
	} {
		if got := s.Steps(numbers(pair[0]), numbers(pair[1])); !slices.Equal(got, numbers(strings.ReplaceAll(want, "-", "\x7f"))) {
			t.Errorf("%s: got %c", pair, got)
		}
	}
}
