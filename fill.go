package flexion

import (
	"cmp"
	"context"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/fill"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// FillOptions shape the filling of a table. The zero value suits most.
type FillOptions struct {
	Read       ReadOptions
	Folds      int  // pairs of networks, each of which leaves out a share of the cells to be tested on; 0 for 2
	Seed       int  // of all that is random
	Threads    int  // on the CPU; 0 for the cores available
	LemmasOnly bool // Guess from a word's lemma alone, and not from its other forms.

	// Save is a folder that keeps the model, with the table's words and the guesses. If it has those
	// already, training starts from that model and is short, and guesses that change are marked.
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
	Row, Column int    // from 0
	Line        int    // in the file, from 1
	Lemma       string // empty if the word has no citation form
	Tags        string
	word        int
}

// Guess is the form guessed for a gap.
type Guess struct {
	Place
	Form       string
	Confidence float64     // the chance that it is right, from 0 to 1
	RunnersUp  []Candidate // best first
	// From is the lemma or the attested form that speaks most for it, and FromTags that form's tags.
	From, FromTags string
	// LikeForm is the form that a word which goes the same way has in this column, if there is
	// such a word, and LikeLemma its lemma.
	LikeLemma, LikeForm string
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
}

// Fill guesses the gaps of a paradigm table or a list, given as its cells with its header. It
// leaves those cells as they are.
func Fill(ctx context.Context, cells [][]string, options FillOptions) (*Filled, error) {
	filled, err := fillSheet(ctx, sheet.Of("cells", cells), options, "")
	return filled, public(err)
}

// fillSheet keeps checkpoints in the folder work, unless that is empty.
func fillSheet(ctx context.Context, s *sheet.Sheet, o FillOptions, work string) (*Filled, error) {
	if o.Accept < 0 || o.Accept > 1 {
		return nil, fault.Setting.Errorf("%v must be from 0 to 1", fault.Option("accept"))
	}
	reading, err := o.Read.internal()
	if err != nil {
		return nil, err
	}
	table, err := dataset.ReadParadigms(s, reading)
	if err != nil {
		return nil, err
	}
	notifier(o.Note).tell(table.Notes...)
	notifier(o.Note).tell(dataset.BadNotes(s.Name, table.Bad)...)
	saved, err := fill.OpenFolder(o.Save)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	if saved.HasEdits() {
		return nil, fault.Occupied.At(fault.In(o.Save), "holds edits from the workbench, which this would lose; choose another %v", fault.Option("save"))
	}
	result, err := o.run(ctx, table, saved, work)
	if err != nil {
		return nil, err
	}

	filled := newFilled(table, result)
	for _, g := range filled.Guesses {
		text := dataset.Mark(g.Form, g.Confidence, g.Was != "")
		if o.Accept > 0 && g.Confidence >= o.Accept {
			text = sheet.Inert(g.Form)
		}
		s.Set(g.Row, g.Column, text, g.Confidence)
	}
	filled.Cells = s.Cells()
	return filled, nil
}

// run guesses with the given model, or else trains one and keeps it in the folder, if there is one.
func (o FillOptions) run(ctx context.Context, table *dataset.Paradigms, saved *fill.Folder, work string) (result *fill.Result, err error) {
	options := fill.Options{
		Folds:      o.Folds,
		Seed:       cmp.Or(o.Seed, 1),
		Threads:    o.Threads,
		LemmasOnly: o.LemmasOnly,
		Saved:      saved,
		Work:       work,
		Note:       notifier(o.Note).tell,
		Progress:   o.Progress,
	}
	if o.Progress == nil {
		options.Progress = func(float64) {}
	}
	if o.Model == nil {
		return fill.Run(ctx, table, options)
	}
	err = o.Model.whileOpen(func() error {
		options.Model = o.Model.inner
		result, err = fill.Run(ctx, table, options)
		return err
	})
	return result, err
}

func newFilled(table *dataset.Paradigms, result *fill.Result) *Filled {
	place := func(index int) Place {
		e := table.Entries[index]
		return Place{Row: e.SheetRow, Column: e.SheetColumn, Line: e.Line, Lemma: e.Lemma, Tags: e.Tags, word: e.Word}
	}
	filled := &Filled{Attested: result.Attested, Accuracy: result.HeldOut, RuleAccuracy: result.Rules}
	confidence := 0.0
	for _, g := range result.Guesses {
		filled.Guesses = append(filled.Guesses, publicGuess(place(g.Entry), g))
		confidence += g.Candidates[0].Probability
		filled.Accuracy = 100 * confidence / float64(len(filled.Guesses))
	}
	for _, s := range result.Suspects {
		filled.Suspects = append(filled.Suspects, Suspect{place(s.Entry), table.Entries[s.Entry].Form, s.Expected})
	}
	return filled
}

func publicGuess(place Place, g fill.Guess) Guess {
	best := g.Candidates[0]
	guess := Guess{
		Place: place, Form: best.Form, Confidence: best.Probability,
		From: g.From, FromTags: g.FromTags, LikeLemma: g.LikeLemma, LikeForm: g.LikeForm, Was: g.Was,
	}
	const runnersUp = 3
	for _, c := range g.Candidates[1:min(len(g.Candidates), 1+runnersUp)] {
		guess.RunnersUp = append(guess.RunnersUp, Candidate(c))
	}
	return guess
}
