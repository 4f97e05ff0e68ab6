// Command ranker fits the weights with which guesses are ranked, and prints them as pipeline/evidence/prior.json.
//
//	go run ./bench/ranker DATA WORK > prior.json
//
// DATA holds the public data, and tables.tsv lists the tables to fit to. WORK keeps each table's model and
// its networks' answers, so that a second fit takes seconds. On standard error, each table is scored with
// weights that were fitted without its language's family.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/flexion/flexion/pipeline/evidence"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// sitting is the gaps of one table, heard with one text or with none.
type sitting struct {
	table, family, text string
	trials              []evidence.Trial
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: ranker DATA WORK")
	}
	all := hearAll(context.Background(), os.Args[1], os.Args[2])
	families, byText := map[string]evidence.Trust{}, map[string][]score{}
	for _, s := range all {
		if _, fitted := families[s.family]; !fitted {
			families[s.family] = fit(all, s.family)
		}
		scored := scoreOf(families[s.family], s.trials)
		byText[s.text] = append(byText[s.text], scored)
		fmt.Fprintf(os.Stderr, "%-28s %-8s %v\n", s.table, s.text, scored)
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		fmt.Fprintf(os.Stderr, "mean of %2d %-26s %v\n", len(byText[text]), text, mean(byText[text]))
	}
	fmt.Println(string(must(json.MarshalIndent(fit(all, "").Named(), "", "  "))))
}

// fit starts from nothing, and leaves out a family.
func fit(all []sitting, without string) evidence.Trust {
	const firmness = 10
	var trials []evidence.Trial
	for _, s := range all {
		if s.family != without {
			trials = append(trials, s.trials...)
		}
	}
	return evidence.Trust{Ceiling: evidence.Prior.Ceiling}.Fitted(trials, firmness)
}

// score is in percent.
type score struct{ right, estimate, calibrationError, sure, sureAndRight float64 }

func scoreOf(trust evidence.Trust, trials []evidence.Trial) (s score) {
	var excess [10]float64 // of confidence, in each tenth of its range
	each := 100 / float64(len(trials))
	for _, trial := range trials {
		isRight, confidence := trust.Outcome(trial)
		right := 0.0
		if isRight {
			right = each
		}
		s.right += right
		s.estimate += each * confidence
		excess[int(10*confidence)] += each*confidence - right
		if confidence >= 0.945 {
			s.sure += each
			s.sureAndRight += right
		}
	}
	for _, points := range excess {
		s.calibrationError += math.Abs(points)
	}
	return s
}

func mean(scores []score) (m score) {
	n := float64(len(scores))
	for _, s := range scores {
		m = score{m.right + s.right/n, m.estimate + s.estimate/n, m.calibrationError + s.calibrationError/n, m.sure + s.sure/n, m.sureAndRight + s.sureAndRight/n}
	}
	return m
}

func (s score) String() string {
	return fmt.Sprintf("right %.2f  estimate %.1f  calibration error %.1f  rated 95%% or more %.0f, right %.1f",
		s.right, s.estimate, s.calibrationError, s.sure, 100*s.sureAndRight/max(s.sure, 1e-9))
}
