// Package migrate brings what earlier releases saved up to date as it is loaded. It is the only code
// that knows an earlier format. What needs a run's data or its model is in the package runs.
package migrate

import (
	"encoding/json"
	"strings"

	"github.com/flexion/flexion/g2p"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/vocab"
)

// earlierModel is the ID of a model from before format 5, which had none.
const earlierModel = "earlier"

// Model brings a model's settings and vocabulary up to date, and the other parts of its file, which are JSON.
func Model(format int, cfg *config.Config, v *vocab.Vocabulary, parts map[string]string) {
	if format >= 5 {
		return
	}
	*cfg = withDesign(*cfg)
	var old struct {
		Bundles struct{ Format1, Whole bool } // Later formats kept these when they trained such a model on.
	}
	_ = json.Unmarshal([]byte(parts["vocabulary"]), &old) // It has been read once.
	if format == 1 || old.Bundles.Format1 {
		keepFormat1Tags(&v.Bundles.Scheme, old.Bundles.Whole, v.Bundles.Source, v.Bundles.Target)
	}
	v.ConcealProperties()
	if cfg.Evidence {
		parts["evidence"] = newEvidence(parts["evidence"])
	}
}

// Settings brings those of a result up to date.
func Settings(format int, c config.Config) config.Config {
	if format >= 5 {
		return c
	}
	return withDesign(c)
}

// withDesign gives a lattice model that names no design the only one that there was before format 3.
func withDesign(c config.Config) config.Config {
	if s, _ := c.Setting("design"); s.Applies() == nil && c.Design == "" {
		c.Design = config.Full
	}
	return c
}

// newEvidence conceals the words' properties, and names the model.
func newEvidence(text string) string {
	var old struct {
		Words []evidence.Word
		Trust json.RawMessage
	}
	if json.Unmarshal([]byte(text), &old) != nil {
		return text
	}
	forms := 0
	for i, word := range old.Words {
		old.Words[i].Properties = dataset.AllConcealed(word.Properties)
		forms += len(word.Cells)
	}
	migrated, _ := json.Marshal(map[string]any{"words": old.Words, "trust": old.Trust, "id": earlierModel, "fresh_forms": forms})
	return string(migrated)
}

// Identity names the design, which until format 5 was left out if it was the full one.
func Identity(id config.Identity) {
	if id["--arch"] == "lattice" && id["--design"] == "" {
		id["--design"] = config.Full
	}
}

// withFirstRules names a built-in language's rules as they were in format 1.
func withFirstRules(lang string) string {
	if !g2p.BuiltIn(lang) {
		return lang
	}
	return strings.TrimSuffix(lang, g2p.FirstRules) + g2p.FirstRules
}
