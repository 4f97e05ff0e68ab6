package describe

import (
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/pipeline/patterns"
)

// numbering gives each different thing a number, from 0.
type numbering[T comparable] map[T]int

func (n numbering[T]) of(thing T) int {
	if _, seen := n[thing]; !seen {
		n[thing] = len(n)
	}
	return n[thing]
}

func patternOf(from, to string) patterns.Split {
	split := patterns.FindSplit(from, to)
	split.Stem = ""
	return split
}

// sample returns up to about n of some items, evenly spread.
func sample[T any](items []T, n int) (taken []T) {
	for i := 0; i < len(items); i += 1 + (len(items)-1)/n {
		taken = append(taken, items[i])
	}
	return taken
}

// findEntropy follows Bonami and Beniamine (2016): it is that of the pattern from one cell to another, given the
// patterns that the known form could take. No cut into stem and affix is assumed.
func (p *Paradigm) findEntropy() {
	const mostPairs, fewestWords = 2_000_000, 100
	cells := 1 + len(p.Cells)
	words := sample(p.Forms, max(mostPairs/(cells*cells), fewestWords))
	p.Entropy, p.EntropyWords = make([][]float64, cells), len(words)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for known := range cells {
		group.Go(func() error {
			for wanted := range cells {
				p.Entropy[known] = append(p.Entropy[known], entropy(words, known, wanted))
			}
			return nil
		})
	}
	_ = group.Wait()
}

func entropy(words [][]string, known, wanted int) (bits float64) {
	var forms []string
	var taken []int
	var all []patterns.Split
	numbers := numbering[patterns.Split]{}
	for _, word := range words {
		if word[known] == "" || word[wanted] == "" {
			continue
		}
		pattern := patternOf(word[known], word[wanted])
		forms, taken = append(forms, word[known]), append(taken, numbers.of(pattern))
		if len(numbers) > len(all) {
			all = append(all, pattern)
		}
	}
	shapes, counts, inShape := numbering[string]{}, map[[2]int]float64{}, map[int]float64{}
	var pairs [][2]int
	for i, form := range forms {
		fitting := make([]byte, len(all))
		for k, pattern := range all {
			if stem, fits := pattern.StemOf(form); fits && strings.Contains(stem, pattern.From) {
				fitting[k] = 1
			}
		}
		pair := [2]int{shapes.of(string(fitting)), taken[i]}
		pairs = append(pairs, pair)
		counts[pair]++
		inShape[pair[0]]++
	}
	for _, pair := range pairs {
		bits += math.Log2(inShape[pair[0]]/counts[pair]) / float64(len(pairs))
	}
	return bits
}

// partFinder looks for cells that tell words' types apart.
type partFinder struct {
	types []int
	looks [][]int // by cell and word: the pattern from the lemma, and for cell 0 the lemma's affixes
}

// misses counts the words that are not of the commonest type among those that look the same in some cells.
func (f partFinder) misses(cells []int) (n int) {
	counts, most := map[[2]int]int{}, map[int]int{}
	for w, kind := range f.types {
		look := f.looks[0][w]
		for _, cell := range cells {
			look = look*(len(f.types)+1) + f.looks[cell][w] // If it overflows, two looks are still all but sure to differ.
		}
		counts[[2]int{look, kind}]++
		most[look] = max(most[look], counts[[2]int{look, kind}])
	}
	n = len(f.types)
	for _, count := range most {
		n -= count
	}
	return n
}

// best returns the best way to add n of some cells to those that are chosen.
func (f partFinder) best(chosen, cells []int, n int) (best []int, misses int) {
	if n == 0 {
		return chosen, f.misses(chosen)
	}
	misses = math.MaxInt
	for i, cell := range cells {
		if found, missed := f.best(append(slices.Clip(chosen), cell), cells[i+1:], n-1); missed < misses {
			best, misses = found, missed
		}
	}
	return best, misses
}

// findPrincipalParts lets one regular word in fifty go untold. It tries all sets while those are few, and then adds a cell at a time.
func (p *Paradigm) findPrincipalParts(alternations []string) {
	const mostWords, mostSets = 500, 20_000
	f, kinds := partFinder{looks: make([][]int, 1+len(p.Cells))}, numbering[[2]any]{}
	var regular []int
	for _, class := range p.Paradigm.Classes {
		if len(class.Words) > 1 {
			regular = append(regular, class.Words[:class.Regular]...)
		}
	}
	regular = sample(regular, mostWords)
	for _, w := range regular {
		f.types = append(f.types, kinds.of([2]any{p.ClassOf[w], alternations[w]}))
	}
	var cells []int
	for cell := range f.looks {
		numbers := numbering[patterns.Split]{}
		for _, w := range regular {
			look := patternOf(p.Forms[w][0], p.Forms[w][cell])
			if cell == 0 {
				look.FromPrefix, look.FromSuffix = p.longestAffixes(p.Forms[w][0])
			}
			f.looks[cell] = append(f.looks[cell], numbers.of(look))
		}
		if !slices.ContainsFunc(f.looks[:cell], func(other []int) bool { return slices.Equal(other, f.looks[cell]) }) && cell > 0 {
			cells = append(cells, cell)
		}
	}
	var chosen []int
	for sets, enough := 1, f.misses(cells)+len(regular)/50; f.misses(chosen) > enough && len(chosen) < len(cells); {
		size := len(chosen) + 1
		if sets = sets * (len(cells) - size + 1) / size; sets <= mostSets {
			chosen, _ = f.best(nil, cells, size)
		} else {
			chosen, _ = f.best(chosen, slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return slices.Contains(chosen, cell) }), 1)
			sets = mostSets * len(cells)
		}
	}
	p.PrincipalParts = []string{}
	for _, cell := range chosen {
		p.PrincipalParts = append(p.PrincipalParts, p.Cells[cell-1])
	}
}

// longestAffixes returns those of the class whose lemmas have most of one lemma.
func (p *Paradigm) longestAffixes(lemma string) (prefix, suffix string) {
	for _, class := range p.Paradigm.Classes {
		if a := class.Affixes[0]; a != nil && len(class.Words) > 1 && len(a.Prefix+a.Suffix) > len(prefix+suffix) {
			if _, fits := a.Cut(lemma); fits {
				prefix, suffix = a.Prefix, a.Suffix
			}
		}
	}
	return prefix, suffix
}
