package flexion

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/dataset"
)

// Model is a trained model. It is safe for concurrent use.
type Model struct {
	*weights
	language string // that it answers in, if it has several
}

// weights are shared by a model and its languages.
type weights struct {
	mutex  sync.RWMutex
	inner  *model.Model
	closed bool
}

func newModel(inner *model.Model) *Model { return &Model{weights: &weights{inner: inner}} }

// Languages lists those of a model that was trained on several.
func (m *Model) Languages() []string {
	return slices.Sorted(maps.Keys(m.inner.Vocab.Bundles.Languages))
}

// In returns the model for one of its [Model.Languages], which a model of several needs before it can
// answer. The two share their weights, so closing either closes both.
func (m *Model) In(language string) (*Model, error) {
	chosen := &Model{m.weights, language}
	return chosen, public(chosen.checkLanguage())
}

func (m *Model) checkLanguage() error {
	const option = fault.Option("language")
	switch known := m.Languages(); {
	case known == nil && m.language != "":
		return fault.Setting.Errorf("the model has one language, so %v does not apply", option)
	case known != nil && !slices.Contains(known, m.language):
		return fault.Setting.Errorf("the model has several languages, so %v must be one of %s", option, strings.Join(known, ", "))
	}
	return nil
}

// Load opens a model's file or a run's folder on a device: auto, cpu, cuda[:N], or "" for the
// architecture's default. The caller closes the model.
func Load(path, device string) (*Model, error) {
	inner, err := model.Load(path, device)
	if err != nil {
		return nil, public(err)
	}
	return newModel(inner), nil
}

// whileOpen calls f, and keeps the weights from being freed until it returns.
func (m *Model) whileOpen(f func() error) error {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if m.closed {
		return public(fault.Model.Errorf("the model is closed"))
	}
	return public(f())
}

// Save writes the model to a file, which alone is enough for [Load]. It replaces another model's
// file, and no other kind.
func (m *Model) Save(path string) error {
	return m.whileOpen(func() error {
		if files.Exists(path) {
			if existing, err := saved.ReadModel(path); err != nil || existing.Path != path {
				return fault.Occupied.At(fault.In(path), "exists already, and is not a model's file")
			}
		}
		content, err := m.inner.Content()
		if err != nil {
			return err
		}
		return files.Write(path, content)
	})
}

// Config returns the settings that the model was trained with.
func (m *Model) Config() Config { return Config(m.inner.Config) }

// Layout returns the columns of the data that the model was trained on, such as lemma, tags and form.
func (m *Model) Layout() []string {
	var columns []string
	for _, column := range m.layout() {
		columns = append(columns, string(column))
	}
	return columns
}

func (m *Model) layout() dataset.Layout { return m.inner.Vocab.Layout }

// Bundles returns the target tag bundles of the training data, sorted: the cells of a paradigm.
func (m *Model) Bundles() []string {
	if m.language != "" {
		return slices.Clone(m.inner.Vocab.Bundles.Languages[m.language])
	}
	return slices.Clone(m.inner.Vocab.Bundles.Target)
}

// Close frees the model's memory, once calls under way are done.
func (m *Model) Close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.closed {
		m.inner.Free()
		m.closed = true
	}
}
