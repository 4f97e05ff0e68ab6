package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flexion/flexion/pipeline/grid"
)

// settings returns a sentence for each thing that the figures depend on, beside the data.
func (r *Report) settings() (lines []string) {
	for _, variant := range r.plan.Variants {
		if runs := slices.DeleteFunc(slices.Clone(r.plan.Runs), func(run grid.Run) bool { return run.Variant != variant }); len(runs) > 0 {
			lines = append(lines, variant+": "+describeVariant(runs)+".")
		}
	}
	if len(r.plan.Overrides) > 0 {
		lines = append(lines, "Overridden with --set: "+asFlags(r.plan.Overrides)+".")
	}
	machines := map[string]bool{}
	for k := range r.eachKey {
		if trials := r.trials[k]; trials != nil && trials[0].chosen {
			lines = append(lines, fmt.Sprintf("%s on %s: %s was the best of %d trials on dev.", k.variant, r.place(k), trials[0].name, len(trials)))
		}
		for _, run := range r.runs[k] {
			if result := run.result; result != nil && result.Parameters > 0 {
				machines[fmt.Sprintf("Trained by Flexion %s on %s in %s.", result.Versions["flexion"], strings.Split(result.Device, ":")[0], result.Precision)] = true
			}
		}
	}
	return append(lines, slices.Sorted(maps.Keys(machines))...)
}

// describeVariant gives the flags that all its runs share, and names those that differ.
func describeVariant(runs []grid.Run) string {
	values := map[string]map[string]bool{}
	var seeds []int
	for _, run := range runs {
		flags := run.Flags.Texts()
		for _, repeated := range []string{"seed", "rows", "draw", "fold"} {
			delete(flags, repeated)
		}
		maps.Copy(flags, fileFlags(run.Files))
		for name, value := range flags {
			if values[name] == nil {
				values[name] = map[string]bool{}
			}
			values[name][value] = true
		}
		if run.Seeded() && !slices.Contains(seeds, run.Seed) {
			seeds = append(seeds, run.Seed)
		}
	}
	shown := map[string]string{}
	for name, seen := range values {
		shown[name] = "(varies)"
		if len(seen) == 1 {
			shown[name] = slices.Collect(maps.Keys(seen))[0]
		}
	}
	text := asFlags(shown)
	if len(runs[0].Datasets()) > 1 {
		text += "; one model for " + strings.Join(runs[0].Datasets(), ", ")
	}
	for _, language := range runs[0].Files.Languages {
		if language.Weight > 0 {
			text += fmt.Sprintf("; helped by %s at weight %g", language.Name, language.Weight)
		}
	}
	if runs[0].From != nil {
		text += "; finetuned from " + runs[0].From.Variant
	}
	if seeds != nil {
		text += "; seeds " + strings.ReplaceAll(strings.Trim(fmt.Sprint(seeds), "[]"), " ", ", ")
	}
	return text
}

// fileFlags names files without their folders, which are nobody else's concern.
func fileFlags(f grid.Files) map[string]string {
	flags := map[string]string{}
	for name, path := range map[string]string{"aux-words": f.AuxWords, "text": f.Text, "init": f.Init} {
		if path != "" {
			flags[name] = filepath.Base(path)
		}
	}
	for name, on := range map[string]bool{"literal": f.Literal, "skip-bad": f.SkipBad} {
		if on {
			flags[name] = "true"
		}
	}
	return flags
}

func asFlags(flags map[string]string) string {
	if len(flags) == 0 {
		return "the default settings"
	}
	var words []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		words = append(words, "--"+name+" "+filepath.Base(flags[name]))
	}
	return strings.Join(words, " ")
}
