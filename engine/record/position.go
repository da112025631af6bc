package record

import (
	"fmt"
	"unicode"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ParsePosition reads 64 squares from a1 and then the side to move, as
// board.Position prints them. Black is X, B or *, White is O or W, and an empty
// square is - or a full stop. Case and spaces do not matter.
func ParsePosition(text string) (board.Position, error) {
	var discs [2]uint64
	count, last := 0, -1
	for _, r := range text {
		switch r {
		case 'X', 'x', 'B', 'b', '*':
			last = int(board.Black)
		case 'O', 'o', 'W', 'w':
			last = int(board.White)
		case '-', '.':
			last = -1
		default:
			if unicode.IsSpace(r) {
				continue
			}
			return board.Position{}, fmt.Errorf("%q in the position is not X, O or -", r)
		}
		if last >= 0 && count < 64 {
			discs[last] |= 1 << count
		}
		count++
	}
	if count != 65 || last < 0 {
		return board.Position{}, fmt.Errorf("the position has %d characters, not the 64 squares of an 8x8 board and X or O to move", count)
	}
	return board.Position{Mover: discs[last], Other: discs[1-last], Turn: board.Colour(last)}, nil
}
