package config

import "testing"

func TestTheLatticeRecipeFollowsTheData(t *testing.T) {
	recipe, _ := New("", "")
	previous := 0
	for _, rows := range []int{1, 50, 1000, 10_000, 100_000, 10_000_000} {
		c := recipe.Fit(rows, false)
		steps := c.Epochs * ((rows + c.BatchSize - 1) / c.BatchSize)
		if err := c.Check(); err != nil || steps <= previous || c.Warmup <= 0 || c.Warmup >= steps || c.Hidden <= 0 || c.LearningRate <= 0 {
			t.Errorf("%d rows: %d steps, %+v, %v", rows, steps, c, err)
		}
		previous = steps
	}
	recipe.Epochs = 2
	if c := recipe.Fit(1000, true); c.Epochs != 2 || c.Warmup != 10 || c.Invent != 0 {
		t.Errorf("got %+v", c)
	}
}
