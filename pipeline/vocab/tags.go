package vocab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/tags"
)

// No tag holds a comma, so these keep source tags, a word's properties and its language apart from the others.
const (
	sourcePrefix   = "source,"
	propertyPrefix = "property,"
	languagePrefix = "language,"
)

// Bundles are training's tag bundles, each as it is most often typed.
type Bundles struct {
	Source []string `json:"source,omitempty"`
	Target []string `json:"target,omitempty"`
	// Languages has the target bundles of each, in a model of several.
	Languages map[string][]string `json:"languages,omitempty"`
	tags.Scheme

	once    sync.Once
	folded  map[string]int   // a tag's number by its lower case; 0 if two share that
	seen    map[string]bool  // sequences of tags
	ordered map[string][]int // the first of those with each content
	places  map[int]float64  // each tag's mean place in them
	targets [][]int          // the tags of each target bundle
}

func (v *Vocabulary) learnTags(rows []dataset.Row, base *Vocabulary, options Options) {
	sources, targets := map[string]int{}, map[string]int{}
	for _, row := range rows {
		sources[row.SourceTags]++
		targets[row.Tags]++
	}
	delete(sources, "")
	delete(targets, "")

	b := &v.Bundles
	b.Source = slices.Sorted(maps.Keys(sources))
	b.Target = slices.Sorted(maps.Keys(targets))
	switch {
	case options.Scheme != nil:
		b.Scheme = *options.Scheme
	case len(base.Tags.names) > 0:
		b.Scheme = dataset.LearnScheme(rows, &base.Bundles.Scheme)
	default:
		b.Scheme = dataset.LearnScheme(rows, nil)
	}
	b.Source = b.distinct(b.Source, sources)
	b.Target = b.distinct(b.Target, targets)

	names := map[string]bool{}
	b.learnLanguages(rows)
	for language := range b.Languages {
		names[languagePrefix+language] = true
	}
	if options.Evidence {
		b.Source = b.Target
		for _, row := range rows {
			for line := range strings.Lines(row.Properties) {
				names[propertyPrefix+strings.TrimSuffix(line, "\n")] = true
			}
		}
	}
	b.each(func(bundle, prefix string) {
		for _, name := range b.Split(bundle) {
			names[prefix+name] = true
		}
	})
	v.Tags = base.Tags.extend(names)
	v.ConcealProperties()
}

// ConcealProperties replaces each tag that is a property of words by its digest.
func (v *Vocabulary) ConcealProperties() {
	var names []string
	seen := map[string]bool{}
	for _, name := range v.Tags.names {
		if property, found := strings.CutPrefix(name, propertyPrefix); found {
			name = propertyPrefix + dataset.Concealed(property)
		}
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	v.Tags = newIndex(names)
}

func (b *Bundles) learnLanguages(rows []dataset.Row) {
	targets := map[string]map[string]int{}
	for _, row := range rows {
		if row.Language == "" {
			return
		}
		if targets[row.Language] == nil {
			targets[row.Language] = map[string]int{}
		}
		targets[row.Language][row.Tags]++
	}
	b.Languages = map[string][]string{}
	for language, counts := range targets {
		delete(counts, "")
		b.Languages[language] = b.distinct(slices.Sorted(maps.Keys(counts)), counts)
	}
}

func propertyTags(row dataset.Row) (names []string) {
	for line := range strings.Lines(row.Properties) {
		names = append(names, propertyPrefix+dataset.Concealed(strings.TrimSuffix(line, "\n")))
	}
	return names
}

// distinct keeps the commonest way of typing each bundle.
func (b *Bundles) distinct(typed []string, rows map[string]int) []string {
	commonest := map[string]string{}
	for _, bundle := range typed {
		key := b.Key(bundle)
		if rows[bundle] > rows[commonest[key]] {
			commonest[key] = bundle
		}
	}
	return slices.Sorted(maps.Values(commonest))
}

func (b *Bundles) each(f func(bundle, prefix string)) {
	for _, bundle := range b.Source {
		f(bundle, sourcePrefix)
	}
	for _, bundle := range b.Target {
		f(bundle, "")
	}
}

// TagSet returns a key for some tags that does not depend on their order.
func TagSet(numbers []int) string { return fmt.Sprint(slices.Sorted(slices.Values(numbers))) }

// index derives what queries need from what a model's file holds.
func (v *Vocabulary) index() {
	b := &v.Bundles
	b.folded = map[string]int{}
	for i, name := range v.Tags.names {
		lower := strings.ToLower(name)
		if _, shared := b.folded[lower]; shared {
			b.folded[lower] = 0
		} else {
			b.folded[lower] = 1 + i
		}
	}

	b.seen = map[string]bool{}
	b.ordered = map[string][]int{}
	b.places = map[int]float64{}
	counts := map[int]float64{}
	b.each(func(bundle, prefix string) {
		numbers, _ := v.lookUp(bundle, prefix)
		b.seen[fmt.Sprint(numbers)] = true
		if b.ordered[TagSet(numbers)] == nil {
			b.ordered[TagSet(numbers)] = numbers
		}
		for place, tag := range numbers {
			counts[tag]++
			b.places[tag] += (float64(place) - b.places[tag]) / counts[tag]
		}
		if prefix == "" {
			b.targets = append(b.targets, numbers)
		}
	})
}

// lookUp takes a tag in another letter case for training's, where only one of those fits.
func (v *Vocabulary) lookUp(bundle, prefix string) (numbers []int, unknown []string) {
	for _, name := range v.Bundles.Split(bundle) {
		if i, ok := v.Tags.numbers[prefix+name]; ok {
			numbers = append(numbers, 1+i)
		} else if number := v.Bundles.folded[strings.ToLower(prefix+name)]; number > 0 {
			numbers = append(numbers, number)
		} else {
			unknown = append(unknown, name)
		}
	}
	return numbers, unknown
}

// inTrainingOrder serves the models that read tags as a sequence.
func (b *Bundles) inTrainingOrder(numbers []int) []int {
	if len(numbers) < 2 || b.seen[fmt.Sprint(numbers)] {
		return numbers
	}
	if ordered := b.ordered[TagSet(numbers)]; ordered != nil {
		return ordered
	}
	for _, tag := range numbers {
		if _, placed := b.places[tag]; !placed { // It is a base model's.
			return numbers
		}
	}
	slices.SortFunc(numbers, func(x, y int) int { return cmp.Or(cmp.Compare(b.places[x], b.places[y]), x-y) })
	return numbers
}

// suggestABundle reports whether some tags are more than half of one of training's bundles.
func (b *Bundles) suggestABundle(known []int) bool {
	for _, bundle := range b.targets {
		shared := 0
		for _, tag := range bundle {
			if slices.Contains(known, tag) {
				shared++
			}
		}
		if 2*shared > len(bundle) {
			return true
		}
	}
	return false
}

// numberTags fills in a query's tags, and how much they can be trusted.
func (v *Vocabulary) numberTags(q *Query, row dataset.Row) {
	b := &v.Bundles
	b.once.Do(v.index)
	source, unknownSource := v.lookUp(row.SourceTags, sourcePrefix)
	target, unknownTarget := v.lookUp(row.Tags, "")
	q.Tags = slices.Concat(b.inTrainingOrder(source), b.inTrainingOrder(target))
	for _, name := range propertyTags(row) {
		if i, known := v.Tags.numbers[name]; known {
			q.Tags = append(q.Tags, 1+i)
		}
	}
	if i, known := v.Tags.numbers[languagePrefix+row.Language]; known {
		q.Tags = append(q.Tags, 1+i)
	}
	q.UnknownTags = slices.Concat(unknownSource, unknownTarget)
	switch {
	case len(q.UnknownTags) == 0:
		q.Footing = Sound
	case unknownTarget == nil || b.suggestABundle(target) || v.Layout.Transcribes():
		q.Footing = Doubtful
	default:
		q.Footing = Blind
	}
}
