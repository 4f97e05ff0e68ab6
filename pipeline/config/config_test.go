package config_test

import (
	"fmt"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	_ "github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
)

func TestTheLatticeRecipeFollowsTheData(t *testing.T) {
	recipe, _ := config.New("", "")
	previous := 0
	for _, rows := range []int{1, 50, 1000, 10_000, 100_000, 10_000_000} {
		c := recipe.Fit(config.Size{Rows: rows})
		steps := c.Epochs * ((rows + c.BatchSize - 1) / c.BatchSize)
		if err := c.Check(); err != nil || steps <= previous || c.Warmup <= 0 || c.Warmup >= steps || c.Hidden <= 0 || c.LearningRate <= 0 {
			t.Errorf("%d rows: %d steps, %+v, %v", rows, steps, c, err)
		}
		previous = steps
	}
	recipe.Epochs = 2
	if c := recipe.Fit(config.Size{Rows: 1000, Phones: true}); c.Epochs != 2 || c.Warmup != 14 || c.Invent != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestThePapersSetupsTakeTheirSteps(t *testing.T) {
	size := config.Size{Rows: 1000, Words: 2000}
	for want, values := range map[string]map[string]string{
		" supervised 800 2400":                 {},
		" supervised 1334 4000":                {"steps": "4000"},
		" multitask 800 4000":                  {"aux": "ae"},
		" pretrain 800 4000 finetune 800 2400": {"aux": "cmlm", "setup": "pt"},
	} {
		values["preset"] = "wu2021"
		c, err := config.Resolve(nil, choose(t, values))
		got := ""
		for _, s := range c.Fit(size).Stages(size) {
			got += fmt.Sprint(" ", s.Name, " ", s.Epochs, " ", s.StepsBy(s.Epochs))
		}
		if err != nil || got != want {
			t.Errorf("%v: got %q, %v", values, got, err)
		}
	}
}

func choose(t *testing.T, texts map[string]string) config.Choices {
	t.Helper()
	choices, err := config.ParseChoices(texts)
	testenv.Must(t, err)
	return choices
}

func TestLaterLayersOutrankEarlierOnes(t *testing.T) {
	file := choose(t, map[string]string{"preset": "wu2021", "steps": "50", "dropout": "0.1", "width": "64"})
	flags := choose(t, map[string]string{"epochs": "3", "dropout": "0"})
	c, err := config.Resolve(nil, file, flags)
	if err != nil || c.Arch != "transformer" || c.Epochs != 3 || c.Steps != 0 || c.Dropout != 0 || c.Width != 64 || c.Warmup != 4000 {
		t.Errorf("got %+v, %v", c, err)
	}
	if _, err := config.Resolve(nil, choose(t, map[string]string{"epochs": "3", "steps": "4"})); err == nil {
		t.Error("one layer gave both epochs and steps")
	}
}

func TestABaseModelGivesItsShapeAndNoMore(t *testing.T) {
	base, err := config.Resolve(nil, choose(t, map[string]string{"arch": "lstm", "width": "24", "epochs": "7"}))
	testenv.Must(t, err)
	c, err := config.Resolve(&base)
	if err != nil || c.Arch != "lstm" || c.Width != 24 || c.Epochs == 7 {
		t.Errorf("got %+v, %v", c, err)
	}
	for name, value := range map[string]string{"arch": "lattice", "width": "32"} {
		if _, err := config.Resolve(&base, choose(t, map[string]string{name: value})); err == nil {
			t.Errorf("finetuning changed the %s", name)
		}
	}
}

func TestEachRecipeIsSoundAndFits(t *testing.T) {
	for _, arch := range config.Architectures() {
		recipe, err := config.New(arch, "")
		testenv.Must(t, err)
		if recipe.MaskRate != 0.2 || recipe.MaskHidden != 0.8 || recipe.MaskRandom != 0.1 {
			t.Errorf("%s would not mask as the paper does", arch)
		}
		if c := recipe.Fit(config.Size{Rows: 300}); c.Check() != nil || !c.Fitted() {
			t.Errorf("%s: %+v, %v", arch, c, c.Check())
		}
	}
}
