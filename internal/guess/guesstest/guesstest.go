// Package guesstest gives tests a trainer that takes no time.
package guesstest

import (
	"context"

	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/train"
)

// Trainer makes tiny networks, which learn next to nothing. Their guesses come from analogy.
func Trainer(ctx context.Context, o train.Options) (*model.Model, *record.Result, error) {
	o.Config.Width = 8
	o.Config.Hidden = 8
	o.Config.Epochs = 1
	o.Config.Threads = 1
	return train.Run(ctx, o)
}
