package audit

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/spelling"
)

// lookAlikes are groups of characters that keyboards and fonts mix up: Latin with Cyrillic, Greek
// and IPA letters, Arabic with Persian ones, and kinds of apostrophe, hyphen and space.
var lookAlikes = func() map[string]string {
	groups := map[string]string{}
	for group := range strings.SplitSeq("aа,cс,eе,iі,jј,oоο,pр,sѕ,xх,yу,ëё,ïї,AАΑ,BВΒ,CС,EЕΕ,HНΗ,KКΚ,MМΜ,OОΟ,PРΡ,TТΤ,XХΧ,"+
		"gɡ,əǝә,ɛε,şș,ţț,:ː,'’ʼ´′,-‐‑, \u00a0,كک,يی", ",") {
		for _, c := range group {
			groups[string(c)] = group
		}
	}
	return groups
}()

// invisible leaves out the joiners, with which several scripts are properly spelt.
func invisible(r rune) bool { return unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d' }

// variants counts the ways in which each thing is written.
type variants map[string]map[string]int

func (v variants) add(thing, way string) {
	if v[thing] == nil {
		v[thing] = map[string]int{}
	}
	v[thing][way]++
}

func (v variants) usual(thing string) (usual string) {
	for way, n := range v[thing] {
		if most := v[thing][usual]; n > most || n == most && way < usual {
			usual = way
		}
	}
	return usual
}

// spellings reports each row that writes something in another way than most rows do.
func (fs *findings) spellings(all []place) {
	forms, shapes, cases := variants{}, variants{}, variants{}
	visit := func(at place, f func(kind Kind, v variants, thing, way string)) {
		for _, word := range []string{at.row.Lemma, at.row.Form} {
			for letter := range spelling.Clusters(word) {
				if len(letter) > 1 {
					f(NormalForm, forms, norm.NFD.String(letter), letter)
				}
				if group := lookAlikes[letter]; group != "" && !at.table.Layout.Has(data.Phones) {
					f(LookAlike, shapes, group, letter)
				}
			}
		}
		for _, name := range leaves(at.row) {
			f(LookAlike, cases, strings.ToLower(name), name)
		}
	}
	for _, at := range all {
		visit(at, func(_ Kind, v variants, thing, way string) { v.add(thing, way) })
	}
	for _, at := range all {
		found := false
		visit(at, func(kind Kind, v variants, thing, way string) {
			if !found && len(v[thing]) > 1 && v.usual(thing) != way {
				found = true
				fs.add(kind, at, "%s is written %+q here, but mostly %+q", way, way, v.usual(thing))
			}
		})
		if text := at.row.Lemma + at.row.Form; strings.ContainsFunc(text, invisible) {
			fs.add(LookAlike, at, "the row holds the invisible character %U", []rune(text[strings.IndexFunc(text, invisible):])[0])
		}
	}
}
