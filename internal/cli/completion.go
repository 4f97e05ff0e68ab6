package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// completionCommand is a function because it lists the commands, itself among them.
func completionCommand() command {
	return command{
		name:     "completion",
		summary:  "Print a script with which bash completes commands and flags",
		examples: "flexion completion > ~/.local/share/bash-completion/completions/flexion",
		setUp:    func(*pflag.FlagSet) action { return completion },
	}
}

const completionScript = `_flexion() {
  local words word=${COMP_WORDS[COMP_CWORD]}
  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
    ' ') words='%s' ;;
    'data ') words='%s' ;;
%s  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _flexion flexion
`

func completion(_ context.Context, s Streams, args []string) error {
	if len(args) > 0 && !slices.Equal(args, []string{"bash"}) {
		return usagef("completion is for bash, which zsh runs after bashcompinit")
	}
	var first, second []string
	var cases strings.Builder
	for _, c := range commands() {
		head, tail, _ := strings.Cut(c.name, " ")
		first, second = append(first, head), append(second, strings.Fields(tail)...)
		flags, names := pflag.NewFlagSet(c.name, pflag.ContinueOnError), "--help"
		c.setUp(flags)
		flags.VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				names += " --" + f.Name
			}
		})
		fmt.Fprintf(&cases, "    '%s '*) [[ $word == -* ]] && words='%s' ;;\n", c.name, names)
	}
	_, err := fmt.Fprintf(s.Out, completionScript, strings.Join(slices.Compact(first), " "), strings.Join(second, " "), &cases)
	return err
}
