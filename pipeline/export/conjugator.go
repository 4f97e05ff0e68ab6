package export

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page and its script
	"encoding/base64"
	"html/template"
	"path/filepath"
	"strings"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

var (
	//go:embed conjugator.html
	conjugatorPage string
	//go:embed conjugator.js
	conjugatorScript string
)

type conjugatorWord struct {
	Name, Details string
	Rows          []conjugatorRow
}

type conjugatorRow struct {
	Tags       string
	Forms      []string // none if there is no such form
	Confidence string   // of a guess
}

// conjugator is one page that holds all words. Its script only searches, since a phone's preview of a file runs none.
func conjugator(t *Table, name string) (Files, error) {
	var words []conjugatorWord
	for word := range t.Present() {
		if shown := conjugate(t, word); shown.Rows != nil {
			words = append(words, shown)
		}
	}
	// The template would drop the script's comments, and the policy needs its hash as it stands.
	hash := sha256.Sum256([]byte(conjugatorScript))
	page, err := template.New("page").Parse(conjugatorPage)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Title":  strings.TrimSuffix(t.Name, filepath.Ext(t.Name)),
		"Words":  words,
		"Script": template.HTML("<script>" + conjugatorScript + "</script>"),
		"Hash":   base64.StdEncoding.EncodeToString(hash[:]),
	})
	return Files{name: out.Bytes()}, err
}

func conjugate(t *Table, word *lexicon.Word) conjugatorWord {
	var details []string
	for _, detail := range t.Published {
		if value := word.Details[detail.Name]; value != "" {
			details = append(details, value)
		}
	}
	shown := conjugatorWord{Name: word.Name(), Details: strings.Join(details, " · ")}
	for _, column := range t.Columns {
		cell := word.Cell(column.ID)
		row := conjugatorRow{Tags: column.Tags, Forms: cell.Forms()}
		if cell.Kind == lexicon.Guessed {
			row.Confidence = dataset.Percent(cell.Confidence)
		}
		if row.Forms != nil || cell.Kind == lexicon.Absent {
			shown.Rows = append(shown.Rows, row)
		}
	}
	return shown
}
