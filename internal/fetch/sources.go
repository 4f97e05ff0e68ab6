package fetch

import (
	"fmt"
	"regexp"
	"strings"
)

// Source is a public dataset in its owners' repository.
type Source struct {
	Folder     string // in the cache
	Repository string // as owner/name
	Revision   string // a commit or a tag, or latest
	Credit     string

	asked  bool           // The user named the revision.
	origin string         // where to look for the terms, if the repository states none
	files  *regexp.Regexp // the paths to take
}

// latest is the revision of a source that is not pinned.
const latest = "HEAD"

const fromUniMorph = "It is derived from UniMorph, in which each language has its own licence, and some forbid commercial use"

var sharedTasks = map[string]Source{
	"sigmorphon2023": {
		Repository: "sigmorphon/2023InflectionST",
		Revision:   "511716701f566bc2ebad13b9288dbe79d318b837", // adds the gold test files
		Credit:     "SIGMORPHON–UniMorph 2023 shared task 0, part 1 (Goldman et al. 2023)",
		origin:     fromUniMorph,
		files:      regexp.MustCompile(`^part1/data/[^/]+\.(trn|dev|tst)$`),
	},
	"reinflection": {
		Repository: "OnlpLab/InflectionWithPhonology",
		Revision:   "edf78aeafbd283806d780b663131727dd7fcff8e", // adds the last of the splits
		Credit:     "Guriel, Goldman and Tsarfaty (2023), from UniMorph 3.0 (McCarthy et al. 2020)",
		origin:     fromUniMorph,
		files:      regexp.MustCompile(`^\.data/Reinflection/CleanedData/[^/]+/[^/]+\.lemma\.(train|dev|test)\.txt$`),
	},
	"conll2017": {
		Repository: "sigmorphon/conll2017",
		Revision:   latest,
		Credit:     "CoNLL-SIGMORPHON 2017 shared task 1 (Cotterell et al. 2017)",
		origin:     fromUniMorph,
		files:      regexp.MustCompile(`^(all/task1/[^/]+|answers/task1/[^/]+-uncovered-test)$`),
	},
	"g2p2021": {
		Repository: "sigmorphon/2021-task1",
		Revision:   latest,
		Credit:     "SIGMORPHON 2021 shared task 1 (Ashby et al. 2021)",
		origin:     "It is derived from Wiktionary, under CC BY-SA 3.0",
		files:      regexp.MustCompile(`^data/(low|medium|high)/[^/]+_(train|dev|test)\.tsv$`),
	},
}

// treebankRelease is the tag of the release of Universal Dependencies that the example grids use.
const treebankRelease = "r2.13"

var (
	language = regexp.MustCompile(`^[a-z]{3}$`)
	treebank = regexp.MustCompile(`^[A-Za-z_]+-[A-Za-z0-9_]+$`)
	revision = regexp.MustCompile(`^\w[\w.-]*$`)
)

// Names says which there are.
const Names = "sigmorphon2023, reinflection, conll2017, g2p2021, unimorph:LANG (as unimorph:fin) or ud:TREEBANK (as ud:Finnish-TDT)"

// Find resolves one of [Names], which may end in @REVISION.
func Find(name string) (Source, error) {
	name, wanted, asked := strings.Cut(name, "@")
	s, found := find(name)
	switch {
	case !found:
		return s, fmt.Errorf("unknown data %q: use %s", name, Names)
	case asked && !revision.MatchString(wanted):
		return s, fmt.Errorf("%q is no commit or tag", wanted)
	case asked:
		s.Revision = wanted
		s.asked = true
	}
	return s, nil
}

func find(name string) (Source, bool) {
	switch kind, which, _ := strings.Cut(name, ":"); {
	case kind == "unimorph" && language.MatchString(which):
		return Source{
			Folder: "unimorph/" + which, Repository: "unimorph/" + which, Revision: latest,
			Credit: "UniMorph (Batsuren et al. 2022), and the sources in the language's README",
			files:  regexp.MustCompile(`^` + which + `[^/]*$`),
		}, true
	case kind == "ud" && treebank.MatchString(which):
		which = strings.TrimPrefix(which, "UD_")
		return Source{
			Folder: "ud/" + which, Repository: "UniversalDependencies/UD_" + which, Revision: treebankRelease,
			Credit: "Universal Dependencies, and the contributors in the treebank's README",
			files:  regexp.MustCompile(`^[^/]+\.conllu$`),
		}, true
	}
	s, found := sharedTasks[name]
	s.Folder = name
	return s, found
}
