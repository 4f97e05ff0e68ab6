package dataset

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/lexicon"
)

// RoleOf says what a column that holds no forms is for. Only a heading can make it a gloss, since a
// gloss is published and notes are not.
func RoleOf(heading string, isProperty bool) lexicon.Role {
	switch name := plainName(heading); {
	case slices.Contains(strings.Fields(partOfSpeechNames), name):
		return lexicon.PartOfSpeech
	case isProperty:
		return lexicon.Property
	case name == "gloss", slices.Contains(strings.Fields(glossNames), name):
		return lexicon.Gloss
	case name == "id", name == "lexeme-id":
		return lexicon.Identifier
	}
	return lexicon.Note
}

// addDetail keeps all that a word's rows say in a column.
func (p *Paradigms) addDetail(word *Word, detail lexicon.Detail, text string) {
	if text == "" {
		return
	}
	if !slices.Contains(p.Details, detail) {
		p.Details = append(p.Details, detail)
	}
	const joint = lexicon.Joint
	texts := &word.Remarks
	isProperty := detail.Role == lexicon.Property || detail.Role == lexicon.PartOfSpeech
	if isProperty {
		texts = &word.Properties
	}
	if *texts == nil {
		*texts = map[string]string{}
	}
	switch earlier := (*texts)[detail.Name]; {
	case earlier == "":
		(*texts)[detail.Name] = text
	case !strings.Contains(joint+earlier+joint, joint+text+joint):
		(*texts)[detail.Name] = earlier + joint + text
	}
}

// PropertyLines writes a word's properties as a [Row] has them.
func PropertyLines(properties map[string]string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		lines = append(lines, name+"="+strings.Join(strings.Fields(properties[name]), " "))
	}
	return strings.Join(lines, "\n")
}

var concealedProperty = regexp.MustCompile(`(?:^|=)(#[0-9a-f]{8})$`)

// Concealed returns a line of a row's properties as a model keeps it: as a digest, since a column of
// speakers' names can look like one of classes. A digest stays as it is.
func Concealed(property string) string {
	if found := concealedProperty.FindStringSubmatch(property); found != nil {
		return found[1]
	}
	digest := sha256.Sum256([]byte(property))
	return fmt.Sprintf("#%x", digest[:4])
}

// AllConcealed is [Concealed] for all the lines.
func AllConcealed(properties string) string {
	if properties == "" {
		return ""
	}
	lines := strings.Split(properties, "\n")
	for i, line := range lines {
		lines[i] = Concealed(line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
