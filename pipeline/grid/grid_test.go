package grid

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/internal/migrate"
	"github.com/flexion/flexion/internal/record"
	"github.com/flexion/flexion/internal/testenv"
	_ "github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
)

func load(t *testing.T, folder Folder, flags string) (*Plan, error) {
	return Load(testenv.Write(t, "grid.yaml", "datasets: [{example: true}]\nflags: {"+flags+"}\n"), folder, Options{})
}

func only(t *testing.T, flags string) Run {
	plan, err := load(t, "", flags)
	testenv.Must(t, err)
	return plan.Runs[0]
}

// finish leaves what a finished run would.
func finish(t *testing.T, r Run, format int) Folder {
	folder := Folder(t.TempDir())
	testenv.Must(t, os.MkdirAll(folder.Path(r), 0o777))
	asRun := r
	asRun.Flags = migrate.Defaults{}.Of(format, nil).Apply(r.Flags)
	in, _, err := asRun.Read()
	testenv.Must(t, err)
	cfg := r.Config()
	if format == 1 {
		r.Format = 0
		r.Identity = cfg.Identity()
		maps.Copy(r.Identity, in.Fingerprints)
		plan, err := load(t, "", "")
		testenv.Must(t, err)
		plan.Format, plan.Runs = 1, []Run{r}
		testenv.Must(t, folder.Save(plan))
	}
	testenv.Must(t, folder.Begin(r))
	testenv.Must(t, files.Write(folder.Path(r, record.ResultName), files.JSON(record.Result{Format: format, Config: cfg.Fit(in.Size(cfg))})))
	return folder
}

func TestARunIsKnownByTheSettingsThatItGets(t *testing.T) {
	automatic := only(t, "")
	spelt := only(t, "epochs: "+automatic.Identity["--epochs"])
	if automatic.Config().Epochs != config.Auto || !maps.Equal(automatic.Identity, spelt.Identity) {
		t.Errorf("%v differs from %v", automatic.Identity, spelt.Identity)
	}
	// As if a release with another recipe had run it.
	automatic.Identity["--batch-size"] = "7"
	if _, err := load(t, finish(t, automatic, 3), ""); err == nil || !strings.Contains(err.Error(), "BatchSize") {
		t.Errorf("got %v", err)
	}
}

func TestAFormat1FolderCarriesOn(t *testing.T) {
	folder := finish(t, only(t, ""), 1)
	_, err := load(t, folder, "")
	testenv.Must(t, err)
	if _, err := load(t, folder, "epochs: 1"); err == nil {
		t.Error("other settings were taken for the same run")
	}
}

func TestAFormat1FolderKeepsItsG2PRules(t *testing.T) {
	const flags = "phonology: data, lang: tur"
	plan, err := load(t, finish(t, only(t, flags), 1), flags)
	if err != nil || plan.Runs[0].Config().Lang != "tur@1" {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestAPlanReplacesNoOtherFile(t *testing.T) {
	mine := testenv.Write(t, planName, `{"my": "notes"}`)
	plan, err := load(t, "", "")
	testenv.Must(t, err)
	if Folder(filepath.Dir(mine)).Save(plan) == nil {
		t.Error("it was replaced")
	}
}
