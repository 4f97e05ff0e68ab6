package report

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/eval"
	"github.com/flexion/flexion/pipeline/grid"
)

// madeUp writes the records of an experiment. accuracy is by dataset, variant and seed; a run whose
// accuracy is 0 is not done. Dev is 100 less test.
func madeUp(t *testing.T, p grid.Plan, accuracy [][][]float64) grid.Folder {
	folder := grid.Folder(t.TempDir())
	p.Format, p.Title, p.Sizes = saved.Format, "T", []int{0}
	for d, dataset := range p.Datasets {
		for v, variant := range p.Variants {
			for seed, a := range accuracy[d][v] {
				r := grid.Run{Dataset: dataset, Variant: variant, Seed: seed, Flags: config.Pick(config.Config{Seed: seed}, "seed")}
				if p.Runs = append(p.Runs, r); a == 0 {
					continue
				}
				testenv.Must(t, os.MkdirAll(folder.Path(r), 0o777))
				result := record.Result{Format: saved.Format}
				result.Dev = &eval.Scores{Accuracy: 100 - a}
				result.Test = &eval.Scores{Accuracy: a, EditDistance: 1 - a/100}
				result.Outcomes = map[string]eval.Outcomes{"test": eval.Outcomes(strings.Repeat("1", int(a)) + strings.Repeat("0", 100-int(a)))}
				result.Lemmas = map[string]eval.Lemmas{"test": rand.New(rand.NewPCG(1, 1)).Perm(100)}
				testenv.Must(t, files.Write(folder.Path(r, record.ResultName), files.JSON(result)))
			}
		}
	}
	testenv.Must(t, folder.Save(&p))
	return folder
}

func expect(t *testing.T, folder grid.Folder, o Options, rows ...string) {
	t.Helper()
	r, err := New(folder, grid.Filter{}, o)
	testenv.Must(t, err)
	text, err := r.Markdown()
	testenv.Must(t, err)
	table := regexp.MustCompile(` *\| *`).ReplaceAllString(string(text), "|")
	for _, row := range rows {
		if !strings.Contains(table, "\n|"+row+"|\n") {
			t.Errorf("no row %s in:\n%s", row, table)
		}
	}
}

func TestScoresAveragesAndTests(t *testing.T) {
	published := grid.Published{Name: "x", Accuracy: map[string]map[string]float64{"test": {"a": 10, "b": 99}}}
	folder := madeUp(t, grid.Plan{Datasets: []string{"a", "b"}, Variants: []string{"old", "new"}, Baseline: "old", Published: []grid.Published{published}},
		[][][]float64{{{50}, {60}}, {{70}, {90}}})
	expect(t, folder, Options{},
		"dataset|old dev|old test|new dev|new test|x (published) test",
		"a|*50.00*|50.00|40.00|**60.00**|10.00", "average|*40.00*|60.00|25.00|**75.00**|54.50", "p against old|||0.500|0.500|")
	expect(t, folder, Options{Metric: Distance, Splits: []string{"test"}}, "b|0.300|**0.100**")
}

func TestSummaryOverSeeds(t *testing.T) {
	folder := madeUp(t, grid.Plan{Datasets: []string{"a", "b"}, Variants: []string{"lstm/plain", "lstm/data"}},
		[][][]float64{{{10, 20, 30}, {40, 40, 40}}, {{30, 40, 50}, {60, 60, 60}}})
	expect(t, folder, Options{Layout: Summary, Splits: []string{"test"}}, "lstm|30.00 ± 10.00|**50.00** ± 0.00|40.00 ± 5.00")
}

func TestNoAverageHidesAMissingRun(t *testing.T) {
	// The third variant is planned for two of the datasets, and so gets a table of its own.
	folder := madeUp(t, grid.Plan{Datasets: []string{"a", "b", "c"}, Variants: []string{"x", "y", "z"}},
		[][][]float64{{{10}, {20, 20}, {5}}, {{20}, {40, 40}, {5}}, {{60}, {90, 0}, nil}})
	expect(t, folder, Options{Splits: []string{"test"}}, "c|60.00|missing", "average|30.00|incomplete", "average|15.00|**30.00** ± 0.00|5.00")
}

func TestSlopesAreTakenWhereInflectionStallsInsideTheWindow(t *testing.T) {
	history := map[string][]float64{
		record.LossColumn:      {9, 9, 9, 8, 8.5, 9, 9, 9, 9, 9},
		record.SecondaryColumn: {50, 40, 38, 35, 36, 20, 10, 9, 8, 7},
	}
	if got := fmt.Sprint(stalledSlopes([]map[string][]float64{history}, [2]int{30, 50})); got != "[-2 1]" {
		t.Errorf("got %s", got)
	}
}

func TestPlotsReplaceOnlyPlots(t *testing.T) {
	folder := madeUp(t, grid.Plan{Datasets: []string{"a"}, Variants: []string{"x"}}, [][][]float64{{{50}}})
	r, err := New(folder, grid.Filter{}, Options{})
	testenv.Must(t, err)
	plots := []Plot{{Name: "loss", SVG: []byte("svg"), PDF: []byte("pdf")}}
	mine := testenv.Write(t, "loss.pdf", "my own figure")
	if _, err := r.SavePlots(plots, filepath.Dir(mine)); err == nil || testenv.Read(t, mine) != "my own figure" {
		t.Errorf("a user's file was at risk: %v", err)
	}
	dir := t.TempDir()
	for range 2 {
		_, err := r.SavePlots(plots, dir)
		testenv.Must(t, err)
	}
}

func TestAResultOfOtherSettingsIsNotShown(t *testing.T) {
	folder := madeUp(t, grid.Plan{Datasets: []string{"a"}, Variants: []string{"x"}}, [][][]float64{{{50}}})
	plan, err := folder.Plan()
	testenv.Must(t, err)
	plan.Runs[0].Format, plan.Runs[0].Identity = saved.Format, config.Identity{"--epochs": "1"}
	testenv.Must(t, files.Write(folder.Path(plan.Runs[0], "run.json"), files.JSON(plan.Runs[0])))
	plan.Runs[0].Identity = config.Identity{"--epochs": "2"}
	testenv.Must(t, folder.Save(plan))
	expect(t, folder, Options{Splits: []string{"test"}}, "a|failed")
}

func TestOneDatasetNeedsSeedsAndSeveralComparisonsAreAllowedFor(t *testing.T) {
	plan := grid.Plan{Datasets: []string{"a"}, Variants: []string{"old", "new", "alone"}, Baseline: "old"}
	expect(t, madeUp(t, plan, [][][]float64{{{50, 52, 51}, {90, 91, 92}, {90}}}), Options{Splits: []string{"test"}}, "p against old||&lt;0.001|one seed")

	plan.Datasets = []string{"a", "b", "c"}
	better := [][]float64{{50}, {60}, {70}}
	expect(t, madeUp(t, plan, [][][]float64{better, better, better}), Options{Splits: []string{"test"}}, "p against old||0.500|0.500")
}
