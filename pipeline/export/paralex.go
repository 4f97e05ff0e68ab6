package export

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/tags"
)

// paralexTable is a table of a Paralex package. Its first column is its key.
type paralexTable struct {
	name       string
	rows       [][]string                // with the header
	references map[string]string         // the table that each column refers to, if any
	details    map[string]lexicon.Detail // that each column holds, if any
}

func (t *paralexTable) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = harmless(cell)
	}
	t.rows = append(t.rows, cells)
}

func newParalexTable(name string, header ...string) *paralexTable {
	return &paralexTable{name: name, rows: [][]string{header}}
}

// paralex writes a Frictionless data package with the tables that the Paralex standard names.
func paralex(t *Table, _ string) (Files, error) {
	cells, values, cellIDs := paralexCells(t)
	lexemes := newParalexTable("lexemes", "lexeme_id", "label")
	lexemes.details = map[string]lexicon.Detail{}
	detailIDs := identifiers{}
	for _, detail := range t.Published {
		name := "x_" + strings.Join(asciiWords(detail.Name), "_") // The standard reserves many plain names.
		if detail.Role == lexicon.Gloss && !detailIDs["gloss"] {
			name = "gloss"
		}
		name = detailIDs.unique(name)
		lexemes.details[name] = detail
		lexemes.rows[0] = append(lexemes.rows[0], name)
	}
	forms := newParalexTable("forms", "form_id", "lexeme", "cell", "orth_form", "epistemic_tag", "defectiveness_tag", "confidence")
	forms.references = map[string]string{"lexeme": "lexemes", "cell": "cells"}
	lexemeIDs := identifiers{"": true}
	for word := range t.Present() {
		id := lexemeIDs.unique(word.Name())
		row := []string{id, word.Name()}
		for _, detail := range t.Published {
			row = append(row, sheet.Inert(word.Details[detail.Name]))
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
	return paralexPackage(t, forms, lexemes, cells, values, marks)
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

// asciiWords returns the runs of letters and digits in a text, in lower case and without their marks.
// A letter of another script becomes its number in Unicode.
func asciiWords(text string) []string {
	var plain strings.Builder
	for _, r := range norm.NFD.String(strings.ToLower(text)) {
		switch {
		case unicode.IsMark(r):
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			plain.WriteByte(' ')
		case r > unicode.MaxASCII:
			fmt.Fprintf(&plain, "u%x", r)
		default:
			plain.WriteRune(r)
		}
	}
	return strings.Fields(plain.String())
}

// paralexCells names each column by its tags, with dots between them. A column of its own keeps the tags as they were.
func paralexCells(t *Table) (cells, values *paralexTable, ids map[int]string) {
	cells = newParalexTable("cells", "cell_id", "label", dataset.ParalexTags)
	values = newParalexTable("features-values", "value_id", "label", "feature")
	ids = map[int]string{}
	taken := identifiers{}
	known := map[string]bool{}
	for _, column := range t.Columns {
		if column.Tags == "" {
			continue
		}
		name := strings.Join(asciiWords(strings.Join(tags.Leaves(column.Tags), ".")), ".")
		if len(name) < 2 {
			name = "cell" + name
		}
		id := name
		for n := 2; taken[id]; n++ {
			id = fmt.Sprint(name, ".v", n)
		}
		ids[column.ID] = taken.unique(id)
		cells.add(id, column.Tags, column.Tags)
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

Before you publish it, add its licence and contributors to package.json, and each value's feature to features-values.csv.
`

func paralexPackage(t *Table, tables ...*paralexTable) (Files, error) {
	title, code := t.Name, "und"
	if base, confidence := t.Given.Base(); confidence == language.Exact {
		code = base.ISO3()
	}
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
		"languages_iso639": []string{code}, "resources": resources,
	})(&descriptor)
	written[dataset.ParalexDescriptor] = descriptor.Bytes()
	return written, err
}

func (t *paralexTable) schema(all []*paralexTable) map[string]any {
	var fields []any
	foreignKeys := []any{}
	for _, name := range t.rows[0] {
		field := map[string]any{"name": name, "type": "string"}
		if detail, found := t.details[name]; found {
			field["title"] = detail.Name
			field["x_role"] = detail.Role
		}
		fields = append(fields, field)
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
