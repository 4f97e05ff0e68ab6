package model

import (
	"cmp"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/torch"
)

// Weights returns a copy of all members' weights.
func (m *Model) Weights() (saved.Weights, error) {
	weights := saved.Weights{}
	err := m.eachMember(func(s *torch.Scope, member *Member) error {
		member.Params.Save(s, member.Prefix, weights)
		return nil
	})
	return weights, err
}

// SetWeights replaces all members' weights.
func (m *Model) SetWeights(weights saved.Weights) error {
	return m.eachMember(func(s *torch.Scope, member *Member) error { return member.Params.Load(s, member.Prefix, weights) })
}

// Parts returns what a model's file and a checkpoint both hold beside the weights.
func (m *Model) Parts() map[string]any {
	parts := map[string]any{saved.ConfigKey: m.Config, saved.VocabularyKey: m.Vocab}
	if m.State != nil {
		parts[m.State.Key()] = m.State
	}
	return parts
}

// Content returns the model as a file.
func (m *Model) Content() (files.Content, error) {
	weights, err := m.Weights()
	parts := m.Parts()
	if m.Evidence != nil {
		parts[evidenceKey] = m.Evidence
	}
	return saved.Content(weights, parts), err
}

// Load reads a model's file, or the one in a run's folder, onto a device; "" is the architecture's default.
func Load(path, device string) (*Model, error) {
	file, err := saved.ReadModel(path)
	if err != nil {
		return nil, err
	}
	return Open(file, device)
}

// ReadState returns what a file's architecture keeps beside its weights, or nil.
func ReadState(file *saved.Model) (nn.State, error) {
	newState := nn.Of(file.Config).NewState
	if newState == nil {
		return nil, nil
	}
	state := newState()
	if err := file.Part(state.Key(), state); err != nil {
		return nil, err
	}
	if !file.Vocabulary.Ordinary(state.Symbols()) {
		return nil, saved.Unusable(file.Path, saved.ErrMismatch)
	}
	return state, nil
}

// Open is [Load] for a file that has been read.
func Open(file *saved.Model, device string) (*Model, error) {
	state, err := ReadState(file)
	if err != nil {
		return nil, err
	}
	m := &Model{Config: file.Config, Vocab: file.Vocabulary, State: state}
	if m.Config.Evidence {
		m.Evidence, err = ReadEvidence(file)
		if err != nil {
			return nil, err
		}
		m.IndexEvidence()
	}
	if err := m.chooseDevice(cmp.Or(device, nn.Of(m.Config).Recipe.Device)); err != nil {
		return nil, err
	}
	m.addMembers()
	if err := m.SetWeights(file.Weights); err != nil {
		m.Free()
		return nil, saved.Unusable(file.Path, err)
	}
	return m, nil
}

func (m *Model) chooseDevice(name string) error {
	if !m.Config.IsNetwork() {
		if slices.Contains([]string{"", "auto", "cpu"}, name) {
			return nil
		}
		return m.needsNetwork(fault.Option("device"))
	}
	runtime, err := torch.Describe()
	if err == nil {
		m.Device, err = runtime.Device(name)
	}
	return err
}

func (m *Model) needsNetwork(what any) error {
	return fault.Setting.Errorf("%v does not apply to a model of %v %s", what, fault.Option("arch"), m.Config.Arch)
}
