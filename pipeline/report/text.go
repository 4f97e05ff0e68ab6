package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// style is how a format writes users' text, and a cell's parts.
type style struct {
	escape    func(string) string
	plusMinus string
	best      map[string]string // a pattern for each split
	marks     map[string]string // the same in words
}

func (s style) row(r row) []string {
	cells := []string{s.escape(r.Name)}
	for _, c := range r.Cells {
		text := s.escape(c.Text)
		if c.Best != "" {
			text = fmt.Sprintf(s.best[c.Best], text)
		}
		if c.Deviation != "" {
			text += s.plusMinus + c.Deviation
		}
		cells = append(cells, text)
	}
	return cells
}

// Text draws the tables for a terminal. A star marks the best.
func (r *Report) Text() ([]byte, error) {
	plain := style{func(text string) string { return text }, " ± ", map[string]string{"dev": "*%s", "test": "*%s"}, map[string]string{"dev": "starred", "test": "starred"}}
	return r.draw(plain, "\n", func() tw.Renderer { return renderer.NewBlueprint() })
}

// An underscore inside a word is no markup.
var markdownSigns = regexp.MustCompile("[\\\\`*\\[\\]|~$#!]|\\b_|_\\b")

// Markdown draws the tables with the best dev scores in italics, and the best test scores in bold.
func (r *Report) Markdown() ([]byte, error) {
	entities := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escape := func(text string) string { return entities.Replace(markdownSigns.ReplaceAllString(text, `\$0`)) }
	markdown := style{escape, " ± ", map[string]string{"dev": "*%s*", "test": "**%s**"}, map[string]string{"dev": "in italics", "test": "in bold"}}
	return r.draw(markdown, " ", func() tw.Renderer { return renderer.NewMarkdown() })
}

// draw writes each table under its caption. joint parts a heading from its split.
func (r *Report) draw(s style, joint string, newRenderer func() tw.Renderer) ([]byte, error) {
	var out bytes.Buffer
	for i, t := range r.tables(s.marks) {
		header, alignment := []string{t.Corner}, tw.Alignment{tw.AlignLeft}
		for _, g := range t.Groups {
			for _, split := range g.Splits {
				header = append(header, strings.TrimSpace(s.escape(g.Name)+joint+s.escape(split)))
				alignment = append(alignment, tw.AlignRight)
			}
		}
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(s.escape(t.Caption) + "\n\n")
		writer := tablewriter.NewTable(&out,
			tablewriter.WithRenderer(newRenderer()),
			tablewriter.WithHeaderAutoFormat(tw.Off),
			tablewriter.WithAlignment(alignment),
		)
		writer.Header(header)
		for _, row := range t.Rows {
			if err := writer.Append(s.row(row)); err != nil {
				return nil, err
			}
		}
		if err := writer.Render(); err != nil {
			return nil, err
		}
	}
	out.WriteString("\n")
	for _, line := range r.settings() {
		out.WriteString("- " + s.escape(line) + "\n")
	}
	return out.Bytes(), nil
}
