package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
)

// single is the value of a flag that holds one. A second, different one would drop the first.
type single struct {
	pflag.Value
	first *string
}

var leadingZeros = regexp.MustCompile(`^0+(\d)`)

func (v *single) Set(text string) error {
	if v.first != nil && *v.first != text {
		return fmt.Errorf("it was given already, as %q, and takes one value", *v.first)
	}
	v.first = &text
	if strings.Contains(v.Type(), "int") { // pflag would read 010 as eight.
		return v.Value.Set(leadingZeros.ReplaceAllString(text, "$1"))
	}
	return v.Value.Set(text)
}

func refuseRepeats(flag *pflag.Flag) {
	switch flag.Value.(type) {
	case pflag.SliceValue, pairs, *roles:
	default:
		flag.Value = &single{Value: flag.Value}
	}
}

// pairs is the value of a flag that takes NAME=VALUE,… any number of times.
type pairs map[string]string

func (p pairs) Type() string { return "name=value" }

func (p pairs) String() string { return "" }

func (p pairs) Set(text string) error {
	items := []string{text}
	if strings.Count(text, "=") > 1 { // One value alone may hold commas.
		items = strings.Split(text, ",")
	}
	for _, item := range items {
		name, value, paired := strings.Cut(item, "=")
		if !paired {
			return fmt.Errorf("%s is not of the form name=value", item)
		}
		if first, given := p[name]; given && first != value {
			return fmt.Errorf("%s was given already, as %q", name, first)
		}
		p[name] = value
	}
	return nil
}

// roles is pairs for a map that stays nil until it has one.
type roles struct{ given *map[string]string }

func (r *roles) Type() string { return "name=role" }

func (r *roles) String() string { return "" }

func (r *roles) Set(text string) error {
	if *r.given == nil {
		*r.given = map[string]string{}
	}
	return pairs(*r.given).Set(strings.TrimPrefix(text, `\`)) // A marker may be given with its backslash.
}

// listFlags declares the flags that say how to find a list's rows.
func listFlags(flags *pflag.FlagSet, o *flexion.ReadOptions) {
	flags.Func("columns", "a list's columns by their `names`, as lemma,tags,form, where the file does not show them", func(text string) error {
		o.Columns = text
		_, err := dataset.ParseLayout(text)
		return err
	})
	flags.StringVar(&o.Sheet, "sheet", "", "the sheet of a workbook (default: the first visible one that holds a table)")
}

// readFlags declares those, and the flags that say what cells mean.
func readFlags(flags *pflag.FlagSet, o *flexion.ReadOptions) {
	listFlags(flags, o)
	flags.BoolVar(&o.Literal, "literal", false, "take each cell for one form, even with a slash, a comma, brackets or a dash in it")
	flags.BoolVar(&o.SkipBad, "skip-bad", false, "leave out the rows that cannot be read, and list them")
	flags.StringSliceVar(&o.Skip, "skip", nil, "headings of a paradigm table's columns that hold no forms")
	flags.StringSliceVar(&o.Forms, "forms", nil, "headings of a paradigm table's columns that do hold forms")
	flags.Var(&roles{&o.Roles}, "role", "what a column or a dictionary's field holds, as English=gloss; it can be repeated")
}

// datasetOptions converts the options for the commands that work on tables without a model.
func datasetOptions(o flexion.ReadOptions) dataset.Options {
	options, _ := importer.Options(lexicon.ReadOptions(o)) // The flags have checked them.
	return options
}

func seedFlag(flags *pflag.FlagSet) *uint64 {
	return flags.Uint64("seed", dataset.DefaultSeed, "random seed")
}

// tableFlags returns a function that reads the one table that a command is given.
func tableFlags(flags *pflag.FlagSet) func(Streams, []string) (*dataset.Table, error) {
	var options flexion.ReadOptions
	readFlags(flags, &options)
	return func(s Streams, args []string) (*dataset.Table, error) {
		if len(args) != 1 {
			return nil, usagef("give one FILE")
		}
		table, err := dataset.ReadFile(args[0], dataset.Hints{Options: datasetOptions(options)})
		if err == nil {
			s.notes(table.AllNotes())
		}
		return table, err
	}
}

func anyChanged(flags *pflag.FlagSet, names ...string) bool {
	return slices.ContainsFunc(names, flags.Changed)
}

// choiceFlag declares a flag that takes one of some words, of which the first is the default.
func choiceFlag(flags *pflag.FlagSet, name, help string, choices ...string) *string {
	value := &choice{choices[0], choices}
	flags.Var(value, name, help)
	_ = flags.SetAnnotation(name, valuesKey, choices)
	return &value.text
}

type choice struct {
	text    string
	allowed []string
}

func (c *choice) Type() string { return "string" }

func (c *choice) String() string { return c.text }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.text = text
	return nil
}
