package grid

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/inputs"
	"github.com/flexion/flexion/pipeline/config"
)

// Options change what a grid's file says.
type Options struct {
	Root string // where its paths start, if not where it says
	// Overrides are flags that outrank those of every variant that trains a network.
	Overrides map[string]string
	// Sizes, if given, replace those of the grid and of its variants.
	Sizes []string
	// Filter picks the runs whose files are read. The others are planned, but cannot be run.
	Filter Filter
}

// Load reads a grid for a folder, and checks the runs that the filter picks against their files and the folder.
//
// If the folder's work was done with the defaults of an earlier release, the plan keeps those.
func Load(gridPath string, folder Folder, o Options) (*Plan, error) {
	p := planner{Options: o}
	if err := DecodeYAML(gridPath, &p.file); err != nil {
		return nil, err
	}
	p.file.setDefaults(gridPath)
	var err error
	p.Root, err = filepath.Abs(cmp.Or(o.Root, resolve(filepath.Dir(gridPath), p.file.Data)))
	if err != nil {
		return nil, err
	}
	earlier, _ := folder.Plan() // Saving refuses one that cannot be read.
	if earlier != nil && slices.ContainsFunc(earlier.Runs, folder.hasWork) {
		p.Defaults = earlier.Defaults
	}
	plan, err := p.plan()
	if err != nil {
		return nil, fault.Input.At(fault.In(gridPath), "%w", err)
	}
	chosen, err := plan.Select(o.Filter)
	if err != nil {
		return nil, fault.Setting.Errorf("%w", err)
	}
	if err := plan.identify(chosen.Runs); err != nil {
		return nil, fault.Input.At(fault.In(gridPath), "%w", err)
	}
	for i := range plan.Runs {
		folder.keepBegun(&plan.Runs[i])
	}
	if err := folder.Check(slices.DeleteFunc(slices.Clone(plan.Runs), func(r Run) bool { return r.Identity == nil })...); err != nil {
		return nil, err
	}
	plan.recall(earlier)
	return plan, nil
}

// identify reads the files of some of the runs, and gives those their identities.
func (p *Plan) identify(chosen []Run) error {
	isChosen := map[string]bool{}
	for _, r := range chosen {
		isChosen[r.Name()] = true
	}
	var files reader
	for i := range p.Runs {
		if r := &p.Runs[i]; isChosen[r.Name()] {
			if err := files.identify(r); err != nil {
				return fault.Input.Errorf("variant %s: %w", r.Variant, err)
			}
		}
	}
	return nil
}

// recall gives the runs that were not read the identities that an earlier plan had for them.
func (p *Plan) recall(earlier *Plan) {
	if earlier == nil {
		return
	}
	known := map[string]Run{}
	for _, r := range earlier.Runs {
		known[r.Name()] = r
	}
	for i, r := range p.Runs {
		if old, found := known[r.Name()]; found && r.Identity == nil {
			p.Runs[i] = old
		}
	}
}

// reader spares reading a dataset again for each of its runs, which come one after another.
type reader struct {
	dataset string
	inputs  map[string]*inputs.Inputs // by the files and what else decides how they are read
}

func (c *reader) identify(r *Run) error {
	if r.From != nil {
		if err := c.identify(r.From); err != nil {
			return err
		}
	}
	if c.dataset != r.Dataset || c.inputs == nil {
		*c = reader{r.Dataset, map[string]*inputs.Inputs{}}
	}
	given := r.Flags.Values()
	key := fmt.Sprint(r.Files, given.Lang, given.Aux != "", given.Evidence, given.Patience > 0, given.Fold, given.FrequencyPower > 0)
	if r.From != nil {
		key += r.From.Name()
	}
	if c.inputs[key] == nil {
		in, _, err := r.Read()
		if err != nil {
			return err
		}
		c.inputs[key] = in
	}
	in := c.inputs[key]
	for language, rows := range in.Train.ByLanguage() {
		if r.Size > len(rows) && in.Train.Helpers[language] == 0 {
			return fmt.Errorf("size %d is more than the %d training rows of %s", r.Size, len(rows), r.Dataset)
		}
	}
	r.Flags = config.Merge(in.Base.Settings(), r.Flags)
	cfg, err := config.Resolve(in.Base.Settings(), r.Flags)
	if err == nil {
		r.Identity = in.Identity(cfg)
	}
	return err
}
