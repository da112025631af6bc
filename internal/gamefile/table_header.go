package gamefile

import (
	"bytes"
	"cmp"
	"errors"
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
	keys       []string // what a game calls each column that it has no field for
	headerLine int
	gameAbove  bool         // a line of the title could be a game
	at         [columns]int // -1 for a column that is not there
	mistake    error        // in the header
}

func (t *table) hasPlayers() bool { return t.at[black] >= 0 && t.at[white] >= 0 }

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([[:ascii:]])`)

// findTable looks ahead for a header, below any title, and takes its separator.
// Without one, the first row may itself be black, white and a result.
func findTable(in *lines) *table {
	top, _ := in.Peek(maxTitleBytes) // the next read meets any error again
	const usual = ",;\t|"
	separators, number := usual, 0
	var bare, movesOnly *table
	first := true
	for line := range bytes.Lines(top) {
		number++
		if m := separatorLine.FindSubmatch(line); m != nil {
			separators = string(m[1]) + usual
			continue
		}
		for _, separator := range []byte(separators) {
			t := &table{splitter: splitter{separator: separator}, headerLine: number, gameAbove: bare != nil}
			switch {
			case t.split(line) != nil:
			case t.takeHeader():
				if t.hasPlayers() {
					return t
				}
				movesOnly = cmp.Or(movesOnly, t)
			case first && t.takeBareRow():
				bare = cmp.Or(bare, t)
			}
		}
		first = first && len(bytes.Trim(line, usual+" \n")) == 0
	}
	return cmp.Or(movesOnly, bare)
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
		t.keys = append(t.keys, cmp.Or(t.headings[i], fmt.Sprint("column", i+1)))
		if c, ok := otherHeadings[heading]; ok && t.at[c] < 0 {
			t.at[c] = i
		}
	}
	if (t.at[black] < 0) != (t.at[white] < 0) {
		t.mistake = errors.New("the header has only one of the columns black and white")
	}
	for _, e := range extras {
		if i := slices.Index(plain, plainHeading(e.key)); i >= 0 {
			t.keys[i] = e.key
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
	t.at[black], t.at[white], t.at[result], t.headings, t.keys, t.mistake = 0, 1, 2, nil, nil, nil
	t.headerLine--
	return true
}
