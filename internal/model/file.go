package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/data"
	"github.com/flexion/flexion/pipeline/record"
	"github.com/flexion/flexion/pipeline/tensorfile"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// FileName is a model's name in its run's folder.
const FileName = "model.safetensors"

const formatKey = "flexion_format"

// Weights are named tensors.
type Weights = map[string]tensorfile.Tensor

// Weights returns a copy of all members' weights.
func (m *Model) Weights() (Weights, error) {
	weights := Weights{}
	return weights, torch.Run(torch.Job{Device: m.Device}, func(s *torch.Scope) {
		for _, member := range m.Members {
			member.Params.Save(s, member.Prefix, weights)
		}
	})
}

// SetWeights replaces all members' weights.
func (m *Model) SetWeights(weights Weights) error {
	var errs []error
	err := torch.Run(torch.Job{Device: m.Device}, func(s *torch.Scope) {
		for _, member := range m.Members {
			errs = append(errs, member.Params.Load(s, member.Prefix, weights))
		}
	})
	return cmp.Or(append(errs, err)...)
}

// parts are what a model's file holds beside its weights, by key.
func (m *Model) parts() map[string]any {
	return map[string]any{"config": &m.Config, "vocabulary": m.Vocab, "alphabet": &m.Alphabet, "rules": &m.Rules}
}

// Save writes the model to path, atomically.
func (m *Model) Save(path string) (err error) {
	var weights Weights
	if m.Rules == nil {
		if weights, err = m.Weights(); err != nil {
			return err
		}
	}
	return WriteTensors(path, weights, m.parts())
}

// Load reads a model file, or the one in a run's folder, onto a device; "" is the model's default.
func Load(path, deviceName string) (*Model, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	m := &Model{Vocab: new(vocab.Vocabulary)}
	weights, err := ReadTensors(path, m.parts())
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(m.Config.Check(), m.Vocab.Check(), m.checkParts()); err != nil {
		return nil, unusable(path, err)
	}
	if m.Rules != nil {
		if !slices.Contains([]string{"", "auto", "cpu"}, deviceName) {
			return nil, notForRules("--device " + deviceName)
		}
		return m, nil
	}
	runtime, err := torch.Describe()
	if err != nil {
		return nil, err
	}
	recipe, _ := config.New(m.Config.Arch, "")
	if m.Device, err = runtime.Device(cmp.Or(deviceName, recipe.Device)); err != nil {
		return nil, err
	}
	m.assemble()
	if err := m.SetWeights(weights); err != nil {
		m.Free()
		return nil, unusable(path, err)
	}
	return m, nil
}

func (m *Model) checkParts() error {
	symbols := slices.Concat(m.Alphabet.Written, m.Alphabet.Rare)
	if m.Rules != nil {
		symbols = append(symbols, m.Rules.Symbols()...)
	}
	if !m.Vocab.Ordinary(symbols) || (m.Rules != nil) != (m.Config.Arch == config.Rules) || m.Config != m.Config.Fit(1, false) {
		return errors.New("its parts do not belong together")
	}
	return nil
}

func unusable(path string, cause error) error {
	return fmt.Errorf("%s: cannot be loaded: %w", path, cause)
}

// WriteTensors writes a safetensors file whose metadata holds the format and, as JSON, each value.
func WriteTensors(path string, weights Weights, values map[string]any) error {
	file := tensorfile.File{Tensors: weights, Metadata: map[string]string{formatKey: fmt.Sprint(record.Format)}}
	for key, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		file.Metadata[key] = string(text)
	}
	return data.WriteFile(path, func(w io.Writer) error { return tensorfile.Write(w, file) })
}

// ReadTensors reads what WriteTensors wrote, filling in the values that are pointed to.
func ReadTensors(path string, values map[string]any) (Weights, error) {
	f, err := data.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file, err := tensorfile.Read(f, info.Size())
	if err != nil {
		return nil, unusable(path, err)
	}
	switch format := file.Metadata[formatKey]; format {
	case fmt.Sprint(record.Format):
	case "":
		return nil, unusable(path, errors.New("it is not a Flexion file"))
	default:
		return nil, unusable(path, fmt.Errorf("it has format %q, and this Flexion reads up to %d; upgrade it", format, record.Format))
	}
	for key, value := range values {
		if json.Unmarshal([]byte(file.Metadata[key]), value) != nil {
			return nil, unusable(path, fmt.Errorf("its %s is missing or damaged", key))
		}
	}
	return file.Tensors, nil
}
