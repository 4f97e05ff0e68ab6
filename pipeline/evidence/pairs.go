package evidence

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
)

// FoldOf returns the fold that a member of an ensemble leaves out. The two directions go together.
func FoldOf(member int) int { return member / 2 }

// Folds returns how many folds an ensemble has.
func Folds(members int) int { return FoldOf(members-1) + 1 }

// Folding holds the fold of each form that some networks have learnt or left out, by its digest.
type Folding map[uint32]int

func digest(tags, form string) uint32 {
	hash := sha256.Sum256([]byte(tags + "\n" + form))
	return binary.BigEndian.Uint32(hash[:])
}

// Spare keeps a form from being tested on, as befits a guess.
func (f Folding) Spare(tags, form string, folds int) { f[digest(tags, form)] = folds }

// Folding returns the folds of the lexicon's forms, and of all earlier ones.
func (l *Lexicon) Folding(folds int) Folding {
	folding := Folding{}
	maps.Copy(folding, l.Earlier)
	for _, word := range l.Words {
		for _, cell := range word.Cells {
			for _, form := range cell.Forms {
				folding[digest(cell.Tags, form)] = l.Fold(cell, folds)
			}
		}
	}
	return folding
}

// Fold returns the fold that a cell is in, or folds if it is in none. A form keeps its earlier fold, so
// a model that is trained on is never tested on a cell that it once learnt.
func (l *Lexicon) Fold(cell Cell, folds int) int {
	kept := -1
	for i := 0; i < len(cell.Forms) && l.Earlier != nil; i++ {
		if earlier, found := l.Earlier[digest(cell.Tags, cell.Forms[i])]; found && kept >= 0 && earlier != kept {
			return folds
		} else if found {
			kept = earlier
		}
	}
	if kept >= 0 {
		return kept
	}
	const enough = 300 // cells in a fold
	const fewest = 5   // words that attest a slot. With fewer, networks cannot spare one.
	if len(l.holders[l.slot(cell.Tags)]) < fewest {
		return folds
	}
	share := min(1.0/6, 1/float64(folds), enough/float64(l.cells))
	position := float64(digest(cell.Tags, cell.Forms[0])) / (1 << 32) * float64(folds)
	if position-math.Floor(position) >= share*float64(folds) {
		return folds
	}
	return int(position)
}

// Pairs are the examples that networks learn from. Each makes a form from one source.
type Pairs struct {
	Rows    []dataset.Row
	targets []pairTarget
}

// pairTarget is an attested form, with the rows that make it.
type pairTarget struct {
	fold      int
	fromLemma int // -1 if the word has none
	fromForms []pairSource
}

type pairSource struct{ row, fold int }

// Pairs draws the examples for an ensemble with that many folds.
func (l *Lexicon) Pairs(folds int) *Pairs {
	const mostRows, mostSources = 60_000, 10
	sources := min(max(mostRows/l.cells, 1), mostSources)
	rng := rand.New(rand.NewPCG(1, 1))
	p := new(Pairs)
	for w := range l.Words {
		word := &l.Words[w]
		for _, cell := range word.Cells {
			target := Target{word, w, cell.Tags}
			chosen := l.nearest(target, sources, rng)
			for _, form := range cell.Forms {
				made := pairTarget{fold: l.Fold(cell, folds), fromLemma: -1}
				if word.Lemma != "" {
					made.fromLemma = p.add(target.row(source{form: word.Lemma}), form)
				}
				for _, s := range chosen {
					made.fromForms = append(made.fromForms, pairSource{p.add(target.row(s), form), l.Fold(*s.cell, folds)})
				}
				if word.Lemma == "" && len(chosen) == 0 { // It can still show what forms look like.
					made.fromLemma = p.add(target.row(source{cell: &cell, form: form}), form)
				}
				p.targets = append(p.targets, made)
			}
		}
	}
	return p
}

func (p *Pairs) add(row dataset.Row, form string) int {
	row.Form = form
	p.Rows = append(p.Rows, row)
	return len(p.Rows) - 1
}

// Epoch returns the index of a row for each attested form, without any that shows a cell of the fold.
func (p *Pairs) Epoch(fold int, rng *rand.Rand) (rows []int) {
	const lemmaShare = 0.4
	for _, t := range p.targets {
		if t.fold == fold {
			continue
		}
		usable := slices.DeleteFunc(slices.Clone(t.fromForms), func(s pairSource) bool { return s.fold == fold })
		switch {
		case t.fromLemma >= 0 && (len(usable) == 0 || rng.Float64() < lemmaShare):
			rows = append(rows, t.fromLemma)
		case len(usable) > 0:
			rows = append(rows, usable[rng.IntN(len(usable))].row)
		}
	}
	if rows == nil { // The table is so small that the fold took all of it.
		return []int{rng.IntN(len(p.Rows))}
	}
	return rows
}
