package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/describe"
	"github.com/flexion/flexion/pipeline/export"
)

var analyzeCommand = command{
	name:    "analyze",
	summary: "Give each word's readings as a lemma and tags",
	usage:   "--model DIR [FILE] [flags]",
	examples: `flexion analyze --model verbs-model words.txt
echo hablé | flexion analyze --model verbs-model --guess --nbest 3`,
	setUp: setUpAnalyze,
}

func wordsFlag(flags *pflag.FlagSet) *string {
	return flags.String("model", "", "a folder that fill --save or serve keeps, or a model trained with --evidence")
}

func languageTagFlag(flags *pflag.FlagSet, tag *string) {
	flags.StringVar(tag, "language", "", "the words' language as a BCP 47 `tag`, such as tr, for letter case, Paralex, LIFT and LibreOffice")
}

func setUpAnalyze(flags *pflag.FlagSet) action {
	path := wordsFlag(flags)
	var options flexion.AnalyzeOptions
	flags.BoolVar(&options.Guess, "guess", false, "also guess the readings of words that the project lacks")
	flags.IntVar(&options.NBest, "nbest", 0, "with --guess: the most readings of such a word (default 5)")
	languageTagFlag(flags, &options.Language)
	return withStream(path, func(ctx context.Context, s Streams, lexicon *flexion.Lexicon, stream flexion.Stream) error {
		options.Progress = newProgress(s.Err).timed("guessing")
		return lexicon.AnalyzeStreamWith(ctx, stream, options)
	})
}

// withStream opens a project's words, and the file or the standard input.
func withStream(path *string, work func(context.Context, Streams, *flexion.Lexicon, flexion.Stream) error) action {
	return func(ctx context.Context, s Streams, args []string) error {
		if *path == "" || len(args) > 1 {
			return usagef("give --model DIR, and at most one FILE")
		}
		name, input, err := s.open(args)
		if err != nil {
			return err
		}
		defer input.Close()
		lexicon, err := flexion.OpenLexicon(ctx, *path)
		if err != nil {
			return err
		}
		return work(ctx, s, lexicon, flexion.Stream{In: input, Out: s.Out, Name: name, Note: s.note})
	}
}

var annotateCommand = command{
	name:    "annotate",
	summary: "Give each word of a running text its lemma, tags, morphs and gloss",
	usage:   "--model DIR [FILE] [flags]",
	examples: `flexion annotate --model words.flexion story.txt > story.conllu
flexion annotate --model words.flexion story.txt --format interlinear`,
	setUp: setUpAnnotate,
}

func setUpAnnotate(flags *pflag.FlagSet) action {
	path := wordsFlag(flags)
	var options flexion.AnnotateOptions
	format := choiceFlag(flags, "format", "conllu or interlinear", "conllu", "interlinear")
	flags.BoolVar(&options.ListedOnly, "listed-only", false, "guess no reading of a word that the project lacks")
	languageTagFlag(flags, &options.Language)
	return withStream(path, func(ctx context.Context, s Streams, lexicon *flexion.Lexicon, stream flexion.Stream) error {
		options.Format = *format
		options.Progress = newProgress(s.Err).timed("guessing")
		return lexicon.AnnotateStream(ctx, stream, options)
	})
}

var describeCommand = command{
	name:    "describe",
	summary: "Report the inflection classes, stems and principal parts of the saved words",
	usage:   "--model DIR [flags]",
	examples: `flexion describe --model verbs-model
flexion describe --model verbs-model --format html > verbs.html`,
	setUp: setUpDescribe,
}

func setUpDescribe(flags *pflag.FlagSet) action {
	path := wordsFlag(flags)
	format := choiceFlag(flags, "format", strings.Join(describe.Formats, ", "), describe.Formats...)
	attestedOnly := flags.Bool("attested-only", false, "leave out all guesses")
	return func(ctx context.Context, s Streams, args []string) error {
		if *path == "" || len(args) > 0 {
			return usagef("give --model DIR")
		}
		lexicon, err := flexion.OpenLexicon(ctx, *path)
		if err != nil {
			return err
		}
		return lexicon.Describe(ctx, s.Out, flexion.DescribeOptions{Format: *format, AttestedOnly: *attestedOnly, Progress: newProgress(s.Err).timed("guessing")})
	}
}

var exportCommand = command{
	name:    "export",
	summary: "Write the saved words for a dictionary, an analyser or a spelling checker",
	usage:   "--model DIR --format FORMAT --out PATH [flags]",
	examples: `flexion export --model verbs-model --format html --out verbs.html
flexion export --model verbs-model --format hunspell --out es_verbs
flexion export --model verbs-model --format oxt --language es --out verbs.oxt
flexion export --model verbs-model --format unimorph --out verbs.tsv`,
	setUp: setUpExport,
}

func setUpExport(flags *pflag.FlagSet) action {
	path := wordsFlag(flags)
	format := flags.String("format", "", strings.Join(flexion.ExportFormats(), ", "))
	_ = flags.SetAnnotation("format", valuesKey, flexion.ExportFormats())
	out := flags.String("out", "", "the file to write; for paralex a folder, and for hunspell the start of two files' names")
	percent := flags.Float64("min-confidence", 0, "leave out the guesses below this `percent`; 100 leaves out all (default 90, and 100 for unimorph)")
	var options flexion.ExportOptions
	flags.StringSliceVar(&options.Details, "details", nil, "the `names` of the columns, beyond the gloss, that html, lift and paralex may publish")
	flags.StringVar(&options.Title, "title", "", "what readers see as the title; the project keeps it, as it does --credits, --labels and --language")
	flags.StringVar(&options.Credits, "credits", "", "whom the conjugator thanks")
	labels := flags.String("labels", "", "a `file` with rows of a tag and what the conjugator shows for it")
	languageTagFlag(flags, &options.Language)

	return func(ctx context.Context, s Streams, args []string) error {
		options.Format = *format
		options.MinConfidence = *percent / 100
		options.Note = s.note
		options.Progress = newProgress(s.Err).timed("guessing")
		switch {
		case len(args) > 0 || *path == "" || *out == "":
			return usagef("give --model DIR, --format FORMAT and --out PATH")
		case !flags.Changed("min-confidence"):
		case *percent == 0:
			options.MinConfidence = -1
		case !(1 <= *percent && *percent <= 100):
			return usagef("--min-confidence is a percentage, as 95")
		}
		if err := options.Check(); err != nil {
			return err
		}
		if *labels != "" {
			name, file, err := s.open([]string{*labels})
			if err != nil {
				return err
			}
			defer file.Close()
			if options.Labels, err = export.ReadLabels(name, file); err != nil {
				return err
			}
		}
		lexicon, err := flexion.OpenLexicon(ctx, *path)
		if err != nil {
			return err
		}
		return lexicon.Export(*out, options)
	}
}
