package flexion

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/pipeline/describe"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// DescribeOptions shape a description.
type DescribeOptions struct {
	Format       string // text, the default; html; or json
	AttestedOnly bool   // Leave out all guesses.
	// Progress, if set, is called with the share that is done of any guessing.
	Progress func(share float64)
}

// Describe writes how each part of speech inflects: its classes, alternations and exceptions, and which cells predict which.
func (l *Lexicon) Describe(ctx context.Context, w io.Writer, options DescribeOptions) error {
	format := cmp.Or(options.Format, describe.Formats[0])
	if !slices.Contains(describe.Formats, format) {
		return public(fault.Setting.Errorf("%v must be one of %s", fault.Option("format"), strings.Join(describe.Formats, ", ")))
	}
	p := l.inner.Project()
	if options.AttestedOnly {
		var words []*lexicon.Word
		for word := range p.Present() {
			words = append(words, word.Without(func(lexicon.Cell) bool { return true }))
		}
		p = p.With(words...)
	} else if err := l.inner.GuessAll(ctx, options.Progress); err != nil {
		return public(err)
	} else {
		p = l.inner.Project()
	}
	imprint, err := project.ReadImprint(l.dir)
	if err != nil {
		return public(err)
	}
	return public(describe.Of(p, imprint.TitleOf(p)).Write(w, format))
}
