package flexion

import (
	"context"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// Evaluation is how well some predictions match gold forms.
type Evaluation struct {
	Scores
	Rows int `json:"rows"` // that were scored
	// Low and High bound the accuracy's 95% confidence interval over other lemmas of the same kind.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// SymbolErrorRate is the edits that the predictions need, for each hundred symbols of the gold forms.
	SymbolErrorRate float64 `json:"symbol_error_rate"`
	// TokenAccuracy weights each row by its frequency, if the gold file has that column.
	TokenAccuracy *float64 `json:"token_accuracy,omitempty"`

	Breakdown  *Breakdown  `json:"breakdown,omitempty"`  // with EvaluateOptions.Train
	NBest      *NBest      `json:"nbest,omitempty"`      // if some row has several predictions
	Comparison *Comparison `json:"comparison,omitempty"` // with EvaluateOptions.Against
}

// Part is the accuracy on some of the rows, with its 95% confidence interval. All are percentages.
type Part struct {
	Rows     int     `json:"rows"`
	Accuracy float64 `json:"accuracy"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Breakdown divides the rows by whether training had their lemma, their bundle of tags, both or neither.
type Breakdown struct {
	Both    Part `json:"both"`
	Lemma   Part `json:"lemma_only"`
	Tags    Part `json:"tags_only"`
	Neither Part `json:"neither"`
}

func publicBreakdown(b eval.Breakdown) Breakdown {
	return Breakdown{Part(b.Both), Part(b.Lemma), Part(b.Tags), Part(b.Neither)}
}

// NBest scores whole lists of predictions. The other scores are of each list's first.
type NBest struct {
	Longest        int     `json:"longest"`
	Listed         float64 `json:"listed"`          // the percentage of the rows whose list has a right form
	ReciprocalRank float64 `json:"reciprocal_rank"` // the mean of 1 / that form's rank, or of 0 if there is none
}

// Comparison tests the predictions against another file of them. Two seeds of one recipe can differ
// in this test, so it does not show that two systems do.
type Comparison struct {
	Accuracy float64 `json:"accuracy"` // the other system's
	P        float64 `json:"p"`        // two-sided, from a permutation test over the lemmas
}

func evaluate(gold *eval.Gold, predicted []string) Evaluation {
	scores, rows := gold.Score(predicted)
	all := gold.Sample(predicted, nil).All()
	rates := gold.Rates(predicted)
	return Evaluation{
		Scores: Scores(scores), Rows: rows, Low: all.Low, High: all.High,
		SymbolErrorRate: rates.SymbolErrorRate, TokenAccuracy: rates.TokenAccuracy,
	}
}

// Evaluate scores a predicted form for each gold row. Where rows have the same lemma and tags, the
// form of any of them is right for all.
func Evaluate(gold []Row, predicted []string) (Evaluation, error) {
	return evaluateRows(gold, predicted, nil)
}

func evaluateRows(gold []Row, predicted []string, layout dataset.Layout) (Evaluation, error) {
	if len(predicted) != len(gold) {
		return Evaluation{}, public(fault.Input.Errorf("there are %d predictions for %d rows", len(predicted), len(gold)))
	}
	table, err := dataset.Of("rows", internalRows(gold), layout)
	if err == nil {
		err = table.CheckForms(false)
	}
	if err != nil {
		return Evaluation{}, public(err)
	}
	return evaluate(eval.NewGold(table, false), predicted), nil
}

// Evaluate predicts the forms of gold rows, and scores them.
func (m *Model) Evaluate(ctx context.Context, gold []Row, options PredictOptions) (Evaluation, error) {
	predictions, err := m.Predict(ctx, gold, options)
	if err != nil {
		return Evaluation{}, err
	}
	forms := make([]string, len(predictions))
	for i, p := range predictions {
		forms[i] = p.Candidates[0].Form
	}
	return evaluateRows(gold, forms, m.layout())
}

// Correlation is how well a model's scores follow people's ratings, as in a wug test.
type Correlation struct {
	Rows     int     `json:"rows"`
	Spearman float64 `json:"spearman"`
	Pearson  float64 `json:"pearson"` // over the rows whose score is finite
}

// Correlate takes the ratings from a column of one file, by its heading or number, and the scores from the last column
// of a file with the same rows. They may be the same file, since [Model.ScoreStream] keeps all columns. note may be nil.
func Correlate(ratedPath, scoredPath, column string, note func(Note)) (Correlation, error) {
	c, notes, err := eval.Correlate(ratedPath, scoredPath, column)
	notifier(note).tell(notes...)
	return Correlation(c), public(err)
}

// EvaluateOptions shape the scoring of a file of predictions.
type EvaluateOptions struct {
	// Read says how to read the files. Unless it says Literal, any variant of a gold form is right.
	Read ReadOptions
	// Train is the training file, by which the scores are broken down.
	Train string
	// Against is another system's file of predictions.
	Against string
	// Normalize lists what to do to all forms before they are compared: nfc, nfd, nfkc, lower, or
	// spaces, which makes each run of them one. By default forms must match exactly.
	Normalize []string
	// Note, if set, receives what the user should know.
	Note func(Note)
}

// EvaluateFiles is [EvaluateFilesWith] with only two of its options. note may be nil.
func EvaluateFiles(goldPath, predictedPath string, options ReadOptions, note func(Note)) (Evaluation, error) {
	return EvaluateFilesWith(goldPath, predictedPath, EvaluateOptions{Read: options, Note: note})
}

// EvaluateFilesWith scores a file of predictions. That has the gold file's rows in their order, each
// once or with an n-best list, or else only a form on each line.
func EvaluateFilesWith(goldPath, predictedPath string, options EvaluateOptions) (Evaluation, error) {
	e, err := newEvaluator(goldPath, options)
	if err != nil {
		return Evaluation{}, public(err)
	}
	evaluation, err := e.run(predictedPath)
	return evaluation, public(err)
}

type evaluator struct {
	EvaluateOptions
	reading    dataset.Options
	normaliser eval.Normaliser
	table      *dataset.Table
	gold       *eval.Gold
}

func newEvaluator(goldPath string, options EvaluateOptions) (e *evaluator, err error) {
	e = &evaluator{EvaluateOptions: options}
	e.normaliser, err = eval.NewNormaliser(options.Normalize)
	if err != nil {
		return nil, err
	}
	e.reading, err = options.Read.internal()
	if err != nil {
		return nil, err
	}
	e.table, err = dataset.ReadFile(goldPath, dataset.Hints{Options: e.reading})
	if err != nil {
		return nil, err
	}
	if err := e.table.CheckForms(e.reading.SkipBad); err != nil {
		return nil, err
	}
	notifier(e.Note).tell(e.table.AllNotes()...)
	e.normaliser.Table(e.table)
	e.gold = eval.NewGold(e.table, e.reading.Literal)
	return e, nil
}

func (e *evaluator) read(path string) (*eval.Predictions, error) {
	predictions, err := eval.ReadPredictions(path, e.table, e.reading)
	if err != nil {
		return nil, err
	}
	e.normaliser.Predictions(predictions)
	notifier(e.Note).tell(predictions.Notes...)
	return predictions, nil
}

func (e *evaluator) run(path string) (Evaluation, error) {
	predictions, err := e.read(path)
	if err != nil {
		return Evaluation{}, err
	}
	notifier(e.Note).tell(e.gold.Notes(predictions.Best)...)
	evaluation := evaluate(e.gold, predictions.Best)
	evaluation.NBest = e.scoreLists(predictions)
	if e.Train != "" {
		evaluation.Breakdown, err = e.breakDown(predictions)
	}
	if err == nil && e.Against != "" {
		evaluation.Comparison, err = e.compare(predictions)
	}
	return evaluation, err
}

func (e *evaluator) scoreLists(p *eval.Predictions) *NBest {
	if p.Others == nil {
		return nil
	}
	lists := new(NBest)
	for _, others := range p.Others {
		lists.Longest = max(lists.Longest, 1+len(others))
	}
	lists.Listed, lists.ReciprocalRank = e.gold.Ranks(p)
	return lists
}

func (e *evaluator) breakDown(p *eval.Predictions) (*Breakdown, error) {
	train, err := dataset.ReadFile(e.Train, dataset.Hints{Options: e.reading, Model: e.table.Layout, Like: e.table.Fields})
	if err != nil {
		return nil, err
	}
	notifier(e.Note).tell(train.AllNotes()...)
	return new(publicBreakdown(e.gold.Sample(p.Best, train.Attested().Rows).Break())), nil
}

func (e *evaluator) compare(p *eval.Predictions) (*Comparison, error) {
	other, err := e.read(e.Against)
	if err != nil {
		return nil, err
	}
	ours, theirs := e.gold.Sample(p.Best, nil), e.gold.Sample(other.Best, nil)
	return &Comparison{Accuracy: theirs.All().Accuracy, P: eval.FileTest(ours, theirs)}, nil
}
