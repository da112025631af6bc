package report

import (
	"strings"

	"github.com/rivo/uniseg"
)

// table lines cells up by the width that a terminal gives them.
type table struct {
	align string // l or r for each column; the last letter also applies to any further columns
	rows  [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) String() string {
	var widths []int
	for _, row := range t.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var text strings.Builder
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			cells[i] = padding + cell
			if t.align[min(i, len(t.align)-1)] == 'l' {
				cells[i] = cell + padding
			}
		}
		text.WriteString(Printable(strings.TrimRight(strings.Join(cells, "  "), " ")) + "\n")
	}
	return text.String()
}
