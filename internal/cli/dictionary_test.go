package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/flexion/flexion/internal/testenv"
)

// toolbox has verbs with two forms each, a noun, a particle, an affix and a cross-reference.
func toolbox() string {
	text := "\\_sh v3.0  400  MDF 4.0\n"
	for i, stem := range strings.Fields("kala mora sena tula pika bana lira dova") {
		text += "\n\\lx " + stem + "\n\\ps v\n\\ge " + strings.Fields("go eat see come cut say run sit")[i] + "\n\\pdl pst\n\\pdv " + stem + "ta\n"
		if i > 0 {
			text += "\\pdl prs\n\\pdv " + stem + "mi\n"
		}
	}
	return text + "\n\\lx ne\n\\ps prt\n\\ge not\n\\xv Ne kalami, SECRET.\n\\xe I do not go.\n\n\\lx -ta\n\\ps sfx\n\\ge PST\n\n\\lx kalla\n\\mn kala\n"
}

func TestADictionaryBecomesAProjectThatReadsTextAndGoesBack(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "project")
	path := testenv.Write(t, "words.sfm", toolbox())
	succeed(t, "", "fill --folds 1 --save", dir, path)
	if o := succeed(t, "Kalami, ne -ta\n", "analyze --model", dir); !strings.Contains(o.out, "kala\tkalami\t") || !strings.Contains(o.out, "ne\tne\t") || strings.Contains(o.out, "-ta\t-ta") {
		t.Errorf("got %+v", o)
	}
	if o := succeed(t, "rukata\n", "analyze --guess --nbest 1 --model", dir); !strings.HasPrefix(o.out, "ruka\trukata\t") || len(lines(o.out)) != 1 {
		t.Errorf("got %+v", o)
	}

	const text = "  Ne  morata,\tne rukami!\r\n\n“Senami?” 12\u00a0x|y\\s \n"
	conllu := succeed(t, text, "annotate --model", dir).out
	if back := textOf(conllu); back != text || !strings.Contains(conllu, "morata\tmora\tVERB") || !strings.Contains(conllu, "Gloss=eat-") {
		t.Errorf("got %q from %s", back, conllu)
	}
	if o := succeed(t, "morata\n", "annotate --format interlinear --model", dir); !strings.Contains(o.out, "mora-ta") {
		t.Errorf("got %+v", o)
	}
	if o := succeed(t, "ja\n", "annotate --model", dir); !strings.Contains(o.out, "Status=unknown") {
		t.Errorf("got %+v", o)
	}

	t.Log("A changed copy is merged, and the project comes back from LIFT.")
	write(t, path, strings.Replace(toolbox(), "\\pdv morami", "\\pdv moremi", 1)+"\n\\lx wena\n\\ps v\n\\ge fly\n")
	succeed(t, "", "fill --folds 1 --save", dir, path)
	lift := filepath.Join(t.TempDir(), "words.lift")
	succeed(t, "", "export --format lift --min-confidence 0 --out "+lift+" --model", dir)
	if written := testenv.Read(t, lift); strings.Contains(written, "SECRET") || strings.Count(written, "<entry ") != 12 || !strings.Contains(written, "wenata") {
		t.Errorf("got %s", written)
	}
	learnt := succeed(t, "", "data sample --rows 15", lift).out
	if !strings.Contains(learnt, "moremi") || strings.Contains(learnt, "wenata") || strings.Contains(learnt, "kalami") {
		t.Errorf("guesses should stay guesses: %s", learnt)
	}
}

// textOf joins the tokens of CoNLL-U, with the spaces that UDPipe's conventions give.
func textOf(conllu string) (text string) {
	unescape := strings.NewReplacer(`\s`, " ", `\t`, "\t", `\r`, "\r", `\n`, "\n", `\p`, "|", `\\`, `\`, `\u00A0`, "\u00a0").Replace
	for _, line := range lines(conllu) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(cells) != 10 {
			continue
		}
		before, after := "", " "
		for item := range strings.SplitSeq(cells[9], "|") {
			switch name, value, _ := strings.Cut(item, "="); name {
			case "SpacesBefore":
				before = unescape(value)
			case "SpacesAfter":
				after = unescape(value)
			case "SpaceAfter":
				after = ""
			}
		}
		text += before + cells[1] + after
	}
	return text
}
