package texts

import "math"

// Letters says how likely a word is, from the letters that follow one another in some others.
type Letters struct {
	order  int
	counts map[run]int32
}

// run is the hash of some letters, with or without the one that follows them.
type run uint64

// noLetters and the factor are those of FNV-1a.
const noLetters run = 0xcbf29ce484222325

func (r run) and(letter rune) run { return (r ^ run(uint32(letter))) * 0x100000001b3 }

// edge stands before and after a word, and follows is put between a history and its next letter.
const edge, follows = 0, -1

// NewLetters counts runs of up to order letters.
func NewLetters(order int, words []string) *Letters {
	l := &Letters{order, map[run]int32{}}
	for _, word := range words {
		l.walk(word, func(_ int, history, whole run) {
			l.counts[history]++
			l.counts[whole]++
		})
	}
	return l
}

// walk visits each letter of a word, and its end, with ever more of the letters before it.
func (l *Letters) walk(word string, visit func(length int, history, whole run)) {
	letters := append(append([]rune{edge}, []rune(word)...), edge)
	for i := 1; i < len(letters); i++ {
		history := noLetters
		for length := range min(l.order, i+1) {
			visit(length, history, history.and(follows).and(letters[i]))
			history = history.and(letters[max(i-length-1, 0)])
		}
	}
}

// Score returns a word's log probability.
func (l *Letters) Score(word string) float64 { return l.score(word, l.order) }

// Gain returns how much likelier a letter of some words is, after the two before it, than its share of
// their own letters makes it. That is below zero for words of most other languages.
func (l *Letters) Gain(words []string) float64 {
	own, gain, letters := NewLetters(1, words), 0.0, 1
	for _, word := range words {
		gain += l.score(word, 3) - own.Score(word)
		letters += 1 + len([]rune(word))
	}
	return gain / float64(letters)
}

func (l *Letters) score(word string, order int) (total float64) {
	const anyLetter = 1.0 / 40
	const doubt = 4 // how many cases a shorter history counts for
	probability := 1.0
	l.walk(word, func(length int, history, whole run) {
		if length == 0 {
			total += math.Log(probability)
			probability = anyLetter
		}
		if length < order {
			probability = (float64(l.counts[whole]) + doubt*probability) / (float64(l.counts[history]) + doubt)
		}
	})
	return total + math.Log(probability)
}
