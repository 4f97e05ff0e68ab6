package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

var inspectCommand = command{
	name:    "inspect",
	summary: "Write a model's embeddings, states, attention and probabilities for some rows",
	usage:   "--model DIR [FILE] --out FILE [flags]",
	examples: `flexion inspect --model runs/fin fin.dev --out insides.json
printf 'kitap\tN;SG;ACC\n' | flexion inspect --model runs/example --out kitap.svg`,
	setUp: setUpInspect,
}

func setUpInspect(flags *pflag.FlagSet) action {
	source := modelFlags(flags)
	out := flags.String("out", "", "file for the labelled arrays, as JSON; one that ends in .svg gets a picture of a single row")
	overwrite := flags.Bool("overwrite", false, "replace the file at --out")

	return func(ctx context.Context, s Streams, args []string) error {
		switch {
		case *out == "":
			return usagef("give --out FILE")
		case anyChanged(flags, "batch-size", "threads"):
			return usagef("inspect takes one row at a time, and so no --batch-size or --threads")
		case files.Exists(*out) && (!*overwrite || len(args) > 0 && files.Same(args[0], *out)):
			return fault.Occupied.At(fault.In(*out), "exists; choose another --out, or replace a file that is not the input with --overwrite")
		}
		return source.with(s, args, func(model *flexion.Model, stream flexion.Stream) error {
			return files.Write(*out, func(w io.Writer) error {
				stream.Out = w
				return model.InspectStream(ctx, stream, strings.EqualFold(filepath.Ext(*out), ".svg"))
			})
		})
	}
}
