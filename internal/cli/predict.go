package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
)

var predictCommand = command{
	name:    "predict",
	summary: "Fill in the forms of rows from a file or standard input",
	usage:   "--model DIR [FILE | --paradigm LEMMA] [flags]",
	examples: `flexion predict --model runs/fin fin.covered.tst > fin.out
printf 'kitap\tN;PL;DAT\n' | flexion predict --model runs/example --nbest 3
flexion predict --model runs/example --paradigm kitap --tags PL`,
	setUp: setUpPredict,
}

func setUpPredict(flags *pflag.FlagSet) action {
	var options flexion.PredictOptions
	var word flexion.Row
	source := modelFlags(flags)
	flags.IntVar(&options.Beam, "beam", 0, "outputs kept while searching; 1 is greedy (default: the model's, or --nbest if larger)")
	flags.IntVar(&options.NBest, "nbest", 0, "write up to this many forms for each row, with rank and probability columns")
	flags.StringVar(&word.Lemma, "paradigm", "", "write this word in each tag bundle that training had")
	flags.StringVar(&word.Tags, "tags", "", "with --paradigm: only the bundles that have these tags, as V;PST")
	flags.StringVar(&word.SourceTags, "source-tags", "", "with --paradigm and a reinflection model: the word's own tags")

	return func(ctx context.Context, s Streams, args []string) error {
		options.BatchSize = source.batchSize
		options.Threads = source.threads
		word.Lemma = strings.TrimSpace(word.Lemma)
		paradigm := flags.Changed("paradigm")
		switch {
		case options.Check() != nil:
			return options.Check()
		case paradigm && (len(args) > 0 || anyChanged(flags, "columns", "sheet")):
			return usagef("--paradigm takes no FILE, no --columns and no --sheet")
		case !paradigm && anyChanged(flags, "tags", "source-tags"):
			return usagef("--tags and --source-tags need --paradigm")
		}
		return source.with(s, args, func(model *flexion.Model, stream flexion.Stream) error {
			if paradigm {
				return model.WriteParadigm(ctx, s.Out, word, options, s.note)
			}
			return model.PredictStream(ctx, stream, options)
		})
	}
}

// modelSource holds the flags of the commands that answer rows with a model.
type modelSource struct {
	path, device, language string
	batchSize, threads     int
	read                   flexion.ReadOptions
}

func modelFlags(flags *pflag.FlagSet) *modelSource {
	m := new(modelSource)
	flags.StringVar(&m.path, "model", "", "a run's folder, or its model.safetensors")
	flags.IntVar(&m.batchSize, "batch-size", 0, "rows worked on together; it changes speed and memory, not answers")
	flags.IntVar(&m.threads, "threads", 0, "CPU threads (default: the cores available)")
	flags.StringVar(&m.device, "device", "", "auto, cpu, cuda or cuda:N (default: the architecture's)")
	flags.StringVar(&m.language, "language", "", "which of its languages, for a model of several")
	listFlags(flags, &m.read)
	return m
}

// with calls f with the model, and the rows of the file that args name or of standard input.
func (m *modelSource) with(s Streams, args []string, f func(*flexion.Model, flexion.Stream) error) error {
	if m.path == "" {
		return usagef("give --model DIR")
	}
	if len(args) > 1 {
		return usagef("give one file, not %d", len(args))
	}
	name, input, err := s.open(args)
	if err != nil {
		return err
	}
	defer input.Close()
	model, err := flexion.Load(m.path, m.device)
	if err != nil {
		return err
	}
	defer model.Close()
	model, err = model.In(m.language)
	if err != nil {
		return err
	}
	return f(model, flexion.Stream{In: input, Out: s.Out, Name: name, Read: m.read, Note: s.note})
}
