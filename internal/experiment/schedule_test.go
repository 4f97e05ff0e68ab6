package experiment

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flexion/flexion/pipeline/grid"
)

func runs(n int, arch string) []grid.Run {
	return slices.Repeat([]grid.Run{{Flags: map[string]string{"arch": arch}}}, n)
}

// simulate gives each run an hour of a fake clock. It returns the hours taken, and the most runs at
// a time on each device and on all together.
func simulate(t *testing.T, m Machine, all []grid.Run) (hours float64, most map[string]int) {
	most = map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		var mutex sync.Mutex
		now, started := map[string]int{}, time.Now()
		count := func(device string, change int) {
			mutex.Lock()
			defer mutex.Unlock()
			for _, key := range []string{device, "all"} {
				now[key] += change
				most[key] = max(most[key], now[key])
			}
		}
		m.Schedule(t.Context(), all, func(_ grid.Run, placement map[string]string) {
			count(placement["device"], 1)
			time.Sleep(time.Hour)
			count(placement["device"], -1)
		})
		hours = time.Since(started).Hours()
	})
	return hours, most
}

func TestCoresAndCardsAreKeptBusy(t *testing.T) {
	for _, c := range []struct {
		machine Machine
		runs    []grid.Run
		most    map[string]int
	}{
		{Machine{Cores: 4, PerGPU: 3}, runs(8, "transformer"), map[string]int{"": 4, "all": 4}},
		{Machine{Cores: 16, GPUs: 2, PerGPU: 3}, runs(12, "transformer"), map[string]int{"cuda:0": 3, "cuda:1": 3, "all": 6}},
		{Machine{Cores: 16, GPUs: 1, PerGPU: 2}, append(runs(4, "transformer"), runs(5, "lattice")...), map[string]int{"cuda:0": 2, "": 5, "all": 7}},
	} {
		if hours, most := simulate(t, c.machine, c.runs); hours != 2 || !maps.Equal(most, c.most) {
			t.Errorf("%+v: %v hours, at most %v", c.machine, hours, most)
		}
	}
}

func TestNothingStartsAfterAStop(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	started := 0
	Machine{Cores: 1, PerGPU: 1}.Schedule(ctx, runs(5, "lattice"), func(grid.Run, map[string]string) { started++; stop() })
	if started != 1 {
		t.Errorf("%d runs started", started)
	}
}

func TestATaskAsksForWhatItsRunsUse(t *testing.T) {
	for want, s := range map[string]Slurm{"1 1": {}, "8 8": {Cores: 8}, "3 3": {GPUs: "1"}, "6 6": {GPUs: "v100:2"}} {
		if got := fmt.Sprint(s.shape(runs(9, "transformer"), 3)); got != want {
			t.Errorf("%+v: cores and runs are %s, want %s", s, got, want)
		}
	}
	if got := arrayLimit("MaxArraySize = 1001\nSchedulerParameters = bf_continue,max_array_tasks=50"); got != 50 {
		t.Errorf("the array limit is %d", got)
	}
}
