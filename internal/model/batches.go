package model

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// MaxBeam is the widest beam.
const MaxBeam = 100

// Options shape a prediction. Zero stands for the default of each.
type Options struct {
	Beam      int // outputs kept while searching; 1 is greedy
	NBest     int // candidates to return for each row
	BatchSize int // rows decoded together; it changes speed and memory, not answers
	Threads   int // CPU threads
}

const (
	beamOption      = fault.Option("beam")
	nbestOption     = fault.Option("nbest")
	batchSizeOption = fault.Option("batch-size")
)

// Check refuses options out of range.
func (o Options) Check() error {
	switch {
	case min(o.Beam, o.NBest, o.BatchSize, o.Threads) < 0:
		return fault.Setting.Errorf("%v, %v, %v and %v cannot be negative", beamOption, nbestOption, batchSizeOption, fault.Option("threads"))
	case max(o.Beam, o.NBest) > MaxBeam:
		return fault.Setting.Errorf("%v and %v can be at most %d", beamOption, nbestOption, MaxBeam)
	case o.Beam > 0 && o.NBest > o.Beam:
		return fault.Setting.Errorf("%v %d needs a %v of at least that", nbestOption, o.NBest, beamOption)
	}
	return nil
}

// batchSize returns how many of some rows to decode together with the longest.
func (m *Model) batchSize(o Options, rows int, longest vocab.Query) int {
	if o.BatchSize > 0 {
		return o.BatchSize
	}
	size := m.Members[0].Hints().RowSize(o.Beam, len(longest.Source))
	if m.Device != torch.CPU {
		const room, mostPaths, mostSteps = 1 << 21, 2048, 1 << 18
		return max(min(room/size, mostPaths, mostSteps/m.Vocab.Limit(longest))/max(o.Beam, 1), 1)
	}
	const room, mostRows = 1 << 15, 384 // The rows' states should stay in the CPU's caches.
	const fewestForAThread = 32
	threads := cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	share := max((rows+threads-1)/threads, fewestForAThread)
	if share > mostRows { // Each thread then gets a few batches, so that all end at about the same time.
		share = max(share/4, mostRows/2)
	}
	return max(min(min(room/size, mostRows)/max(o.NBest, o.Beam/4, 1), share), 1)
}

// inBatches encodes rows, groups them by length, and calls work on each group, several at a time.
// work is given the rows' indices too. It computes in fp32, whatever training did, so that rounding
// does not let a row's answer depend on its batch.
func (m *Model) inBatches(ctx context.Context, rows []dataset.Row, o Options, work func(b *batch, indices []int)) error {
	queries := make([]vocab.Query, len(rows))
	order := make([]int, len(rows))
	for i, row := range rows {
		queries[i] = m.Vocab.Query(row)
		order[i] = i
	}
	order = examples.SortedBy(order, func(i int) int { return -len(queries[i].Tags) })
	order = examples.SortedBy(order, func(i int) int { return -len(queries[i].Source) })

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(o.Threads, runtime.GOMAXPROCS(0)))
	if m.Device != torch.CPU {
		group.SetLimit(1)
	}
	for len(order) > 0 && groupCtx.Err() == nil {
		indices := order[:min(m.batchSize(o, len(rows), queries[order[0]]), len(order))]
		order = order[len(indices):]
		group.Go(func() error {
			return torch.Run(torch.Job{Device: m.Device}, func(s *torch.Scope) {
				b := &batch{Model: m, ctx: groupCtx, scope: s}
				for _, index := range indices {
					b.queries = append(b.queries, queries[index])
				}
				work(b, indices)
			})
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}
