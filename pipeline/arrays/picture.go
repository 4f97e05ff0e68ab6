package arrays

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"unicode/utf8"
)

//go:embed picture.svg
var pictureTemplate string

// Map is a matrix of values from 0 to 1, to be drawn as shaded squares.
type Map struct {
	Title         string
	Rows, Columns []string
	Values        []float32
	Notes         []string // for each row, to its right
}

const (
	squareSize = 24
	letterSize = 8
)

type placedMap struct {
	Map
	Y, Left, Top, Right int
}

func widest(labels []string) (width int) {
	for _, label := range labels {
		width = max(width, letterSize*utf8.RuneCountInString(label))
	}
	return width
}

// Draw writes maps as one SVG picture, each below the last.
func Draw(w io.Writer, title string, maps []Map) error {
	const margin = 16
	var placed []placedMap
	width, height := 2*margin+widest([]string{title}), 2*squareSize
	for _, m := range maps {
		p := placedMap{Map: m, Y: height, Left: margin + widest(m.Rows), Top: 2*squareSize + widest(m.Columns)}
		p.Right = squareSize * len(m.Columns)
		placed = append(placed, p)
		width = max(width, p.Left+p.Right+widest(m.Notes)+2*margin, widest([]string{m.Title})+2*margin)
		height += p.Top + squareSize*len(m.Rows) + margin
	}
	picture, err := template.New("picture").Funcs(template.FuncMap{
		"at":    func(i int) int { return i * squareSize },
		"value": func(m placedMap, row, column int) float32 { return m.Values[row*len(m.Columns)+column] },
		"short": func(label string) bool { return utf8.RuneCountInString(label) <= 2 },
	}).Parse(pictureTemplate)
	if err != nil {
		return err
	}
	return picture.Execute(w, map[string]any{"Title": title, "Width": width, "Height": height, "Maps": placed})
}
