package flexion

import (
	"context"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
	"github.com/flexion/flexion/pipeline/texts"
)

// FillOptions shape the filling of a table. The zero value suits most.
type FillOptions struct {
	Read       ReadOptions
	Folds      int  // pairs of networks, each of which leaves out a share of the cells to be tested on; 0 for 2
	Seed       int  // of all that is random
	Threads    int  // on the CPU; 0 for the cores available
	LemmasOnly bool // Guess from a word's lemma alone, and not from its other forms.

	// Texts are files of running text, of words and their counts, or of interlinear text. They help to choose
	// among guesses, and the model learns from those that they bear out. A project keeps them.
	Texts []string
	// Save is a folder that keeps the project: the model, the words and the guesses. If it has one already,
	// the table is merged into it, training starts from its model and is short, and guesses that change are marked.
	Save string
	// Model, if set, guesses at once, and nothing is trained. It must have been saved by a fill, or
	// trained with Config.Evidence.
	Model *Model

	// Accept, unless 0, is the confidence from which a guess is written as a plain form. It then
	// counts as attested when the table is read again.
	Accept float64

	// Ask is how many cells [FillFile] lists on a workbook's sheet "Ask next".
	Ask int
	// List is a file in which FillFile lists the guesses with their runners-up and grounds: .xlsx, .csv or .tsv.
	List string
	// Overwrite lets FillFile replace a table or a list that it wrote before, and never any other file.
	Overwrite bool

	// Note, if set, receives what the user should know.
	Note func(Note)
	// Progress, if set, is called with the share of the work that is done.
	Progress func(share float64)
}

// Place is a cell of a table.
type Place struct {
	Row, Column int    // from 0; -1 for a cell that the file has no place for
	Line        int    // in the file, from 1
	Lemma       string // empty if the word has no citation form
	Tags        string
	in          lexicon.Place // the project
}

// Guess is the form guessed for a gap.
type Guess struct {
	Place
	Form       string
	Confidence float64     // the chance that it is right, from 0 to 1
	RunnersUp  []Candidate // best first
	// From is the lemma or the attested form that speaks most for it, and FromTags that form's tags.
	From, FromTags string
	// LikeLemma is a word that takes the same step, if there is one. That goes from LikeFrom to LikeForm.
	LikeLemma, LikeFrom, LikeForm string
	// Seen is how often the texts have the form, and Context a line of theirs that has it.
	Seen    int
	Context string
	// Was is the guess of the run before, if FillOptions.Save holds one and it was another.
	Was string
}

// Suspect is an attested form that looks like a typing error.
type Suspect struct {
	Place
	Form, Expected string
}

// Filled is a table with its gaps guessed.
type Filled struct {
	// Cells are the table's, with each guess written as "? form (93%)".
	Cells    [][]string
	Guesses  []Guess
	Suspects []Suspect
	// Attested counts the forms that were learnt from.
	Attested int
	// Accuracy is the percentage of the guesses that should be right: their mean confidence. Where
	// there is no gap, it is that of the attested cells that were held out.
	Accuracy float64
	// RuleAccuracy is the rule baseline's on the attested cells, by cross-validation.
	RuleAccuracy float64
	// Changes are those that the table made to the project in FillOptions.Save, if there was one before.
	Changes Changes

	sheet    *sheet.Sheet   // that holds Cells
	untested map[int]string // as [lexicon.Table.UntestedShapes] gives them
}

// Changes lists by their names the words that a merge has added, changed and removed.
type Changes struct {
	Added, Changed, Removed []string
	// Conflicts describes the places that the table and the project have changed in different ways. The
	// project keeps its own, until the user chooses in the workbench.
	Conflicts []string
}

// Fill guesses the gaps of a paradigm table or a list, given as its cells with its header. It
// leaves those cells as they are.
func Fill(ctx context.Context, cells [][]string, options FillOptions) (*Filled, error) {
	source, err := importer.ReadSheet(sheet.Of("cells", cells), lexicon.ReadOptions(options.Read))
	if err != nil {
		return nil, public(err)
	}
	given, err := texts.Load(options.Texts...)
	if err != nil {
		return nil, public(err)
	}
	const private = 0o600
	filled, err := fillIntake(ctx, project.Of(options.Save, source, private), given, options, "")
	return filled, public(err)
}

func (o FillOptions) check() error {
	switch {
	case o.Accept < 0 || o.Accept > 1:
		return fault.Setting.Errorf("%v must be from 0 to 1", fault.Option("accept"))
	case o.Folds > guess.MostFolds || min(o.Folds, o.Seed, o.Threads) < 0:
		return fault.Setting.Errorf("%v must be from 1 to %d, and %v and %v cannot be negative",
			fault.Option("folds"), guess.MostFolds, fault.Option("seed"), fault.Option("threads"))
	case o.Model != nil && o.Model.inner.Evidence == nil:
		return model.ErrNoWords
	}
	return nil
}

func publicGuess(place Place, g guess.Guess) Guess {
	best := g.Candidates[0]
	converted := Guess{
		Place: place, Form: best.Form, Confidence: best.Probability,
		From: g.From, FromTags: g.FromTags, LikeLemma: g.LikeLemma, LikeFrom: g.LikeFrom, LikeForm: g.LikeForm,
		Seen: g.Seen, Context: g.Context,
	}
	const runnersUp = 3
	for _, c := range g.Candidates[1:min(len(g.Candidates), 1+runnersUp)] {
		converted.RunnersUp = append(converted.RunnersUp, Candidate(c))
	}
	return converted
}
