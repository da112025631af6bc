package gamefile

import (
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/input/cells"
)

func TestQuotedCellsSpanLines(t *testing.T) {
	for _, c := range []struct {
		name, note string
		lines      []int // where the games that are read start
	}{
		{"two lines", "\"x\ny\"", []int{2, 4}},
		{"blanks around", " \"x\n\"\"y\"\"\nz\" ", []int{2, 5}},
		{"the most lines", `"` + strings.Repeat("\n", cells.MaxRowLines-1) + `"`, []int{2, 102}},
		{"too many lines", `"` + strings.Repeat("\n", cells.MaxRowLines) + `"`, []int{103}},
		{"too many bytes", "\"\n" + strings.Repeat("x", cells.MaxRowAhead) + `"`, []int{4}},
		{"a stray quote", `"x`, []int{3}},
	} {
		o := from("csv", "black,white,result,note\na,b,1,"+c.note+"\n\"c\",d,0,\n")
		o.SkipBad = true
		games, warnings, err := collect("-", o)
		var lines []int
		for _, g := range games {
			lines = append(lines, g.Place)
		}
		skipped := strings.Contains(warnings, "line 2: a quote is not closed")
		if err != nil || !slices.Equal(lines, c.lines) || skipped != (len(c.lines) == 1) {
			t.Errorf("%s: games at %v, %q, %v; want %v", c.name, lines, warnings, err, c.lines)
		}
	}
}
