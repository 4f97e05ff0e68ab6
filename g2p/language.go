// Package g2p converts spelling to IPA phonemes and their features, and back, by rule.
//
// It suits languages whose spelling is close to their sound. Eight are built in, and a rule file
// adds another; docs/phonology.md gives its format.
package g2p

import (
	"embed"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed languages
var builtIn embed.FS

// Language is a set of rules. It is safe for concurrent use.
type Language struct {
	text        string
	read, write rewriter // letters to phonemes, and back
	casing      unicode.SpecialCase
	features    map[string][]string // of each of its phonemes
	bundles     map[string]string   // the phoneme that has those features, joined by spaces
	width       int                 // the most features that a phoneme has
}

// FirstRules follows a built-in language's code, as in hun@1, to name the first edition of its rules.
const FirstRules = "@1"

// Codes lists the ISO 639-3 codes of the built-in languages.
func Codes() (codes []string) {
	files, _ := builtIn.ReadDir("languages")
	for _, file := range files {
		if !file.IsDir() {
			codes = append(codes, strings.TrimSuffix(file.Name(), ".txt"))
		}
	}
	return codes
}

// BuiltIn reports whether [Load] takes name for a code rather than a path.
func BuiltIn(name string) bool { return slices.Contains(Codes(), code(name)) }

// Swahili goes by three codes.
func code(name string) string {
	name = strings.ToLower(strings.TrimSuffix(name, FirstRules))
	if name == "swa" || name == "swh" {
		return "swc"
	}
	return name
}

func builtInRules(name string) string {
	text, err := builtIn.ReadFile("languages/first/" + code(name) + ".txt")
	if err != nil || !strings.HasSuffix(name, FirstRules) {
		text, _ = builtIn.ReadFile("languages/" + code(name) + ".txt")
	}
	return string(text)
}

// Load returns a built-in language by its code, or else reads the rule file at that path.
func Load(name string) (*Language, error) {
	if BuiltIn(name) {
		return Parse(name, builtInRules(name))
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s is not a built-in language (%s), nor a rule file: %w", name, strings.Join(Codes(), ", "), err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, textunicode.BOMOverride(transform.Nop)), MaxFile+1))
	if err != nil {
		return nil, err
	}
	return Parse(name, string(text))
}

// MarshalText returns the rules as they were written.
func (l *Language) MarshalText() ([]byte, error) { return []byte(l.text), nil }

// UnmarshalText parses rules.
func (l *Language) UnmarshalText(text []byte) error {
	parsed, err := Parse("rules", string(text))
	if err == nil {
		*l = *parsed
	}
	return err
}
