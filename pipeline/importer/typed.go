package importer

import (
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// longestDetail is in bytes.
const longestDetail = 4096

// ReadEdit reads the text of an edit as it would be read in the project's files, and refuses what those could not hold.
func ReadEdit(p *lexicon.Project, e lexicon.Edit) (lexicon.Edit, error) {
	e.Text = strings.TrimSpace(e.Text)
	var err error
	switch {
	case e.IsOfCell():
		return readCell(p, e)
	case e.Text == "":
	case e.Detail != "" && (len(e.Detail)+len(e.Text) > longestDetail || strings.ContainsAny(e.Detail+e.Text, "\r\n")):
		return e, fault.Input.Errorf("a detail is one line of at most %d bytes", longestDetail)
	case e.Detail != "":
	case e.Word == lexicon.Heading:
		err = dataset.Row{Lemma: "a", Tags: e.Text}.CheckInputs(dataset.Inflection)
	default:
		err = dataset.Row{Lemma: e.Text}.CheckInputs(dataset.Layout{dataset.Lemma})
	}
	if err != nil {
		return e, fault.Input.Errorf("%w", err)
	}
	return e, nil
}

func readCell(p *lexicon.Project, e lexicon.Edit) (lexicon.Edit, error) {
	cell := lexicon.Cell{Kind: e.Kind, Text: e.Text, Variants: e.Variants}
	if e.Kind == "" {
		lemma := ""
		if word := p.Word(e.Word); word != nil {
			lemma = word.Lemma
		}
		read := dataset.ReadCell(e.Text, lemma, p.IsLiteral())
		if read.Kind == dataset.Unclear && isSpeltSo(p, e) {
			read = dataset.ReadCell(e.Text, lemma, true)
		}
		if read.Kind == dataset.Debris { // No spreadsheet has been at this text, so it is meant.
			read = dataset.ReadCell(e.Text, lemma, true)
		}
		cell = read.In(e.Column)
		switch {
		case read.Kind == dataset.Unclear:
			return e, fault.Input.Errorf("it has an abbreviated variant; write each in full, as a / b")
		case cell.IsOpen() && e.Text != "":
			return e, fault.Input.Errorf("a ? marks a gap or a guess, and replaces nothing; type the form alone, or empty the cell")
		}
	}
	for _, form := range cell.Forms() {
		if err := (dataset.Row{Form: form}).CheckForm(dataset.Inflection); err != nil {
			return e, fault.Input.Errorf("%w", err)
		}
	}
	e.Kind = cell.Kind
	e.Variants = cell.Variants
	return e, nil
}

// isSpeltSo reports whether another form in an edit's column has its word with a slash, such as er/sie/es.
func isSpeltSo(p *lexicon.Project, e lexicon.Edit) bool {
	return slices.ContainsFunc(p.Words, func(word *lexicon.Word) bool {
		cell := word.Cell(e.Column)
		isShared := func(part string) bool { return strings.Contains(part, "/") && strings.Contains(e.Text, part) }
		return cell.Kind == lexicon.Attested && cell.Variants == nil && slices.ContainsFunc(strings.Fields(cell.Text), isShared)
	})
}
