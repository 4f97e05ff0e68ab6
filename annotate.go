package flexion

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/pipeline/annotate"
)

// Token is a word or a sign of a text, with its likeliest reading.
type Token struct {
	Form         string `json:"form"`
	Lemma        string `json:"lemma"`
	PartOfSpeech string `json:"pos"`
	Tags         string `json:"tags"`
	Morphs       string `json:"morphs"` // as dog-s
	Gloss        string `json:"gloss"`  // as dog-PL
	// Status is attested, guessed (a listed word's form), unlisted (the word is a guess too), unknown or sign.
	Status     string  `json:"status"`
	Confidence float64 `json:"confidence"`
	// Before and After are the space around it. Only a text's first token has any before it.
	Before string `json:"before,omitempty"`
	After  string `json:"after"`
}

// AnnotateOptions shape an annotation.
type AnnotateOptions struct {
	// Format is that of [Lexicon.AnnotateStream]: conllu, the default, or interlinear.
	Format     string
	ListedOnly bool // Guess no reading of a word that the project lacks.
	// Language and Progress are as in [AnalyzeOptions].
	Language string
	Progress func(share float64)
}

// Annotate cuts a running text into sentences and tokens, and visits each sentence. It does not look at a word's context.
func (l *Lexicon) Annotate(ctx context.Context, text io.Reader, options AnnotateOptions, visit func(sentence []Token) error) error {
	return public(l.annotate(ctx, "the text", text, options, func(sentence []annotate.Token) error {
		tokens := make([]Token, len(sentence))
		for i, t := range sentence {
			tokens[i] = Token{t.Form, t.Lemma, t.PartOfSpeech, t.Tags, t.Morphs, t.Gloss, t.Status, t.Confidence, t.Before, t.After}
		}
		return visit(tokens)
	}))
}

// AnnotateStream is Annotate from one stream to another.
func (l *Lexicon) AnnotateStream(ctx context.Context, stream Stream, options AnnotateOptions) error {
	write := annotate.WriteCoNLLU
	if options.Format == "interlinear" {
		write = annotate.WriteInterlinear
	} else if options.Format != "conllu" && options.Format != "" {
		return public(fault.Setting.Errorf("%v must be conllu or interlinear", fault.Option("format")))
	}
	out, number := bufio.NewWriterSize(stream.Out, 1<<16), 0
	err := l.annotate(ctx, stream.Name, stream.In, options, func(sentence []annotate.Token) error {
		number++
		write(out, number, sentence)
		_, err := out.Write(nil) // It has kept any failure.
		return err
	})
	return public(cmp.Or(err, out.Flush()))
}

func (l *Lexicon) annotate(ctx context.Context, name string, text io.Reader, o AnnotateOptions, visit func([]annotate.Token) error) error {
	tag, err := parseLanguage(o.Language)
	if err != nil {
		return err
	}
	a, err := l.inner.Annotator(ctx, tag, o.Progress)
	if err != nil {
		return err
	} else if o.ListedOnly {
		a.Unlisted = nil
	}
	return a.Each(name, text, func(sentence []annotate.Token) error { return cmp.Or(ctx.Err(), visit(sentence)) })
}
