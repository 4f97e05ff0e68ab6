package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Braces keep a bracket from being read as an option, and hyphens and quotes from joining.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}", "'", `\textquotesingle{}`, "`", `\textasciigrave{}`, "–", "--", "±", `$\pm$`,
)

const preamble = `\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,float,graphicx,iftex}
\ifPDFTeX\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\usepackage[T1]{fontenc}\fi
% Tables are cut into parts that fit a page. This shrinks one whose names are too long even so.
\newsavebox\fitted
\newcommand\fit[1]{\sbox\fitted{\small#1}%
  \ifdim\wd\fitted>\linewidth\resizebox{\linewidth}{!}{\usebox\fitted}\else\usebox\fitted\fi}
`

var underlinedAndBold = map[string]string{"dev": "underlined", "test": "in bold"}

// LaTeX writes a whole document, with the best dev scores underlined and the best test scores bold. It
// includes the plots, from PDF files beside it.
func (r *Report) LaTeX(plots ...Plot) ([]byte, error) {
	const lineLength, pageLength = 116, 48
	var body, out bytes.Buffer
	for _, t := range shortened(narrowed(r.tables(underlinedAndBold), lineLength), pageLength) {
		writeLaTeX(&body, t)
	}
	for _, plot := range plots {
		const figure = "\\begin{figure}[H]\n\\centering\n\\includegraphics[width=\\linewidth,height=.9\\textheight,keepaspectratio]{%s.pdf}\n\\caption{%s}\n\\end{figure}\n"
		fmt.Fprintf(&body, figure, plot.Name, latexEscapes.Replace(plot.Title))
	}
	for _, line := range r.settings() {
		fmt.Fprintf(&body, "{\\raggedright{}%s\\par}\n", latexEscapes.Replace(line))
	}
	out.WriteString(preamble)
	// pdfLaTeX stops at a character that it has no glyph for, so it gets the code point to show.
	characters := slices.DeleteFunc([]rune(body.String()), func(c rune) bool { return c <= unicode.MaxASCII })
	slices.Sort(characters)
	for _, c := range slices.Compact(characters) {
		fmt.Fprintf(&out, `\ifPDFTeX\ifcsname u8:\detokenize{%c}\endcsname\else\DeclareUnicodeCharacter{%04X}{[%U]}\fi\fi`+"\n", c, c, c)
	}
	fmt.Fprintf(&out, "\\begin{document}\n%s\\end{document}\n", &body)
	return out.Bytes(), nil
}

func writeLaTeX(out *bytes.Buffer, t table) {
	s := style{latexEscapes.Replace, `\,$\pm$\,`, map[string]string{"dev": `\underline{%s}`, "test": `\textbf{%s}`}, underlinedAndBold}
	names := ""
	rules := ""
	splits := []string{t.Corner}
	for _, g := range t.Groups {
		names += fmt.Sprintf(` & \multicolumn{%d}{c}{%s}`, len(g.Splits), s.escape(g.Name))
		rules += fmt.Sprintf(`\cmidrule(lr){%d-%d}`, len(splits)+1, len(splits)+len(g.Splits))
		for _, split := range g.Splits {
			splits = append(splits, s.escape(split))
		}
	}
	caption := `{\small Table \thetable, continued.\par}`
	if t.Caption != "" {
		caption = `\caption{` + s.escape(t.Caption) + "}"
	}
	fmt.Fprintf(out, "\\begin{table}[H]\n\\centering\n%s\\smallskip\n\\fit{\\begin{tabular}{l%s}\n\\toprule\n", caption, strings.Repeat("r", len(splits)-1))
	if len(t.Groups) > 1 || t.Groups[0].Name != "" {
		fmt.Fprintf(out, "%s \\\\\n%s\n", names, rules)
	}
	fmt.Fprintf(out, "%s \\\\\n\\midrule\n", strings.Join(splits, " & "))
	for _, row := range t.Rows {
		if row.Rule {
			out.WriteString("\\midrule\n")
		}
		out.WriteString(strings.Join(s.row(row), " & ") + " \\\\\n")
	}
	out.WriteString("\\bottomrule\n\\end{tabular}}\n\\end{table}\n")
}
