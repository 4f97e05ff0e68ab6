package flexion

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/sheet"
)

// Stream is a list of rows to answer, of any length, and where its rows go with their answers.
//
// Rows keep their order, their layout and their other columns. Whenever the input pauses, all that
// has come is answered, so another program can ask one row at a time. A row that cannot be read gets
// a note and no answer; the others are answered, and then there is an error.
type Stream struct {
	In   io.Reader
	Out  io.Writer
	Name string // of the input, for messages. If it ends in .xlsx, the input is a workbook.
	Read ReadOptions
	Note func(Note) // may be nil
}

// PredictStream writes each row with its predicted form. With NBest it writes a row for each
// candidate, with its rank and its probability.
func (m *Model) PredictStream(ctx context.Context, stream Stream, options PredictOptions) error {
	return m.whileOpen(func() error {
		return m.stream(ctx, stream, predictor{m.inner, model.Options(options)})
	})
}

// ScoreStream writes each row with the natural log of its form's probability.
func (m *Model) ScoreStream(ctx context.Context, stream Stream, options ScoreOptions) error {
	return m.whileOpen(func() error {
		return m.stream(ctx, stream, scorer{m.inner, options.internal()})
	})
}

// WriteParadigm writes what [Model.Paradigm] returns, as PredictStream would.
func (m *Model) WriteParadigm(ctx context.Context, out io.Writer, word Row, options PredictOptions, note func(Note)) error {
	return m.whileOpen(func() error {
		rows, err := m.paradigmRows(word)
		if err != nil {
			return err
		}
		job := predictor{m.inner, model.Options(options)}
		format := dataset.Format{Layout: m.layout().Bare(), Style: sheet.Plain}
		s := streamer{language: m.language, job: job, writer: dataset.NewWriter(out, format, job.columns()...)}
		for _, row := range rows {
			s.pending = append(s.pending, pendingRow{Row: format.Layout.WithCells(row.internal())})
		}
		err = s.flush(ctx)
		notifier(note).tell(s.unknown.Notes("")...)
		return err
	})
}

// A job answers a stream's rows.
type job interface {
	// columns names those that it adds.
	columns() []string
	// check refuses a row that it cannot answer.
	check(row dataset.Row, layout dataset.Layout) error
	answer(ctx context.Context, rows []dataset.Row) ([]answer, error)
	// blank is the answer to a row that could not be read.
	blank() answer
}

// answer holds the lines to write for a row.
type answer struct {
	lines []answerLine
	model.Unknowns
}

type answerLine struct {
	form  *string // nil to leave the row's own
	extra []string
}

type pendingRow struct {
	dataset.Row
	bad bool
}

type streamer struct {
	language string
	job      job
	writer   *dataset.Writer
	pending  []pendingRow
	unknown  model.UnknownsTally
}

// chunkRows are read, sorted by length and answered at a time, which bounds memory.
const chunkRows = 8192

func (m *Model) stream(ctx context.Context, stream Stream, j job) error {
	reading, err := stream.Read.internal()
	if err := cmp.Or(err, m.checkLanguage()); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(stream.Name), ".conllu") {
		return fault.Input.At(fault.In(stream.Name), "is a treebank, and only a list can be answered; flexion data split turns it into lists")
	}
	reading.Literal = true // A form that is there is ignored, or scored as it stands.
	hints := dataset.Hints{Options: reading, Model: m.layout(), Query: true, Commas: m.inner.Vocab.Has(",")}
	reader, err := dataset.NewListReader(stream.Name, stream.In, hints)
	if err != nil {
		return err
	}
	defer reader.Close()
	if _, err := j.answer(ctx, nil); err != nil { // Options are refused before anything is written.
		return err
	}
	notify := notifier(stream.Note)
	s := &streamer{language: m.language, job: j, writer: dataset.NewWriter(stream.Out, reader.Format, j.columns()...)}
	defer func() { notify.tell(s.unknown.Notes(stream.Name)...) }()

	const reported = 20
	failed := 0
	for {
		row, err := reader.Read()
		notify.tell(reader.Notes...)
		reader.Notes = nil
		if err == nil {
			err = s.check(row, reader.Layout, stream.Name)
		}
		_, bad := errors.AsType[dataset.BadRow](err)
		if bad && failed < reported {
			_, place := fault.Describe(err)
			notify.tell(fault.Reading.At(place, "%v", fault.Cause(err)))
		}
		if bad {
			failed++
		}
		if err == nil || bad {
			s.pending = append(s.pending, pendingRow{row, bad})
		} else if err != dataset.ErrPaused {
			return s.finish(ctx, err, failed)
		}
		if len(s.pending) < chunkRows && reader.Ready() {
			continue
		}
		if err := s.flush(ctx); err != nil {
			return err
		}
	}
}

func (s *streamer) check(row dataset.Row, layout dataset.Layout, name string) error {
	if err := s.job.check(row, layout); err != nil {
		return dataset.BadRow{Err: fault.Input.At(fault.At(name, row.Line), "%w", err)}
	}
	return nil
}

// finish answers what is left, once the input has ended for some cause.
func (s *streamer) finish(ctx context.Context, cause error, failed int) error {
	err := s.flush(ctx)
	switch {
	case err != nil:
		return err
	case cause != io.EOF:
		return cause
	case failed > 0:
		return fault.Input.Errorf("%d of the rows could not be read, and were written with no answer", failed)
	}
	return nil
}

// flush answers and writes the pending rows.
func (s *streamer) flush(ctx context.Context) error {
	var sound []dataset.Row
	for _, row := range s.pending {
		if !row.bad {
			row.Language = s.language
			sound = append(sound, row.Row)
		}
	}
	answers, err := s.job.answer(ctx, sound)
	if err != nil {
		return err
	}
	for _, row := range s.pending {
		if row.bad {
			s.write(row.Row, s.job.blank())
			continue
		}
		s.write(row.Row, answers[0])
		answers = answers[1:]
	}
	s.pending = s.pending[:0]
	return s.writer.Flush()
}

func (s *streamer) write(row dataset.Row, a answer) {
	s.unknown.Add(row.Line, a.Unknowns)
	for _, line := range a.lines {
		if line.form == nil {
			s.writer.Write(slices.Concat(row.Cells, line.extra))
		} else {
			s.writer.WriteAnswer(row, *line.form, line.extra...)
		}
	}
}
