package report

import (
	"os"
	"path/filepath"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
)

// SavePlots writes each plot as SVG and PDF into a folder, or the experiment's own plots/ if dir is
// empty, and returns the folder. It replaces only plots that a report wrote.
func (r *Report) SavePlots(plots []Plot, dir string) (string, error) {
	own := filepath.Join(string(r.folder), "plots")
	if dir == "" {
		dir = own
	}
	if files.Same(dir, own) {
		if err := migrate.Plots(dir); err != nil {
			return "", err
		}
	}
	return save(dir, plotFiles(plots), "; move it, or choose another %v", fault.Option("plots"))
}

// SaveWhole writes the report as LaTeX and as a page, with its plots, into the experiment's report/, which it returns.
func (r *Report) SaveWhole() (string, error) {
	plots, err := r.Plots()
	if err != nil {
		return "", err
	}
	contents := plotFiles(plots)
	if contents["report.tex"], err = r.LaTeX(plots...); err != nil {
		return "", err
	}
	if contents["report.html"], err = r.HTML(plots); err != nil {
		return "", err
	}
	return save(filepath.Join(string(r.folder), "report"), contents, "; move it")
}

func plotFiles(plots []Plot) map[string][]byte {
	contents := map[string][]byte{}
	for _, plot := range plots {
		contents[plot.Name+".svg"] = plot.SVG
		contents[plot.Name+".pdf"] = plot.PDF
	}
	return contents
}

// save refuses to replace a file that is not as a report wrote it, with some advice.
func save(dir string, contents map[string][]byte, advice string, args ...any) (string, error) {
	ledger := files.Ledger(dir)
	for name := range contents {
		path := filepath.Join(dir, name)
		if files.Exists(path) && !ledger.Lists(name) {
			return "", fault.Occupied.At(fault.In(path), "is not as a report wrote it"+advice, args...)
		}
	}
	for name, content := range contents {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return "", err
		}
		if err := ledger.Write(name, content); err != nil {
			return "", err
		}
	}
	return dir, nil
}
