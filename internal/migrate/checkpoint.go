package migrate

import (
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Checkpoint is one from before format 5, which holds neither its settings nor its vocabulary.
type Checkpoint struct {
	Identity config.Identity
	Format1  bool // It was begun in that format.
}

// ReadCheckpoint takes its format and its state.
func ReadCheckpoint(format int, state json.RawMessage) (c Checkpoint, err error) {
	err = json.Unmarshal(state, &c)
	c.Format1 = c.Format1 || format == 1
	Identity(c.Identity)
	return c, err
}

// Settings gives those that were left to the data the values that the run had.
func (c Checkpoint) Settings(asked config.Config) config.Config {
	for _, s := range asked.Settings() {
		var kept config.Choices
		if text := c.Identity["--"+s.Name]; s.IsAuto() && (text == "" || kept.Parse(s.Name, text) == nil) {
			setting, _ := new(kept.Values()).Setting(s.Name)
			s.Value.Set(setting.Value)
		}
	}
	if c.Format1 {
		asked.Lang = withFirstRules(asked.Lang)
	}
	return asked
}

// Vocabulary changes how one is built from some rows to how the run's was.
func (c Checkpoint) Vocabulary(o *vocab.Options, rows []dataset.Row) {
	if !c.Format1 {
		return
	}
	bundles := map[string]bool{}
	for _, row := range rows {
		bundles[row.SourceTags] = true
		bundles[row.Tags] = true
		o.Decompose = o.Decompose && norm.NFC.IsNormalString(row.Lemma) && norm.NFC.IsNormalString(row.Form)
	}
	delete(bundles, "")
	o.Scheme = format1Scheme(slices.Sorted(maps.Keys(bundles)))
}
