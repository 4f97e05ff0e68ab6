package vocab

import (
	"strings"

	"github.com/flexion/flexion/g2p"
)

// Phonology turns letters into phonemes or their features, and back to the same letters.
// A nil one leaves letters as they are.
type Phonology struct {
	Language *g2p.Language `json:"rules"`
	Features bool          `json:"features"`
}

func (p *Phonology) sounds(letters []string) []string {
	if p == nil {
		return letters
	}
	phonemes := p.Language.Exact(strings.Join(letters, ""))
	if p.Features {
		return p.Language.Features(phonemes)
	}
	return phonemes
}

func (p *Phonology) letters(sounds []string) []string {
	if p == nil {
		return sounds
	}
	if p.Features {
		sounds = p.Language.FromFeatures(sounds)
	}
	return []string{p.Language.Spell(sounds)}
}

func (p *Phonology) uncovered(word string) []string {
	if p == nil {
		return nil
	}
	return p.Language.Uncovered(p.Language.Phonemes(word))
}
