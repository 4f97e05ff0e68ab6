package export

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page and its script
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"

	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/patterns"
	"github.com/flexion/flexion/pipeline/tags"
)

var (
	//go:embed conjugator.html
	conjugatorPage string
	//go:embed conjugator.js
	conjugatorScript string
)

type conjugatorWord struct {
	ID, Name, Details string
	Tables            template.HTML
}

// conjugation lays out a project's words.
type conjugation struct {
	*Table
	labels labeller
	cutter patterns.Cutter
	grids  map[string][]grid // by the columns that they show
}

// conjugator is one page that holds all words. Its script only searches, since a phone's preview of a file runs none.
func conjugator(t *Table, name string) (Files, error) {
	c := conjugation{t, newLabeller(t.Imprint.Labels), patterns.NewCutter(t.Project), map[string][]grid{}}
	var words []conjugatorWord
	homographs, rightToLeft := map[string]int{}, 0
	for word := range t.Present() {
		if !slices.ContainsFunc(word.Cells, func(cell lexicon.Cell) bool { return cell.Forms() != nil }) {
			continue
		}
		shown := conjugatorWord{ID: "w-" + strings.ReplaceAll(word.Name(), " ", "_"), Name: word.Name(), Details: c.details(word), Tables: c.tables(word)}
		if homographs[shown.ID]++; homographs[shown.ID] > 1 {
			shown.ID += fmt.Sprint(".", homographs[shown.ID])
		}
		if first, _ := bidi.LookupString(shown.Name); first.Class() == bidi.R || first.Class() == bidi.AL {
			rightToLeft++
		}
		words = append(words, shown)
	}
	// The template would drop the script's comments, and the policy needs its hash as it stands.
	hash := sha256.Sum256([]byte(conjugatorScript))
	page, err := template.New("page").Funcs(template.FuncMap{"say": c.labels.Phrase}).Parse(conjugatorPage)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Title":       t.Imprint.TitleOf(t.Project),
		"Credits":     t.Imprint.Credits,
		"Language":    t.Imprint.Language,
		"RightToLeft": 2*rightToLeft > len(words),
		"Words":       words,
		"Script":      template.HTML("<script>" + conjugatorScript + "</script>"),
		"Hash":        base64.StdEncoding.EncodeToString(hash[:]),
	})
	return Files{name: out.Bytes()}, err
}

func (c conjugation) details(word *lexicon.Word) string {
	var details []string
	for _, detail := range c.Published {
		value := word.Details[detail.Name]
		if detail.Role == lexicon.PartOfSpeech && len(tags.Terms(value)) == 1 {
			value = c.labels.of(tags.Terms(value))
		}
		if value != "" {
			details = append(details, value)
		}
	}
	return strings.Join(details, " · ")
}

// tables is written without the template, which would take seconds over a large project's cells.
func (c conjugation) tables(word *lexicon.Word) template.HTML {
	columns := slices.Clone(c.Paradigms().Of(word))
	for _, cell := range word.Cells {
		if cell.Forms() != nil && !slices.ContainsFunc(columns, func(column lexicon.Column) bool { return column.ID == cell.Column }) {
			columns = append(columns, lexicon.Column{ID: cell.Column, Tags: c.tags[cell.Column]})
		}
	}
	key := fmt.Sprint(c.Paradigms().Name(word), columns[len(c.Paradigms().Of(word)):])
	if c.grids[key] == nil {
		c.grids[key] = layOut(columns, c.labels)
	}
	var out strings.Builder
	for _, g := range c.grids[key] {
		out.WriteString("<table>")
		if g.Caption != "" {
			out.WriteString("<caption>" + html.EscapeString(g.Caption) + "</caption>")
		}
		for i := 0; i < len(g.Columns) && g.Columns[0] != ""; i++ {
			if i == 0 {
				out.WriteString("<tr><td>")
			}
			out.WriteString("<th>" + html.EscapeString(g.Columns[i]))
		}
		for _, row := range g.Rows {
			out.WriteString("<tr><th>" + html.EscapeString(row))
			for _, column := range g.Columns {
				out.WriteString("<td>")
				if id, has := g.cells[[2]string{row, column}]; has {
					c.writeCell(&out, word, word.Cell(id))
				}
			}
		}
		out.WriteString("</table>")
	}
	return template.HTML(out.String())
}

func (c conjugation) writeCell(out *strings.Builder, word *lexicon.Word, cell lexicon.Cell) {
	affix := func(text string) string {
		if text == "" {
			return ""
		}
		return "<u>" + html.EscapeString(text) + "</u>"
	}
	var forms []string
	for _, form := range cell.Forms() {
		prefix, stem, suffix := c.cutter.Cut(word, cell.Column, form)
		forms = append(forms, affix(prefix)+html.EscapeString(stem)+affix(suffix))
	}
	switch cell.Kind {
	case lexicon.Attested:
		out.WriteString(strings.Join(forms, " / "))
	case lexicon.Guessed:
		out.WriteString("<i>" + forms[0] + "</i> <small>" + dataset.Percent(cell.Confidence) + "</small>")
	case lexicon.Absent:
		out.WriteString("—")
	default:
		out.WriteString("…")
	}
}
