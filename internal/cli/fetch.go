package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/internal/fetch"
)

var fetchCommand = command{
	name:    "fetch",
	summary: "Download public data from its owners, and print its folder",
	usage:   "NAME[@REVISION]... [flags]",
	examples: `flexion data fetch sigmorphon2023 reinflection conll2017 g2p2021 --cache data
flexion data fetch unimorph:swc
flexion data fetch ud:Finnish-TDT@r2.14`,
	setUp: setUpFetch,
}

func setUpFetch(flags *pflag.FlagSet) action {
	cache := flags.String("cache", "", "folder to keep the data in (default: flexion/data in the user's cache folder)")
	host := flags.String("mirror", fetch.Host, "address that serves OWNER/NAME/archive/REVISION.tar.gz, or else HEAD.tar.gz")

	return func(ctx context.Context, s Streams, args []string) error {
		if len(args) == 0 {
			return usagef("name a dataset: %s", fetch.Names)
		}
		var sources []fetch.Source
		for _, name := range args {
			source, err := fetch.Find(name)
			if err != nil {
				return usagef("%w", err)
			}
			sources = append(sources, source)
		}
		if *cache == "" {
			home, err := os.UserCacheDir()
			if err != nil {
				return fmt.Errorf("%w; give --cache", err)
			}
			*cache = filepath.Join(home, "flexion", "data")
		}
		ctx, stop := untilSignal(ctx)
		defer stop()
		for _, source := range sources {
			dir, credit, err := source.Fetch(ctx, *host, *cache)
			if err != nil {
				return err
			}
			fmt.Fprint(s.Err, credit)
			fmt.Fprintln(s.Out, dir)
		}
		return nil
	}
}
