// Package tags parses morphological tag bundles, which are trees: N;ABL(PL;PSS(2,PL)).
package tags

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on a bundle, far above real use.
const (
	MaxDepth = 8
	MaxNodes = 128
)

// Node is a tag and the tags in its brackets.
type Node struct {
	Name     string
	Children []Node
}

// Parse reads a bundle. Semicolons and commas both separate tags; spaces around a tag are ignored.
func Parse(bundle string) ([]Node, error) {
	p := parser{rest: bundle}
	nodes, err := p.list(0)
	if err == nil && p.rest != "" {
		err = errors.New(`a ")" closes no bracket`)
	}
	return nodes, err
}

type parser struct {
	rest  string
	nodes int
}

// list reads tags up to a closing bracket or the end.
func (p *parser) list(depth int) ([]Node, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("tags are nested more than %d deep", MaxDepth)
	}
	var nodes []Node
	for p.rest != "" && p.rest[0] != ')' {
		end := strings.IndexAny(p.rest, ";,()")
		if end < 0 {
			end = len(p.rest)
		}
		node := Node{Name: strings.TrimSpace(p.rest[:end])}
		p.rest = p.rest[end:]
		if p.take('(') {
			if node.Name == "" {
				return nil, errors.New(`a "(" follows no tag`)
			}
			var err error
			if node.Children, err = p.list(depth + 1); err != nil {
				return nil, err
			}
			if !p.take(')') {
				return nil, errors.New(`a "(" is never closed`)
			}
		} else if !p.take(';') {
			p.take(',')
		}
		if node.Name == "" {
			continue
		}
		if p.nodes++; p.nodes > MaxNodes {
			return nil, fmt.Errorf("more than %d tags", MaxNodes)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (p *parser) take(b byte) bool {
	found := p.rest != "" && p.rest[0] == b
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

// Flatten names each leaf by its path, as ABL(PSS(2)).
// No tag holds a bracket, so two paths never share a name.
func Flatten(nodes []Node) []string {
	var paths []string
	for _, node := range nodes {
		if len(node.Children) == 0 {
			paths = append(paths, node.Name)
		}
		for _, path := range Flatten(node.Children) {
			paths = append(paths, node.Name+"("+path+")")
		}
	}
	return paths
}

// Leaves flattens a bundle that is known to parse.
func Leaves(bundle string) []string {
	nodes, _ := Parse(bundle)
	return Flatten(nodes)
}

var glossPart = regexp.MustCompile(`\d+|[^\d\s.:;,()>/-]+`)

// Gloss returns the parts of a personal gloss: 1sg.pst has 1, sg and pst.
func Gloss(text string) []string { return glossPart.FindAllString(text, MaxNodes) }

// Has reports whether a bundle or gloss has each of the wanted tags, at any depth and in any case.
func Has(bundle, wanted string) bool {
	parts := Gloss(strings.ToLower(bundle))
	return !slices.ContainsFunc(Gloss(strings.ToLower(wanted)), func(tag string) bool { return !slices.Contains(parts, tag) })
}
