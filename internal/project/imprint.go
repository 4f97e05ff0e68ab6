package project

import (
	"path/filepath"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/export"
)

const imprintName = "imprint.json"

// ReadImprint returns what a project's exports were last given. It is empty for a path that has none.
func ReadImprint(dir string) (imprint export.Imprint, err error) {
	if path := filepath.Join(dir, imprintName); dir != "" && files.Exists(path) {
		err = files.ReadJSON(path, &imprint)
	}
	return imprint, err
}

// KeepImprint saves one, if the path is a project's.
func KeepImprint(dir string, imprint export.Imprint) error {
	if dir == "" || !Exists(dir) {
		return nil
	}
	return files.Write(filepath.Join(dir, imprintName), files.JSON(imprint))
}
