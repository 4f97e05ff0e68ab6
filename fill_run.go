package flexion

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/guess"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/export"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/sheet"
)

// filling is a fill under way.
type filling struct {
	FillOptions
	folder  *project.Folder // nil without Save
	project *lexicon.Project
	source  *importer.Imported
	spots   []importer.Spot // of the source, under the project's IDs
	filled  Filled
}

// trainingShare is the part of the work that training usually is.
const trainingShare = 0.8

// fillIntake keeps checkpoints in a folder, unless that is empty.
func fillIntake(ctx context.Context, in *project.Intake, o FillOptions, checkpoints string) (*Filled, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.Progress == nil {
		o.Progress = func(float64) {}
	}
	for _, source := range in.Sources {
		notifier(o.Note).tell(source.Notes...)
	}
	f := &filling{FillOptions: o, source: in.Sources[0]}
	err := f.merge(in)
	if f.folder != nil {
		defer f.folder.Close()
		checkpoints = f.folder.Checkpoints()
	}
	if err != nil {
		return nil, err
	}
	o.Progress(0)
	if o.Model != nil {
		return &f.filled, o.Model.whileOpen(func() error { return f.guess(ctx, o.Model.inner) })
	}
	m, err := guess.Train(ctx, f.project, guess.Training{
		Trainer: train.Run, Folds: o.Folds, Seed: cmp.Or(o.Seed, 1), LemmasOnly: o.LemmasOnly, Earlier: o.Save, Checkpoints: checkpoints,
		Work: guess.Work{Threads: o.Threads, Progress: func(share float64) { o.Progress(trainingShare * share) }},
	})
	if err != nil {
		return nil, err
	}
	defer m.Free()
	if err := f.guess(ctx, m); err != nil {
		return nil, err
	}
	return &f.filled, os.RemoveAll(checkpoints)
}

// merge takes the sources into the saved project, or into one that is only in memory.
func (f *filling) merge(in *project.Intake) (err error) {
	var merges []lexicon.Merge
	hadProject := f.Save != "" && project.Exists(f.Save)
	if f.Save == "" {
		merges, err = in.Preview()
	} else if f.folder, f.project, err = project.Open(f.Save); err == nil {
		_, merges, err = f.folder.Import(f.project, in)
	}
	if err != nil {
		return err
	}
	f.project = merges[len(merges)-1].Project
	first := merges[len(merges)-len(in.Sources)]
	for _, spot := range f.source.Spots {
		spot.Place = lexicon.Place{Word: first.Words[spot.Word], Column: first.Columns[spot.Column]}
		f.spots = append(f.spots, spot)
	}
	changes := &f.filled.Changes
	for i := 0; i < len(merges) && hadProject; i++ {
		changes.Added = append(changes.Added, merges[i].Added...)
		changes.Changed = append(changes.Changed, merges[i].Changed...)
		changes.Removed = append(changes.Removed, merges[i].Removed...)
	}
	for _, conflict := range f.project.Conflicts {
		changes.Conflicts = append(changes.Conflicts, f.project.Describe(conflict))
	}
	return nil
}

// gaps returns those to guess, and the words that have no others. A list asks only for the gaps that
// it has rows for, since its words may lack a million others. Those wait until they are needed.
func (f *filling) gaps() (gaps []lexicon.Place, whole []*lexicon.Word) {
	listed, inSource := map[lexicon.Place]bool{}, map[int]bool{}
	for _, spot := range f.spots {
		listed[spot.Place] = true
		inSource[spot.Word] = true
	}
	paradigms := f.project.Paradigms()
	for word := range f.project.Present() {
		open := paradigms.Open(word)
		asked := open
		if f.source.IsList && inSource[word.ID] {
			asked = slices.DeleteFunc(slices.Clone(open), func(place lexicon.Place) bool { return !listed[place] })
		}
		if gaps = append(gaps, asked...); len(asked) == len(open) {
			whole = append(whole, word)
		}
	}
	for _, spot := range f.spots { // A list's row says that its word has that cell.
		word := f.project.Word(spot.Word)
		isItsOwn := func(c lexicon.Column) bool { return c.ID == spot.Column }
		if f.source.IsList && spot.IsGap && word != nil && word.Cell(spot.Column).IsOpen() && !slices.ContainsFunc(paradigms.Of(word), isItsOwn) {
			gaps = append(gaps, spot.Place)
		}
	}
	return gaps, whole
}

func (f *filling) guess(ctx context.Context, m *model.Model) (err error) {
	g := guess.New(m, f.project, guess.Options{LemmasOnly: f.LemmasOnly, Borrow: f.Model != nil})
	gaps, whole := f.gaps()
	progress := func(share float64) { f.Progress(trainingShare + 0.99*(1-trainingShare)*share) }
	words, guesses, err := g.Answer(ctx, f.project, gaps, whole, guess.Work{Threads: f.Threads, Progress: progress})
	if err != nil {
		return err
	}
	f.filled.RuleAccuracy, err = guess.RuleAccuracy(ctx, f.project)
	if err != nil {
		return err
	}
	f.report(g, guesses)
	f.project = f.project.With(words...)
	f.writeGuesses(g)
	f.Progress(1)
	if f.folder == nil {
		return nil
	}
	return cmp.Or(f.folder.SaveModel(m), f.folder.Save(f.project))
}

// report lists the guesses and the suspects, while the project still has the guesses of the run before.
func (f *filling) report(g *guess.Guesser, guesses []guess.Guess) {
	p, filled, tags := f.project, &f.filled, f.project.Tags()
	spots := map[lexicon.Place]importer.Spot{}
	for _, spot := range slices.Backward(f.spots) {
		spots[spot.Place] = spot
	}
	placeOf := func(in lexicon.Place) Place {
		spot, found := spots[in]
		if !found {
			spot = importer.Spot{SheetRow: -1, SheetColumn: -1}
		}
		return Place{Row: spot.SheetRow, Column: spot.SheetColumn, Line: spot.Line, Lemma: p.Word(in.Word).Lemma, Tags: tags[in.Column], in: in}
	}
	trust := g.Model.Evidence.Trust
	filled.Accuracy = 100 * float64(trust.Right) / float64(max(trust.Tested, 1))
	confidence := 0.0
	for _, found := range guesses {
		next := publicGuess(placeOf(found.Place), found)
		if was := p.Word(found.Word).Cell(found.Column).Text; was != next.Form {
			next.Was = was
		}
		filled.Guesses = append(filled.Guesses, next)
		confidence += next.Confidence
		filled.Accuracy = 100 * confidence / float64(len(filled.Guesses))
	}
	words := slices.Collect(p.Present())
	for _, typo := range g.Typos(p, words) {
		filled.Suspects = append(filled.Suspects, Suspect{placeOf(typo.Place), p.Word(typo.Word).Cell(typo.Column).Forms()[0], typo.Expected})
	}
	for _, word := range words {
		for cell := range word.Typed() {
			filled.Attested += len(cell.Forms())
		}
	}
}

// writeGuesses fills the gaps of the source's sheet. One that has been answered in the workbench gets that answer.
func (f *filling) writeGuesses(g *guess.Guesser) {
	s := f.source.Sheet
	if s == nil {
		s = export.Sheet(f.project)
	}
	guesses := map[lexicon.Place]Guess{}
	for _, next := range f.filled.Guesses {
		guesses[next.in] = next
	}
	tags := f.project.Tags()
	var unknown, nameless, homeless fault.Tally
	for _, spot := range f.spots {
		word := f.project.Word(spot.Word)
		found, isGuessed := guesses[spot.Place]
		switch {
		case !spot.IsGap || word == nil || tags[spot.Column] == "":
		case isGuessed && f.Accept > 0 && dataset.Reaches(found.Confidence, f.Accept):
			s.Set(spot.SheetRow, spot.SheetColumn, sheet.Inert(found.Form), found.Confidence)
		case isGuessed:
			s.Set(spot.SheetRow, spot.SheetColumn, dataset.Mark(found.Form, found.Confidence, found.Was != ""), found.Confidence)
		case word.Cell(spot.Column).Typed() != "":
			s.SetPlain(spot.SheetRow, spot.SheetColumn, word.Cell(spot.Column).Text)
		case !g.Knows(tags[spot.Column]):
			unknown.Add(spot.Line, tags[spot.Column])
		case word.Name() == "":
			nameless.Add(spot.Line)
		case !lexicon.IsPartOfSpeech(f.project.Paradigms().Name(word)):
			homeless.Add(spot.Line)
		}
	}
	notifier(f.Note).tell(slices.Concat(
		unknown.Notes(fault.Unknown, s.Name, "%d gaps were left, since no attested form has all their tags"),
		nameless.Notes(fault.Unknown, s.Name, "%d gaps were left, since their words have no lemma or form to guess from"),
		homeless.Notes(fault.Unknown, s.Name, "%d gaps were left, since nothing shows their words' part of speech; give it in a column headed pos"),
	)...)
	f.filled.sheet = s
	f.filled.Cells = s.Cells()
}
