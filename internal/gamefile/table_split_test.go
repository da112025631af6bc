package gamefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRowsSplitIntoCells(t *testing.T) {
	for _, c := range []struct {
		separator byte
		row       string
		want      []string
	}{
		{',', "\n", []string{""}},
		{',', " a , b ,\n", []string{"a", "b", ""}},
		{',', `"Lee, Ann","say ""hi""",""`, []string{"Lee, Ann", `say "hi"`, ""}},
		{';', "\" a \";b,c\n", []string{"a", "b,c"}},
		{'\t', "\"a\"\t\t\"b\"\n", []string{"a", "", "b"}},
		// encoding/csv alone refuses or misreads the rest.
		{',', `a, "b,c" , "d"`, []string{"a", "b,c", "d"}},
		{'\t', "a\t\t \"b\" \tc,d", []string{"a", "", "b", "c,d"}},
		{',', `"Big" Bob,Ann,1`, []string{`"Big" Bob`, "Ann", "1"}},
		{',', `Bob "Big",5" disc,="1-0"`, []string{`Bob "Big"`, `5" disc`, `="1-0"`}},
		{',', `"Lee, A" B,c`, []string{`"Lee`, `A" B`, "c"}},
		{',', "\x1aa,b", []string{"a", "b"}},
		{',', "\x1aa,\"\x1bb\"", []string{"a", "\x1bb"}},
		{'"', `a"b"c`, []string{"a", "b", "c"}},
	} {
		s := splitter{separator: c.separator}
		err := s.split([]byte(c.row))
		if err != nil || !slices.EqualFunc(s.cells, c.want, func(cell []byte, want string) bool { return string(cell) == want }) {
			t.Errorf("%q: got %q, %v; want %q", c.row, s.cells, err, c.want)
		}
	}
}

func TestCellsInARowAreBounded(t *testing.T) {
	for _, cell := range []string{"a", `"a"`, ` "a"`} {
		s, full := splitter{separator: ','}, strings.Repeat(cell+",", maxRowCells-1)
		if err := s.split([]byte(full)); err != nil || len(s.cells) != maxRowCells {
			t.Errorf("%s: got %d cells, %v", cell, len(s.cells), err)
		}
		if err := s.split([]byte(full + ",")); !errors.Is(err, errTooManyCells) {
			t.Errorf("%s: one more cell gave %v", cell, err)
		}
	}
}

func TestQuotedCellsSpanLines(t *testing.T) {
	for _, c := range []struct {
		name, note string
		lines      []int // where the games that are read start
	}{
		{"two lines", "\"x\ny\"", []int{2, 4}},
		{"blanks around", " \"x\n\"\"y\"\"\nz\" ", []int{2, 5}},
		{"the most lines", `"` + strings.Repeat("\n", maxRowLines-1) + `"`, []int{2, 102}},
		{"too many lines", `"` + strings.Repeat("\n", maxRowLines) + `"`, []int{103}},
		{"too many bytes", "\"\n" + strings.Repeat("x", maxRowAhead) + `"`, []int{4}},
		{"a stray quote", `"x`, []int{3}},
	} {
		o := from("csv", "black,white,result,note\na,b,1,"+c.note+"\n\"c\",d,0,\n")
		o.SkipBad = true
		games, warnings, err := collect("-", o)
		var lines []int
		for _, g := range games {
			lines = append(lines, g.Place)
		}
		skipped := strings.Contains(warnings, fmt.Sprint("line 2: ", errOpenQuote))
		if err != nil || !slices.Equal(lines, c.lines) || skipped != (len(c.lines) == 1) {
			t.Errorf("%s: games at %v, %q, %v; want %v", c.name, lines, warnings, err, c.lines)
		}
	}
}
