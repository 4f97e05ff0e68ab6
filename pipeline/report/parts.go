package report

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// narrowed cuts each table that is wider than some characters into several, one below the other, so
// that all of it is in sight and in print. Only the first has the caption.
func narrowed(tables []table, room int) (parts []table) {
	for _, t := range tables {
		names := 0
		for _, row := range t.Rows {
			names = max(names, utf8.RuneCountInString(row.Name))
		}
		part := table{Caption: t.Caption, Corner: t.Corner}
		first, next, used := 0, 0, names // the part's cells, and its width
		finish := func() {
			for _, whole := range t.Rows {
				whole.Cells = whole.Cells[first:next]
				part.Rows = append(part.Rows, whole)
			}
			parts = append(parts, part)
		}
		for _, g := range t.Groups {
			width := t.width(g, next)
			if next > first && used+width > room {
				finish()
				part = table{Corner: t.Corner}
				first = next
				used = names
			}
			part.Groups = append(part.Groups, g)
			next += len(g.Splits)
			used += width
		}
		finish()
	}
	return parts
}

// width is about how many characters a group takes, whose cells begin at first.
func (t table) width(g group, first int) (width int) {
	const padding = 3
	for column, heading := range g.Splits {
		widest := len(heading)
		for _, row := range t.Rows {
			c := row.Cells[first+column]
			widest = max(widest, len(c.Text)+min(len(c.Deviation), 1)*2+len(c.Deviation))
		}
		width += widest + padding
	}
	for word := range strings.FieldsSeq(g.Name) {
		width = max(width, len(word)+padding)
	}
	return width
}

// shortened cuts each table into parts of at most some rows.
func shortened(tables []table, most int) (parts []table) {
	for _, t := range tables {
		for rows := range slices.Chunk(t.Rows, most) {
			part := t
			part.Rows = rows
			parts = append(parts, part)
			t.Caption = ""
		}
	}
	return parts
}
