// Package nn holds the architectures, with their layers and optimiser, written in Go over libtorch's operators.
//
// Each architecture has a file or a few of its own, in one of which it calls register. Nothing else
// knows it by name: see [Architecture] for what it must say of itself.
package nn

import (
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/search"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Architecture is a kind of model.
type Architecture struct {
	// Architecture gives its name, its recipes, the settings that apply and its automatic sizes.
	config.Architecture
	// NewState, if set, returns a blank for what it keeps of its training data beside any weights.
	NewState func() State
	// NewNetwork registers the weights of one member. Without it, the state must be an [Inflector].
	NewNetwork func(ps *Params, cfg config.Config, v vocab.Inventory, state State) Network
	// Recurrent says that most of its work is in LSTMs, which cuDNN runs in fp16 and not in bf16.
	Recurrent bool
}

// State is what an architecture learns without training, and saves as JSON in a model's file.
type State interface {
	// Key is its name in that file.
	Key() string
	Learn(data Data)
	// Symbols lists the symbols that it refers to, so that a damaged file can be refused.
	Symbols() []int
}

// Data is what a state learns from.
type Data struct {
	Vocabulary *vocab.Vocabulary
	Examples   []vocab.Example
	Secondary  []vocab.Example // the secondary task's, at their hardest
	// Base is the state of the model that is finetuned, if any, whose vocabulary has BaseSymbols.
	Base        State
	BaseSymbols int
}

// Inflector is a state that gives answers by itself.
type Inflector interface {
	Inflect(e vocab.Example) []int
}

// Network is all that training and search know of a member. One whose steps are edits, and not
// the symbols of its output, is also a [search.Editor].
type Network interface {
	// Loss returns the loss summed over the examples' target symbols.
	Loss(c *Context, batch []vocab.Example) *torch.Tensor
	// Start encodes the examples' inputs. The stepper has c to itself. At each step it calls
	// c.Sweep with the tensors that it still needs, which frees all the others.
	Start(c *Context, batch []vocab.Example) search.Stepper
	Hints() Hints
	// Reads lists what its encoder has at each position.
	Reads(e vocab.Example) [][]Token
	// Embeddings returns tables that begin with a row for each symbol of a source, and for each tag.
	Embeddings(c *Context) (symbols, tags *torch.Tensor)
}

// Hints say how a network's work is best cut into pieces.
type Hints struct {
	// Packs says that it pairs long examples with short ones. Otherwise it pads, and a slice should
	// hold examples of like length.
	Packs bool
	// Depth is how many times the usual memory it keeps of each token for the backward pass.
	Depth int
	// Extra, if set, returns the memory of an example's pass in tokens, where that is more than its length.
	Extra func(e vocab.Example) int
	// RowSize returns the size of one row's state in decoding, as a width.
	RowSize func(beam, sourceLength int) int
}

// paddingHints are those of a network that pads, and whose state is as large as its width.
func paddingHints(width int) Hints {
	return Hints{Depth: 1, RowSize: func(_, _ int) int { return width }}
}

var architectures = map[string]Architecture{}

func register(a Architecture) {
	a.Network = a.NewNetwork != nil
	architectures[a.Name] = a
	config.Register(a.Architecture)
}

// Of returns the architecture of a config that has been checked.
func Of(cfg config.Config) Architecture { return architectures[cfg.Arch] }
