package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/flexion/flexion/internal/experiment"
	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/grid"
	"github.com/flexion/flexion/pipeline/report"
)

var experimentCommand = command{
	name:    "experiment",
	summary: "Run a grid of datasets × variants × seeds × sizes, here or on Slurm",
	usage:   "GRID.yaml --out DIR [flags]",
	examples: `flexion experiment examples/tiny.yaml --out runs/tiny
flexion experiment grid.yaml --out runs/grid --datasets 'fin,heb*' --seeds 1 --dry-run
flexion experiment grid.yaml --out runs/grid --slurm --partition gpu --gpus 1 --time 4:00:00`,
	setUp: setUpExperiment,
}

func filterFlags(flags *pflag.FlagSet) *grid.Filter {
	var f grid.Filter
	flags.StringSliceVar(&f.Datasets, "datasets", nil, "only these datasets; * and ? are wildcards")
	flags.StringSliceVar(&f.Variants, "variants", nil, "only these variants")
	flags.StringSliceVar(&f.Sizes, "sizes", nil, "only these training sizes")
	flags.StringSliceVar(&f.Seeds, "seeds", nil, "only these seeds")
	return &f
}

// experimentFlags are the flags of experiment.
type experimentFlags struct {
	out         string
	grid        grid.Options
	filter      *grid.Filter
	dry, submit bool
	report      bool
	cores       int
	perGPU      int
	slurm       experiment.Slurm
}

func setUpExperiment(flags *pflag.FlagSet) action {
	f := experimentFlags{grid: grid.Options{Overrides: map[string]string{}}}
	flags.StringVar(&f.out, "out", "", "folder for the runs; what is done there is skipped, and what was cut off is resumed")
	flags.StringVar(&f.grid.Root, "data", "", "folder that the grid's paths start at (default: its data key, from the grid's own folder)")
	flags.BoolVar(&f.dry, "dry-run", false, "check the grid and list its runs")
	f.filter = filterFlags(flags)
	flags.Var(pairs(f.grid.Overrides), "set", "flags of train that outrank the grid's, as epochs=1,device=cpu")
	flags.StringSliceVar(&f.grid.Sizes, "resize", nil, "training sizes in the place of the grid's, as 50,100")
	flags.BoolVar(&f.report, "report", false, "then write all tables and figures to DIR/report, as LaTeX and as a page")
	flags.IntVar(&f.cores, "cores", 0, "cores to use (default: all); with --slurm, for each task (default: what its runs use)")
	flags.IntVar(&f.perGPU, "per-gpu", 3, "runs on each GPU at a time")
	flags.BoolVar(&f.submit, "slurm", false, "submit the runs as a Slurm job array")
	flags.StringVar(&f.slurm.Partition, "partition", "", "with --slurm: the partition")
	flags.StringVar(&f.slurm.GPUs, "gpus", "", "with --slurm: GPUs for each task, as 1 or v100:1")
	flags.StringVar(&f.slurm.Time, "time", "", "with --slurm: each task's time limit")
	flags.StringVar(&f.slurm.Memory, "mem", "", "with --slurm: each task's memory")
	flags.IntVar(&f.slurm.MaxTasks, "max-tasks", 0, "with --slurm: the most tasks in the array (default: as many as the cluster allows)")
	flags.StringArrayVar(&f.slurm.Extra, "sbatch", nil, "with --slurm: another argument for sbatch, as --sbatch=--account=lab; repeat it for more")
	taskFile := flags.String("task", "", "")
	_ = flags.MarkHidden("task") // It is how a job of the array calls this command.

	return func(ctx context.Context, s Streams, args []string) error {
		program, err := os.Executable()
		if err != nil {
			return err
		}
		job := experiment.Job{Program: program, Folder: grid.Folder(f.out)}
		switch {
		case *taskFile != "":
			if err := files.ReadJSON(*taskFile, &job.Task); err != nil {
				return err
			}
			return runHere(ctx, s, job, 0)
		case len(args) != 1 || f.out == "" && !f.dry:
			return usagef("give one GRID.yaml and --out DIR")
		case f.report && f.submit:
			return usagef("--report needs finished runs; when they are, give the command again without --slurm")
		case f.cores < 0 || f.perGPU < 1 || flags.Changed("max-tasks") && f.slurm.MaxTasks < 1:
			return usagef("--cores, --per-gpu and --max-tasks must be at least 1")
		case !f.submit && anyChanged(flags, "partition", "gpus", "time", "mem", "max-tasks", "sbatch"):
			return usagef("--partition, --gpus, --time, --mem, --max-tasks and --sbatch need --slurm")
		}
		return f.run(ctx, s, args[0], job)
	}
}

func (f experimentFlags) run(ctx context.Context, s Streams, gridPath string, job experiment.Job) error {
	f.grid.Filter = *f.filter
	plan, err := grid.Load(gridPath, job.Folder, f.grid)
	if err != nil {
		return err
	}
	chosen, err := plan.Select(*f.filter)
	if err != nil {
		return usagef("%w", err)
	}
	job.PerGPU = f.perGPU
	job.Runs = slices.DeleteFunc(slices.Clone(chosen.Runs), func(r grid.Run) bool { return job.Folder.State(r) == grid.Done })
	if err := f.slurm.Check(job.Runs); err != nil {
		return err
	}
	if f.dry {
		for _, r := range chosen.Runs {
			size := grid.SizeName(r.Size)
			for _, repeat := range []string{"draw", "fold"} {
				if r.Flags.Has(repeat) {
					size += " " + repeat + " " + r.Flags.Texts()[repeat]
				}
			}
			fmt.Fprintf(s.Out, "%s\t%s\t%s\t%d\t%s\n", strings.Join(r.Datasets(), "+"), strings.TrimSpace(r.Variant+" "+r.Trial), size, r.Seed, job.Folder.State(r))
		}
		s.say("%d runs, listed as dataset, variant, size, seed and state", len(chosen.Runs))
		return nil
	}
	if err := job.Folder.Save(plan); err != nil {
		return err
	}
	s.say("%d runs, of which %d are done", len(chosen.Runs), len(chosen.Runs)-len(job.Runs))
	if !f.submit || len(job.Runs) == 0 {
		if err := runHere(ctx, s, job, f.cores); err != nil || !f.report {
			return err
		}
		return f.saveReport(s, job.Folder)
	}
	f.slurm.Cores = f.cores
	id, tasks, err := f.slurm.Submit(ctx, job)
	if err != nil {
		return err
	}
	s.say("submitted %d runs as an array of %d tasks; flexion report shows how far they are", len(job.Runs), tasks)
	_, err = fmt.Fprintln(s.Out, id)
	return err
}

func (f experimentFlags) saveReport(s Streams, folder grid.Folder) error {
	r, err := report.New(folder, *f.filter, report.Options{Layout: report.All, Window: report.EarlyTraining})
	if err != nil {
		return err
	}
	dir, err := r.SaveWhole()
	if err == nil {
		s.say("wrote report.tex, report.html and the plots in %s", dir)
	}
	return err
}

func runHere(ctx context.Context, s Streams, job experiment.Job, cores int) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	progress := newProgress(s.Err)
	defer progress.close()
	started := time.Now()
	return job.RunHere(ctx, cores, func(r grid.Run, failure error, tally experiment.Tally) {
		if failure != nil {
			progress.close()
			s.say("%s: failed: %s", job.Folder.Path(r), fault.Word(failure, asFlag))
		}
		over, all := tally.Over(), len(job.Runs)
		left := time.Since(started) / time.Duration(over) * time.Duration(all-over)
		progress.show(over, all, fmt.Sprintf("run %d/%d  %d failed", over, all, tally.Failed), left)
	})
}
