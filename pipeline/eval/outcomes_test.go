package eval

import (
	"fmt"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/dataset"
)

func TestErrorsAreRankedByShareAndShowNoExampleTwice(t *testing.T) {
	var rows []dataset.Row
	var predicted []string
	for i := range 100 {
		row := dataset.Row{Lemma: fmt.Sprint("w", i), Tags: "V;SG", Form: "right"}
		answer := "right"
		if i < 8 {
			row.Tags = "V;DU"
		}
		if i < 20 {
			answer = "wrong"
		}
		rows = append(rows, row)
		predicted = append(predicted, answer)
	}
	table, err := dataset.Of("rows", rows, nil)
	testenv.Must(t, err)
	groups := Analyse("dev", table, NewGold(table, false), predicted).Tags
	shown := map[Mistake]bool{}
	for _, g := range groups {
		for _, m := range g.Examples {
			shown[m] = true
		}
	}
	if groups[0].Name != "DU" || len(shown) != 3*mostExamples {
		t.Errorf("got %+v", groups)
	}
}
