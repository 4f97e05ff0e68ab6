// Package model joins an architecture to its vocabulary and recipe. It saves and loads models, and
// predicts and scores with them.
package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
	"github.com/flexion/flexion/pipeline/examples"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Model is an ensemble of networks, or an architecture's state that answers by itself.
type Model struct {
	Config   config.Config
	Vocab    *vocab.Vocabulary
	State    nn.State  // nil if the architecture keeps none
	Evidence *Evidence // nil unless it was trained with that
	Members  []*Member
	Device   torch.Device
}

// Member is one network.
type Member struct {
	nn.Network
	Params nn.Params
	Prefix string // of its tensors' names in a file
	// Leftward says that it reads and writes words from their end, as every second member does.
	// The two kinds make different mistakes.
	Leftward bool
	marked   bool // Its sources begin with their task's symbol.
}

// Present returns examples of a task, vocab.Inflect or vocab.Secondary, as the member reads them.
func (m *Member) Present(task int, batch []vocab.Example) []vocab.Example {
	presented := slices.Clone(batch)
	for i := range presented {
		e := &presented[i]
		if m.Leftward {
			e.Source = vocab.Reversed(e.Source)
			e.Target = vocab.Reversed(e.Target)
		}
		if m.marked {
			e.Source = slices.Concat([]int{task}, e.Source)
		}
	}
	return presented
}

// Material is what a model learns from, in its own numbers.
type Material struct {
	Examples  []vocab.Example
	Weights   []float64       // of the examples; nil if all count alike
	Pairs     *evidence.Pairs // With evidence, the examples are its rows.
	Secondary examples.Task   // empty if there is none
}

// Origin is what a new model is made from.
type Origin struct {
	Config config.Config
	Data   dataset.Splits
	Base   *Model // if set, its vocabulary is at the start of the new one
	// Guessed are those of the training rows that nobody has attested, and that are never tested on.
	Guessed []dataset.Row
	// Vocabulary and State, if set, are those that the run began with.
	Vocabulary *vocab.Vocabulary
	State      nn.State
}

// VocabularyOptions returns those that follow from the settings and the data.
func (o Origin) VocabularyOptions() vocab.Options {
	options := vocab.Options{Decompose: o.Config.Decompose, Evidence: o.Config.Evidence}
	if o.Data.Words != nil {
		options.Words = o.Data.Words.Forms
	}
	if o.Data.Language != nil {
		options.Phonology = &vocab.Phonology{Language: o.Data.Language, Features: o.Config.Phonology == config.Features}
	}
	if o.Base != nil {
		options.Base = o.Base.Vocab
	}
	return options
}

// BuildVocabulary learns one from the training rows.
func (o Origin) BuildVocabulary(options vocab.Options) *vocab.Vocabulary {
	return vocab.Build(withLemmas(o.Data.Train), options)
}

// New returns a model whose state has been learnt, and whose members have no weights yet.
func New(o Origin, device torch.Device) (*Model, Material, error) {
	options := o.VocabularyOptions()
	m := &Model{Config: o.Config, Device: device, Vocab: o.Vocabulary, State: o.State}
	if m.Vocab == nil {
		m.Vocab = o.BuildVocabulary(options)
	}
	if err := m.Vocab.Check(); err != nil {
		return nil, Material{}, fault.Input.At(fault.In(o.Data.Train.Name), "%w", err)
	}

	var material Material
	rows := o.Data.Train.Rows
	if o.Config.Evidence {
		m.Evidence = m.newEvidence(o)
		m.IndexEvidence()
		material.Pairs = m.Evidence.Lexicon.Pairs(evidence.Folds(o.Config.Ensemble))
		rows = material.Pairs.Rows
	} else {
		material.Weights = o.Data.Train.Weights(o.Config.FrequencyPower)
	}
	material.Examples = m.Vocab.Examples(rows)
	material.Secondary = examples.NewTask(o.Config, m.Vocab, material.Examples, options.Words)
	if newState := nn.Of(m.Config).NewState; newState != nil && m.State == nil {
		data := nn.Data{Vocabulary: m.Vocab, Examples: material.Examples, Secondary: material.Secondary.Hardest()}
		if o.Base != nil {
			data.Base = o.Base.State
			data.BaseSymbols = o.Base.Vocab.Size()
		}
		m.State = newState()
		m.State.Learn(data)
	}
	m.addMembers()
	return m, material, nil
}

// withLemmas lets the form of a word that has no lemma stand in for one.
func withLemmas(table *dataset.Table) *dataset.Table {
	if !slices.ContainsFunc(table.Rows, func(row dataset.Row) bool { return row.Lemma == "" }) {
		return table
	}
	named := *table
	named.Rows = slices.Clone(table.Rows)
	for i, row := range named.Rows {
		named.Rows[i].Lemma = cmp.Or(row.Lemma, row.Form)
	}
	return &named
}

func (m *Model) addMembers() {
	inventory := m.Vocab.Inventory()
	for i := range m.Config.Ensemble {
		member := &Member{Prefix: fmt.Sprintf("member.%d.", i), Leftward: i%2 == 1, marked: m.Config.Setup == config.MultiTask}
		member.Network = nn.Of(m.Config).NewNetwork(&member.Params, m.Config, inventory, m.State)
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

// eachMember runs f on the model's device. A model without members never loads libtorch.
func (m *Model) eachMember(f func(s *torch.Scope, member *Member) error) error {
	if len(m.Members) == 0 {
		return nil
	}
	var failure error
	err := torch.Run(torch.Job{Device: m.Device}, func(s *torch.Scope) {
		for _, member := range m.Members {
			failure = cmp.Or(failure, f(s, member))
		}
	})
	return cmp.Or(failure, err)
}

// Free frees the weights. A nil model has none.
func (m *Model) Free() {
	if m == nil {
		return
	}
	for _, member := range m.Members {
		member.Params.Free()
	}
}
