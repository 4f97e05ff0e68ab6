package cli

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/model"
	"github.com/flexion/flexion/pipeline/data"
)

var predictCommand = command{
	name:    "predict",
	summary: "Fill in the forms of rows from a file or standard input",
	usage:   "--model DIR [FILE] [flags]",
	examples: `flexion predict --model runs/fin fin.covered.tst > fin.out
printf 'kitap\tN;PL;DAT\n' | flexion predict --model runs/example --nbest 3`,
	setUp: setUpPredict,
}

// chunkRows are read, sorted by length and predicted at a time, which bounds memory.
const chunkRows = 8192

func setUpPredict(flags *pflag.FlagSet) action {
	var o flexion.PredictOptions
	path := flags.String("model", "", "a run's folder, or its model.safetensors")
	flags.IntVar(&o.Beam, "beam", 0, "outputs kept while searching; 1 is greedy (default: the model's, or --nbest if larger)")
	flags.IntVar(&o.NBest, "nbest", 0, "write up to this many forms for each row, with rank and probability columns")
	flags.IntVar(&o.BatchSize, "batch-size", 0, "rows decoded together; it changes speed and memory, not answers")
	flags.IntVar(&o.Threads, "threads", 0, "CPU threads (default: the cores available)")
	device := flags.String("device", "", "auto, cpu, cuda or cuda:N (default: the architecture's)")
	columns := flags.String("columns", "", columnsHelp)

	return func(ctx context.Context, s Streams, args []string) error {
		layout, err := data.ParseLayout(*columns)
		switch err = cmp.Or(err, o.Check()); {
		case err != nil:
			return usageError{err}
		case *path == "":
			return usagef("give --model DIR")
		case len(args) > 1:
			return usagef("give one file, not %d", len(args))
		}
		name, input, err := s.open(args)
		if err != nil {
			return err
		}
		defer input.Close()
		m, err := flexion.Load(*path, *device)
		if err != nil {
			return err
		}
		defer m.Close()
		reader, err := data.NewReader(name, input, data.Hints{Columns: layout, Model: m.Layout(), Query: true})
		if err != nil {
			return err
		}
		s.note(reader.Notes...)
		unknown, err := predictStream(ctx, m, reader, s.Out, o)
		s.note(unknown.Notes(name)...)
		return err
	}
}

// predictStream answers all rows up to the end or the first bad one.
func predictStream(ctx context.Context, m *flexion.Model, reader *data.Reader, out io.Writer, o flexion.PredictOptions) (unknown model.Unknowns, err error) {
	var extra []string
	if o.NBest > 0 {
		extra = []string{"rank", "probability"}
	}
	writer := data.NewWriter(out, reader.Format, extra...)
	var readErr error
	for readErr == nil {
		var rows []data.Row
		for len(rows) < chunkRows {
			var row data.Row
			if row, readErr = reader.Read(); readErr != nil {
				break
			}
			rows = append(rows, row)
		}
		predictions, err := m.Predict(ctx, rows, o)
		if err != nil {
			return unknown, err
		}
		unknown.Add(predictions)
		for i, p := range predictions {
			for rank, c := range p.Candidates {
				if o.NBest > 0 {
					extra = []string{strconv.Itoa(rank + 1), strconv.FormatFloat(c.Probability, 'g', 4, 64)}
				}
				writer.Write(rows[i], c.Form, extra...)
			}
		}
		if err := writer.Flush(); err != nil {
			return unknown, err
		}
	}
	if readErr == io.EOF {
		return unknown, nil
	}
	return unknown, readErr
}
