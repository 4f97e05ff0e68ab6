package cli

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flexion/flexion"
	"github.com/flexion/flexion/internal/files"
)

// dataFlags are train's files, as they were given.
type dataFlags struct{ train, dev, test, helpers, weights []string }

// apply gives the options the files of one language, or of several.
func (d dataFlags) apply(o *flexion.TrainOptions) (err error) {
	train, dev, test := slices.Compact(d.train), slices.Compact(d.dev), slices.Compact(d.test)
	if o.Helpers, err = d.readHelpers(); err != nil {
		return err
	}
	if len(train) == 0 || len(train) == 1 && o.Helpers == nil {
		if len(dev) > 1 || len(test) > 1 {
			return usagef("--dev or --test was given already, and takes one file for each --train")
		}
		o.Train = strings.Join(train, "")
		o.Dev = strings.Join(dev, "")
		o.Test = strings.Join(test, "")
		return nil
	}
	names, paths := languageNames(train)
	devPaths, err := pairWith(names, dev, "--dev")
	if err != nil {
		return err
	}
	testPaths, err := pairWith(names, test, "--test")
	if err != nil {
		return err
	}
	for i, name := range names {
		o.Languages = append(o.Languages, flexion.Language{Name: name, Train: paths[i], Dev: devPaths[i], Test: testPaths[i]})
	}
	return nil
}

func (d dataFlags) readHelpers() (helpers []flexion.Helper, err error) {
	names, paths := languageNames(d.helpers)
	for i, name := range names {
		helpers = append(helpers, flexion.Helper{Name: name, Train: paths[i]})
	}
	for _, given := range d.weights {
		name, text, _ := strings.Cut(given, "=")
		weight, err := strconv.ParseFloat(text, 64)
		at := slices.Index(names, name)
		if err != nil || at < 0 || weight <= 0 {
			return nil, usagef("--weight %s: give the name of a --helper and a number above 0, as rus=0.5", given)
		}
		helpers[at].Weight = weight
	}
	return helpers, nil
}

// languageNames takes each from NAME=FILE, or else from the file's name or, where those are all alike, its folder's.
func languageNames(given []string) (names, paths []string) {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	allAlike := len(given) > 1 && !slices.ContainsFunc(given, func(path string) bool { return stem(path) != stem(given[0]) })
	for _, text := range given {
		name, path, isNamed := strings.Cut(text, "=")
		switch {
		case isNamed && !files.Exists(text):
		case allAlike:
			name, path = filepath.Base(filepath.Dir(text)), text
		default:
			name, path = stem(text), text
		}
		names = append(names, name)
		paths = append(paths, path)
	}
	return names, paths
}

// pairWith returns each language's file, or nothing for it. Files go by their names or, if those
// name no language, by their order.
func pairWith(languages, given []string, flag string) ([]string, error) {
	names, paths := languageNames(given)
	namesOne := func(name string) bool { return slices.Contains(languages, name) }
	if len(given) == len(languages) && !slices.ContainsFunc(names, namesOne) {
		return paths, nil
	}
	paired := make([]string, len(languages))
	for i, name := range names {
		at := slices.Index(languages, name)
		if at < 0 || paired[at] != "" {
			return nil, usagef("%s %s: give it as NAME=FILE, with one file at most for each of %s", flag, given[i], strings.Join(languages, ", "))
		}
		paired[at] = paths[i]
	}
	return paired, nil
}
