package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/tags"
)

// The names and values in a Paralex package that Flexion both writes and reads.
const (
	ParalexDescriptor = "package.json"
	ParalexDefective  = "#DEF#"
	ParalexAttested   = "attested"
	ParalexGuessed    = "guessed"
	ParalexTags       = "x_tags" // the column of cells that has their tags as the user wrote them
)

// ReadParalex joins a package's forms to their lexemes and cells. Each form is taken as it stands.
// It also returns the hash of the package's tables.
func ReadParalex(path string) (p *Paradigms, hash string, err error) {
	pack, err := readPackage(path)
	if err != nil {
		return nil, "", err
	}
	p = &Paradigms{Name: pack.path}
	words := map[string]int{}
	columns := paralexDetails(pack.tables["lexemes"])
	for i, lexeme := range pack.tables["lexemes"].rows {
		words[lexeme["lexeme_id"]] = len(p.Words) + 1
		p.addLexeme(lexeme, i+2, columns)
	}
	bundles := paralexBundles(pack.tables["cells"].rows)
	var unusual census
	for i, form := range pack.tables["forms"].rows {
		if words[form["lexeme"]] == 0 {
			words[form["lexeme"]] = len(p.Words) + 1
			p.Words = append(p.Words, Word{Lemma: form["lexeme"], Line: i + 2})
		}
		number := words[form["lexeme"]]
		word := p.Words[number-1]
		row := Row{Lemma: word.Lemma, Tags: cmp.Or(bundles[form["cell"]], form["cell"]), Word: number, Properties: word.PropertyLines(), Line: i + 2}
		row = row.withCell(paralexCell(form))
		if err := row.checkCell(); err != nil {
			return nil, "", fault.Input.At(fault.In(pack.path), "line %d of its forms: %w", row.Line, err)
		}
		unusual.add(row.Line, row.Cell())
		p.Entries = append(p.Entries, Entry{Row: row})
	}
	if !slices.ContainsFunc(p.Entries, func(e Entry) bool { return e.Cell().Kind != Gap }) {
		return nil, "", fault.Input.At(fault.In(pack.path), "has no table named forms that holds an orth_form or a phon_form")
	}
	p.Notes = unusual.notes(pack.path)
	return p, pack.hash, nil
}

// paralexDetails returns what each column of the lexemes holds, by its name in the file.
func paralexDetails(lexemes packageTable) (columns []packageField) {
	for _, name := range lexemes.header {
		column := packageField{Name: name, Title: name, Role: RoleOf(name, headingOf(name) == featureHeading)}
		if at := slices.IndexFunc(lexemes.fields, func(f packageField) bool { return f.Name == name }); at >= 0 {
			if own := lexemes.fields[at]; slices.Contains(lexicon.Roles, own.Role) && own.Title != "" {
				column = own
			}
		}
		if name != "label" && name != "" {
			columns = append(columns, column)
		}
	}
	return columns
}

// homographSuffix is how an identifier is made from a label that another lexeme has too.
var homographSuffix = regexp.MustCompile(`_\d+$`)

func (p *Paradigms) addLexeme(lexeme map[string]string, line int, columns []packageField) {
	id := lexeme["lexeme_id"]
	p.Words = append(p.Words, Word{Lemma: cmp.Or(lexeme["label"], id), Line: line})
	word := &p.Words[len(p.Words)-1]
	for _, column := range columns {
		saysNothing := column.Name == "lexeme_id" && (id == word.Lemma || homographSuffix.ReplaceAllString(id, "") == word.Lemma)
		if !saysNothing {
			p.addDetail(word, lexicon.Detail{Name: column.Title, Role: column.Role}, lexeme[column.Name])
		}
	}
}

// paralexBundles returns the tags of each cell. A label is prose, unless it only spells the identifier in another way.
func paralexBundles(cells []map[string]string) map[string]string {
	shared := map[string]int{}
	for _, cell := range cells {
		shared[cell["unimorph"]]++
	}
	wordsOf := func(text string) []string { return tags.Words(strings.ToLower(text)) }
	bundles := map[string]string{}
	for _, cell := range cells {
		switch id, unimorph := cell["cell_id"], cell["unimorph"]; {
		case cell[ParalexTags] != "":
			bundles[id] = cell[ParalexTags]
		case unimorph != "" && shared[unimorph] == 1:
			bundles[id] = unimorph
		case unimorph != "":
			bundles[id] = fmt.Sprint(unimorph, ";", id)
		case slices.Equal(wordsOf(strings.Join(tags.Leaves(cell["label"]), ".")), wordsOf(id)):
			bundles[id] = cell["label"]
		}
	}
	return bundles
}

func paralexCell(form map[string]string) Cell {
	isTagged := func(column, tag string) bool {
		return slices.Contains(strings.Split(strings.ReplaceAll(form[column], " ", ""), "|"), tag)
	}
	text := form["orth_form"]
	if text == "" || text == "#MISSING#" {
		text = form["phon_form"]
	}
	switch {
	case text == ParalexDefective, text == "" && isTagged("defectiveness_tag", "defective"):
		return Cell{Kind: Absent, Text: "-"}
	case text == "", text == "#MISSING#":
		return Cell{Kind: Gap}
	case isTagged("epistemic_tag", ParalexGuessed):
		return Cell{Kind: Guessed, Text: text, Forms: []string{text}}
	}
	return Cell{Kind: Attested, Text: text, Forms: []string{text}}
}
