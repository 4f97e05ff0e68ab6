package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flexion/flexion/pipeline/grid"
)

// trial is one choice of a sweep's values, with its scores on dev. It holds no test score, so none can sway the choice.
type trial struct {
	name               string
	accuracy, distance score
	chosen             bool
}

// chooseTrials leaves each sweep only the runs of its best trial on dev, once all trials are over.
// One that failed, as by diverging, is passed over.
func (r *Report) chooseTrials() {
	for k, runs := range r.runs {
		if runs[0].Trial == "" {
			continue
		}
		byTrial := map[string][]run{}
		var trials []trial
		for _, run := range runs {
			if byTrial[run.Trial] == nil {
				trials = append(trials, trial{name: run.Trial})
			}
			byTrial[run.Trial] = append(byTrial[run.Trial], run)
		}
		for i, t := range trials {
			trials[i].accuracy = scoreOf(byTrial[t.name], "dev", Accuracy)
			trials[i].distance = scoreOf(byTrial[t.name], "dev", Distance)
		}
		slices.SortStableFunc(trials, compareTrials)
		r.trials[k] = trials
		isUnfinished := func(t trial) bool { return t.accuracy.mark == missing }
		if at := slices.IndexFunc(trials, isUnfinished); at >= 0 {
			r.runs[k] = byTrial[trials[at].name]
			continue
		}
		trials[0].chosen = trials[0].accuracy.mark == ""
		r.runs[k] = byTrial[trials[0].name]
	}
}

// compareTrials puts the better first, and those without a score last.
func compareTrials(a, b trial) int {
	if a.accuracy.mark+b.accuracy.mark != "" {
		return cmp.Compare(a.accuracy.mark, b.accuracy.mark)
	}
	return cmp.Or(cmp.Compare(b.accuracy.mean(), a.accuracy.mean()), cmp.Compare(a.distance.mean(), b.distance.mean()))
}

// eachKey yields the cells of the plan, in its order.
func (r *Report) eachKey(yield func(key) bool) {
	for _, size := range r.plan.Sizes {
		for _, dataset := range r.plan.Datasets {
			for _, variant := range r.plan.Variants {
				if k := (key{dataset, variant, size}); r.runs[k] != nil && !yield(k) {
					return
				}
			}
		}
	}
}

// place names a cell's dataset and, if there are several, its size.
func (r *Report) place(k key) string {
	if len(r.plan.Sizes) == 1 {
		return k.dataset
	}
	return fmt.Sprintf("%s with %s rows", k.dataset, grid.SizeName(k.size))
}

func (r *Report) trialTables() (tables []table) {
	for k := range r.eachKey {
		if r.trials[k] == nil {
			continue
		}
		t := table{
			Caption: fmt.Sprintf("The trials of %s on %s, the best on dev first.", k.variant, r.place(k)),
			Corner:  "trial",
			Groups:  []group{{"dev", []string{"accuracy", "edit distance"}}},
		}
		for _, trial := range r.trials[k] {
			t.Rows = append(t.Rows, row{Name: trial.name, Cells: []cell{cellOf(trial.accuracy, "%.2f"), cellOf(trial.distance, "%.3f")}})
		}
		tables = append(tables, t)
	}
	return tables
}
