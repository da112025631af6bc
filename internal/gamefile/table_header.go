package gamefile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/record"
)

// column is one that a table may have, in the order in which they are written.
type column int

const (
	black column = iota
	white
	result
	margin
	termination
	pair
	rules
	start
	moves
	event
	date
	columns // how many there are
)

var columnNames = [columns]string{"black", "white", "result", "margin", "termination", "pair", "rules", "start", "moves", "event", "date"}

// otherHeadings count only where the column's own name is not there.
var otherHeadings = map[string]column{
	"blackplayer": black, "playerblack": black, "blackname": black, "schwarz": black, "noir": black, "noirs": black, "zwart": black, "nero": black, "negras": black,
	"whiteplayer": white, "playerwhite": white, "whitename": white, "weiß": white, "weiss": white, "blanc": white, "blancs": white, "wit": white, "bianco": white, "blancas": white,
	"score": result, "results": result, "outcome": result, "ergebnis": result, "résultat": result, "uitslag": result, "risultato": result, "resultado": result,
	"transcript": moves, "tournament": event,
}

// The header is looked for this far down.
const maxTitleBytes = 1 << 16

// table is the layout of a file's rows.
type table struct {
	splitter
	headings   []string // nil if the file has no header
	headerLine int
	at         [columns]int // -1 for a column that is not there
	mistake    error        // in the header
}

func (t *table) hasPlayers() bool { return t.at[black] >= 0 && t.at[white] >= 0 }

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([[:ascii:]])`)

// findTable looks ahead for a header, below any title, and takes its separator.
// Without one, the first row may itself be black, white and a result.
func findTable(in *lines) *table {
	top, _ := in.Peek(maxTitleBytes) // the next read meets any error again
	separators, number := ",;\t|", 0
	var bare *table
	for line := range bytes.Lines(top) {
		number++
		if m := separatorLine.FindSubmatch(line); m != nil {
			separators = string(m[1]) + separators
			continue
		}
		for _, separator := range []byte(separators) {
			t := &table{splitter: splitter{separator: separator}, headerLine: number}
			if t.split(line) != nil {
				continue
			}
			if t.takeHeader() {
				return t
			}
			if bare == nil && number == 1 && t.takeBareRow() {
				bare = t
			}
		}
	}
	return bare
}

var headingFiller = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "", ":", "", "*", "", "'", "", "\u200b", "")

// plainHeading makes "black" of "Black (name)" and of "BLACK:".
func plainHeading(heading string) string {
	heading, _, _ = strings.Cut(heading, "(")
	return headingFiller.Replace(strings.ToLower(heading))
}

func (t *table) takeHeader() bool {
	for c := range columns {
		t.at[c] = -1
	}
	if len(t.cells) < 2 && plainHeading(string(t.cells[0])) != columnNames[moves] {
		return false
	}
	var plain []string
	for i, cell := range t.cells {
		t.headings, plain = append(t.headings, string(cell)), append(plain, plainHeading(string(cell)))
		if c := slices.Index(columnNames[:], plain[i]); c >= 0 && t.at[c] >= 0 {
			t.mistake = fmt.Errorf("two columns are headed %q; rename or remove one", columnNames[c])
		} else if c >= 0 {
			t.at[c] = i
		}
	}
	for i, heading := range plain {
		if c, ok := otherHeadings[heading]; ok && t.at[c] < 0 {
			t.at[c] = i
		}
	}
	return t.at[moves] >= 0 || t.hasPlayers() && (t.at[result] >= 0 || t.at[margin] >= 0)
}

func (t *table) takeBareRow() bool {
	var g record.Game
	if len(t.cells) != 3 || g.SetResult(string(t.cells[2])) != nil || !g.HasResult {
		return false
	}
	for c := range columns {
		t.at[c] = -1
	}
	t.at[black], t.at[white], t.at[result], t.headings, t.headerLine, t.mistake = 0, 1, 2, nil, 0, nil
	return true
}
