package flexion

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
	"github.com/flexion/flexion/pipeline/texts"
)

// filling is a fill under way.
type filling struct {
	FillOptions
	folder  *project.Folder // nil without Save
	project *lexicon.Project
	source  *importer.Imported
	spots   []importer.Spot // of the source, under the project's IDs
	corpus  *texts.Corpus
	filled  Filled
}

// fillIntake keeps checkpoints in a folder, unless that is empty.
func fillIntake(ctx context.Context, in *project.Intake, given []texts.File, o FillOptions, checkpoints string) (*Filled, error) {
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
	if err == nil {
		err = f.readTexts(given)
	}
	if err != nil {
		return nil, err
	}
	o.Progress(0)
	if o.Model != nil && len(f.project.Columns) == 0 {
		return nil, fault.Input.At(fault.In(f.source.File), "has no columns to fill; give it a header of tags, or add its words to the project with %v", fault.Option("save"))
	} else if o.Model != nil {
		return &f.filled, o.Model.whileOpen(func() error {
			_, err := f.round(ctx, o.Model.inner, f.project, o.Progress)
			return err
		})
	}
	if f.folder != nil && f.project.Count(lexicon.Attested) < guess.FewestForms && f.source.Spots == nil {
		notifier(o.Note).tell(fault.Running.At(fault.In(f.Save), "the words are kept; guessing needs some forms, so fill a table or a glossed text into the same folder, or type some in the workbench"))
		f.writeGuesses(nil)
		return &f.filled, nil
	}
	if checkpoints == "" && f.corpus != nil { // A round starts from the file of the model before it.
		if checkpoints, err = os.MkdirTemp("", "flexion"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(checkpoints)
	}
	if err := f.learn(ctx, checkpoints); err != nil {
		return nil, err
	}
	return &f.filled, os.RemoveAll(checkpoints)
}

func (f *filling) readTexts(given []texts.File) (err error) {
	if f.folder != nil {
		f.corpus, err = f.folder.AddTexts(f.project, given...)
	} else if f.source.Original != nil {
		f.corpus, err = texts.Read(append(given, *f.source.Original)...)
	} else {
		f.corpus, err = texts.Read(given...)
	}
	if f.corpus != nil {
		notifier(f.Note).tell(fault.Running.At(fault.Place{}, "%d tokens of text, in %s", f.corpus.Tokens, strings.Join(f.corpus.Names, ", ")))
	}
	return err
}

// learn trains and guesses, and does so again while the texts bear out new guesses.
func (f *filling) learn(ctx context.Context, checkpoints string) error {
	const trainingShare = 0.8 // of a round's work
	training := guess.Training{Trainer: train.Run, Folds: f.Folds, Seed: cmp.Or(f.Seed, 1), LemmasOnly: f.LemmasOnly, Earlier: f.Save, Corpus: f.corpus}
	training.Threads = f.Threads
	progress := f.Progress
	for round, p := 0, f.project; p != nil; round++ {
		thisRound := progress
		if f.corpus != nil && round < guess.MostRounds {
			const roundShare = 0.6 // of the work that is left
			thisRound, progress = part(progress, 0, roundShare), part(progress, roundShare, 1)
		}
		if checkpoints != "" {
			training.Checkpoints = filepath.Join(checkpoints, strconv.Itoa(round))
		}
		training.Progress = part(thisRound, 0, trainingShare)
		m, err := guess.Train(ctx, p, training)
		if err != nil {
			return err
		}
		p, err = f.round(ctx, m, p, part(thisRound, trainingShare, 0.99))
		training.Earlier, training.Rounds = training.Checkpoints, m.Evidence.Rounds
		m.Free()
		if err != nil {
			return err
		}
	}
	return nil
}

// part returns the progress of a step that takes some part of the whole.
func part(whole func(share float64), from, to float64) func(share float64) {
	return func(share float64) { whole(from + share*(to-from)) }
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

// round guesses the gaps. It returns the project to train on next, or else finishes the fill and returns nil.
func (f *filling) round(ctx context.Context, m *model.Model, p *lexicon.Project, progress func(share float64)) (*lexicon.Project, error) {
	g := guess.New(m, p, guess.Options{LemmasOnly: f.LemmasOnly, Borrow: f.Model != nil, Corpus: f.corpus})
	gaps, whole := f.gaps()
	words, guesses, err := g.Answer(ctx, p, gaps, whole, guess.Work{Threads: f.Threads, Progress: progress})
	if err != nil {
		return nil, err
	}
	if p = p.With(words...); f.Model == nil && g.WantsRound(p) {
		return p, nil
	}
	return nil, f.finish(ctx, g, words, guesses)
}

func (f *filling) finish(ctx context.Context, g *guess.Guesser, words []*lexicon.Word, guesses []guess.Guess) (err error) {
	if f.corpus != nil && !g.Others.SuitsTexts() {
		notifier(f.Note).tell(fault.Running.At(fault.Place{}, "the texts are spelt unlike the table's forms, and count for little; are they in its language and script?"))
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
	return cmp.Or(f.folder.SaveModel(g.Model), f.folder.Save(f.project))
}

// report lists the guesses and the suspects, while the project still has the guesses of the run before.
func (f *filling) report(g *guess.Guesser, guesses []guess.Guess) {
	p, filled, tags := f.project, &f.filled, f.project.Tags()
	filled.untested = p.UntestedShapes()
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
			s.Set(spot.SheetRow, spot.SheetColumn, dataset.Mark(found.Form, found.Confidence, found.Seen, found.Was != ""), found.Confidence)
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
