package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/torch"
)

var setupCommand = command{
	name:    "setup",
	summary: "Install libtorch, and build the shim that loads it",
	usage:   "[--cpu | --cuda] [--libtorch DIR]",
	examples: `flexion setup
FLEXION_RUNTIME=/scratch/flexion flexion setup --cuda`,
	setUp: setUpSetup,
}

func setUpSetup(flags *pflag.FlagSet) action {
	cpu := flags.Bool("cpu", false, "the build for CPUs (default: the one installed, else CUDA if there is a card)")
	cuda := flags.Bool("cuda", false, "the build for CUDA")
	given := flags.String("libtorch", "", "use an unpacked libtorch or a PyTorch install, in place of a download")

	return func(ctx context.Context, s Streams, args []string) error {
		if len(args) > 0 || *cpu && *cuda {
			return usagef("give --cpu or --cuda, not both, and no other argument")
		}
		var options []string
		for option, wanted := range map[string]bool{"--cpu": *cpu, "--cuda": *cuda, "--libtorch=" + *given: *given != ""} {
			if wanted {
				options = append(options, option)
			}
		}
		ctx, stop := untilSignal(ctx)
		defer stop()
		if err := torch.Install(ctx, s.Err, options...); err != nil {
			return err
		}
		return doctor(ctx, s, nil)
	}
}
