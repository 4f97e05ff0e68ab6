package describe

import (
	"maps"
	"slices"

	"github.com/flexion/flexion/pipeline/patterns"
)

// Shape is an end or a beginning of lemmas that predicts a class.
type Shape struct {
	Shape   string `json:"shape"` // as -ar or ki-
	Members int    `json:"members"`
	Words   int    `json:"words"` // that have it, in any class, and no shape that is listed before it
}

// shapesIn lists a lemma's ends and beginnings.
func shapesIn(lemma string) (shapes []string) {
	const longest = 4
	letters := []rune(lemma)
	for n := 1; n <= min(longest, len(letters)-1); n++ {
		shapes = append(shapes, "-"+string(letters[len(letters)-n:]), string(letters[:n])+"-")
	}
	return shapes
}

// shapesOf takes the shapes that cover most members, of those whose words are members at least three times in four.
func (p *Paradigm) shapesOf(class *patterns.Class) []Shape {
	const most = 4
	shapes := []Shape{}
	for len(shapes) < most && len(class.Words) > 1 {
		counts := p.countShapes(class, shapes)
		best := Shape{Members: max(1, len(class.Words)/10)}
		for _, shape := range slices.Sorted(maps.Keys(counts)) {
			c := counts[shape]
			isChance := shape[0] != '-' && (c.Members < 4 || 2*c.Members < len(class.Words))
			isBetter := c.Members > best.Members || c.Members == best.Members && c.Words < best.Words
			if 4*c.Members >= 3*c.Words && isBetter && !isChance {
				best = c
			}
		}
		if best.Shape == "" {
			break
		}
		shapes = append(shapes, best)
	}
	return shapes
}

// countShapes leaves out the words that have one of some shapes.
func (p *Paradigm) countShapes(class *patterns.Class, taken []Shape) map[string]Shape {
	counts := map[string]Shape{}
	for w, forms := range p.Forms {
		own := shapesIn(forms[0])
		if slices.ContainsFunc(taken, func(s Shape) bool { return slices.Contains(own, s.Shape) }) {
			continue
		}
		for _, shape := range own {
			count := counts[shape]
			count.Shape = shape
			count.Words++
			if p.ClassOf[w] == class {
				count.Members++
			}
			counts[shape] = count
		}
	}
	return counts
}
