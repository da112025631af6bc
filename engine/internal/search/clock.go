package search

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// EvenMoveTime spreads the time left evenly over the mover's remaining moves, and
// keeps a reserve for the extra moves that the opponent's passes bring.
func EvenMoveTime(p board.Position, left, increment time.Duration) time.Duration {
	moves := time.Duration(p.Empties()/2 + 2)
	return max(time.Microsecond, min(left/moves+increment*3/4, left/2))
}

// SearcherMoveTime returns the most time that a Searcher may take for a move. It
// is more than EvenMoveTime, because a Searcher needs almost no time for the last
// moves, and on average leaves a third of its time unused. It is never over a
// third of the time left, which keeps a reserve for delays outside the search.
func SearcherMoveTime(p board.Position, left, increment time.Duration) time.Duration {
	const instantEmpties = 14 // from here on, moves take almost no time
	moves := time.Duration(max(0, p.Empties()-instantEmpties)/2 + 3)
	return max(time.Microsecond, min((left/moves+increment*3/4)*3/2, left/3))
}
