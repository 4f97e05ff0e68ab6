package texts

import (
	"slices"
	"strings"
	"unicode"
)

// joints are the signs that tie an affix or a clitic to its host.
const joints = "-="

// morph is a part of a word. An affix has a joint on the side of its host.
type morph struct{ text, gloss, class, headword string }

func (m morph) isBound() bool { return strings.Trim(m.text, joints) != m.text }

// parts cuts a word that is written as one, as dog-s over dog-PL.
func (m morph) parts() []morph {
	texts, glosses := strings.Split(m.text, "-"), strings.Split(m.gloss, "-")
	if m.isBound() || len(texts) != len(glosses) || len(texts) == 1 {
		return []morph{m}
	}
	stem := max(slices.IndexFunc(glosses, func(gloss string) bool { return !isGrammatical(gloss) }), 0)
	var parts []morph
	for i := range texts {
		part := morph{text: texts[i], gloss: glosses[i], class: m.class}
		if i < stem {
			part.text += "-"
		} else if i > stem {
			part.text = "-" + part.text
		}
		parts = append(parts, part)
	}
	return parts
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// isGrammatical is true of a gloss in capitals or figures, as the Leipzig rules have it.
func isGrammatical(gloss string) bool {
	return gloss == strings.ToUpper(gloss) && (gloss != strings.ToLower(gloss) && gloss != "I" || !hasLetter(gloss))
}

func glossParts(gloss string) []string {
	return strings.FieldsFunc(gloss, func(r rune) bool { return strings.ContainsRune(joints+".:;,|()* ", r) })
}

// splitGloss parts go.PFV.MSG into a meaning and tags. A gloss that is all grammar, as a pronoun's is, is the meaning.
func splitGloss(gloss string) (meaning string, tags []string) {
	var words []string
	for _, part := range glossParts(gloss) {
		if isGrammatical(part) {
			tags = append(tags, part)
		} else {
			words = append(words, part)
		}
	}
	if words == nil {
		return gloss, nil
	}
	return strings.Join(words, " "), tags
}

// tokenOf takes the first morph that is no affix for the stem. It fails if there is none, or one has no gloss.
func tokenOf(form string, morphs []morph) (token Token, isSound bool) {
	stem := slices.IndexFunc(morphs, func(m morph) bool { return !m.isBound() })
	if stem < 0 || slices.ContainsFunc(morphs, func(m morph) bool { return len(glossParts(m.gloss)) == 0 }) {
		return token, false
	}
	token = Token{Form: form, Stem: morphs[stem].text, Lemma: morphs[stem].headword, PartOfSpeech: morphs[stem].class}
	for i, m := range morphs {
		tags := glossParts(m.gloss)
		if i == stem {
			token.Meaning, tags = splitGloss(m.gloss)
		}
		for _, tag := range tags {
			if !slices.Contains(token.Tags, tag) { // Both parts of a circumfix have its gloss.
				token.Tags = append(token.Tags, tag)
			}
		}
		joint := ""
		if i > 0 && (strings.HasPrefix(m.text, "=") || strings.HasSuffix(morphs[i-1].text, "=")) {
			joint = "="
		} else if i > 0 {
			joint = "-"
		}
		token.Morphs += joint + strings.Trim(m.text, joints)
		token.Gloss += joint + strings.ReplaceAll(strings.Trim(m.gloss, joints), " ", ".")
	}
	return token, true
}
