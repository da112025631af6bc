package serve

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// codinGameTime keeps a reserve within the 150 ms that CodinGame allows for a
// move.
const codinGameTime = 120 * time.Millisecond

// codinGame handles the CodinGame protocol. The input is the player's id and the
// board's size, and then for each turn eight rows, a count and that many legal
// moves.
type codinGame struct {
	*session
	headerLines int // how many of the first two lines have been read
	colour      board.Colour
	squares     string // this turn's rows so far
	movesToSkip int    // lines of legal moves still to come this turn
}

func (c *codinGame) handleLine(line string) (err error) {
	switch {
	case c.headerLines == 0 && (line == "0" || line == "1"):
		c.headerLines, c.colour = 1, board.Colour(line[0]-'0')
	case c.headerLines == 1 && line == "8":
		c.headerLines = 2
	case c.headerLines < 2:
		return fmt.Errorf("%.20q does not start a game of CodinGame on 8 by 8 squares", line)
	case len(c.squares) < 64:
		c.squares += line
		if len(line) != 8 || strings.Trim(line, ".01") != "" {
			return fmt.Errorf("%.20q is not a row of the board", line)
		}
	case c.movesToSkip == 0:
		if c.movesToSkip, err = strconv.Atoi(line); err != nil || c.movesToSkip < 1 {
			return fmt.Errorf("%.20q is not a number of moves", line)
		}
	case c.movesToSkip > 1:
		c.movesToSkip--
	default:
		p := parseBoard(c.squares, '0', '1', c.colour)
		c.squares, c.movesToSkip = "", 0
		if p.Moves() == 0 {
			return fmt.Errorf("%v has no move on that board", c.colour)
		}
		c.write(c.chooseMove(p, search.Limit{MoveTime: codinGameTime}).String(), "\n")
	}
	return nil
}
