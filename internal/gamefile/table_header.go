package gamefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input/cells"
)

// column is a column that a table may have. Tables are written in this order.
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
	columnCount
)

var columnNames = [columnCount]string{"black", "white", "result", "margin", "termination", "pair", "rules", "start", "moves", "event", "date"}

// headingAliases are other headings for a column. An alias counts only if no heading
// has the column's own name.
var headingAliases = map[string]column{
	"blackplayer": black, "playerblack": black, "blackname": black, "schwarz": black, "noir": black, "noirs": black, "zwart": black, "nero": black, "negras": black,
	"whiteplayer": white, "playerwhite": white, "whitename": white, "weiß": white, "weiss": white, "blanc": white, "blancs": white, "wit": white, "bianco": white, "blancas": white,
	"score": result, "results": result, "outcome": result, "ergebnis": result, "résultat": result, "uitslag": result, "risultato": result, "resultado": result,
	"transcript": moves, "gamemoves": moves, "movelist": moves, "movesequence": moves, "tournament": event,
}

// resultPart is a column that gives the result, alone or with another, in a row that has
// no result of its own.
type resultPart int

const (
	winner resultPart = iota
	blackScore
	whiteScore
)

var resultPartHeadings = map[string]resultPart{
	"winner": winner, "wonby": winner, "sieger": winner, "gewinner": winner, "vainqueur": winner, "gagnant": winner, "winnaar": winner, "vincitore": winner, "ganador": winner,
	"blackscore": blackScore, "scoreblack": blackScore, "blackdiscs": blackScore, "blackdisks": blackScore, "blackpoints": blackScore,
	"whitescore": whiteScore, "scorewhite": whiteScore, "whitediscs": whiteScore, "whitedisks": whiteScore, "whitepoints": whiteScore,
}

// maxTitleBytes is how far into a file the header is looked for.
const maxTitleBytes = 1 << 16

// table is the layout of a file's rows.
type table struct {
	cells.Splitter
	headings   []string // nil if the file has no header
	keys       []string // by position, the key under which Game.setField gets a cell
	headerLine int
	gameAbove  bool               // a line above the header looks like a game
	index      [columnCount]int   // each column's position in a row, or -1
	parts      map[resultPart]int // the position of each that the table has
	headerErr  error              // what is wrong with the header
}

func (t *table) hasPlayers() bool { return t.index[black] >= 0 && t.index[white] >= 0 }

func (t *table) namesWhiteFirst() bool { return t.hasPlayers() && t.index[white] < t.index[black] }

// findTable looks ahead, below any title, for a header and its separator. If there is
// no header, the first row may itself be black, white and a result. It returns nil if
// it finds neither.
func findTable(in *lineReader) *table {
	const usual = cells.UsualSeparators
	separators, number := usual, 0
	var headerless, movesOnly *table
	first := true
	for line := range bytes.Lines(in.top()) {
		number++
		if m := cells.SeparatorLine.FindSubmatch(line); m != nil {
			separators = string(m[1]) + usual
			continue
		}
		for _, separator := range []byte(separators) {
			t := &table{Splitter: cells.Splitter{Separator: separator}, headerLine: number, gameAbove: headerless != nil}
			switch {
			case t.Split(line) != nil:
			case t.parseHeader():
				if t.hasPlayers() {
					return t
				}
				movesOnly = cmp.Or(movesOnly, t)
			case first && t.parseHeaderlessRow():
				headerless = cmp.Or(headerless, t)
			}
		}
		first = first && len(bytes.Trim(line, usual+" \n")) == 0
	}
	return cmp.Or(movesOnly, headerless)
}

var headingFiller = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "", ":", "", "*", "", "'", "", "\u200b", "")

// normaliseHeading makes "black" of "Black (name)" and of "BLACK:".
func normaliseHeading(heading string) string {
	heading, _, _ = strings.Cut(heading, "(")
	return headingFiller.Replace(strings.ToLower(heading))
}

// parseHeader reports whether t.Cells are a header, and sets the layout from them.
func (t *table) parseHeader() bool {
	for c := range columnCount {
		t.index[c] = -1
	}
	if len(t.Cells) < 2 && normaliseHeading(string(t.Cells[0])) != columnNames[moves] {
		return false
	}
	t.parts = map[resultPart]int{}
	var plain []string
	for i, cell := range t.Cells {
		t.headings, plain = append(t.headings, string(cell)), append(plain, normaliseHeading(string(cell)))
		if c := slices.Index(columnNames[:], plain[i]); c >= 0 && t.index[c] >= 0 {
			t.headerErr = fmt.Errorf("two columns are headed %q; rename or remove one", columnNames[c])
		} else if c >= 0 {
			t.index[c] = i
		}
	}
	for i, heading := range plain {
		t.keys = append(t.keys, cmp.Or(t.headings[i], fmt.Sprint("column", i+1)))
		if c, ok := headingAliases[heading]; ok && t.index[c] < 0 {
			t.index[c] = i
		} else if part, ok := resultPartHeadings[heading]; ok {
			t.parts[part] = i
		}
	}
	if (t.index[black] < 0) != (t.index[white] < 0) {
		t.headerErr = errors.New("the header has only one of the columns black and white")
	}
	for _, e := range extraFields {
		if i := slices.Index(plain, normaliseHeading(e.key)); i >= 0 {
			t.keys[i] = e.key
		}
	}
	_, hasWinner := t.parts[winner]
	_, hasBlackScore := t.parts[blackScore]
	_, hasWhiteScore := t.parts[whiteScore]
	return t.index[moves] >= 0 || t.hasPlayers() && (t.index[result] >= 0 || t.index[margin] >= 0 || hasWinner || hasBlackScore && hasWhiteScore)
}

// parseHeaderlessRow reports whether t.Cells are two names and a result, and if so
// sets the layout of a table without a header.
func (t *table) parseHeaderlessRow() bool {
	var g record.Game
	if len(t.Cells) != 3 || g.SetResult(string(t.Cells[2])) != nil || !g.HasResult {
		return false
	}
	for c := range columnCount {
		t.index[c] = -1
	}
	t.index[black], t.index[white], t.index[result], t.headings, t.keys, t.parts, t.headerErr = 0, 1, 2, nil, nil, nil, nil
	t.headerLine--
	return true
}
