package evidence

import "slices"

// settleByRule spares asking the networks, which is most of a large table's time. It does so if two different
// sources lead to one form by rule, and all the other sources can lead to it too, as an irregular stem does not.
func (h *hearing) settleByRule() {
	var rules []opinion
	agreed := ""
	for _, o := range h.waiting {
		if form := o.byRule(); form != "" {
			rules = append(rules, o)
			agreed = form
		}
	}
	isAnotherSource := func(o opinion) bool { return o.form != rules[0].form }
	if !slices.ContainsFunc(rules, isAnotherSource) {
		return
	}
	for _, o := range h.waiting {
		if form := o.byRule(); o.analogies[agreed].words == 0 || form != "" && form != agreed {
			return
		}
	}
	h.waiting = nil
	for _, o := range rules {
		h.add(o)
	}
}

// byRule returns the form that nearly all other words bear out, if there is one.
func (o opinion) byRule() string {
	const leastReliability, leastShare = 0.97, 0.9 // That takes over 30 words with both cells.
	if o.reliability < leastReliability {
		return ""
	}
	for form, a := range o.analogies {
		if a.share >= leastShare {
			return form
		}
	}
	return ""
}
