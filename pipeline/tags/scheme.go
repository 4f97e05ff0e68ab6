package tags

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Scheme is how a data set writes its bundles.
//
// A bundle is a set of tags, so their order is free. The exception is two tags of one category, as
// when both subject and object have a person and a number. The later one then gets a leading >:
// V;1;SG;3;PL is V, 1, SG, >3 and >PL.
type Scheme struct {
	// Glosses says that bundles are personal glosses, and not lists.
	Glosses bool `json:"glosses,omitempty"`
	// Categories maps a tag, in lower case, to a name that the tags of its category share. It holds
	// only the categories of which a bundle can have two tags. Persons are always one.
	Categories map[string]string `json:"categories,omitempty"`

	// Cuts gives the tags of some bundles outright, and Unranked says that without categories no tag gets a >.
	// They keep a model's tags as it learnt them.
	Cuts     map[string][]string `json:"cuts,omitempty"`
	Unranked bool                `json:"unranked,omitempty"`
}

// later marks a tag that follows another of its category.
const later = ">"

// Usage is a row as a scheme learns from it. Its words may be empty.
type Usage struct{ Bundle, Lemma, Form string }

// Learn observes a data set. If there is a base, its way of cutting bundles is kept.
func Learn(usages []Usage, base *Scheme) Scheme {
	byBundle := map[string][]Usage{}
	for _, usage := range usages {
		byBundle[usage.Bundle] = append(byBundle[usage.Bundle], usage)
	}
	delete(byBundle, "")

	var s Scheme
	if base != nil {
		s = *base
		s.Categories = maps.Clone(base.Categories)
	} else {
		s.Glosses = mostlyGlosses(slices.Collect(maps.Keys(byBundle)))
	}
	s.learnCategories(byBundle)
	return s
}

// listSign is a separator, a bracket, or a lone feature such as Case=Nom.
var listSign = regexp.MustCompile(`[;,|(]|^[^=.\d]+=[^=.]+$`)

func mostlyGlosses(bundles []string) bool {
	lists := 0
	for _, bundle := range bundles {
		if listSign.MatchString(bundle) {
			lists++
		}
	}
	return 2*lists < len(bundles)
}

// Split returns the tags of a bundle that is known to parse.
func (s *Scheme) Split(bundle string) []string {
	tags := s.cut(bundle)
	if s.Unranked && s.Categories == nil {
		return tags
	}
	return s.rank(tags)
}

// Key is the same for all the ways of writing one bundle.
func (s *Scheme) Key(bundle string) string { return setKey(s.Split(bundle)) }

func setKey(tags []string) string { return sequenceKey(slices.Sorted(slices.Values(tags))) }

func sequenceKey(tags []string) string { return strings.Join(tags, ";") }

func (s *Scheme) cut(bundle string) []string {
	switch {
	case s.Cuts[bundle] != nil:
		return s.Cuts[bundle]
	case s.Glosses:
		return cutGloss(bundle)
	}
	return cutList(bundle)
}

// rank marks each tag once for every tag of its category that came before it.
func (s *Scheme) rank(tags []string) []string {
	ranked := make([]string, len(tags))
	categories := make([]string, len(tags))
	for i, tag := range tags {
		categories[i] = s.category(tag)
		ranked[i] = strings.Repeat(later, count(categories[:i], categories[i])) + tag
	}
	return ranked
}

func count(items []string, item string) (n int) {
	for _, other := range items {
		if other == item {
			n++
		}
	}
	return n
}

// persons names the category of tags such as 1 and 3SG.
const persons = "1"

func isPerson(tag string) bool {
	return tag != "" && '0' <= tag[0] && tag[0] <= '9' && !strings.ContainsAny(tag[1:], "0123456789(")
}

func (s *Scheme) category(tag string) string {
	name := strings.ToLower(tag)
	if isPerson(tag) {
		name = persons
	}
	if shared, ok := s.Categories[name]; ok {
		return shared
	}
	return name
}

// secondValue finds a feature with two values, as PronType=Int,Rel.
var secondValue = regexp.MustCompile(`([^;,|=()]+=)([^;,|=()]+),([^;,|=()]+)([;,|)]|$)`)

func cutList(bundle string) []string {
	for strings.Contains(bundle, "=") && secondValue.MatchString(bundle) {
		bundle = secondValue.ReplaceAllString(bundle, "$1$2|$1$3$4")
	}
	nodes, _ := Parse(bundle)
	// In ARG(1,SG);ARG(3,PL), the second bracket is not the first one's sequel.
	var heads []string
	for i, node := range nodes {
		if node.Children != nil {
			nodes[i].Name = strings.Repeat(later, count(heads, node.Name)) + node.Name
			heads = append(heads, node.Name)
		}
	}
	return Flatten(nodes)
}

// glossChunk is what stands between a gloss's punctuation, with the > before it.
var glossChunk = regexp.MustCompile(`(>?)\s*([^\s.:;,|=()>/-]+)`)

// cutGloss cuts at punctuation, and around a number that letters follow: 1sg.pst2 is 1, sg and pst2.
// The chunk after a > is an object's.
func cutGloss(gloss string) (tags []string) {
	for _, chunk := range glossChunk.FindAllStringSubmatch(gloss, MaxNodes) {
		words := Words(chunk[2])
		last := len(words) - 1
		if last > 0 && isNumber(words[last]) && !isNumber(words[0]) {
			words = append(words[:last-1], words[last-1]+words[last])
		}
		for _, word := range words {
			tags = append(tags, chunk[1]+word)
		}
	}
	if tags == nil && gloss != "" {
		return []string{gloss}
	}
	return tags[:min(len(tags), MaxNodes)]
}

func isNumber(word string) bool { return '0' <= word[0] && word[0] <= '9' }
