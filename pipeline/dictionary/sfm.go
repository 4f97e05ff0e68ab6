package dictionary

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/texts"
)

// mdfRoles are those of MDF's markers, and of some common ones beside them. A better gloss comes before a worse one.
var mdfRoles = [][2]string{
	{"lx lex se", Lemma},
	{"hm hn", Homograph},
	{"ps pos p", POS},
	{"pd cl nc gd gen class", Property},
	{"ge g gl gls de d def re gn dn gr dr", Gloss},
	{"pdl", Label},
	{"pdv sg pl rd", Form},
	{"va lc", Variant},
	{"mr u a", Stem},
	{"mn", Reference},
	{"ph pho phon ipa gv cf ce sy an et bw so nt dt rf sn lf lv le sd sc bb pc st", Skip},
}

// personMarker is one of MDF's \1s, \2d, \3p, \1e and so on.
var personMarker = regexp.MustCompile(`^[1-4][sdpei]$`)

// usualRole also returns a marker's place among those of its role.
func usualRole(marker string) (role string, rank int) {
	for _, markers := range mdfRoles {
		if rank = slices.Index(strings.Fields(markers[0]), marker); rank >= 0 {
			return markers[1], rank
		}
	}
	if personMarker.MatchString(marker) {
		return Form, 0
	}
	return texts.TierOf(marker), 0
}

// readSFM leaves the examples to [texts.EachSentence].
func (d *Dictionary) readSFM(text string, given map[string]string) {
	fields := slices.Collect(texts.Fields(text))
	roles := d.findRoles(fields, given)
	d.noteFields(`\`)
	var record []texts.Field
	inExample := false
	for _, field := range fields {
		tier := cmp.Or(given[field.Marker], texts.TierOf(field.Marker))
		isTier := tier == texts.MorphsRole || tier == texts.GlossesRole || tier == texts.WordClassesRole
		inExample = roles[field.Marker] == texts.ExampleRole && field.Text != "" || inExample && isTier
		switch {
		case roles[field.Marker] == Lemma && field.Text != "":
			d.addRecord(record, roles)
			record = []texts.Field{field}
		case record != nil && !inExample:
			record = append(record, field)
		}
	}
	d.addRecord(record, roles)
}

// findRoles takes the first marker for the lemmas' if none is known as that, unless the file is an interlinear text.
func (d *Dictionary) findRoles(fields []texts.Field, given map[string]string) map[string]string {
	const mostMarkers = 500
	roles := map[string]string{}
	for _, field := range fields {
		if _, seen := roles[field.Marker]; !seen && field.Text != "" && field.Marker[0] != '_' && len(roles) < mostMarkers {
			usual, _ := usualRole(field.Marker)
			roles[field.Marker] = cmp.Or(given[field.Marker], usual)
			d.Fields = append(d.Fields, Field{Name: field.Marker, Role: roles[field.Marker]})
		}
		at := slices.IndexFunc(d.Fields, func(f Field) bool { return f.Name == field.Marker })
		if at >= 0 && field.Text != "" && len(d.Fields[at].Samples) < Samples {
			d.Fields[at].Samples = append(d.Fields[at].Samples, field.Text)
		}
	}
	has := func(role string) bool {
		return slices.ContainsFunc(d.Fields, func(f Field) bool { return f.Role == role })
	}
	isText := has(texts.MorphsRole) || roles["tx"] != "" || roles["t"] != ""
	if len(d.Fields) > 0 && !has(Lemma) && !isText && given[d.Fields[0].Name] == "" {
		roles[d.Fields[0].Name] = Lemma
	}
	uses := map[string]*formLikeness{}
	lemma, pos := "", ""
	for _, field := range fields {
		switch role, isUsed := roles[field.Marker]; {
		case role == Lemma:
			lemma, pos = field.Text, ""
		case role == POS:
			pos = partOfSpeech(field.Text)
		case (role == "" || role == Property) && isUsed && field.Text != "" && given[field.Marker] == "": // \gen can be a gender or a genitive.
			uses[field.Marker] = uses[field.Marker].with(lemma, pos, field.Text)
		}
	}
	for i, field := range d.Fields {
		if uses[field.Name].holdsForms() {
			roles[field.Name] = Form
		}
		d.Fields[i].Role = cmp.Or(roles[field.Name], Skip)
	}
	return roles
}

// addRecord makes an entry for each part of speech that a record has.
func (d *Dictionary) addRecord(record []texts.Field, roles map[string]string) {
	start, category := 1, ""
	for i, field := range record {
		if roles[field.Marker] != POS || field.Text == "" {
			continue
		}
		if category != "" && field.Text != category {
			d.addEntry(record[0], record[start:i], roles)
			start = i
		}
		category = field.Text
	}
	if record != nil {
		d.addEntry(record[0], record[start:], roles)
	}
}

func (d *Dictionary) addEntry(headword texts.Field, fields []texts.Field, roles map[string]string) {
	e := &Entry{Lemma: headword.Text, Line: headword.Line}
	var glosses []texts.Field
	label := ""
	for _, field := range fields {
		switch role := roles[field.Marker]; {
		case role == Homograph && field.Text != "":
			e.ID = e.Lemma + " " + field.Text
		case role == Gloss:
			glosses = append(glosses, field)
		case role == Label:
			label = field.Text
		case role == Form:
			e.add(role, cmp.Or(label, field.Marker), field.Text)
			label = ""
		default:
			e.add(role, propertyName(field.Marker), field.Text)
		}
	}
	rank := func(field texts.Field) int {
		_, rank := usualRole(field.Marker)
		return rank
	}
	slices.SortStableFunc(glosses, func(a, b texts.Field) int { return rank(a) - rank(b) })
	for _, gloss := range glosses {
		e.add(Gloss, "", strings.ReplaceAll(gloss.Text, "_", " "))
	}
	d.Entries = append(d.Entries, e)
}

func propertyName(marker string) string {
	if marker == "pd" {
		return "class"
	}
	return marker
}
