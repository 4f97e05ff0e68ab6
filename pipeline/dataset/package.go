package dataset

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// dataPackage holds the tables of a Paralex package that have its forms, lexemes and cells.
type dataPackage struct {
	path, hash string
	tables     map[string]packageTable
}

type packageTable struct {
	header []string
	rows   []map[string]string // each by its columns' names
	fields []packageField
}

// packageField is a column as the descriptor has it. Only Flexion's own packages give it a role.
type packageField struct {
	Name  string       `json:"name"`
	Title string       `json:"title"`
	Role  lexicon.Role `json:"x_role"`
}

// IsParalex reports whether a path names a package's descriptor, or a folder that has one.
func IsParalex(path string) bool { return descriptors(path) != nil }

func descriptors(path string) (paths []string) {
	if strings.HasSuffix(path, ParalexDescriptor) {
		return []string{path}
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() { // Opening a pipe would disturb it.
		return nil
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ParalexDescriptor) && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(path, name))
		}
	}
	return paths
}

func readPackage(path string) (*dataPackage, error) {
	paths := descriptors(path)
	if len(paths) != 1 {
		return nil, fault.Input.At(fault.In(path), "has %d descriptors; name one of them: %s", len(paths), strings.Join(paths, ", "))
	}
	p := &dataPackage{path: paths[0], tables: map[string]packageTable{}}
	var descriptor struct {
		Resources []struct {
			Name   string
			Path   any // one, or a list of parts
			Schema json.RawMessage
		}
	}
	if err := files.ReadJSON(p.path, &descriptor); err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(filepath.Dir(p.path)) // A package's paths must not lead out of it.
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	hash := sha256.New()
	for _, resource := range descriptor.Resources {
		if !slices.Contains([]string{"forms", "lexemes", "cells"}, resource.Name) {
			continue
		}
		var schema struct{ Fields []packageField }
		_ = json.Unmarshal(resource.Schema, &schema) // It may be missing, or the name of a file.
		table := packageTable{fields: schema.Fields}
		parts, isList := resource.Path.([]any)
		if !isList {
			parts = []any{resource.Path}
		}
		for _, part := range parts {
			if err := table.read(folder, fmt.Sprint(part), hash); err != nil {
				return nil, fault.Input.At(fault.In(p.path), "%v: %w", part, files.Cause(err))
			}
		}
		p.tables[resource.Name] = table
	}
	p.hash = fmt.Sprintf("%x", hash.Sum(nil))
	return p, nil
}

func (t *packageTable) read(folder *os.Root, name string, hash io.Writer) error {
	f, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	reader := csv.NewReader(io.TeeReader(f, hash))
	t.header, err = reader.Read()
	if err != nil {
		return err
	}
	t.header[0] = strings.TrimPrefix(t.header[0], "\ufeff")
	for len(t.rows) < MaxRows {
		cells, err := reader.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		row := map[string]string{}
		for i, cell := range cells {
			row[t.header[i]] = unescaped(cell)
		}
		t.rows = append(t.rows, row)
	}
	return fmt.Errorf("a table can have at most %d rows", MaxRows)
}
