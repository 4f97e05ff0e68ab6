// Package model joins networks to their vocabulary and recipe: it saves, loads and predicts.
package model

import (
	"fmt"

	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Model is an ensemble of one or more networks.
type Model struct {
	Config  config.Config
	Vocab   *vocab.Vocabulary
	Members []*Member
	Device  torch.Device
}

// Member is one network.
type Member struct {
	nn.Model
	Params nn.Params
	Prefix string // of its tensors' names in a file
}

// New returns a model for a training table. Its members have no weights yet.
func New(cfg config.Config, train *data.Table, device torch.Device) *Model {
	return assemble(cfg, vocab.Build(train, vocab.Options{Decompose: cfg.Decompose}), device)
}

func assemble(cfg config.Config, v *vocab.Vocabulary, device torch.Device) *Model {
	m := &Model{Config: cfg, Vocab: v, Device: device}
	for i := range cfg.Ensemble {
		member := &Member{Prefix: fmt.Sprintf("member.%d.", i)}
		member.Model = nn.NewTransformer(&member.Params, cfg, v.Size(), v.TagCount())
		m.Members = append(m.Members, member)
	}
	return m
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
