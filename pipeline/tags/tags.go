// Package tags reads morphological tag bundles: lists such as N;ABL(PL;PSS(2,PL)) and
// Case=Nom|Number=Sing, and personal glosses such as 1sg.pst.
//
// [Parse] checks a bundle's syntax. A [Scheme], learnt from a data set, cuts its bundles into the
// tags that a model sees.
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

// Parse reads a list of tags. Semicolons, commas and bars all separate them, and spaces around a
// tag are ignored.
func Parse(bundle string) ([]Node, error) {
	p := parser{rest: bundle}
	nodes, err := p.list(0)
	if err == nil && p.rest != "" {
		err = errors.New(`a ")" closes no bracket`)
	}
	return nodes, err
}

const (
	separators = ";,|"
	stops      = separators + "()" // what ends a tag's name
)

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
		node, err := p.node(depth)
		if err != nil {
			return nil, err
		}
		if node.Name == "" {
			continue
		}
		p.nodes++
		if p.nodes > MaxNodes {
			return nil, fmt.Errorf("more than %d tags", MaxNodes)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

// qualifier is a bracket that begins a tag's name, as in (non)NOM.
var qualifier = regexp.MustCompile(`^\s*\([^;,|()]+\)[^;,|()\s]`)

// node reads a tag with its brackets, or else with the separator that follows it.
func (p *parser) node(depth int) (node Node, err error) {
	start := 0
	if strings.HasPrefix(strings.TrimSpace(p.rest), "(") {
		start = len(qualifier.FindString(p.rest))
	}
	end := start + strings.IndexAny(p.rest[start:], stops)
	if end < start {
		end = len(p.rest)
	}
	node.Name = strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	if !p.take("(") {
		p.take(separators)
		return node, nil
	}
	if node.Name == "" {
		return node, errors.New(`a "(" follows no tag`)
	}
	node.Children, err = p.list(depth + 1)
	if err == nil && !p.take(")") {
		err = errors.New(`a "(" is never closed`)
	}
	return node, err
}

// take passes the next character, if it is one of those given.
func (p *parser) take(characters string) bool {
	if p.rest == "" || strings.IndexByte(characters, p.rest[0]) < 0 {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// Flatten names each leaf by its path, as ABL(PSS(2)).
// No tag ends in a bracket, so two paths never share a name.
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

var wordOrNumber = regexp.MustCompile(`\d+|[^\d\s.:;,|=()>/-]+`)

// Words returns the words and numbers of a list or a gloss: 1sg.pst has 1, sg and pst.
func Words(bundle string) []string { return wordOrNumber.FindAllString(bundle, MaxNodes) }

// Has reports whether a list or a gloss has each of the wanted tags, at any depth and in any case.
func Has(bundle, wanted string) bool {
	words := Words(strings.ToLower(bundle))
	for _, word := range Words(strings.ToLower(wanted)) {
		if !slices.Contains(words, word) {
			return false
		}
	}
	return true
}
