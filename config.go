package flexion

import (
	"encoding/json"

	"github.com/flexion/flexion/internal/saved"
	"github.com/flexion/flexion/pipeline/config"
)

// Auto stands in a [Config] for a value that follows from the training data.
const Auto = config.Auto

// Config is an architecture and its recipe. Start from [NewConfig], then change fields. A field that
// does not apply to the architecture must stay as it is.
type Config struct {
	Preset string // the name of the recipe that it began as, if any
	Arch   string // lattice, transformer, lstm, transducer, pointer or rules
	Rows   int    // Train on this many rows, the same random draw for every seed; 0 for all.
	Draw   int    // which draw that is; 0 for the first
	Folds  int    // If above 0, part the training data by lemma into this many folds.
	Fold   int    // the one of them that is the test, from 1

	FrequencyPower float64 // With a frequency column, show each row in proportion to this power of it; 0 for 0.5.

	Design   string // of the lattice model: compact, or the larger and slower full; empty to follow from the data
	Width    int    // of embeddings, and of a transformer's layers
	Hidden   int    // the size of a transformer's feed-forward layers, or of the other models' LSTMs
	Layers   int    // in a transformer's encoder, and in its decoder
	Heads    int    // of a transformer's attention
	Ensemble int    // members, trained side by side and saved as one model

	Epochs         int     // passes over the training rows
	Steps          int     // If above 0, train for this many updates in place of Epochs.
	BatchSize      int     // rows in each update
	Bucket         bool    // Fill each batch with rows of about the same length.
	LearningRate   float64 // at its peak
	Schedule       string  // the decay after warm-up: inverse-sqrt, cosine, trapezoid or plateau
	Warmup         int     // updates over which the rate rises to its peak
	WeightDecay    float64 // decoupled, as in AdamW
	Beta2          float64 // Adam's decay of its mean squared gradient
	Clip           float64 // the largest gradient norm; 0 for no limit
	Dropout        float64 // a probability
	Smoothing      float64 // a transformer's label smoothing
	TeacherForcing float64 // the chance at each step that the LSTM's decoder reads the gold symbol
	Invent         float64 // the share of rows shown with an invented stem in each epoch
	Decompose      bool    // Split letters from their marks, and syllables into sounds, inside the model.
	Evidence       bool    // Keep the training rows in the model, and guess from a word's known forms as well as its lemma.
	EvalEvery      int     // epochs between dev scores, of which the best is kept; 0 for the last only
	Patience       int     // If above 0, stop after this many dev scores with no gain.
	MaxMinutes     float64 // If above 0, stop before an epoch that would take training past this time.
	Beam           int     // outputs kept while decoding; 1 is greedy
	Seed           int     // of all that is random in training

	Aux              string  // a secondary task on bare words: ae or cmlm
	Setup            string  // mtl learns both tasks at once, and pt pretrains on the secondary one
	AuxWeight        float64 // of the secondary task's loss, under mtl
	InflectionWeight float64 // of the inflection loss, under mtl
	PretrainEpochs   int     // passes over the words, under pt
	MaskRate         float64 // the share of characters that cmlm selects
	MaskHidden       float64 // the share of the selected that become the mask
	MaskRandom       float64 // the share of the selected that become a random character
	MaskPlace        string  // where in a word most are selected: suffix, prefix, or empty for anywhere
	MaskDelete       bool    // Delete characters where they would become the mask.

	Phonology string // Work on sounds: data for sequences of features, or model for phonemes.
	Lang      string // the language of Phonology: a built-in code, or a rule file

	Precision  string // of training: auto, fp32, bf16 or fp16
	Device     string // auto, cpu, cuda or cuda:N
	CUDAGraphs bool   // On a card, launch each pass of a transformer as one CUDA graph.
	Threads    int    // on the CPU; 0 for the cores available
}

// MarshalJSON writes the settings under the names that result.json has for them.
func (c Config) MarshalJSON() ([]byte, error) { return json.Marshal(config.Config(c)) }

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Config) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, (*config.Config)(c)) }

// NewConfig returns the recipe for an architecture, a preset, or with neither the default model.
func NewConfig(arch, preset string) (Config, error) {
	c, err := config.New(arch, preset)
	return Config(c), public(err)
}

// ParseConfig works out a config from settings as text, under names such as learning-rate. Each map
// outranks those before it. They are laid over the recipe that they name and, if base is the path of
// a model to finetune, over that model's architecture and sizes.
func ParseConfig(base string, settings ...map[string]string) (Config, error) {
	var inherited *config.Config
	if base != "" {
		file, err := saved.ReadModel(base)
		if err != nil {
			return Config{}, public(err)
		}
		inherited = &file.Config
	}
	var layers []config.Choices
	for _, texts := range settings {
		layer, err := config.ParseChoices(texts)
		if err != nil {
			return Config{}, public(err)
		}
		layers = append(layers, layer)
	}
	c, err := config.Resolve(inherited, layers...)
	return Config(c), public(err)
}
