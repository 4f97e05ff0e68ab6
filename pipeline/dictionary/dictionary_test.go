package dictionary

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/flexion/flexion/internal/testenv"
	"github.com/flexion/flexion/pipeline/texts"
)

const lift = `<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13"><!-- kept -->
<entry id="kala_1" guid="g1" order="2"><lexical-unit><form lang="xx"><text>kala</text></form></lexical-unit>
<trait name="morph-type" value="stem"/><sense id="s"><grammatical-info value="Verb"/><gloss lang="en"><text>go &amp; see</text></gloss>
<example><form lang="xx"><text>Ne <span class="b">kalami</span>.</text></form></example></sense></entry>
<entry id="ta_1"><lexical-unit><form lang="xx"><text>ta</text></form></lexical-unit><trait name="morph-type" value="suffix"/></entry>
</lift>
`

const sfm = "\\lx kala\n\\hm 2\n\\ps v\n\\ge go\n\\pdl pst\n\\pdv kalata\n\\xv Ne kalami.\n\\xvm ne kala -mi\n\\xeg not go -PRS\n\n\\lx -ta\n\\ps sfx\n"

const flextext = `<document><interlinear-text><paragraphs><paragraph><phrases><phrase><words><word><item type="txt">kalami</item><morphemes>
<morph type="stem"><item type="txt">kala</item><item type="cf">kala</item><item type="gls">go</item></morph>
<morph type="suffix"><item type="txt">-mi</item><item type="gls">PRS</item></morph></morphemes></word></words></phrase></phrases></paragraph></paragraphs></interlinear-text></document>`

const conllu = "# text = cats\n1-2\tcats\t_\t_\t_\t_\t_\t_\t_\t_\n1\tcats\tcat\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n\n"

func read(name, content string) (*Dictionary, error) {
	return Read(texts.File{Name: name, Content: []byte(content)})
}

func canonical(t *testing.T, xml string) string {
	process := exec.Command(testenv.Program(t, "xmllint"), "--c14n", "-")
	process.Stdin = strings.NewReader(xml)
	out, err := process.Output()
	testenv.Must(t, err)
	return string(out)
}

func TestLIFTWithNoChangeIsTheSameTree(t *testing.T) {
	check := func(source string) {
		d, err := read("words.lift", source)
		testenv.Must(t, err)
		var words []Word
		for _, e := range d.Entries {
			words = append(words, Word{ID: e.ID, Lemma: e.Lemma, Gloss: append(e.Glosses, "")[0], POS: e.POS})
		}
		written, err := d.WriteLIFT(words, "xx", time.Now())
		testenv.Must(t, err)
		if canonical(t, string(written)) != canonical(t, source) {
			t.Errorf("got %.2000s", written)
		}
	}
	check(lift)
	check(testenv.Read(t, testenv.Shared(t, "dictionaries/apalai.lift")))
}

func TestAnEntityBombAndACutOrHugeFileAreRefused(t *testing.T) {
	bomb := `<?xml version="1.0"?><!DOCTYPE lift [<!ENTITY e0 "ha">`
	for i := range 30 {
		bomb += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	bomb += `]><lift version="0.13"><entry><lexical-unit><form lang="x"><text>&e30;</text></form></lexical-unit></entry></lift>`
	for content, cause := range map[string]string{bomb: "entit", lift[:400]: "not sound", lift + strings.Repeat(" ", 65<<20): "64 MB"} {
		if _, err := read("words.lift", content); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

// FuzzRead has seeded changes of each format among its first inputs, so that go test alone tries those.
func FuzzRead(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, whole := range []string{lift, sfm, flextext, conllu} {
		f.Add(whole)
		for range 300 {
			from, to := rng.IntN(len(whole)), rng.IntN(len(whole))
			f.Add(whole[:from] + whole[to:])
		}
	}
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = texts.Read(texts.File{Name: "text", Content: []byte(content)})
		d, err := read("words", content)
		if err != nil {
			return
		}
		if d.document == nil {
			d = Blank()
		}
		written, err := d.WriteLIFT([]Word{{Key: "new", Lemma: "n<w", Forms: []WordForm{{"V;PST", "newta", "90%"}}}}, "xx", time.Now())
		testenv.Must(t, err)
		if _, err := read("again.lift", string(written)); err != nil {
			t.Errorf("%v: %s", err, written)
		}
	})
}

func TestNotesAndFileNamesAreNeverForms(t *testing.T) {
	var text strings.Builder
	for _, stem := range strings.Fields("kala talo kissa") {
		fmt.Fprintf(&text, "\\lx %s\n\\ps n\n\\pl %[1]st (Aino says rude, or old), %[1]sja\n\\gen %[1]sn\n\\snd %[1]s.wav\n\\chk %[1]s Aino\n\n", stem)
	}
	d, err := read("words.sfm", text.String())
	testenv.Must(t, err)
	var got []string
	for _, cell := range d.Entries[0].Cells {
		got = append(got, cell.Tags+" "+strings.Join(cell.Forms, " "))
	}
	if want := "N;pl kalat kalaja|N;gen kalan"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
