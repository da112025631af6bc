package serve

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// The protocol allows 150 ms a move.
const codinGameTime = 120 * time.Millisecond

// codinGame reads its id and the board's size, and then for each turn eight
// rows, a count and that many moves.
type codinGame struct {
	*session
	header  int // lines read
	colour  board.Colour
	squares string
	listed  int // moves still to come
}

func (c *codinGame) hear(line string) (err error) {
	switch {
	case c.header == 0 && (line == "0" || line == "1"):
		c.header, c.colour = 1, board.Colour(line[0]-'0')
	case c.header == 1 && line == "8":
		c.header = 2
	case c.header < 2:
		return fmt.Errorf("%.20q does not start a game of CodinGame on 8 by 8 squares", line)
	case len(c.squares) < 64:
		c.squares += line
		if len(line) != 8 || strings.Trim(line, ".01") != "" {
			return fmt.Errorf("%.20q is not a row of the board", line)
		}
	case c.listed == 0:
		if c.listed, err = strconv.Atoi(line); err != nil || c.listed < 1 {
			return fmt.Errorf("%.20q is not a number of moves", line)
		}
	case c.listed > 1:
		c.listed--
	default:
		p := readBoard(c.squares, '0', '1', c.colour)
		c.squares, c.listed = "", 0
		if p.Moves() == 0 {
			return fmt.Errorf("%v has no move on that board", c.colour)
		}
		c.say(c.think(p, search.Limit{MoveTime: codinGameTime}).String(), "\n")
	}
	return nil
}
