package search

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Share spreads a clock evenly over the mover's remaining moves, and keeps a
// reserve for the extra ones that the opponent's passes bring.
func Share(p board.Position, left, increment time.Duration) time.Duration {
	moves := time.Duration(p.Empties()/2 + 2)
	return max(time.Microsecond, min(left/moves+increment*3/4, left/2))
}
