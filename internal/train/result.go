package train

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/metrics"
)

// Result is the content of result.json.
type Result struct {
	Format int             `json:"format"`
	Dev    *metrics.Scores `json:"dev"`  // nil without a dev file
	Test   *metrics.Scores `json:"test"` // nil without a test file, or if it has no forms

	Calibration *metrics.Calibration `json:"dev_calibration,omitempty"`

	TrainSeconds    float64 `json:"train_seconds"`     // without evaluation
	SecondsPerEpoch float64 `json:"seconds_per_epoch"` // median, without evaluation
	BestEpoch       int     `json:"best_epoch"`        // whose weights were kept
	Parameters      int     `json:"parameters"`

	Config    config.Config       `json:"config"`
	Data      map[string]DataFile `json:"data"`
	Versions  map[string]string   `json:"versions"`
	Device    string              `json:"device"`
	Precision string              `json:"precision"`
	Threads   int                 `json:"threads"`
}

// DataFile identifies an input.
type DataFile struct {
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Rows    int    `json:"rows"`
	Columns string `json:"columns"`
}

// Version returns Flexion's version as the Go toolchain recorded it.
func Version() string {
	const module = "github.com/flexion/flexion"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

func newResult(cfg config.Config, s splits) *Result {
	describe := func(t *data.Table) DataFile { return DataFile{t.Name, t.SHA256, len(t.Rows), t.Layout.String()} }
	r := &Result{
		Format: model.Format, Config: cfg, Data: map[string]DataFile{"train": describe(s.train)},
		Versions: map[string]string{"flexion": Version(), "go": runtime.Version()},
	}
	for name, table := range s.heldOut() {
		r.Data[name] = describe(table)
	}
	return r
}

func (r *Result) recordTraining(m *model.Model, s state) {
	var seconds []float64
	for _, record := range s.History {
		seconds = append(seconds, record.Seconds)
		r.TrainSeconds += record.Seconds
	}
	slices.Sort(seconds)
	n := len(seconds)
	r.SecondsPerEpoch = (seconds[n/2] + seconds[(n-1)/2]) / 2
	r.BestEpoch, r.Parameters = cmp.Or(s.BestEpoch, n), m.Parameters()
}

// identity is what must not change for a run to resume. The hardware may: a pre-empted job can
// land on another node.
type identity map[string]string

func (r *Result) identity() identity {
	id := identity{}
	for _, setting := range r.Config.Settings() {
		// Zero values are left out, so that a setting added later does not orphan a checkpoint.
		if !setting.Value.IsZero() && setting.Name != "threads" && setting.Name != "device" {
			id["--"+setting.Name] = fmt.Sprint(setting.Value)
		}
	}
	for _, name := range []string{"train", "dev"} {
		if file, ok := r.Data[name]; ok {
			id["the "+name+" file"] = file.SHA256 + " " + file.Columns
		}
	}
	return id
}

func (id identity) differences(other identity) []string {
	names := slices.Concat(slices.Collect(maps.Keys(id)), slices.Collect(maps.Keys(other)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return id[name] == other[name] })
}
