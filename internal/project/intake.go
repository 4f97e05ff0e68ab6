package project

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

// Intake is a file that has been read for a project, and not yet merged into it. The caller closes it.
type Intake struct {
	Dir string // the project's folder, if it is to have one
	// Sources are the file's, one for each sheet that the project knows.
	Sources []*importer.Imported

	kept        *lexicon.Project   // as it is in Dir now; nil if there is none
	strays      []*lexicon.Project // in other folders, which began as the same file
	permissions os.FileMode
}

// Request says what to read, and for which folder.
type Request struct {
	File importer.File
	// Options are the user's. Unless Exact, those that say no more than a sheet stand for the remembered ones.
	Options lexicon.ReadOptions
	Exact   bool
	// Dir is the folder. If Home is set, one there is chosen in its place.
	Dir, Home string
	Texts     []texts.File // that come with the file
}

// Of returns an intake of what has been read already.
func Of(dir string, source *importer.Imported, permissions os.FileMode) *Intake {
	return &Intake{Dir: dir, Sources: []*importer.Imported{source}, permissions: permissions}
}

// Take reads a file as its project remembers it. It changes nothing.
func Take(r Request) (*Intake, error) {
	if r.Home == "" {
		return r.takeFor(r.Dir)
	}
	var found *Intake
	for dir := range Folders(r.Home, r.File.BaseName()) {
		switch {
		case !files.Exists(dir) && found != nil:
			return found, nil
		case !files.Exists(dir):
			return r.takeFor(dir)
		case !Exists(dir):
		case found != nil:
			found.addStray(dir)
		default:
			in, err := r.takeFor(dir)
			if err != nil {
				return nil, err
			}
			if in.continues() {
				found = in
			} else {
				in.Close()
			}
		}
	}
	panic("there is always another name")
}

// FolderEnding is that of the folders that the workbench names.
const FolderEnding = ".flexion"

// Folders yields the folders in home that a file's project could have: NAME.flexion, NAME-2.flexion and so on.
func Folders(home, file string) iter.Seq[string] {
	isUnsafe := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:`, r) }
	stem := strings.Join(strings.FieldsFunc(strings.TrimSuffix(file, filepath.Ext(file)), isUnsafe), "-")
	stem = cmp.Or(strings.TrimLeft(stem, ". -"), "table")
	return func(yield func(string) bool) {
		name := stem
		for n := 2; yield(filepath.Join(home, name+FolderEnding)); n++ {
			name = fmt.Sprint(stem, "-", n)
		}
	}
}

func (r Request) takeFor(dir string) (in *Intake, err error) {
	in = &Intake{Dir: dir, permissions: r.File.Permissions()}
	if dir != "" && Exists(dir) {
		in.kept, err = Read(dir)
		if err != nil {
			return nil, err
		}
	}
	glossed, err := r.textsFor(dir)
	if err != nil {
		return nil, err
	}
	for _, options := range r.remembered(in.kept) {
		if source, err := importer.Read(r.File, options, glossed...); err == nil { // A sheet or a column that it names may be gone.
			in.Sources = append(in.Sources, source)
		}
	}
	if in.Sources != nil {
		return in, nil
	}
	source, err := importer.Read(r.File, r.Options, glossed...)
	if err != nil {
		return nil, err
	}
	in.Sources = []*importer.Imported{source}
	return in, nil
}

// textsFor returns those that a folder will have once the request's are in it.
func (r Request) textsFor(dir string) ([]texts.File, error) {
	kept, err := loadFolder(dir, textsName)
	isReplaced := func(old texts.File) bool {
		return slices.ContainsFunc(r.Texts, func(given texts.File) bool {
			return filepath.Base(given.Name) == filepath.Base(old.Name) && keepsMostLines(given.Content, old.Content)
		})
	}
	return append(slices.DeleteFunc(kept, isReplaced), r.Texts...), err
}

func (r Request) remembered(p *lexicon.Project) (all []lexicon.ReadOptions) {
	if p == nil || r.Exact || !reflect.DeepEqual(r.Options, lexicon.ReadOptions{Sheet: r.Options.Sheet}) {
		return nil
	}
	for _, source := range p.Sources {
		if source.File == r.File.BaseName() && (r.Options.Sheet == "" || strings.EqualFold(r.Options.Sheet, source.Options.Sheet)) {
			all = append(all, source.Options)
		}
	}
	return all
}

// continues reports whether the file belongs to the project that is there, and does not merely have its name.
func (in *Intake) continues() bool {
	read := in.Sources[0]
	names := map[string]bool{}
	for word := range in.kept.Present() {
		names[word.Name()] = true
	}
	isOtherSheet := func(s lexicon.Source) bool { return s.File == read.File && s.Options.Sheet != read.Options.Sheet }
	return slices.ContainsFunc(read.Table.Words, func(w *lexicon.Word) bool { return names[w.Name()] }) ||
		read.Table.ShareIn(&in.kept.Table) > 0.5 || slices.ContainsFunc(in.kept.Sources, isOtherSheet)
}

// addStray notes a folder whose one source is another state of one of the project's.
func (in *Intake) addStray(dir string) {
	other, err := Read(dir)
	if err != nil || len(other.Sources) != 1 || other.ID == in.kept.ID && slices.Equal(other.History, in.kept.History) {
		return
	}
	stray := &other.Sources[0]
	isItsState := func(s lexicon.Source) bool { return s.File == stray.File && s.Table.ShareIn(&stray.Table) > 0.5 }
	if slices.ContainsFunc(in.kept.Sources, isItsState) {
		in.strays = append(in.strays, other)
	}
}

// Close frees the sources.
func (in *Intake) Close() {
	for _, source := range in.Sources {
		source.Close()
	}
}

// Kept returns the project that is in the folder now, or nil.
func (in *Intake) Kept() *lexicon.Project { return in.kept }

// Preview returns what importing would do. The last merges are those of the Sources.
func (in *Intake) Preview() (merges []lexicon.Merge, err error) {
	steps, err := in.steps(cmp.Or(in.kept, &lexicon.Project{}))
	for _, step := range steps {
		merges = append(merges, step.Merge)
	}
	return merges, err
}

// step is a merge, with the ID of its entry in the journal.
type step struct {
	lexicon.Merge
	id string
}

// steps first takes in each stray folder, as two more states of the source: the one that it began
// with, and that with its edits.
func (in *Intake) steps(p *lexicon.Project) (steps []step, err error) {
	add := func(source lexicon.Source, id string, keepsLast bool) {
		merge, failure := p.Merge(source)
		if err = cmp.Or(err, failure); err != nil {
			return
		}
		if keepsLast { // The edits were never in the file, so it must not seem to have dropped them.
			merge.Source = p.Sources[merge.Replaces]
			merge.Project.Sources = p.Sources
			merge.IsNew = true
		}
		if merge.IsNew {
			merge.Project.History = append(slices.Clip(p.History), id)
		}
		steps = append(steps, step{merge, id})
		p = merge.Project
	}
	for _, stray := range in.strays {
		if id := "folder " + stray.ID; !slices.Contains(p.History, id) {
			add(stray.Sources[0], rand.Text(), false)
			add(lexicon.Source{File: stray.Sources[0].File, Options: stray.Sources[0].Options, Table: stray.Remaining()}, id, true)
		}
	}
	for _, source := range in.Sources {
		add(source.Source, rand.Text(), false)
	}
	return steps, err
}
