package gamefile

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// No-break spaces come with text that was copied from a web page, where they stand for
// spaces. But one may also be all that tells two engines' names apart. So they become
// spaces, except in a name that a program has written.

// A spaceRule makes the textfile.Decoder.Spaces function for one file.
type spaceRule func() func(text []byte) []byte

var (
	jsonNames = spacesKeptIn(`"(?:black|white|winner)": ?"(?:[^"\\\n]|\\.)*"`)
	ggfNames  = spacesKeptIn(`P[BW]\[(?:[^\]\\\n]|\\.)*\]`)
	pgnNames  = spacesKeptIn(`\[(?:Black|White) "(?:[^"\\\n]|\\.)*"\]`)
)

// spacesKeptIn is the rule that keeps the no-break spaces in matches of a pattern.
func spacesKeptIn(pattern string) spaceRule {
	keptOrSpace := regexp.MustCompile(pattern + "|" + textfile.NoBreakSpace)
	replace := func(text []byte) []byte {
		if !bytes.Contains(text, []byte(textfile.NoBreakSpace)) {
			return text
		}
		return keptOrSpace.ReplaceAllFunc(text, func(match []byte) []byte {
			if string(match) == textfile.NoBreakSpace {
				return []byte(" ")
			}
			return match
		})
	}
	return func() func([]byte) []byte { return replace }
}

var exportedHeader = regexp.MustCompile(`^"?` + strings.Join(columnNames[:pair+1], `"?[,;\t]"?`))

// tableNames keeps the no-break spaces of a table that Outflank wrote, or whose first
// rows show that they tell players apart.
func tableNames() func([]byte) []byte {
	first, keep := true, false
	return func(text []byte) []byte {
		if first {
			first, keep = false, exportedHeader.Match(text) || hasCellsThatDifferBySpace(text)
		}
		if keep {
			return text
		}
		return textfile.PlainSpaces(text)
	}
}

// hasCellsThatDifferBySpace reports whether a row has two cells that are the same but
// for the kind of their spaces.
func hasCellsThatDifferBySpace(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte(textfile.NoBreakSpace)) {
			continue
		}
		spellings := map[string][]byte{}
		for cell := range bytes.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;\t|\"", r) }) {
			cell = bytes.TrimSpace(cell)
			plain := string(textfile.PlainSpaces(cell))
			if other, seen := spellings[plain]; seen && !bytes.Equal(other, cell) {
				return true
			}
			spellings[plain] = cell
		}
	}
	return false
}
