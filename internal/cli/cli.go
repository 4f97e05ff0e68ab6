// Package cli is the command line: flags in and tables out, one file a command.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
)

// action does a command's work, given the arguments that are not flags.
type action func(ctx context.Context, s Streams, args []string) error

type command struct {
	name, summary, usage, examples string
	// setUp declares the flags and returns the action that reads them.
	setUp func(flags *pflag.FlagSet) action
}

var (
	commands = []command{
		trainCommand, predictCommand, scoreCommand, inspectCommand, evaluateCommand, fillCommand, serveCommand, analyzeCommand, annotateCommand,
		describeCommand, exportCommand, g2pCommand, experimentCommand, reportCommand, compareCommand, setupCommand, doctorCommand,
	}
	dataCommands = []command{checkCommand, fetchCommand, sampleCommand, splitCommand, reinflectCommand, wordsCommand}
)

func init() { cobra.EnableCommandSorting = false }

func newRoot(s Streams) *cobra.Command {
	root := newGroup("flexion", "", s, commands)
	root.Long = "Flexion learns morphological inflection (cry + V;PST → cried) from little data.\n\nStart with: flexion train --example"
	root.Version = flexion.Version()
	root.SetVersionTemplate("flexion {{.Version}}\n")
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usagef("%w", err) })
	root.SetOut(s.Out)
	root.SetErr(s.Err)
	root.AddCommand(newGroup("data", "Check, fetch, sample and split data", s, dataCommands))
	root.AddCommand(completionCommand(root).build(s))
	offerValues(root)
	return root
}

// newGroup returns a command that does nothing but hold others.
func newGroup(name, summary string, s Streams, members []command) *cobra.Command {
	group := &cobra.Command{Use: name, Short: summary, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	group.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			fmt.Fprint(s.Err, group.UsageString())
			return usagef("name a command")
		}
		if near := group.SuggestionsFor(args[0]); len(near) > 0 {
			return usagef("unknown command %q; did you mean %s?", args[0], near[0])
		}
		return usagef("unknown command %q", args[0])
	}
	for _, c := range members {
		group.AddCommand(c.build(s))
	}
	return group
}

func (c command) build(s Streams) *cobra.Command {
	built := &cobra.Command{
		Use:                   strings.TrimSpace(c.name + " " + c.usage),
		Short:                 c.summary,
		Example:               "  " + strings.ReplaceAll(c.examples, "\n", "\n  "),
		DisableFlagsInUseLine: true,
	}
	built.Flags().SortFlags = false
	act := c.setUp(built.Flags())
	built.Flags().VisitAll(refuseRepeats)
	built.RunE = func(_ *cobra.Command, args []string) error { return act(built.Context(), s, args) }
	return built
}

// usagef reports a mistake in the command line, rather than in a file or the machine.
func usagef(format string, args ...any) error { return fault.Setting.Errorf(format, args...) }

func asFlag(option string) string { return "--" + option }

// untilSignal ends the context at Ctrl-C or SIGTERM, so that work can be saved. A second Ctrl-C ends
// the process. A second SIGTERM does not, since Slurm and an experiment may each send one.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	forget := context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })
	return ctx, func() {
		forget()
		stop()
	}
}

// Main runs a command line and exits.
func Main(args []string) {
	// Not every cluster binds a job to the cores that it was given.
	if cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); cores > 0 {
		runtime.GOMAXPROCS(min(cores, runtime.GOMAXPROCS(0)))
	}
	// Tensors live outside Go's heap, which is so small that it would be collected hundreds of times
	// a second. This is never touched, so it takes no memory itself.
	ballast := make([]byte, 24<<20)
	status := Run(context.Background(), Streams{os.Stdin, os.Stdout, os.Stderr}, args)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2 wrong usage.
func Run(ctx context.Context, s Streams, args []string) int {
	out := &watchedWriter{Writer: s.Out}
	s.Out = out
	root := newRoot(s)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read the process's own.
	ran, err := root.ExecuteContextC(ctx)
	if out.err != nil {
		err = fmt.Errorf("standard output: %w", files.Cause(out.err))
	}
	if err == nil {
		return 0
	}
	message := fault.Word(err, asFlag)
	if kind, _ := fault.Describe(err); kind == fault.Setting {
		fmt.Fprintf(s.Err, "flexion: %s (see %s --help)\n", message, ran.CommandPath())
		return 2
	}
	fmt.Fprintf(s.Err, "flexion: %s\n", message)
	return 1
}
