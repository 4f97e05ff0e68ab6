// Package model joins networks to their vocabulary and recipe: it saves, loads and predicts.
package model

import (
	"fmt"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/rules"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Model is an ensemble of one or more networks, or a set of rules.
type Model struct {
	Config   config.Config
	Vocab    *vocab.Vocabulary
	Alphabet edits.Alphabet // of a lattice model
	Rules    *rules.Model   // of the baseline, which has no members
	Members  []*Member
	Device   torch.Device
}

// Member is one network.
type Member struct {
	nn.Model
	Params nn.Params
	Prefix string // of its tensors' names in a file
	// Leftward says that it reads and writes words from their end, as every second member does.
	// The two kinds make different mistakes.
	Leftward bool
}

// Orient returns examples as the member reads them.
func (m *Member) Orient(examples []vocab.Example) []vocab.Example {
	if !m.Leftward {
		return examples
	}
	oriented := make([]vocab.Example, len(examples))
	for i, e := range examples {
		oriented[i] = vocab.Example{Source: vocab.Reversed(e.Source), Target: vocab.Reversed(e.Target), Tags: e.Tags}
	}
	return oriented
}

// New returns a model for a training table. Its members have no weights yet; rules are learnt at once.
func New(cfg config.Config, train *data.Table, device torch.Device) *Model {
	options := vocab.Options{Decompose: cfg.Decompose}
	m := &Model{Config: cfg, Device: device, Vocab: vocab.Build(train, options)}
	switch cfg.Arch {
	case config.Lattice:
		m.Alphabet = edits.NewAlphabet(m.Vocab.Examples(train.Rows))
	case config.Rules:
		m.Rules = rules.Learn(m.Vocab.Examples(train.Rows), m.Vocab.Query(data.Row{Lemma: " -"}).Source)
	}
	m.assemble()
	return m
}

func (m *Model) assemble() {
	symbols, tags := m.Vocab.Size(), m.Vocab.TagCount()
	for i := range m.Config.Ensemble {
		member := &Member{Prefix: fmt.Sprintf("member.%d.", i), Leftward: i%2 == 1}
		if m.Config.Arch == config.Lattice {
			member.Model = nn.NewLattice(&member.Params, m.Config, symbols, tags, m.Alphabet)
		} else {
			member.Model = nn.NewTransformer(&member.Params, m.Config, symbols, tags)
		}
		m.Members = append(m.Members, member)
	}
}

// Parameters counts the weights of all members.
func (m *Model) Parameters() int {
	n := 0
	for _, member := range m.Members {
		n += member.Params.Count()
	}
	return n
}

// Free frees the weights.
func (m *Model) Free() {
	for _, member := range m.Members {
		member.Params.Free()
	}
}
