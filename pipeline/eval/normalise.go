package eval

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
)

// Normaliser changes forms before they are compared, as some tasks' scripts do.
type Normaliser []func(string) string

var normalisations = map[string]func(string) string{
	"nfc":    norm.NFC.String,
	"nfd":    norm.NFD.String,
	"nfkc":   norm.NFKC.String,
	"lower":  strings.ToLower,
	"spaces": func(form string) string { return strings.Join(strings.Fields(form), " ") },
}

// Normalisations lists their names.
func Normalisations() []string { return slices.Sorted(maps.Keys(normalisations)) }

// NewNormaliser applies the named ones in their order.
func NewNormaliser(names []string) (n Normaliser, err error) {
	for _, name := range names {
		step := normalisations[strings.ToLower(name)]
		if step == nil {
			return nil, fault.Setting.Errorf("%v takes %s, not %q", fault.Option("normalize"), strings.Join(Normalisations(), ", "), name)
		}
		n = append(n, step)
	}
	return n, nil
}

func (n Normaliser) forms(forms []string) {
	for _, step := range n {
		for i := range forms {
			forms[i] = step(forms[i])
		}
	}
}

// Table changes a gold table's forms.
func (n Normaliser) Table(table *dataset.Table) {
	for _, step := range n {
		for i := range table.Rows {
			row := &table.Rows[i]
			row.Form = step(row.Form)
			if row.Special != nil {
				row.Special.Text = step(row.Special.Text)
				Normaliser{step}.forms(row.Special.Forms)
			}
		}
	}
}

// Predictions changes a system's forms.
func (n Normaliser) Predictions(p *Predictions) {
	n.forms(p.Best)
	for _, forms := range p.Others {
		n.forms(forms)
	}
}
