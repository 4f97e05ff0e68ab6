package nn

import (
	"math"
	"slices"
)

// spread scores the cells where the rows may be, and follows the moves that write nothing: deletions,
// and the turn to the second pass.
//
// Most rows are at a place or two, and stay there or delete once. So it scores those first, and the
// rest of a source only for the rows that go further.
func (s *latticeStepper) spread() {
	s.chances = make([][]float32, len(s.at))
	s.inBank = make([][]float32, len(s.at))
	rows := len(s.inputs)
	if s.passes > 1 { // A turn can lead anywhere.
		var all []int
		for row := range rows {
			all = s.appendUnscored(all, row, 0)
		}
		s.turn(s.score(all), all)
		s.openBanks(all)
		return
	}

	near := s.nearPlaces()
	s.score(near)
	var far []int
	stopped := make([]int, rows)
	for row := range rows {
		stopped[row] = s.delete(row, 0, 0)
		far = s.appendUnscored(far, row, stopped[row])
	}
	if far != nil {
		s.score(far)
		for row, from := range stopped {
			s.delete(row, 0, from)
		}
	}
	s.openBanks(append(near, far...))
}

// nearPlaces lists the places where the rows have arrived, and the one after each.
func (s *latticeStepper) nearPlaces() []int {
	near := make([]int, 0, 4*len(s.inputs))
	for row := range s.inputs {
		at := s.at[row*s.places:][:len(s.source(row))+1]
		for i := range at {
			if !(at[i] < s.negligible) || i > 0 && at[i-1] >= s.negligible {
				near = append(near, row*s.places+i)
			}
		}
	}
	return near
}

// appendUnscored adds a row's places that have no chances yet, from a position on in each pass.
func (s *latticeStepper) appendUnscored(places []int, row, from int) []int {
	for pass := range s.passes {
		first := row*s.places + pass*s.positions
		for place := first + from; place <= first+len(s.source(row)); place++ {
			if s.chances[place] == nil {
				places = append(places, place)
			}
		}
	}
	return places
}

// meetings returns the cells at some places.
func (s *latticeStepper) meetings(places []int) []meeting {
	meetings := make([]meeting, len(places))
	for n, place := range places {
		row := place / s.places
		meetings[n] = s.encoded.meeting(row, s.inputs[row], place%s.places/s.positions, place%s.positions)
	}
	return meetings
}

// score fills in the chances at some places. With two passes, it returns the logit of landing on each.
func (s *latticeStepper) score(places []int) []float32 {
	chances, landings := s.scorer.chances(s.c.Scope, s.meetings(places))
	for n, place := range places {
		s.chances[place] = chances.Row(n)
	}
	return landings
}

// delete follows a row's deletions in a pass, from a position on. It stops at a place that counts
// and has not been scored, and returns the position there, or one beyond the source's end.
func (s *latticeStepper) delete(row, pass, from int) int {
	end := len(s.source(row))
	for i := from; i <= end; i++ {
		place := row*s.places + pass*s.positions + i
		switch {
		case s.at[place] < s.negligible:
		case s.chances[place] == nil:
			return i
		case i < end:
			s.at[place+1] += s.at[place] * float64(s.chances[place][deleteAction])
		}
	}
	return end + 1
}

// turn follows the deletions of both passes, and the turn between them. logits are those of landing on all places.
func (s *latticeStepper) turn(logits []float32, places []int) {
	landings := make([]float64, len(s.at))
	for n, logit := range logits {
		landings[places[n]] = math.Exp(float64(logit))
	}
	for row := range s.inputs {
		s.delete(row, 0, 0)
		first := row * s.places
		second := first + s.positions
		turned, landed := 0.0, 0.0
		for i := range len(s.source(row)) + 1 {
			turned += s.at[first+i] * float64(s.chances[first+i][turnAction])
			landed += landings[second+i]
		}
		for i := range len(s.source(row)) + 1 {
			s.at[second+i] += turned * landings[second+i] / landed
		}
		s.delete(row, 1, 0)
	}
}

// openBanks scores all written symbols at those of some places where a row may be.
func (s *latticeStepper) openBanks(places []int) {
	if !s.banked() {
		return
	}
	places = slices.DeleteFunc(places, func(place int) bool { return s.at[place] < s.negligible })
	meetings := s.meetings(places)
	_, all := s.c.NewMatrix(len(places), s.banks*s.bankSize)
	for bank := range s.banks {
		shares := s.scorer.shares(s.c.Scope, meetings, bank)
		for n := range places {
			copy(all.Row(n)[bank*s.bankSize:], shares.Row(n))
		}
	}
	for n, place := range places {
		s.inBank[place] = all.Row(n)[:len(s.written)]
	}
}
