package dataset

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// The names and values in a Paralex package that Flexion both writes and reads.
const (
	ParalexDescriptor = "package.json"
	ParalexDefective  = "#DEF#"
	ParalexAttested   = "attested"
	ParalexGuessed    = "guessed"
)

// isParalex reports whether a path names a package's descriptor, or a folder that has one.
func isParalex(path string) bool {
	return strings.HasSuffix(path, ParalexDescriptor) || files.Exists(filepath.Join(path, ParalexDescriptor))
}

// paralexPackage holds the rows of some of a package's tables, each by its columns' names.
type paralexPackage map[string][]map[string]string

// readParalex joins a package's forms to the labels of their lexemes and cells. Each form is taken as it stands.
func readParalex(path string) (*Table, error) {
	if !strings.HasSuffix(path, ParalexDescriptor) {
		path = filepath.Join(path, ParalexDescriptor)
	}
	tables, hash, err := readParalexTables(path)
	if err != nil {
		return nil, err
	}
	lemmas := tables.labels("lexemes", "lexeme_id", "label")
	bundles := tables.labels("cells", "cell_id", "unimorph", "label")
	p := &Paradigms{Name: path}
	words := map[string]int{}
	var unusual census
	for i, form := range tables["forms"] {
		row := Row{Lemma: lemmas(form["lexeme"]), Tags: bundles(form["cell"]), Line: i + 2}.withCell(paralexCell(form))
		if words[form["lexeme"]] == 0 {
			p.Words = append(p.Words, Word{Lemma: row.Lemma, Line: row.Line})
			words[form["lexeme"]] = len(p.Words)
		}
		row.Word = words[form["lexeme"]]
		if err := row.CheckInputs(Inflection); err != nil {
			return nil, fault.Input.At(fault.In(path), "line %d of its forms: %w", row.Line, err)
		}
		unusual.add(row.Line, row.Cell())
		p.Entries = append(p.Entries, Entry{Row: row})
	}
	p.Notes = unusual.notes(path)
	table := p.Table()
	if len(table.Rows) == 0 {
		return nil, fault.Input.At(fault.In(path), "has no table named forms that holds an orth_form or a phon_form")
	}
	table.SHA256 = hash
	return table, nil
}

func paralexCell(form map[string]string) Cell {
	text, spelt := form["orth_form"]
	if !spelt {
		text = form["phon_form"]
	}
	switch {
	case text == "", text == "#MISSING#":
		return Cell{Kind: Gap}
	case text == ParalexDefective:
		return Cell{Kind: Absent, Text: text}
	case form["epistemic_tag"] == ParalexGuessed:
		return Cell{Kind: Guessed, Text: text, Forms: []string{text}}
	}
	return Cell{Kind: Attested, Text: text, Forms: []string{text}}
}

// labels returns a function from an identifier to the first of some columns that its row fills, or else to itself.
func (p paralexPackage) labels(table, key string, columns ...string) func(id string) string {
	labels := map[string]string{}
	for _, row := range p[table] {
		if at := slices.IndexFunc(columns, func(column string) bool { return row[column] != "" }); at >= 0 {
			labels[row[key]] = row[columns[at]]
		}
	}
	return func(id string) string {
		if label, found := labels[id]; found {
			return label
		}
		return id
	}
}

func readParalexTables(path string) (tables paralexPackage, sum string, err error) {
	var descriptor struct {
		Resources []struct {
			Name string
			Path any // one, or a list of parts
		}
	}
	if err := files.ReadJSON(path, &descriptor); err != nil {
		return nil, "", err
	}
	folder, err := os.OpenRoot(filepath.Dir(path)) // A package's paths must not lead out of it.
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = folder.Close() }()
	tables = paralexPackage{}
	hash := sha256.New()
	for _, resource := range descriptor.Resources {
		if !slices.Contains([]string{"forms", "lexemes", "cells"}, resource.Name) {
			continue
		}
		parts, isList := resource.Path.([]any)
		if !isList {
			parts = []any{resource.Path}
		}
		for _, part := range parts {
			tables[resource.Name], err = appendParalexRows(tables[resource.Name], folder, fmt.Sprint(part), hash)
			if err != nil {
				return nil, "", fault.Input.At(fault.In(path), "%v: %w", part, files.Cause(err))
			}
		}
	}
	return tables, fmt.Sprintf("%x", hash.Sum(nil)), nil
}

func appendParalexRows(rows []map[string]string, folder *os.Root, name string, hash io.Writer) ([]map[string]string, error) {
	f, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader := csv.NewReader(io.TeeReader(f, hash))
	header, err := reader.Read()
	for err == nil && len(rows) <= MaxRows {
		var cells []string
		cells, err = reader.Read()
		row := map[string]string{}
		for i := range min(len(cells), len(header)) {
			row[strings.TrimPrefix(header[i], "\ufeff")] = cells[i]
		}
		if err == nil {
			rows = append(rows, row)
		}
	}
	switch err {
	case io.EOF:
		return rows, nil
	case nil:
		return nil, fmt.Errorf("a table can have at most %d rows", MaxRows)
	}
	return nil, err
}
