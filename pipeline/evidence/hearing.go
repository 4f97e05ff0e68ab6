package evidence

import (
	"maps"
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/dataset"
)

// opinion is what follows from one source.
type opinion struct {
	source
	networks  []Candidate
	analogies map[string]analogy
	// These are of the relation between its slot and the target's.
	reliability, sameness float64
}

func (o opinion) probability(form string) float64 {
	if at := slices.IndexFunc(o.networks, func(c Candidate) bool { return c.Form == form }); at >= 0 {
		return o.networks[at].Probability
	}
	return 0
}

// hearing holds the opinions on one target.
type hearing struct {
	Target
	opinions []opinion
	waiting  []opinion  // that the networks have had no part in yet
	forms    []string   // that any of them proposes
	features []features // of each form
	rarity   float64    // of the target's slot: 1 if no other word attests it, and less the more do

	stem        string  // that the lemma would keep in the target, as a rule
	alternating float64 // the chance that it does not
	use         use
	claims      claims
}

// Most targets are settled by the lemma and the nearest forms. The others get more.
const (
	firstSources = 2
	mostSources  = 6
)

// hear gathers the candidates for targets, with their features. Trust only says how much is worth asking.
func (l *Lexicon) hear(targets []Target, trust Trust, networks Networks) ([]hearing, error) {
	hearings := make([]hearing, len(targets))
	var own alternants
	var claimed claims
	for i, t := range targets {
		if i == 0 || t.Word != targets[i-1].Word {
			own = l.alternantsOf(t.Word, t.Index)
			claimed = l.claimsOf(t)
		}
		hearings[i] = l.newHearing(t, own)
		hearings[i].claims = claimed
		hearings[i].settleByRule()
	}
	for range 2 { // The second round takes the rest of the sources.
		if err := consult(hearings, networks); err != nil {
			return nil, err
		}
	}
	for i := range hearings {
		h := &hearings[i]
		l.addSeenForms(h)
		for _, form := range h.forms {
			h.features = append(h.features, l.featuresOf(*h, form))
		}
	}
	return hearings, check(hearings, trust, networks)
}

func (l *Lexicon) newHearing(t Target, own alternants) hearing {
	sources := l.sources(t, own)
	kin := l.kinship(sources)
	h := hearing{Target: t, rarity: 1 / math.Sqrt(float64(1+l.othersAttesting(t)))}
	h.stem = l.stem(t.Word.Lemma, l.slot(t.Tags), t.Index)
	h.alternating = l.chanceOfAlternating(t, sources, slices.ContainsFunc(sources, func(s source) bool { return s.alternates }))
	h.use = l.useOf(t)
	for _, s := range sources {
		r := l.relation(s.slot, l.slot(t.Tags))
		h.waiting = append(h.waiting, opinion{
			source:      s,
			analogies:   l.analogies(t, s, kin),
			reliability: r.reliability(t.Index),
			sameness:    r.sameness(t.Index),
		})
	}
	h.keepStemMates()
	return h
}

// next returns the opinions that the networks are to be asked for now.
func (h hearing) next() []opinion {
	if h.opinions != nil {
		return h.waiting
	}
	n := firstSources
	if h.Word.Lemma != "" {
		n++
	}
	return h.waiting[:min(n, len(h.waiting))]
}

// consult asks the networks about each hearing's next sources.
func consult(hearings []hearing, networks Networks) error {
	var rows []dataset.Row
	for _, h := range hearings {
		for _, o := range h.next() {
			rows = append(rows, h.row(o.source))
		}
	}
	answers, err := networks.Propose(rows)
	if err != nil {
		return err
	}
	for i := range hearings {
		h := &hearings[i]
		for _, o := range h.next() {
			o.networks = answers[0]
			answers = answers[1:]
			h.add(o)
			h.waiting = h.waiting[1:]
		}
		if h.isSettled() {
			h.waiting = nil
		}
	}
	return nil
}

func (h *hearing) add(o opinion) {
	const leastShare = 0.1
	h.opinions = append(h.opinions, o)
	var proposed []string
	for _, c := range o.networks {
		proposed = append(proposed, c.Form)
	}
	for _, form := range slices.Sorted(maps.Keys(o.analogies)) {
		if o.analogies[form].share >= leastShare {
			proposed = append(proposed, form)
		}
	}
	for _, form := range proposed {
		if form != "" && !slices.Contains(h.forms, form) {
			h.forms = append(h.forms, form)
		}
	}
}

// addSeenForms takes what even one other word leads to, if the texts have it.
func (l *Lexicon) addSeenForms(h *hearing) {
	for i := 0; i < len(h.opinions) && l.SuitsTexts(); i++ {
		for _, form := range slices.Sorted(maps.Keys(h.opinions[i].analogies)) {
			if !slices.Contains(h.forms, form) && l.Seen(form) > 0 {
				h.forms = append(h.forms, form)
			}
		}
	}
}

func (h hearing) isSettled() bool {
	const sure = 0.8
	return len(h.forms) > 0 && !slices.ContainsFunc(h.opinions, func(o opinion) bool { return o.probability(h.forms[0]) < sure })
}
