package flexion

import "github.com/flexion/flexion/internal/record"

// Scores are the two measures of the shared tasks.
type Scores struct {
	Accuracy     float64 `json:"accuracy"`      // the percentage of exact matches
	EditDistance float64 `json:"edit_distance"` // the mean, in characters or phones
}

// Calibration compares the probabilities that a model gave its answers with how often they were
// right. All figures are percentages.
type Calibration struct {
	Confidence float64            `json:"confidence"` // the mean probability
	Error      float64            `json:"error"`      // the expected calibration error: the bins' mean gap, by rows
	Bins       [10]CalibrationBin `json:"bins"`       // by tenths of probability
}

// CalibrationBin sums up the answers whose probability was in one range.
type CalibrationBin struct {
	Rows       int     `json:"rows"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

// DataFile identifies one of a run's inputs.
type DataFile struct {
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Rows    int    `json:"rows,omitempty"`    // that were used
	Columns string `json:"columns,omitempty"` // as they were read
}

// Result holds a run's scores and settings, as its result.json does.
type Result struct {
	Dev         *Scores      `json:"dev"`                       // nil without dev data
	Test        *Scores      `json:"test"`                      // nil without test data, or if that has no forms
	Calibration *Calibration `json:"dev_calibration,omitempty"` // on dev; nil without that, or from a model that gives no probabilities
	// Breakdown is under the keys dev and test. An old result may have none.
	Breakdown map[string]Breakdown `json:"breakdown,omitempty"`
	// TokenAccuracy is by split too. It weights each row by its frequency, if the file has that column.
	TokenAccuracy map[string]float64 `json:"-"`
	// Languages has the scores of each, for a model of several. Those above are of all their rows together.
	Languages map[string]LanguageScores `json:"languages,omitempty"`

	TrainSeconds      float64 `json:"train_seconds"`                 // without evaluation
	SecondsPerEpoch   float64 `json:"seconds_per_epoch"`             // the median, without evaluation
	BestEpoch         int     `json:"best_epoch"`                    // whose weights were kept
	BestPretrainEpoch int     `json:"best_pretrain_epoch,omitempty"` // from which finetuning began, if there was pretraining
	Parameters        int     `json:"parameters"`                    // the weights of all members

	Config    Config              `json:"config"`    // with each Auto worked out
	Data      map[string]DataFile `json:"data"`      // under the keys train, dev, test, helpers, aux-words, text and init
	Versions  map[string]string   `json:"versions"`  // of flexion, go and libtorch
	Device    string              `json:"device"`    // that it trained on
	Precision string              `json:"precision"` // that it trained in
	Threads   int                 `json:"threads"`
}

// LanguageScores are those of one of a model's languages.
type LanguageScores struct {
	Dev       *Scores              `json:"dev"`
	Test      *Scores              `json:"test"`
	Breakdown map[string]Breakdown `json:"breakdown,omitempty"`
}

func publicBreakdowns(s record.Scored) map[string]Breakdown {
	if s.Breakdown == nil {
		return nil
	}
	bySplit := map[string]Breakdown{}
	for split, parts := range s.Breakdown {
		bySplit[split] = publicBreakdown(parts)
	}
	return bySplit
}

// ReadResult reads the result in a finished run's folder.
func ReadResult(dir string) (*Result, error) {
	result, err := record.Read(dir)
	if err != nil {
		return nil, public(err)
	}
	return publicResult(result), nil
}

func publicResult(r *record.Result) *Result {
	result := &Result{
		Dev:               (*Scores)(r.Dev),
		Test:              (*Scores)(r.Test),
		Breakdown:         publicBreakdowns(r.Scored),
		TrainSeconds:      r.TrainSeconds,
		SecondsPerEpoch:   r.SecondsPerEpoch,
		BestEpoch:         r.BestEpoch,
		BestPretrainEpoch: r.BestPretrainEpoch,
		Parameters:        r.Parameters,
		Config:            Config(r.Config),
		Data:              map[string]DataFile{},
		Versions:          r.Versions,
		Device:            r.Device,
		Precision:         r.Precision,
		Threads:           r.Threads,
	}
	for split, rates := range r.Rates {
		if rates.TokenAccuracy == nil {
			continue
		}
		if result.TokenAccuracy == nil {
			result.TokenAccuracy = map[string]float64{}
		}
		result.TokenAccuracy[split] = *rates.TokenAccuracy
	}
	if r.Languages != nil {
		result.Languages = map[string]LanguageScores{}
	}
	for name, scored := range r.Languages {
		result.Languages[name] = LanguageScores{(*Scores)(scored.Dev), (*Scores)(scored.Test), publicBreakdowns(scored)}
	}
	for name, file := range r.Data {
		result.Data[name] = DataFile(file)
	}
	if c := r.Calibration; c != nil {
		result.Calibration = &Calibration{Confidence: c.Confidence, Error: c.Error}
		for i, bin := range c.Bins {
			result.Calibration.Bins[i] = CalibrationBin(bin)
		}
	}
	return result
}
