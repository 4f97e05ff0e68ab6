// Package config holds the settings of a training run, and is the one place where they are resolved.
//
// An architecture registers its recipes. [Resolve] lays a user's [Choices] over one of them, and
// [Config.Fit] then works out the settings that follow from the data.
package config

// Config is a model and its recipe.
//
// Each field is a flag of `flexion train`. Its tags give the name, the help, the legal values, and
// where it applies: to all "networks", or to the architectures that list it as their "own", and
// only with the settings that it "needs", or "unless" another is set. Some start as [Auto].
type Config struct {
	Preset string `json:"preset,omitempty" help:"a recipe, which other flags override"`
	Arch   string `json:"arch" help:"the architecture"`
	Rows   int    `json:"rows,omitempty" range:"0 1e9" help:"train on this many rows of each language, the same random draw for every seed; 0 for all"`
	Draw   int    `json:"draw,omitempty" range:"1 1000000" help:"which random draw --rows takes (default 1)"`
	Folds  int    `json:"folds,omitempty" range:"2 100" help:"part the training file by lemma into this many folds, and test on one"`
	Fold   int    `json:"fold,omitempty" range:"1 100" help:"which of the --folds is the test"`

	FrequencyPower float64 `json:"frequency-power,omitempty" for:"networks" unless:"evidence" range:"0.01 2" help:"with a frequency column, show each row in proportion to this power of it (default 0.5)"`

	Design   string `json:"design,omitempty" for:"own" oneof:"compact full" help:"the lattice model's: compact, or the larger and slower full (default: full above 4,000 rows, unless with --evidence)"`
	Width    int    `json:"width,omitempty" for:"networks" range:"4 4096" help:"size of embeddings, and of a transformer's layers"`
	Hidden   int    `json:"hidden,omitempty" for:"networks" range:"4 16384" help:"size of a transformer's feed-forward layers, or of the other models' LSTMs"`
	Layers   int    `json:"layers,omitempty" for:"own" range:"1 48" help:"layers in the encoder, and in the decoder"`
	Heads    int    `json:"heads,omitempty" for:"own" range:"1 64" help:"attention heads"`
	Ensemble int    `json:"ensemble,omitempty" for:"networks" range:"1 64" help:"members, trained side by side and saved as one model"`

	Epochs         int     `json:"epochs,omitempty" for:"networks" range:"1 1000000" help:"passes over the training rows"`
	Steps          int     `json:"steps,omitempty" for:"networks" range:"0 1e9" help:"updates to train for, in place of --epochs"`
	BatchSize      int     `json:"batch-size,omitempty" for:"networks" range:"1 1000000" help:"rows in each update"`
	Bucket         bool    `json:"bucket" for:"networks" help:"fill each batch with rows of about the same length"`
	LearningRate   float64 `json:"learning-rate,omitempty" for:"networks" range:"1e-9 10" help:"peak learning rate"`
	Schedule       string  `json:"schedule,omitempty" for:"networks" oneof:"inverse-sqrt cosine trapezoid plateau" help:"decay after warm-up: inverse-sqrt, cosine, trapezoid (level, then a straight fall), or plateau (by 0.82 after seven dev scores with no gain)"`
	Warmup         int     `json:"warmup" for:"networks" range:"0 1e9" help:"updates over which the rate rises to its peak"`
	WeightDecay    float64 `json:"weight-decay" for:"networks" range:"0 10" help:"decoupled weight decay"`
	Beta2          float64 `json:"beta2,omitempty" for:"networks" range:"0 0.99999" help:"Adam's decay of its mean squared gradient"`
	Clip           float64 `json:"clip" for:"networks" range:"0 1e9" help:"largest gradient norm; 0 for no limit"`
	Dropout        float64 `json:"dropout" for:"networks" range:"0 0.95" help:"dropout probability"`
	Smoothing      float64 `json:"smoothing" for:"own" range:"0 0.95" help:"label smoothing"`
	TeacherForcing float64 `json:"teacher-forcing,omitempty" for:"own" range:"0 1" help:"chance at each step of training that the decoder reads the gold symbol, not its own"`
	Invent         float64 `json:"invent" for:"networks" range:"0 1" help:"share of rows shown with an invented stem in each epoch"`
	Decompose      bool    `json:"decompose" for:"networks" unless:"phonology" help:"split letters from their marks, and syllables into sounds, inside the model, where that is reversible"`
	Evidence       bool    `json:"evidence,omitempty" for:"own" unless:"aux" help:"keep the training rows in the model, and guess from a word's known forms as well as its lemma"`
	EvalEvery      int     `json:"eval-every" for:"networks" range:"0 1000000" help:"epochs between dev scores, of which the best is kept; 0 for the last only"`
	Patience       int     `json:"patience,omitempty" for:"networks" range:"0 1000000" help:"stop after this many dev scores with no gain; 0 for never"`
	MaxMinutes     float64 `json:"max-minutes,omitempty" for:"networks" range:"0 1e7" help:"stop before an epoch that would take training past this time; 0 for no limit"`
	Beam           int     `json:"beam,omitempty" for:"networks" range:"1 100" help:"outputs kept while decoding dev and test, and by default in predict; 1 is greedy"`
	Seed           int     `json:"seed" for:"networks" range:"0 1e15" help:"random seed"`

	Aux              string  `json:"aux,omitempty" for:"networks" oneof:"ae cmlm" help:"a secondary task on bare words: ae (autoencoding) or cmlm (restoring masked characters)"`
	Setup            string  `json:"setup,omitempty" for:"networks" needs:"aux" oneof:"mtl pt" help:"mtl (the default) learns both tasks at once; pt pretrains on the secondary one, then finetunes"`
	AuxWeight        float64 `json:"aux-weight,omitempty" for:"networks" needs:"aux setup=mtl" range:"0 1000" help:"α, the weight of the secondary task's loss (default 1)"`
	InflectionWeight float64 `json:"inflection-weight,omitempty" for:"networks" needs:"aux setup=mtl" range:"1e-6 1000" help:"β, the weight of the inflection loss (default 1)"`
	PretrainEpochs   int     `json:"pretrain-epochs,omitempty" for:"networks" needs:"aux setup=pt" range:"1 1000000" help:"passes over the words before finetuning (default: --epochs)"`
	MaskRate         float64 `json:"mask-rate,omitempty" for:"networks" needs:"aux=cmlm" range:"0 1" help:"share of characters selected (default 0.2)"`
	MaskHidden       float64 `json:"mask-hidden,omitempty" for:"networks" needs:"aux=cmlm" range:"0 1" help:"share of the selected that become the mask (default 0.8)"`
	MaskRandom       float64 `json:"mask-random,omitempty" for:"networks" needs:"aux=cmlm" range:"0 1" help:"share of the selected that become a random character (default 0.1); the rest stay"`
	MaskPlace        string  `json:"mask-place,omitempty" for:"networks" needs:"aux=cmlm" oneof:"suffix prefix" help:"select 95% of the characters in a word's last third (suffix) or its first (prefix) (default: anywhere)"`
	MaskDelete       bool    `json:"mask-delete,omitempty" for:"networks" needs:"aux=cmlm" help:"delete characters where they would become the mask"`

	Phonology string `json:"phonology,omitempty" for:"networks" oneof:"data model" help:"work on sounds: data for sequences of features, or model for phonemes that attend over their features"`
	Lang      string `json:"lang,omitempty" for:"networks" needs:"phonology" help:"the language of --phonology: bul, fin, hun, kat, lav, sqi, swc, tur, or a rule file"`

	Precision  string `json:"precision,omitempty" for:"networks" oneof:"auto fp32 bf16 fp16" help:"arithmetic in training: auto, fp32, bf16 or fp16"`
	Device     string `json:"device,omitempty" for:"networks" help:"auto, cpu, cuda or cuda:N"`
	CUDAGraphs bool   `json:"cuda-graphs" for:"own" help:"on a card, launch each pass as one CUDA graph (default; =false turns it off)"`
	Threads    int    `json:"threads" range:"0 1024" help:"CPU threads; 0 for the cores available, up to 8 a member"`
}

// The secondary tasks, and the setups that train on them.
const (
	Autoencoding = "ae"
	Masking      = "cmlm"
	MultiTask    = "mtl"
	Pretraining  = "pt"
)

// The designs of the lattice model.
const (
	Compact = "compact"
	Full    = "full"
)

// The phonological methods.
const (
	Features = "data"
	Phonemes = "model"
)

// InheritedLang is the language that stands for the rules inside the model that is finetuned.
const InheritedLang = "inherited"
