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

// Allowance is Share for a Searcher, which needs next to no time for the last
// moves, and on average leaves a third of what it is allowed. Never being allowed
// more than a third of the clock, it has the rest for the delays of others.
func Allowance(p board.Position, left, increment time.Duration) time.Duration {
	const instant = 14 // empty squares
	moves := time.Duration(max(0, p.Empties()-instant)/2 + 3)
	return max(time.Microsecond, min((left/moves+increment*3/4)*3/2, left/3))
}
