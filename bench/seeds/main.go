// Command seeds checks the test of significance on the runs of examples/seeds.yaml.
//
//	go run ./bench/seeds FOLDER
//
// For each dataset, it prints how often three seeds of one variant differ at 0.05 from three others of
// that variant, which should be seldom, and from three of the other variant, which should be often.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/pipeline/eval"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: seeds FOLDER")
	}
	datasets, _ := filepath.Glob(filepath.Join(os.Args[1], "runs", "*"))
	fmt.Println("dataset\tfour against four\tone against one\tfour against one")
	for _, dir := range datasets {
		four, one := read(dir, "four"), read(dir, "one")
		fmt.Printf("%s\t%.1f%%\t%.1f%%\t%.1f%%\n", filepath.Base(dir), significant(four, four), significant(one, one), significant(four, one))
	}
}

func read(dataset, variant string) (all eval.Sample) {
	runs, _ := filepath.Glob(filepath.Join(dataset, variant, "*seed-*"))
	for _, dir := range runs {
		result, err := record.Read(dir)
		if err != nil {
			log.Fatal(err)
		}
		all.Lemmas = result.Lemmas["dev"]
		all.Seeds = append(all.Seeds, result.Outcomes["dev"])
	}
	return all
}

// significant returns a percentage of random splits, in which the two sides never share a seed.
func significant(a, b eval.Sample) (percent float64) {
	const splits = 1000
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(from eval.Sample, seeds []int) eval.Sample {
		return eval.Sample{Lemmas: from.Lemmas, Seeds: []eval.Outcomes{from.Seeds[seeds[0]], from.Seeds[seeds[1]], from.Seeds[seeds[2]]}}
	}
	for range splits {
		if order := rng.Perm(len(a.Seeds)); eval.SystemTest(pick(a, order[:3]), pick(b, order[3:6])) < 0.05 {
			percent += 100.0 / splits
		}
	}
	return percent
}
