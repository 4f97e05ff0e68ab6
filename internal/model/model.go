// Package model joins networks to their vocabulary and recipe: it saves, loads and predicts.
package model

import (
	"fmt"
	"slices"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/edits"
	"github.com/flexion/flexion/pipeline/rules"
	"github.com/flexion/flexion/pipeline/secondary"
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
	marked   bool // its sources begin with their task's symbol
}

// Present returns examples of a task, vocab.Inflect or vocab.Secondary, as the member reads them.
func (m *Member) Present(task int, examples []vocab.Example) []vocab.Example {
	examples = slices.Clone(examples)
	for i := range examples {
		e := &examples[i]
		if m.Leftward {
			e.Source, e.Target = vocab.Reversed(e.Source), vocab.Reversed(e.Target)
		}
		if m.marked {
			e.Source = slices.Concat([]int{task}, e.Source)
		}
	}
	return examples
}

// Material is what a model learns from, in its own numbers.
type Material struct {
	Examples  []vocab.Example
	Secondary secondary.Task // empty if there is none
}

// New returns a model for the training data, with the vocabulary of base, if that is set, at the
// start of its own. Its members have no weights yet; rules are learnt at once.
func New(cfg config.Config, s data.Splits, base *Model, device torch.Device) (*Model, Material, error) {
	options := vocab.Options{Decompose: cfg.Decompose}
	if s.Words != nil {
		options.Words = s.Words.Forms
	}
	if s.Language != nil {
		options.Phonology = &vocab.Phonology{Language: s.Language, Features: cfg.Phonology == config.Features}
	}
	if base != nil {
		options.Base = base.Vocab
	}
	m := &Model{Config: cfg, Device: device, Vocab: vocab.Build(s.Train, options)}
	if err := m.Vocab.Check(); err != nil {
		return nil, Material{}, fmt.Errorf("%s: %w", s.Train.Name, err)
	}
	examples := m.Vocab.Examples(s.Train.Rows)
	task := secondary.NewTask(cfg, m.Vocab, examples, options.Words)
	switch cfg.Arch {
	case config.Lattice:
		if m.Alphabet = edits.NewAlphabet(slices.Concat(examples, task.Hardest())); base != nil {
			m.Alphabet = base.Alphabet.Extend(m.Alphabet, base.Vocab.Size())
		}
	case config.Rules:
		m.Rules = rules.Learn(examples, m.Vocab.Query(data.Row{Lemma: " -"}).Source)
	}
	m.assemble()
	return m, Material{examples, task}, nil
}

func (m *Model) assemble() {
	inventory := m.Vocab.Inventory()
	for i := range m.Config.Ensemble {
		member := &Member{Prefix: fmt.Sprintf("member.%d.", i), Leftward: i%2 == 1, marked: m.Config.Setup == config.MultiTask}
		switch ps := &member.Params; m.Config.Arch {
		case config.Lattice:
			member.Model = nn.NewLattice(ps, m.Config, inventory, m.Alphabet)
		case config.Transformer:
			member.Model = nn.NewTransformer(ps, m.Config, inventory)
		case config.LSTM:
			member.Model = nn.NewEncoderDecoder(ps, m.Config, inventory)
		case config.Transducer:
			member.Model = nn.NewTransducer(ps, m.Config, inventory)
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
