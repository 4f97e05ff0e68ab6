package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/project"
	"github.com/flexion/flexion/internal/server"
	"github.com/flexion/flexion/internal/workbench"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

var serveCommand = command{
	name:    "serve",
	summary: "Fill a table in the browser, and answer programs over HTTP",
	usage:   "[TABLE] [--model DIR] [flags]",
	examples: `flexion serve
flexion serve verbs.xlsx
flexion serve --model runs/fin --port 0`,
	setUp: setUpServe,
}

// tokenVariable is no flag, since other users of a machine can read those.
const tokenVariable = "FLEXION_TOKEN"

type serveFlags struct {
	model, host, device string
	port                int
	apiAlone, untilEOF  bool
	read                flexion.ReadOptions
	texts               []string
}

func setUpServe(flags *pflag.FlagSet) action {
	var f serveFlags
	flags.StringVar(&f.model, "model", "", "a model to serve, or the folder that keeps a table's words and edits (default: one beside TABLE)")
	flags.IntVar(&f.port, "port", 8642, "the port; 0 takes a free one")
	flags.StringVar(&f.host, "host", "127.0.0.1", "the address to listen on; beyond loopback, requests need a token, which "+tokenVariable+" can set")
	flags.BoolVar(&f.apiAlone, "api", false, "serve --model as it is, with no workbench, and write nothing")
	flags.StringVar(&f.device, "device", "", "for a model that is served alone: auto, cpu, cuda or cuda:N (default: the architecture's)")
	flags.BoolVar(&f.untilEOF, "until-eof", false, "stop when standard input ends, as it does when a parent program dies")
	textFlag(flags, &f.texts)
	readFlags(flags, &f.read)

	return func(ctx context.Context, s Streams, args []string) error {
		f.apiAlone = f.apiAlone || len(args) == 0 && f.model != "" && !flexion.HoldsWords(f.model)
		switch {
		case len(args) > 1:
			return usagef("give one TABLE, not %d", len(args))
		case f.port < 0 || f.port > 65535:
			return usagef("--port must be from 0 to 65535")
		case f.apiAlone && (f.model == "" || len(args) > 0):
			return usagef("--api takes --model, and no TABLE")
		case f.texts != nil && (f.apiAlone || len(args) == 0 && f.model == ""):
			return usagef("--text needs a TABLE, or a project as --model")
		case !f.apiAlone && f.device != "":
			return usagef("--device applies only to a model that is served alone")
		case len(args) == 0 && anyChanged(flags, "columns", "sheet", "literal", "skip-bad", "skip", "forms", "role"):
			return usagef("--columns, --sheet and the like need a TABLE")
		}
		return f.serve(ctx, s, args)
	}
}

func (f serveFlags) serve(ctx context.Context, s Streams, args []string) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	listener, err := net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(f.port)))
	if err != nil {
		return fmt.Errorf("%w; choose another --port or --host", err)
	}
	defer func() { _ = listener.Close() }()
	options, err := f.options(s, args)
	if err != nil {
		return err
	}
	if options.Model != nil {
		defer options.Model.Close()
	}
	options.Token = os.Getenv(tokenVariable)
	address := listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() && options.Token == "" {
		options.Token = rand.Text()
	}
	served := server.New(options)
	defer served.Close()

	fmt.Fprintln(s.Out, pageAddress(address, options.Token))
	s.say("Open that address in a browser. Ctrl-C stops the server.")
	if !address.IP.IsLoopback() {
		s.say("Anyone who has the address can read and change what is served. The connection is not encrypted.")
	}
	if f.untilEOF {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		go func() {
			_, _ = io.Copy(io.Discard, s.In)
			cancel()
		}()
	}
	return served.Serve(ctx, listener)
}

// pageAddress has the token in its fragment, which a browser sends nowhere.
func pageAddress(address *net.TCPAddr, token string) string {
	host := address.IP.String()
	if name, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		host = name
	}
	page := "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
	if token == "" {
		return page
	}
	return page + "/#token=" + url.QueryEscape(token)
}

func (f serveFlags) options(s Streams, args []string) (o server.Options, err error) {
	o.Folder = f.model
	given, err := texts.Load(f.texts...)
	switch {
	case err != nil:
	case f.apiAlone:
		o.ModelPath = f.model
		o.Model, err = flexion.Load(f.model, f.device)
	case len(args) == 1:
		return f.tableOptions(s, args[0], given)
	case f.model != "":
		o.Home = filepath.Dir(filepath.Clean(f.model))
		o.Workbench, err = workbench.Open(workbench.Options{Dir: f.model, Texts: given})
	}
	return o, err
}

// tableOptions carries on with a table that is as it was, and lets the page show a new or a changed one first.
func (f serveFlags) tableOptions(s Streams, path string, given []texts.File) (o server.Options, err error) {
	o.Home = filepath.Dir(filepath.Clean(path))
	request := project.Request{File: importer.File{Name: path}, Options: lexicon.ReadOptions(f.read), Dir: f.model, Texts: given}
	if f.model == "" {
		request.Home = o.Home
	}
	in, err := project.Take(request)
	if kind, _ := fault.Describe(err); kind == fault.Input && importer.Glance(request.File, request.Options) != nil {
		s.say("%s\nThe page shows its columns, so that you can say what they hold.", fault.Word(err, asFlag))
		o.Table = &request
		return o, nil
	} else if err != nil {
		return o, err
	}
	defer in.Close()
	merges, err := in.Preview()
	if err != nil {
		return o, err
	}
	s.say("Edits are kept in %s, and %s is never changed.", in.Dir, path)
	if slices.ContainsFunc(merges, func(m lexicon.Merge) bool { return m.IsNew }) {
		o.Table = &request
		_, err := texts.Read(given...)
		return o, err
	}
	o.Folder = in.Dir
	o.Workbench, err = workbench.Open(workbench.Options{Dir: in.Dir, Intake: in, Texts: given})
	return o, err
}
