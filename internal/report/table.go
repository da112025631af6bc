package report

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// table lines cells up by the width that a terminal gives them.
type table struct {
	align string // l or r for each column; the last letter serves the rest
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
			if cells[i] = padding + cell; t.align[min(i, len(t.align)-1)] == 'l' {
				cells[i] = cell + padding
			}
		}
		text.WriteString(Printable(strings.TrimRight(strings.Join(cells, "  "), " ")) + "\n")
	}
	return text.String()
}

// Printable keeps an engine's or a worker's words from steering a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '\ufffd'
		}
		return r
	}, text)
}

// PrintableLine is Printable for a line of output, whose tabs and line end are harmless.
func PrintableLine(line string) string {
	return Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  "))
}

// Count writes 1234567 as 1,234,567.
func Count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Counted writes "1 game" or "1,200 games".
func Counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}
