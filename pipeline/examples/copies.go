package examples

import (
	"slices"

	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/vocab"
)

// shortestRun is the least that has an inside. A run's first and last symbols are never changed,
// since affixes depend on them.
const shortestRun = 3

// copies says which symbols of an example's source can change, and what must change with them.
type copies struct {
	stem patterns.Stem
	// stemAt lists where the target has the whole stem: twice in full reduplication.
	stemAt []int
	// partial says that the target has a second copy of some other stretch. How much is copied may
	// depend on a word's shape, which must then stay as it is.
	partial bool
	free    []freeSymbol
}

// freeSymbol is a place in the source, and the places in the target that copy it.
type freeSymbol struct {
	source  int
	targets []int
}

// firstCopies lines up the runs that source and target share, in their order.
func firstCopies(e vocab.Example) (c copies, runs []patterns.Stem) {
	c.stem = patterns.FindStem(e.Source, e.Target)
	c.stemAt = []int{c.stem.Target}
	runs = sharedRuns(e.Source, e.Target, 0, 0)
	for _, run := range runs {
		for k := 1; k < run.Length-1; k++ {
			c.free = append(c.free, freeSymbol{run.Source + k, []int{run.Target + k}})
		}
	}
	return c, runs
}

// sharedRuns finds the longest, then looks on each side of it. i and j are the offsets of source and target.
func sharedRuns(source, target []int, i, j int) []patterns.Stem {
	run := patterns.FindStem(source, target)
	if run.Length < shortestRun {
		return nil
	}
	sourceEnd, targetEnd := run.Source+run.Length, run.Target+run.Length
	before := sharedRuns(source[:run.Source], target[:run.Target], i, j)
	after := sharedRuns(source[sourceEnd:], target[targetEnd:], i+sourceEnd, j+targetEnd)
	run.Source += i
	run.Target += j
	return slices.Concat(before, []patterns.Stem{run}, after)
}

// allCopies also looks for second copies in the rest of the target. A short match there is taken
// for one only if the example is known to reduplicate.
func allCopies(e vocab.Example, reduplicates bool) copies {
	c, runs := firstCopies(e)
	if runs == nil {
		return c
	}
	rest := slices.Clone(e.Target)
	for _, run := range runs {
		clear(rest[run.Target:][:run.Length])
	}
	if reduplicates || c.stem.Length > shortestRun {
		c.linkWholeStems(e.Source[c.stem.Source:][:c.stem.Length], rest)
	}
	shortest := shortestRun
	if reduplicates && len(c.stemAt) == 1 {
		shortest = 1
	}
	// A match may be an affix after all, so it is left as it is rather than changed with its original.
	for start := range len(e.Source) - shortest + 1 {
		if indexOfRun(rest, e.Source[start:][:shortest]) < 0 {
			continue
		}
		c.partial = true
		c.free = slices.DeleteFunc(c.free, func(f freeSymbol) bool { return start <= f.source && f.source < start+shortest })
	}
	return c
}

// linkWholeStems finds further copies of the stem in what is left of a target, and blanks them.
func (c *copies) linkWholeStems(stem, rest []int) {
	for {
		at := indexOfRun(rest, stem)
		if at < 0 {
			return
		}
		clear(rest[at:][:len(stem)])
		c.stemAt = append(c.stemAt, at)
		for i, f := range c.free {
			if offset := f.source - c.stem.Source; 0 <= offset && offset < len(stem) {
				c.free[i].targets = append(f.targets, at+offset)
			}
		}
	}
}

func indexOfRun(word, run []int) int {
	for at := range len(word) - len(run) + 1 {
		if slices.Equal(word[at:][:len(run)], run) {
			return at
		}
	}
	return -1
}

// MostRepeatAPart reports whether most examples reduplicate a part of their stem.
func MostRepeatAPart(examples []vocab.Example) bool {
	count := 0
	for i, reduplicates := range edits.Reduplicating(examples) {
		if reduplicates && allCopies(examples[i], true).partial {
			count++
		}
	}
	return 2*count > len(examples)
}
