// Package report turns an experiment's run records into tables, plots and a page.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/grid"
)

// Options choose what a report shows.
type Options struct {
	Splits   []string // dev, test or both; if empty, those that were scored
	Metric   Metric
	Baseline string // the variant that p-values are against; if empty, the grid's
	Layout   Layout
	Window   [2]int // the part of training, in percent, whose slopes are drawn
}

// Layout is a kind of table.
type Layout int

// The layouts.
const (
	ByDataset Layout = iota // a row for each, then the averages and their p-values
	Summary                 // averages only, with variants named ROW/COLUMN laid out so
	Details                 // for each dataset: intervals, tests over lemmas and seeds, and seen and unseen lemmas and tags
	Trials                  // the dev scores of each sweep
	Wins                    // each variant's lead over the baseline by dataset, and the count of those it wins and loses
	Slopes                  // the variance of the secondary loss's slopes where inflection stalls
	Data                    // each dataset's rows and lookups
	All                     // the tables of all the layouts above, but for the details and the trials
	Runs                    // a row for each run and split, for programs to read
	Items                   // likewise, for each row that a run was scored on
)

// Metric is what a table's cells hold.
type Metric int

// The metrics.
const (
	Accuracy Metric = iota
	Distance
	TokenAccuracy
	SymbolErrorRate
)

func (m Metric) String() string {
	return [...]string{"accuracy", "edit distance", "token accuracy", "symbol error rate"}[m]
}

// sign is -1 if less is better.
func (m Metric) sign() float64 {
	if m == Distance || m == SymbolErrorRate {
		return -1
	}
	return 1
}

// of returns a split's figure, or nil if it has none.
func (m Metric) of(s record.Scored, split string) *float64 {
	scores := s.Of(split)
	rates, hasRates := s.Rates[split]
	switch {
	case scores == nil:
		return nil
	case m == Accuracy:
		return &scores.Accuracy
	case m == Distance:
		return &scores.EditDistance
	case m == SymbolErrorRate && hasRates:
		return &rates.SymbolErrorRate
	}
	return rates.TokenAccuracy
}

// Report holds the scores of a plan's runs.
type Report struct {
	Options
	Problems []string // a line for each run that is not done

	plan   *grid.Plan
	folder grid.Folder
	runs   map[key][]run   // by seed; of a sweep, those of the trial that was chosen
	trials map[key][]trial // of each sweep
}

type key struct {
	dataset, variant string
	size             int
}

type run struct {
	grid.Run
	state         grid.State
	result        *record.Result // nil unless it is done
	record.Scored                // on one of its datasets
}

// New reads the records of the runs in a folder's plan that the filter picks.
func New(folder grid.Folder, filter grid.Filter, o Options) (*Report, error) {
	whole, err := folder.Plan()
	if err != nil {
		return nil, err
	}
	plan, err := whole.Select(filter)
	if err != nil {
		return nil, err
	}
	if o.Baseline != "" && !slices.Contains(plan.Variants, o.Baseline) {
		return nil, fmt.Errorf("the baseline %q is not among the report's variants", o.Baseline)
	}
	o.Baseline = cmp.Or(o.Baseline, plan.Baseline)
	r := &Report{Options: o, plan: plan, folder: folder, runs: map[key][]run{}, trials: map[key][]trial{}}
	scored := map[string]bool{}
	for _, planned := range plan.Runs {
		found := r.read(planned)
		for _, dataset := range planned.Datasets() {
			if found.result != nil && planned.Files.Languages != nil {
				found.Scored = found.result.Languages[dataset]
			}
			k := key{dataset, planned.Variant, planned.Size}
			r.runs[k] = append(r.runs[k], found)
			scored["dev"] = scored["dev"] || found.Dev != nil
			scored["test"] = scored["test"] || found.Test != nil
		}
	}
	r.chooseTrials()
	if len(r.Splits) == 0 {
		r.Splits = []string{"dev", "test"}
		if scored["dev"] || scored["test"] {
			r.Splits = slices.DeleteFunc(r.Splits, func(split string) bool { return !scored[split] })
		}
	}
	return r, nil
}

func (r *Report) read(planned grid.Run) run {
	found := run{Run: planned, state: r.folder.State(planned)}
	problem := "not finished"
	switch {
	case found.state == grid.Failed:
		problem = "failed: " + r.folder.Failure(planned)
	case found.state == grid.Unscored:
		problem = "is not yet scored on the grid's test file; run the experiment again"
	case found.state == grid.Done && r.folder.Stale(planned):
		found.state = grid.Failed
		problem = "was run with other settings or data than the grid now has; delete its folder"
	case found.state == grid.Done:
		result, err := record.Read(r.folder.Path(planned))
		if err == nil {
			found.result = result
			found.Scored = result.Scored
			return found
		}
		found.state = grid.Failed
		problem = err.Error()
	}
	r.Problems = append(r.Problems, planned.Name()+": "+problem)
	return found
}

// score is a figure for each seed, or the reason why there is none.
type score struct {
	values []float64
	mark   string
	spread float64 // as it was published
}

// The marks that stand in for a score.
const (
	failed     = "failed"
	missing    = "missing"
	incomplete = "incomplete" // an average over some of those
	unscored   = "–"          // no such run was planned, or it has no gold forms
)

func (s score) mean() float64 { return stat.Mean(s.values, nil) }

// deviation is the sample's, over seeds; NaN for a single one.
func (s score) deviation() float64 {
	if s.spread > 0 {
		return s.spread
	} else if len(s.values) < 2 {
		return math.NaN()
	}
	return stat.StdDev(s.values, nil)
}

// system is a column of a table: a variant, or someone's published figures.
type system struct {
	name      string
	published *grid.Published
}

func (r *Report) score(sys system, dataset string, size int, split string) score {
	if sys.published != nil {
		if value, ok := sys.published.Accuracy[split][dataset]; ok {
			return score{values: []float64{value}, spread: sys.published.Deviation[split][dataset]}
		}
		return score{mark: unscored}
	}
	return scoreOf(r.runs[key{dataset, sys.name, size}], split, r.Metric)
}

func scoreOf(runs []run, split string, metric Metric) score {
	if len(runs) == 0 {
		return score{mark: unscored}
	}
	if slices.ContainsFunc(runs, func(run run) bool { return run.state == grid.Failed }) {
		return score{mark: failed}
	}
	var s score
	for _, run := range runs {
		switch value := metric.of(run.Scored, split); {
		case run.state != grid.Done:
			return score{mark: missing}
		case value == nil:
			return score{mark: unscored}
		default:
			s.values = append(s.values, *value)
		}
	}
	return s
}

// average is each seed's mean over the datasets. There is none unless all have a score.
func (r *Report) average(sys system, datasets []string, size int, split string) score {
	if sys.published != nil && len(datasets) == r.plan.Whole {
		if given := r.score(sys, grid.Average, size, split); given.mark == "" {
			return given
		}
	}
	var scores []score
	for _, dataset := range datasets {
		scores = append(scores, r.score(sys, dataset, size, split))
	}
	return averageOf(scores)
}

func averageOf(scores []score) (average score) {
	seeds := 0
	for _, s := range scores {
		if s.mark != "" && s.mark != unscored {
			return score{mark: incomplete}
		}
		seeds = max(seeds, len(s.values))
		average.mark = cmp.Or(average.mark, s.mark)
	}
	if average.mark != "" {
		return average
	}
	average.values = make([]float64, seeds)
	for _, s := range scores {
		for i := range average.values {
			average.values[i] += s.values[i%len(s.values)] / float64(len(scores)) // A run without a seed stands for all.
		}
	}
	return average
}
