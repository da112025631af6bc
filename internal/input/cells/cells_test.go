package cells

import (
	"errors"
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
		s := Splitter{Separator: c.separator}
		err := s.Split([]byte(c.row))
		if err != nil || !slices.EqualFunc(s.Cells, c.want, func(cell []byte, want string) bool { return string(cell) == want }) {
			t.Errorf("%q: got %q, %v; want %q", c.row, s.Cells, err, c.want)
		}
	}
}

func TestCellsInARowAreBounded(t *testing.T) {
	for _, cell := range []string{"a", `"a"`, ` "a"`} {
		s, full := Splitter{Separator: ','}, strings.Repeat(cell+",", maxRowCells-1)
		if err := s.Split([]byte(full)); err != nil || len(s.Cells) != maxRowCells {
			t.Errorf("%s: got %d cells, %v", cell, len(s.Cells), err)
		}
		if err := s.Split([]byte(full + ",")); !errors.Is(err, errTooManyCells) {
			t.Errorf("%s: one more cell gave %v", cell, err)
		}
	}
}
