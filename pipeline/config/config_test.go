package config

import (
	"fmt"
	"testing"
)

func TestTheLatticeRecipeFollowsTheData(t *testing.T) {
	recipe, _ := New("", "")
	previous := 0
	for _, rows := range []int{1, 50, 1000, 10_000, 100_000, 10_000_000} {
		c := recipe.Fit(Size{Rows: rows})
		steps := c.Epochs * ((rows + c.BatchSize - 1) / c.BatchSize)
		if err := c.Check(); err != nil || steps <= previous || c.Warmup <= 0 || c.Warmup >= steps || c.Hidden <= 0 || c.LearningRate <= 0 {
			t.Errorf("%d rows: %d steps, %+v, %v", rows, steps, c, err)
		}
		previous = steps
	}
	recipe.Epochs = 2
	if c := recipe.Fit(Size{Rows: 1000, Phones: true}); c.Epochs != 2 || c.Warmup != 10 || c.Invent != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestThePapersSetupsTakeTheirSteps(t *testing.T) {
	size := Size{Rows: 1000, Words: 2000}
	for want, values := range map[string]map[string]string{
		" supervised 800 2400":                 {},
		" supervised 1334 4000":                {"steps": "4000"},
		" multitask 800 4000":                  {"aux": "ae"},
		" pretrain 800 4000 finetune 800 2400": {"aux": "cmlm", "setup": "pt"},
	} {
		values["preset"] = "wu2021"
		c, err := Parse(values)
		got := ""
		for _, s := range c.Fit(size).Stages(size) {
			got += fmt.Sprint(" ", s.Name, " ", s.Epochs, " ", s.StepsBy(s.Epochs))
		}
		if err != nil || got != want {
			t.Errorf("%v: got %q, %v", values, got, err)
		}
	}
}
