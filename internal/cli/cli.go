// Package cli is the command line: flags and output, one file a command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
	"github.com/spf13/pflag"

	"github.com/flexion/flexion/internal/train"
	"github.com/flexion/flexion/pipeline/data"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

func (s Streams) note(messages ...string) {
	for _, message := range messages {
		fmt.Fprintln(s.Err, message)
	}
}

// open opens the file that args name, or else standard input.
func (s Streams) open(args []string) (name string, input io.ReadCloser, err error) {
	if len(args) == 0 || args[0] == "-" {
		return "standard input", io.NopCloser(s.In), nil
	}
	input, err = data.Open(args[0])
	return args[0], input, err
}

// action does a command's work, given the arguments that are not flags.
type action func(ctx context.Context, s Streams, args []string) error

type command struct {
	name, summary, usage, examples string
	// setUp declares the flags and returns the action that reads them.
	setUp func(flags *pflag.FlagSet) action
}

func commands() []command {
	return []command{
		trainCommand, predictCommand, evaluateCommand, fillCommand, g2pCommand, checkCommand, fetchCommand, sampleCommand, splitCommand, reinflectCommand, wordsCommand,
		experimentCommand, reportCommand, compareCommand, setupCommand, doctorCommand, completionCommand(),
	}
}

// usageError is a mistake in the command line, rather than in a file or the machine.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// untilSignal ends the context at Ctrl-C or SIGTERM, so that work can be saved.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// Main runs a command line and exits.
func Main(args []string) {
	// Not every cluster binds a job to the cores that it was given.
	if cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); cores > 0 {
		runtime.GOMAXPROCS(min(cores, runtime.GOMAXPROCS(0)))
	}
	os.Exit(Run(context.Background(), Streams{os.Stdin, os.Stdout, os.Stderr}, args))
}

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2 wrong usage.
func Run(ctx context.Context, s Streams, args []string) int {
	if len(args) == 0 {
		overview(s.Err)
		return 2
	}
	if args[0] == "help" && len(args) > 1 {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	if args[0] == "data" { // The names of these commands have two words.
		if len(args) == 1 {
			overview(s.Err)
			return 2
		}
		args = slices.Concat([]string{"data " + args[1]}, args[2:])
	}
	switch args[0] {
	case "data -h", "data --help", "help", "-h", "--help":
		overview(s.Out)
		return 0
	case "--version":
		fmt.Fprintln(s.Out, "flexion", train.Version())
		return 0
	}
	at := slices.IndexFunc(commands(), func(c command) bool { return c.name == args[0] })
	if at < 0 {
		fmt.Fprintf(s.Err, "flexion: unknown command %q (see flexion --help)\n", args[0])
		return 2
	}
	err := commands()[at].run(ctx, s, args[1:])
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		fmt.Fprintf(s.Err, "flexion: %v (see flexion %s --help)\n", err, args[0])
		return 2
	} else if err != nil {
		fmt.Fprintf(s.Err, "flexion: %v\n", err)
		return 1
	}
	return 0
}

func (c command) run(ctx context.Context, s Streams, args []string) error {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	act := c.setUp(flags)
	help := flags.BoolP("help", "h", false, "show this help")
	if err := flags.Parse(args); err != nil {
		return usageError{err}
	}
	if *help {
		fmt.Fprintf(s.Out, "%s.\n\nUsage:\n  flexion %s %s\n\nExamples:\n  %s\n\nFlags:\n%s",
			c.summary, c.name, c.usage, strings.ReplaceAll(c.examples, "\n", "\n  "), flags.FlagUsagesWrapped(100))
		return nil
	}
	return act(ctx, s, flags.Args())
}

func overview(w io.Writer) {
	fmt.Fprint(w, "Flexion learns morphological inflection (cry + V;PST → cried) from little data.\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-16s%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nStart with: flexion train --example\nEach command has --help.\n")
}

// printTable draws rows under a header, if there is one.
func printTable(w io.Writer, header []string, rows [][]string) error {
	table := tablewriter.NewTable(w, tablewriter.WithHeaderAutoFormat(tw.Off))
	if header != nil {
		table.Header(header)
	}
	if err := table.Bulk(rows); err != nil {
		return err
	}
	return table.Render()
}
