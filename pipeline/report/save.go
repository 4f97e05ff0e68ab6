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
	contents := map[string][]byte{}
	for _, plot := range plots {
		contents[plot.Name+".svg"] = plot.SVG
		contents[plot.Name+".pdf"] = plot.PDF
	}
	ledger := files.Ledger(dir)
	if files.Same(dir, own) {
		if err := migrate.Plots(dir); err != nil {
			return "", err
		}
	}
	for name := range contents {
		path := filepath.Join(dir, name)
		if files.Exists(path) && !ledger.Lists(name) {
			return "", fault.Occupied.At(fault.In(path), "is not as a report wrote it; move it, or choose another %v", fault.Option("plots"))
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
