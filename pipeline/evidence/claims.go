package evidence

// claims holds the forms that analogy gives a word's cells, each with the slots that it is likely in.
type claims map[string]map[int]float64

// claimsOf takes the first of what is known of a target's word as the source.
func (l *Lexicon) claimsOf(t Target) claims {
	found := claims{}
	sources := l.sources(t, nil)
	for slot := 0; slot < len(l.holders) && len(sources) > 0 && l.SuitsTexts(); slot++ {
		for form, a := range l.analogiesIn(slot, t, sources[0], nil) {
			if found[form] == nil {
				found[form] = map[int]float64{}
			}
			found[form][slot] = a.share
		}
	}
	return found
}

// claimOfOthers says how well another cell explains a form's tokens, unless words have one form in both.
func (l *Lexicon) claimOfOthers(h hearing, form string) (most float64) {
	own := l.slot(h.Tags)
	for slot, share := range h.claims[form] {
		if slot != own {
			most = max(most, share*(1-l.relation(slot, own).sameness(h.Index)))
		}
	}
	return most
}
