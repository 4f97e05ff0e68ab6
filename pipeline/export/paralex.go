package export

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/tags"
)

// paralexTable is a table of a Paralex package. Its first column is its key.
type paralexTable struct {
	name       string
	rows       [][]string        // with the header
	references map[string]string // the table that each column refers to, if any
}

func (t *paralexTable) add(cells ...string) { t.rows = append(t.rows, cells) }

func newParalexTable(name string, header ...string) *paralexTable {
	return &paralexTable{name: name, rows: [][]string{header}}
}

// paralex writes a Frictionless data package with the tables that the Paralex standard names.
func paralex(t *lexicon.Table, _ string) (Files, error) {
	cells, values, cellIDs := paralexCells(t)
	lexemes := newParalexTable("lexemes", "lexeme_id", "label")
	detailIDs := identifiers{"lexeme_id": true, "label": true}
	for _, detail := range t.Details {
		lexemes.rows[0] = append(lexemes.rows[0], detailIDs.unique(detail.Name))
	}
	forms := newParalexTable("forms", "form_id", "lexeme", "cell", "orth_form", "epistemic_tag", "defectiveness_tag", "confidence")
	forms.references = map[string]string{"lexeme": "lexemes", "cell": "cells"}
	lexemeIDs := identifiers{"": true}
	for _, word := range t.Present() {
		id := lexemeIDs.unique(word.Name())
		row := []string{id, word.Name()}
		for _, detail := range t.Details {
			row = append(row, word.Details[detail.Name])
		}
		lexemes.add(row...)
		for _, cell := range word.Cells {
			addParalexForms(forms, id, cellIDs[cell.Column], cell)
		}
	}
	marks := newParalexTable("tags", "tag_id", "tag_column_name", "comment")
	marks.add(dataset.ParalexAttested, "epistemic_tag", "The form was given by the lexicon's author.")
	marks.add(dataset.ParalexGuessed, "epistemic_tag", "A model guessed the form. The column confidence has the chance that it is right.")
	marks.add("defective", "defectiveness_tag", "There is no such form.")
	return paralexPackage(t.Name, forms, lexemes, cells, values, marks)
}

func addParalexForms(forms *paralexTable, lexeme, cellID string, cell lexicon.Cell) {
	add := func(rest ...string) {
		forms.add(append([]string{fmt.Sprint("form_", len(forms.rows)), lexeme, cellID}, rest...)...)
	}
	switch cell.Kind {
	case lexicon.Absent:
		add(dataset.ParalexDefective, dataset.ParalexAttested, "defective", "")
	case lexicon.Guessed:
		add(cell.Text, dataset.ParalexGuessed, "", strconv.FormatFloat(cell.Confidence, 'f', 3, 64))
	case lexicon.Attested:
		for _, form := range cell.Forms() {
			add(form, dataset.ParalexAttested, "", "")
		}
	}
}

// paralexCells names each column by its tags in lower case, with dots between them. Its label keeps the tags as they were.
func paralexCells(t *lexicon.Table) (cells, values *paralexTable, ids []string) {
	cells = newParalexTable("cells", "cell_id", "label")
	values = newParalexTable("features-values", "value_id", "label", "feature")
	taken := identifiers{}
	known := map[string]bool{}
	for _, bundle := range t.Columns {
		if bundle == "" {
			ids = append(ids, "")
			continue
		}
		isJoint := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
		parts := strings.FieldsFunc(strings.ToLower(strings.Join(tags.Leaves(bundle), ".")), isJoint)
		if len(parts) == 0 {
			parts = []string{"cell"}
		}
		id := taken.unique(strings.Join(parts, "."))
		ids = append(ids, id)
		cells.add(id, bundle)
		for value := range strings.SplitSeq(id, ".") {
			if !known[value] {
				known[value] = true
				values.add(value, value, "unspecified")
			}
		}
	}
	return cells, values, ids
}

// identifiers are those that are taken.
type identifiers map[string]bool

// unique numbers a name that is taken.
func (taken identifiers) unique(name string) string {
	id := name
	for n := 2; taken[id]; n++ {
		id = fmt.Sprint(name, "_", n)
	}
	taken[id] = true
	return id
}

const paralexReadme = `# %s

A lexicon of inflected forms in the Paralex format, written by Flexion.

In forms.csv, epistemic_tag says whether a form is attested or was guessed by a model.

Before you publish it, add its language, licence and contributors to package.json, and each value's feature to features-values.csv.
`

func paralexPackage(title string, tables ...*paralexTable) (Files, error) {
	written := Files{"README.md": fmt.Appendf(nil, paralexReadme, strings.NewReplacer("<", "&lt;", "\n", " ").Replace(title))}
	resources := []any{map[string]any{"name": "readme", "path": "README.md"}}
	for _, table := range tables {
		var out bytes.Buffer
		if err := csv.NewWriter(&out).WriteAll(table.rows); err != nil {
			return nil, err
		}
		path := table.name + ".csv"
		written[path] = out.Bytes()
		resources = append(resources, map[string]any{"name": table.name, "path": path, "format": "csv", "encoding": "utf-8", "schema": table.schema(tables)})
	}
	var descriptor bytes.Buffer
	err := files.JSON(map[string]any{
		"name": "lexicon", "title": title, "profile": "data-package", "paralex-version": "2.2.0",
		"languages_iso639": []string{"und"}, "resources": resources,
	})(&descriptor)
	written[dataset.ParalexDescriptor] = descriptor.Bytes()
	return written, err
}

func (t *paralexTable) schema(all []*paralexTable) map[string]any {
	var fields []any
	foreignKeys := []any{}
	for _, name := range t.rows[0] {
		fields = append(fields, map[string]string{"name": name, "type": "string"})
		if at := slices.IndexFunc(all, func(other *paralexTable) bool { return other.name == t.references[name] }); at >= 0 {
			reference := map[string]any{"resource": all[at].name, "fields": all[at].rows[0][:1]}
			foreignKeys = append(foreignKeys, map[string]any{"fields": []string{name}, "reference": reference})
		}
	}
	schema := map[string]any{"fields": fields, "primaryKey": t.rows[0][:1]}
	if len(foreignKeys) > 0 {
		schema["foreignKeys"] = foreignKeys
	}
	return schema
}
