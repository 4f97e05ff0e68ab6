package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dictionary"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// The roles of a column. Any other is that of a [lexicon.Detail].
const (
	lemmaRole    = "lemma"
	formRole     = "form"
	tagRole      = "tag" // of the row, such as its tense
	propertyRole = string(lexicon.Property)
	noteRole     = string(lexicon.Note)
)

// Roles lists those that the user can give a column.
var Roles = []string{lemmaRole, formRole, tagRole, "gloss", "pos", propertyRole, "variant", "id", noteRole}

var listColumns = map[string]Column{lemmaRole: Lemma, formRole: Form, tagRole: Tags}

// column is one of a sheet's.
type column struct {
	names   []string // from the top of the header down
	role    string
	isGiven bool // by the user, or by the training file
}

func (c column) name() string { return strings.Join(c.names, " ") }

func (c column) lastName() string {
	return strings.Join(c.names[max(len(c.names)-1, 0):], "")
}

// fieldName is the heading of a column or, if it has none, its number.
func fieldName(heading string, place int) string {
	return cmp.Or(heading, fmt.Sprint("column ", place+1))
}

// givenRoles returns all that the options say of columns, by their names.
func (o Options) givenRoles() (map[string]string, error) {
	given := map[string]string{}
	for _, name := range o.Skip {
		given[name] = string(RoleOf(name, false))
	}
	for _, name := range o.Forms {
		given[name] = formRole
	}
	for name, role := range o.Roles {
		if given[name] = role; !slices.Contains(Roles, role) {
			return nil, fault.Setting.Errorf("%v: a column's is one of %s", roleOption, strings.Join(Roles, ", "))
		}
	}
	return given, nil
}

// obey gives columns the roles that the user has, and those that they had in the training file.
func (r *reading) obey(hints Hints) error {
	give := func(name, role string) (found bool) {
		for j, c := range r.columns {
			if key := plainName(name); key != "" && (key == plainName(c.lastName()) || key == plainName(fieldName(c.name(), r.page[0][j].column))) {
				r.columns[j].role, r.columns[j].isGiven, found = role, true, true
			}
		}
		return found
	}
	for _, field := range hints.Like {
		give(field.Name, field.Role)
	}
	given, err := hints.givenRoles()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !give(name, given[name]) {
			return fmt.Errorf("the header has no column %q", name)
		}
	}
	if len(r.having(lemmaRole)) > 1 {
		return fmt.Errorf("two columns are to hold the lemmas")
	}
	return err
}

func (r *reading) fields() (fields []dictionary.Field) {
	for j, c := range r.columns {
		fields = append(fields, dictionary.Field{Name: fieldName(c.name(), r.page[0][j].column), Role: c.role})
		for _, spots := range r.page[r.header:min(len(r.page), r.header+dictionary.Samples)] {
			fields[j].Samples = append(fields[j].Samples, spots[j].text)
		}
	}
	return fields
}

func (r *reading) values(j int) []string { return nonEmpty(columnOf(r.sample, j)) }

func (r *reading) having(role string) []int {
	var found []int
	for j, c := range r.columns {
		if c.role == role {
			found = append(found, j)
		}
	}
	return found
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// likely is the kinship from which a column holds forms.
const likely = 0.4

// kinship returns the share of a column's words that resemble their row's cell in one of some others, among the rows that have such a cell.
func (r *reading) kinship(j int, others []int) float64 {
	const enough = 6 // cells to compare with
	compared, kin := 0, 0
	for _, cells := range r.sample {
		tried, found := 0, false
		for _, k := range others {
			if cells[j] == "" || tried == enough || found {
				break
			} else if k != j && cells[k] != "" {
				tried++
				found = resemble(cells[j], cells[k])
			}
		}
		compared += min(tried, 1)
		kin += int(oneIf(found))
	}
	return float64(kin) / float64(max(compared, 1))
}

// findRoles goes by a column's heading where that is known, and otherwise by its words.
func (r *reading) findRoles() {
	for j, c := range r.columns {
		if c.role == "" {
			r.columns[j].role = r.roleOf(j)
		}
	}
	forms := r.having(formRole)
	for j, c := range r.columns {
		isShort := func(value string) bool { return utf8.RuneCountInString(value) <= 3 }
		switch {
		case !c.isGiven && c.role == formRole && r.isSegmentation(j):
			r.columns[j].role = noteRole
		case c.role != "":
		case r.kinship(j, forms) >= 0.5 && !r.isSegmentation(j):
			r.columns[j].role = formRole
		case share(r.values(j), isShort) == 1:
			r.columns[j].role = propertyRole
		default:
			r.columns[j].role = noteRole
		}
	}
}

// roleOf returns nothing for a column whose words are unlike the lemmas, and may still be like other forms.
func (r *reading) roleOf(j int) string {
	name, values := r.columns[j].lastName(), r.values(j)
	isKin := r.kinship(j, []int{r.lemmas}) >= likely
	isSentence := func(value string) bool {
		spaces := strings.Count(value, " ")
		return spaces >= 4 || spaces >= 2 && strings.TrimRight(value, ".!?") != value
	}
	switch h := headingOf(name); {
	case h == tagsHeading, h != featureHeading && !isKin && share(values, isBundle) >= 0.8 && !namesForms(name) && len(values) == len(r.sample):
		return tagRole
	case h == featureHeading && (!isKin || r.groupsWords(j)):
		return string(RoleOf(name, true))
	case h == remarkHeading, h == glossHeading, h == wordHeading, h == lemmaHeading, name == "" && len(values) == 0, !isKin && mentionsRemarks(name):
		return string(RoleOf(name, false))
	case len(values) == 0, h == formHeading:
		return formRole
	case r.groupsWords(j) && (!namesForms(name) || !isKin):
		return propertyRole
	case namesForms(name):
		return formRole
	case share(values, isSentence) > 0.5, share(values, hasLetter) < 0.5:
		return noteRole
	case isKin:
		return formRole
	}
	return ""
}

// groupsWords reports whether a column's few values recur with different lemmas, as forms hardly do.
func (r *reading) groupsWords(j int) bool {
	var pairs []string
	for _, cells := range r.sample {
		if cells[j] != "" {
			pairs = append(pairs, cells[r.lemmas]+"\n"+cells[j])
		}
	}
	return isCategorical(r.values(j)) && (3*countDistinct(r.values(j)) <= 2*countDistinct(pairs) || r.kinship(j, []int{r.lemmas}) == 0 && len(r.values(r.lemmas)) < len(r.sample))
}

// isSegmentation reports whether most of a column's words are another's, with signs between their morphs.
func (r *reading) isSegmentation(j int) bool {
	joined := strings.NewReplacer("-", "", "=", "", "|", "", "+", "", ".", "", "·", "")
	return float64(len(r.sample))*share(r.sample, func(cells []string) bool {
		whole := joined.Replace(cells[j])
		return whole != cells[j] && whole != "" && strings.Trim(cells[j], "-") == cells[j] && slices.Contains(cells, whole)
	}) > float64(len(r.values(j)))/2
}

// Glance returns a sheet's columns with only the roles that are given. They are numbered if it seems to have no header.
func Glance(s *sheet.Sheet, roles map[string]string) []dictionary.Field {
	whole := newPage(s)
	top := whole.findTop()
	if top < 0 {
		return nil
	}
	r := newReading(whole[top:], false, true)
	if !isHeader(cellTexts(r.page[0])) && (r.isData(0) || r.repeatsAHeading()) {
		r.header, r.columns = 0, make([]column, len(r.columns))
	}
	fields := r.fields()
	for i := range fields {
		fields[i].Role = roles[fields[i].Name]
	}
	return fields
}
