// Package saved reads and writes the files of models and checkpoints, and holds the version of all
// that Flexion saves.
package saved

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/tensorfile"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/vocab"
)

// Format is the version of model files, checkpoints, results and experiment folders. All earlier
// ones are read too.
const Format = 5

const formatKey = "flexion_format"

// CheckFormat refuses what is not Flexion's, or is from a later release.
func CheckFormat(path string, format int) error {
	switch {
	case format < 1:
		return Unusable(path, errors.New("it is not a Flexion file"))
	case format > Format:
		return Unusable(path, fmt.Errorf("it has format %d, and this Flexion reads up to %d; upgrade it", format, Format))
	}
	return nil
}

// Unusable is the error for a saved file that is not what it should be.
func Unusable(path string, cause error) error {
	return fault.Model.At(fault.In(path), "cannot be loaded: %w", cause)
}

// Weights are named tensors.
type Weights = map[string]tensorfile.Tensor

// Content returns a safetensors file whose metadata holds the format and, as JSON, each part.
func Content(weights Weights, parts map[string]any) files.Content {
	return func(w io.Writer) error {
		metadata := map[string]string{formatKey: strconv.Itoa(Format)}
		for key, part := range parts {
			text, err := json.Marshal(part)
			if err != nil {
				return err
			}
			metadata[key] = string(text)
		}
		return tensorfile.Write(w, tensorfile.File{Tensors: weights, Metadata: metadata})
	}
}

// File is a model or a checkpoint that has been read.
type File struct {
	Path     string
	Format   int
	Weights  Weights
	metadata map[string]string
}

// Read reads what [Content] wrote.
func Read(path string) (*File, error) {
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	content, err := tensorfile.Read(f, info.Size())
	if err != nil {
		return nil, Unusable(path, err)
	}
	format, _ := strconv.Atoi(content.Metadata[formatKey])
	return &File{path, format, content.Tensors, content.Metadata}, CheckFormat(path, format)
}

// Part fills in a part.
func (f *File) Part(key string, part any) error {
	if json.Unmarshal([]byte(f.metadata[key]), part) != nil {
		return Unusable(f.Path, fmt.Errorf("its %s is missing or damaged", key))
	}
	return nil
}

// SetPart gives the file, as it is in memory, a part. With that, it is of the current format.
func (f *File) SetPart(key string, part any) {
	text, _ := json.Marshal(part) // Parts are plain data.
	f.metadata[key] = string(text)
	f.Format = Format
}

// ModelName is the name of the model's file in a run's folder.
const ModelName = "model.safetensors"

// ModelPath returns the path of a model's file, given that or its run's folder.
func ModelPath(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ModelName)
	}
	return path
}

// The parts that every model has.
const (
	ConfigKey     = "config"
	VocabularyKey = "vocabulary"
)

// Model is a model's file, with the parts that need no architecture to understand.
type Model struct {
	*File
	Config     config.Config
	Vocabulary *vocab.Vocabulary
}

// ReadModel reads a model's file, or the one in a run's folder, and brings it up to the current format.
func ReadModel(path string) (*Model, error) {
	file, err := Read(ModelPath(path))
	if err != nil {
		return nil, err
	}
	return file.Model()
}

// Model reads the parts that every model and every checkpoint has.
func (f *File) Model() (*Model, error) {
	m := &Model{File: f, Vocabulary: new(vocab.Vocabulary)}
	if err := cmp.Or(f.Part(ConfigKey, &m.Config), f.Part(VocabularyKey, m.Vocabulary)); err != nil {
		return nil, err
	}
	migrate.Model(f.Format, &m.Config, m.Vocabulary, f.metadata)
	if err := cmp.Or(m.Config.Check(), m.Vocabulary.Check()); err != nil {
		return nil, Unusable(f.Path, err)
	}
	if !m.Config.Fitted() || (m.Vocabulary.Phonology != nil) != (m.Config.Phonology != "") {
		return nil, Unusable(f.Path, ErrMismatch)
	}
	return m, nil
}

// ErrMismatch is the fault of a model whose parts are each sound.
var ErrMismatch = errors.New("its parts do not belong together")
