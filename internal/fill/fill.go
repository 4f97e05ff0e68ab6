// Package fill guesses the gaps of a paradigm table, and measures how well it does.
package fill

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flexion/flexion/pipeline/paradigm"
)

// Options shape the work.
type Options struct {
	Folds      int
	Seed       int
	LemmasOnly bool // use no other cell as evidence
	// Progress is called with the share that is done, from several goroutines in turn.
	Progress func(share float64)
}

// Result holds a guess for each gap, and the cross-validated accuracies in percent.
type Result struct {
	Guesses         []paradigm.Guess
	Accuracy, Rules float64
}

// Run fills the gaps from all the attested cells, and again without each fold of them, to score the
// guesses for that fold. The result does not depend on the number of cores.
func Run(ctx context.Context, table *paradigm.Table, o Options) (*Result, error) {
	if len(table.Known) < 2*o.Folds {
		return nil, fmt.Errorf("the table has %d attested forms; %d folds need at least %d", len(table.Known), o.Folds, 2*o.Folds)
	}
	var mutex sync.Mutex
	result, done, right, rulesRight := &Result{}, make([]float64, 1+o.Folds), 0, 0
	newGuesser := func(job, members int, known []paradigm.Cell) guesser {
		return guesser{o, known, members, rand.New(rand.NewPCG(uint64(o.Seed), uint64(1+job))), func(share float64) {
			mutex.Lock()
			defer mutex.Unlock()
			total := 0.0
			done[job] = share
			for _, share := range done {
				total += share
			}
			o.Progress(total / float64(len(done)))
		}}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		result.Guesses, err = newGuesser(0, 4, table.Known).guess(ctx, table.Gaps, nil)
		return err
	})
	order := rand.New(rand.NewPCG(uint64(o.Seed), 0)).Perm(len(table.Known))
	for fold := range o.Folds {
		var seen, hidden, blanks []paradigm.Cell
		for i, cell := range table.Known {
			if order[i]%o.Folds != fold {
				seen = append(seen, cell)
				continue
			}
			hidden = append(hidden, cell)
			cell.Form = ""
			blanks = append(blanks, cell)
		}
		group.Go(func() error {
			g := newGuesser(1+fold, 2, seen) // Half the members cost little accuracy, and half the time.
			byRules, err := g.applyRules(ctx, blanks)
			if err != nil {
				return err
			}
			guesses, err := g.guess(ctx, blanks, table.Gaps)
			if err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			right, rulesRight = right+countRight(guesses, hidden), rulesRight+countRight(byRules, hidden)
			return nil
		})
	}
	err := group.Wait()
	result.Accuracy, result.Rules = 100*float64(right)/float64(len(table.Known)), 100*float64(rulesRight)/float64(len(table.Known))
	return result, err
}

func countRight(guesses []paradigm.Guess, gold []paradigm.Cell) (n int) {
	for i, g := range guesses {
		if g.Form == gold[i].Form {
			n++
		}
	}
	return n
}
