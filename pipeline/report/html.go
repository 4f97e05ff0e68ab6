package report

import (
	"bytes"
	_ "embed" // for the page's template
	"encoding/base64"
	"html/template"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/eval"
	"github.com/flexion/flexion/pipeline/grid"
)

//go:embed page.html
var pageTemplate string

// Plot is a figure in each file format.
type Plot struct {
	Name, Title string
	SVG, PDF    []byte
	Banded      bool // It shows the spread over seeds.
}

// Plots draws the training curves at the largest size, and the learning curves if there are several.
func (r *Report) Plots() ([]Plot, error) {
	figures, err := r.figures()
	if err != nil {
		return nil, err
	}
	plots := make([]Plot, len(figures))
	var group errgroup.Group
	for i, f := range figures {
		plots[i].Name = f.name
		plots[i].Title = f.title
		plots[i].Banded = f.isBanded()
		group.Go(func() (err error) { plots[i].SVG, err = f.render(".svg"); return err })
		group.Go(func() (err error) { plots[i].PDF, err = f.render(".pdf"); return err })
	}
	return plots, group.Wait()
}

// mistakes are the errors of a dataset's variants, each at the largest size and its first finished seed.
type mistakes struct {
	Dataset  string
	Variants []variantErrors
}

type variantErrors struct {
	Variant string
	eval.Errors
}

func (r *Report) mistakes() (all []mistakes, err error) {
	for _, dataset := range r.plan.Datasets {
		m := mistakes{Dataset: dataset}
		for _, variant := range r.plan.Variants {
			runs := r.runs[key{dataset, variant, r.largestSize()}]
			at := slices.IndexFunc(runs, func(run run) bool { return run.state == grid.Done })
			if at < 0 || !files.Exists(r.folder.Path(runs[at].Run, record.ErrorsName)) {
				continue
			}
			found := variantErrors{Variant: variant}
			if err := files.ReadJSON(r.folder.Path(runs[at].Run, record.ErrorsName), &found.Errors); err != nil {
				return nil, err
			}
			m.Variants = append(m.Variants, found)
		}
		if m.Variants != nil {
			all = append(all, m)
		}
	}
	return all, nil
}

// HTML writes one page that needs no other file and runs no script.
func (r *Report) HTML(plots []Plot) ([]byte, error) {
	mistakes, err := r.mistakes()
	if err != nil {
		return nil, err
	}
	page, err := template.New("page").Funcs(template.FuncMap{
		"image": func(svg []byte) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		},
		"share": func(g eval.Group) int { return (200*g.Wrong + g.Rows) / max(2*g.Rows, 1) },
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var details, trials []table
	if r.Layout != Details && r.Layout != Trials {
		details = r.detailTables()
		trials = r.trialTables()
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Title": r.plan.Title, "Runs": len(r.plan.Runs), "Problems": r.Problems, "Tables": narrowed(r.tables(underlinedAndBold), 112),
		"Settings": r.settings(), "Details": details, "Trials": trials, "Plots": plots, "Mistakes": mistakes,
	})
	return out.Bytes(), err
}
