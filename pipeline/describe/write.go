package describe

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	html "html/template"
	"io"
	"math"
	"slices"
	"strings"
	text "text/template"

	"gonum.org/v1/gonum/floats"

	"github.com/flexion/flexion/pipeline/tags"
)

// Formats lists the ways in which a description is written.
var Formats = []string{"text", "html", "json"}

// Files holds the templates, and describe.css, which the workbench uses too.
//
//go:embed describe.html describe.txt describe.css
var Files embed.FS

var functions = map[string]any{
	"join": strings.Join,
	"heat": func(bits float64) int { return min(int(math.Ceil(4*bits-0.02)), 6) },
	"sum":  func(a, b int) int { return a + b },
	"some": func(words []string) string {
		const most = 12
		if len(words) > most {
			return fmt.Sprint(strings.Join(words[:most], ", "), " and ", len(words)-most, " more")
		}
		return strings.Join(words, ", ")
	},
	"css": func() html.CSS {
		style, _ := Files.ReadFile("describe.css") // It is embedded.
		return html.CSS(style)
	},
}

// Write writes the description in one of the [Formats].
func (d *Description) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return json.NewEncoder(w).Encode(d)
	case "html":
		return html.Must(html.New("describe.html").Funcs(functions).ParseFS(Files, "describe.html")).Execute(w, d)
	}
	return text.Must(text.New("describe.txt").Funcs(functions).ParseFS(Files, "describe.txt")).Execute(w, d)
}

// Name is that of the part of speech, in English if it is known.
func (p *Paradigm) Name() string {
	if term, known := tags.PartOfSpeech(p.PartOfSpeech); known {
		return strings.ToUpper(term.English[:1]) + term.English[1:] + "s"
	}
	return cmp.Or(p.PartOfSpeech, "Words")
}

// Shared returns the classes that have several words.
func (p *Paradigm) Shared() []*Class {
	return slices.DeleteFunc(slices.Clone(p.Classes), func(c *Class) bool { return len(c.Words) == 1 })
}

// Alone returns the others.
func (p *Paradigm) Alone() []*Class { return p.Classes[len(p.Shared()):] }

// Places names the rows and the columns of the entropies.
func (p *Paradigm) Places() []string { return append([]string{"lemma"}, p.Cells...) }

// Predictor is a cell, with the mean entropy that it leaves in the others.
type Predictor struct {
	Cell string
	Bits float64
}

// Predictors lists the cells, the most telling first.
func (p *Paradigm) Predictors() (all []Predictor) {
	for i, cell := range p.Places() {
		all = append(all, Predictor{cell, floats.Sum(p.Entropy[i]) / float64(len(p.Cells))})
	}
	slices.SortStableFunc(all, func(a, b Predictor) int { return cmp.Compare(a.Bits, b.Bits) })
	return all
}

// Affix writes an ending as -s, ge-…-t or ∅.
func (e Ending) Affix() string {
	switch {
	case e.Example == "":
		return ""
	case e.Prefix != "" && e.Suffix != "":
		return e.Prefix + "-…-" + e.Suffix
	case e.Prefix != "":
		return e.Prefix + "-"
	case e.Suffix != "":
		return "-" + e.Suffix
	}
	return "∅"
}
