package grid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// placeholder is a word in braces, which stands for something else in each dataset.
var placeholder = regexp.MustCompile(`\{\w+\}`)

// datasetEntry stands for one dataset or, if its training path has placeholders, for several.
type datasetEntry struct {
	Name   string   `yaml:"name"`
	Names  []string `yaml:"names"`
	Helper bool     `yaml:"helper"` // No variant runs on it.
	Files  `yaml:",inline"`
}

// member is one of a grid's datasets.
type member struct {
	name   string
	files  Files             // with their placeholders
	values map[string]string // by placeholder, with its braces
}

// fill replaces the placeholders that have a value.
func (m member) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(m.values[found], found) })
}

// locate returns the path that a grid's text stands for in the dataset. An empty one stays empty.
func (m member) locate(root, path string) string {
	if path == "" {
		return ""
	}
	return resolve(root, m.fill(path))
}

// members lists the datasets that an entry stands for.
func (e datasetEntry) members(root string, grid file) (members []member, err error) {
	names, err := e.names(root, grid.Folds > 0)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		code, _, _ := strings.Cut(name, ".") // Datasets such as fin.N and fin.V share a language.
		values := map[string]string{"{name}": name, "{lang}": code}
		for word, byDataset := range grid.Lookups {
			values["{"+word+"}"] = byDataset[name]
		}
		if placeholder.MatchString(e.Train) {
			captured := capture(nameTemplate(e.Train), name)
			if captured == nil {
				return nil, fmt.Errorf("the name %q does not fit %s", name, nameTemplate(e.Train))
			}
			maps.Copy(values, captured)
		}
		members = append(members, member{name, e.Files, values})
	}
	return members, nil
}

func (e datasetEntry) names(root string, folded bool) ([]string, error) {
	patterned := placeholder.MatchString(e.Train)
	switch {
	case e.Example && !reflect.DeepEqual(e.Files, Files{Example: true}):
		return nil, errors.New("the example dataset brings its own files")
	case !e.Example && (e.Train == "" || e.Dev+e.Test == "" && !e.Helper && !folded):
		return nil, errors.New("a dataset needs a train file, and a dev or test file to score")
	case patterned && e.Name != "" || !patterned && e.Names != nil:
		return nil, fmt.Errorf("%s: give names with a path that holds {name}, and name with one that does not", e.Train)
	case e.Example:
		return []string{cmp.Or(e.Name, "example")}, nil
	case !patterned:
		return []string{cmp.Or(e.Name, stem(e.Train))}, nil
	case e.Names != nil:
		return e.Names, nil
	}
	return namesThatMatch(root, e.Train)
}

// nameTemplate is what names a path's datasets: the part from its first placeholder to the last new one.
func nameTemplate(path string) string {
	places := placeholder.FindAllStringIndex(path, -1)
	end := 0
	for _, place := range places {
		if strings.Index(path, path[place[0]:place[1]]) == place[0] {
			end = place[1]
		}
	}
	return path[places[0][0]:end]
}

// capture returns the values with which a template gives a text, or nil. An earlier placeholder takes as much as it can.
func capture(template, text string) map[string]string {
	words := placeholder.FindAllString(template, -1)
	literals := placeholder.Split(template, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	found := regexp.MustCompile("^" + strings.Join(literals, "(.+)") + "$").FindStringSubmatch(text)
	if found == nil {
		return nil
	}
	values := map[string]string{}
	for i, word := range words {
		values[word] = found[i+1]
	}
	if (member{values: values}).fill(template) != text { // One placeholder has two values.
		return nil
	}
	return values
}

// namesThatMatch names a dataset for each file that fits a path.
func namesThatMatch(root, path string) (names []string, err error) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace
	path = filepath.Clean(path)
	matches, _ := filepath.Glob(resolve(escape(root), placeholder.ReplaceAllString(escape(path), "*")))
	for _, match := range matches {
		if !filepath.IsAbs(path) {
			match = tail(match, path)
		}
		values := capture(tail(path, match), match)
		if name := (member{values: values}).fill(nameTemplate(path)); values != nil && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, fmt.Errorf("no file matches %s", resolve(root, path))
	}
	slices.Sort(names)
	return names, nil
}

// tail returns as many of a path's last parts as another has, not counting its steps upwards.
func tail(path, other string) string {
	parts := strings.Split(path, "/")
	count := len(slices.DeleteFunc(strings.Split(other, "/"), func(part string) bool { return part == ".." }))
	return strings.Join(parts[max(len(parts)-count, 0):], "/")
}

// stem is a file's name without its folder and its ending.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func resolve(root, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(root, path)
}
