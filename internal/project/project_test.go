package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/export"
	"github.com/flexion/flexion/pipeline/importer"
	"github.com/flexion/flexion/pipeline/lexicon"
	"github.com/flexion/flexion/pipeline/texts"
)

const verbs = "lemma,gloss,V;PST,V;PRS\nkala,fish,,\nmora,eat,morata,\nsena,see,senata,senami\ntula,come,tulata,tulami\n"

// open is a folder that is open, with its project.
type open struct {
	*Folder
	t *testing.T
	p *lexicon.Project
}

func reopen(t *testing.T, dir string) *open {
	t.Helper()
	folder, p, err := Open(dir)
	testenv.Must(t, err)
	t.Cleanup(folder.Close)
	return &open{folder, t, p}
}

func start(t *testing.T, r Request) *open {
	t.Helper()
	if r.Dir == "" && r.Home == "" {
		r.Home = t.TempDir()
	}
	in, err := Take(r)
	testenv.Must(t, err)
	defer in.Close()
	o := reopen(t, in.Dir)
	o.p, _, err = o.Import(o.p, in)
	testenv.Must(t, err)
	return o
}

func file(name, content string) importer.File {
	return importer.File{Name: name, Content: []byte(content)}
}

func (o *open) try(word, column int, text string) (err error) {
	o.p, _, err = o.Edit(o.p, Batch{Whole: true, Edits: []lexicon.Edit{{Word: word, Column: column, Text: text}}})
	return err
}

func (o *open) put(word, column int, text string) {
	o.t.Helper()
	testenv.Must(o.t, o.try(word, column, text))
}

// contents lists all that the user has in a project, and its gaps, with no IDs.
func contents(p *lexicon.Project) string {
	var lines []string
	for word := range p.Present() {
		lines = append(lines, fmt.Sprint(word.Lemma, " ", word.Details))
		for cell := range word.Typed() {
			lines = append(lines, fmt.Sprint(word.Lemma, " ", p.Tags()[cell.Column], " ", cell.Kind, " ", cell.Forms()))
		}
		for _, place := range p.Paradigms().Open(word) {
			lines = append(lines, word.Lemma+" "+p.Tags()[place.Column]+" gap")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func checkHas(t *testing.T, dir string, wanted ...string) {
	t.Helper()
	p, err := Read(dir)
	testenv.Must(t, err)
	for _, text := range wanted {
		if !strings.Contains(contents(p), text) {
			t.Errorf("%q is not in\n%s", text, contents(p))
		}
	}
}

func TestABatchTakesEffectOnceAndKeepsWhatCanBeKept(t *testing.T) {
	o := start(t, Request{File: file("verbs.csv", verbs)})
	batch := Batch{ID: "one", Edits: []lexicon.Edit{{Word: 1, Text: "late"}, {Text: "kalata"}}}
	for range 2 {
		p, refused, err := o.Edit(o.p, batch)
		if err != nil || len(refused) != 1 || refused[0].Edit.Text != "late" {
			t.Fatalf("got %+v, %v", refused, err)
		}
		o.p, _, err = o.Edit(p, Batch{ID: "two", Edits: []lexicon.Edit{{Text: "kalada", Was: "kalata"}}})
		testenv.Must(t, err)
		o.Close()
		o = reopen(t, o.Dir)
	}
	checkHas(t, o.Dir, "[kalada]", "[morata]")
}

func TestAnOlderJournalThatIsPutBackLosesNothing(t *testing.T) {
	o := start(t, Request{File: file("verbs.csv", verbs)})
	o.put(0, 0, "first")
	older := testenv.Read(t, o.Dir, journalName)
	o.put(0, 1, "second")
	testenv.Must(t, os.WriteFile(o.path(journalName), []byte(older), 0o666))
	o.put(1, 1, "third")
	checkHas(t, o.Dir, "[first]", "[second]", "[third]")
}

func TestAFolderThatWasRenamedTakesNoEditUnderItsOldName(t *testing.T) {
	first := start(t, Request{File: file("verbs.csv", verbs)})
	first.put(0, 0, "first")
	testenv.Must(t, os.Rename(first.Dir, first.Dir+"-moved"))
	second := start(t, Request{File: file("verbs.csv", verbs), Dir: first.Dir})
	second.put(0, 1, "second")
	if err := first.try(1, 1, "stray"); err == nil || !strings.Contains(err.Error(), "moved or replaced") {
		t.Errorf("got %v", err)
	}
	checkHas(t, first.Dir+"-moved", "[first]", "mora V;PRS gap")
	checkHas(t, second.Dir, "[second]", "mora V;PRS gap")
}

func TestAJournalIsReadAsEditorsAndCrashesLeaveIt(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"blank lines": func(text string) string { return "\n" + text + " \n\n" },
		"CRLF":        func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last end": strings.TrimSpace,
		"torn":        func(text string) string { return text + `{"format":5,"id":"x","edi` },
		"doubled":     func(text string) string { return text + text },
	} {
		t.Run(name, func(t *testing.T) {
			o := start(t, Request{File: file("verbs.csv", verbs)})
			o.put(0, 0, "first")
			o.Close()
			testenv.Must(t, os.WriteFile(o.path(journalName), []byte(change(testenv.Read(t, o.Dir, journalName))), 0o666))
			reopen(t, o.Dir).put(0, 1, "second")
			checkHas(t, o.Dir, "[first]", "[second]")
		})
	}
}

func TestAJournalIsReplayedWithoutTodaysChecks(t *testing.T) {
	o := start(t, Request{File: file("verbs.csv", verbs)})
	entry := `{"format":5,"id":"a","edits":[{"word":1,"column":0,"text":"? a\tb","was":"another","kind":"attested"}]}`
	testenv.Must(t, os.WriteFile(o.path(journalName), []byte(entry+"\n"), 0o666))
	checkHas(t, o.Dir, "[? a\tb]")
}

func TestDamagedWordsAreReportedAndLeftAlone(t *testing.T) {
	o := start(t, Request{File: file("verbs.csv", verbs)})
	o.Close()
	for _, damaged := range []string{"", `{"format":5,"proj`, `{"format":5}`, "{}"} {
		testenv.Must(t, os.WriteFile(o.path(snapshotName), []byte(damaged), 0o666))
		_, err := Take(Request{File: file("verbs.csv", verbs), Home: filepath.Dir(o.Dir)})
		if err == nil || !strings.Contains(err.Error(), snapshotName) || testenv.Read(t, o.Dir, snapshotName) != damaged {
			t.Errorf("%q: got %v", damaged, err)
		}
	}
}

func TestAChangedFileGoesToItsFolderAndIsReadAsBefore(t *testing.T) {
	const table = "lemma,old spelling,V;PST\nkala,cala,ka/lata\nmora,morra,\nsena,cena,se/nata\n"
	first := start(t, Request{File: file("verbs.csv", table), Options: lexicon.ReadOptions{Literal: true, Skip: []string{"old spelling"}}})
	first.put(1, 0, "mo/rata")
	first.Close()
	home := filepath.Dir(first.Dir)
	second := start(t, Request{File: file("verbs.csv", table+"tula,tulla,tu/lata\n"), Home: home})
	checkHas(t, first.Dir, "[mo/rata]", "[tu/lata]", "old spelling:tulla")
	other := start(t, Request{File: file("verbs.csv", "lemma,V;PST\nask,asked\nlook,looked\n"), Home: home})
	if second.Dir != first.Dir || other.Dir == first.Dir {
		t.Errorf("got %s, %s and %s", first.Dir, second.Dir, other.Dir)
	}
}

func TestATextReplacesOnlyItsEarlierState(t *testing.T) {
	o := start(t, Request{File: file("verbs.csv", verbs)})
	for _, step := range []struct {
		content string
		tokens  int
	}{{"kala\t2\n", 2}, {"kala\t3\nmora\t1\n", 4}, {"another story\n", 6}, {"another story\n", 6}} {
		if corpus, err := o.AddTexts(&lexicon.Project{}, texts.File{Name: "a/text.txt", Content: []byte(step.content)}); err != nil || corpus.Tokens != step.tokens {
			t.Errorf("after %q: got %+v, %v", step.content, corpus, err)
		}
	}
}

func TestAPrivateTablesFolderIsPrivate(t *testing.T) {
	path := testenv.Write(t, "verbs.csv", verbs)
	testenv.Must(t, os.Chmod(path, 0o600))
	if info, err := os.Stat(start(t, Request{File: importer.File{Name: path}}).Dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestWhatIsWrittenIsReadBackAsTheSameProject(t *testing.T) {
	for name, c := range map[string]struct {
		table, has string
		options    lexicon.ReadOptions
	}{
		"a list of nouns and verbs": {
			table: "lemma,form,tags,gloss,notes\nask,asked,V;PST,query,\nask,asks,V;PRS,query,heard once\nlook,looked,V;PST,gaze,\ncat,cats,N;PL,feline,\n",
			has:   "heard once",
		},
		"two rows to a word": {
			table: "lemma,notes,tense,1sg,2sg\nkala,one remark,present,kalami,kalasi\nkala,a second remark,past,kalatami,kalatasi\n" +
				"mora,,present,morami,\nmora,,past,moratami,moratasi\nsena,,present,senami,senasi\nsena,,past,,senatasi\n",
			has: "a second remark",
		},
		"a skipped column": {
			table: "lemma,old spelling,V;PST\nkala,kalah,kalata\nmora,morah,\nsena,senah,senata\n", has: "old spelling:kalah",
			options: lexicon.ReadOptions{Skip: []string{"old spelling"}},
		},
		"literal cells": {table: "lemma,V;PST\nkala,ka/lata\nmora,\nsena,=senata\n", has: "[ka/lata]", options: lexicon.ReadOptions{Literal: true}},
		"parts of speech": {
			table: "lemma,pos,pl,pst\ncat,n,cats,\neel,n,,\nask,v,,asked / askt\nmust,v,,-\nbut,conj,,\n", has: "eel pl gap",
		},
	} {
		t.Run(name, func(t *testing.T) {
			first := start(t, Request{File: file("words.csv", c.table), Options: c.options})
			checkHas(t, first.Dir, c.has)
			var details []string
			for _, detail := range first.p.Details {
				details = append(details, detail.Name)
			}
			table, err := export.NewTable(first.p, export.Options{Details: details})
			testenv.Must(t, err)
			for name, path := range map[string]string{"xlsx": "copy.xlsx", "paralex": ""} {
				format, _ := export.Find(name)
				written, err := format.Write(table, path)
				testenv.Must(t, err)
				dir := t.TempDir()
				for name, content := range written {
					testenv.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
				}
				if second := start(t, Request{File: importer.File{Name: filepath.Join(dir, path)}}); contents(second.p) != contents(first.p) {
					t.Errorf("%s gives\n%s\nin place of\n%s", name, contents(second.p), contents(first.p))
				}
			}
		})
	}
}

func TestARealParalexPackageIsASource(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"mine.package.json": `{"name": "mine", "resources": [{"name": "forms", "path": "f.csv"}, {"name": "cells", "path": "c.csv"}]}`,
		"c.csv":             "cell_id,label,unimorph\npl.a,The short plural,N;PL\npl.b,The long plural,N;PL\n",
		"f.csv": "form_id,lexeme,cell,orth_form,phon_form,epistemic_tag\n1,ta,pl.a,tas,t a s,\n2,ta,pl.b,,t a s i,\n" +
			"3,ko,pl.a,kos,k o s,guessed|uncertain\n",
	} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	o := start(t, Request{File: importer.File{Name: dir}})
	if got := contents(o.p); len(o.p.Columns) != 2 || o.p.Count(lexicon.Attested) != 2 || strings.Contains(got, "kos") || strings.Contains(got, "short") {
		t.Errorf("got %s", got)
	}
}

// The frozen folder's snapshot lacks the last line of its journal, and its file was changed and opened as nouns-2.
func TestAFormat4WorkbenchOpensWholeAndTakesInItsOtherHalf(t *testing.T) {
	home := t.TempDir()
	testenv.Must(t, os.CopyFS(home, os.DirFS(filepath.Join(testenv.Root(), "testdata", "format4"))))
	dir := filepath.Join(home, "nouns.flexion")
	testenv.Must(t, os.Remove(filepath.Join(dir, ".written")))
	edits := []string{"[dişler]", "[güller]", "gloss:rose", "N;LOC attested [evde]", "[kolda]", "[yollar yolar]", "kuş"}
	checkHas(t, dir, edits...)
	for range 2 {
		o := start(t, Request{File: importer.File{Name: filepath.Join(home, "nouns.tsv")}, Home: home})
		o.Close()
		checkHas(t, dir, append(edits, "[taşlar]", "bal ")...)
		if strings.Contains(contents(o.p), "\nel ") || len(o.p.Conflicts) > 0 {
			t.Errorf("got %s, with %+v", contents(o.p), o.p.Conflicts)
		}
	}
}
