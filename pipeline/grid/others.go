package grid

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/eval"
)

// Average stands for a dataset where only the mean over all of them was published.
const Average = "average"

// Published holds someone else's accuracies, by split and dataset.
type Published struct {
	Name      string                        `json:"name"`
	Accuracy  map[string]map[string]float64 `json:"accuracy"`
	Deviation map[string]map[string]float64 `json:"deviation,omitempty"`
	// Scored says that they come from a system's own predictions, and not from a paper.
	Scored bool `json:"scored,omitempty"`
}

// figure is an accuracy as a paper gives it: 46.5, or 46.5 ± 0.8.
type figure struct{ mean, deviation float64 }

// UnmarshalYAML implements [yaml.Unmarshaler].
func (f *figure) UnmarshalYAML(node *yaml.Node) (err error) {
	mean, deviation, hasSpread := strings.Cut(strings.ReplaceAll(node.Value, "+-", "±"), "±")
	f.mean, err = strconv.ParseFloat(strings.TrimSpace(mean), 64)
	if err == nil && hasSpread {
		f.deviation, err = strconv.ParseFloat(strings.TrimSpace(deviation), 64)
	}
	if err != nil {
		return fmt.Errorf("line %d: expected an accuracy, as 46.5 or 46.5 ± 0.8", node.Line)
	}
	return nil
}

// addOthers gives a plan the published figures, and those of other systems.
func (p planner) addOthers(plan *Plan) error {
	for _, e := range p.file.Published {
		published := Published{Name: e.name, Accuracy: map[string]map[string]float64{}, Deviation: map[string]map[string]float64{}}
		for split, figures := range e.value {
			published.Accuracy[split] = map[string]float64{}
			published.Deviation[split] = map[string]float64{}
			for name, f := range figures {
				published.Accuracy[split][name] = f.mean
				if f.deviation > 0 {
					published.Deviation[split][name] = f.deviation
				}
			}
		}
		plan.Published = append(plan.Published, published)
	}
	for _, e := range p.file.Systems {
		system := Published{Name: e.name, Accuracy: map[string]map[string]float64{}, Scored: true}
		for split, path := range e.value {
			var err error
			if system.Accuracy[split], err = p.scoreSystem(split, path); err != nil {
				return fmt.Errorf("line %d, system %s: %w", e.line, e.name, err)
			}
		}
		plan.Published = append(plan.Published, system)
	}
	return nil
}

// scoreSystem returns an accuracy for each dataset whose predictions are there.
func (p planner) scoreSystem(split, pattern string) (map[string]float64, error) {
	accuracies := map[string]float64{}
	for _, m := range p.members {
		f := p.files(m)
		goldPath, path := map[string]string{"dev": f.Dev, "test": f.Test}[split], m.locate(p.Root, pattern)
		if goldPath == "" || !files.Exists(path) {
			continue
		}
		options, err := f.options()
		if err != nil {
			return nil, err
		}
		table, err := dataset.ReadFile(goldPath, dataset.Hints{Options: options})
		if err == nil {
			err = table.CheckForms(options.SkipBad)
		}
		if err != nil {
			return nil, err
		}
		predictions, err := eval.ReadPredictions(path, table, options)
		if err != nil {
			return nil, err
		}
		scores, _ := eval.NewGold(table, options.Literal).Score(predictions.Best)
		accuracies[m.name] = scores.Accuracy
	}
	if len(accuracies) == 0 {
		return nil, fmt.Errorf("no dataset has both a %s file and predictions at %s", split, resolve(p.Root, pattern))
	}
	return accuracies, nil
}
