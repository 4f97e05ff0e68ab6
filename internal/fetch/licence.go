package fetch

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

var (
	notices = regexp.MustCompile(`^(?i:README|LICEN[CS]E|LICEN[CS]ING|COPYING)[^/]*$`)

	// A README names its licence on a line of metadata, as a treebank's does, or under a heading.
	licenceLine    = regexp.MustCompile(`(?mi)^[*_ -]*licen[cs]e[*_]*:[*_ ]*(\S.*)`)
	licenceSection = regexp.MustCompile(`(?mi)^(?:#+ *licen[cs](?:e|es|ing)\b.*|licen[cs]e:?\s*)\n((?:\s*[^#\s].*\n?)+)`)
	licenceMention = regexp.MustCompile(`(?mi)^.*(creativecommons\.org/|\bCC[ -]BY\b|licen[cs]ed under).*$`)
	nonCommercial  = regexp.MustCompile(`(?i)by-nc|non-?commercial`)
)

// licence quotes what a dataset's own files say of their terms.
func (s Source) licence(dir string) string {
	var readme, legal string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !notices.MatchString(entry.Name()) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if strings.HasPrefix(strings.ToUpper(entry.Name()), "README") {
			readme += string(text) + "\n# \n"
		} else {
			legal += string(text)
		}
	}
	stated := cmp.Or(firstGroup(licenceLine, readme), firstGroup(licenceSection, readme), licenceMention.FindString(readme), legal)
	text := "Licence: " + cmp.Or(excerpt(stated), "the repository states none") + "\n"
	if nonCommercial.MatchString(readme + legal) {
		text += "Some or all of it is for non-commercial use only.\n"
	}
	if s.origin != "" {
		text += s.origin + ".\n"
	}
	return text
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// excerpt is one line, with nothing that a terminal would obey.
func excerpt(text string) string {
	const most = 400
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " "))
	if len(letters) > most {
		return string(letters[:most]) + "… (the README or LICENSE beside the data has the rest)"
	}
	return string(letters)
}
