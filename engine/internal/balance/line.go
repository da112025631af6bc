package balance

import (
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// f5 starts every line, because Othello's four first moves are symmetric.
const f5 = board.Square(37)

// line is the moves of an opening and the position after them.
type line struct {
	moves [MaxPlies]board.Square
	end   board.Position // in canonical form
}

// randomLine plays random moves from the start. ok is false if a side has to pass,
// during the line or just after it.
func randomLine(random *rand.PCG, plies int) (l line, ok bool) {
	p, legal := board.Othello.Start(), f5.Bit()
	for i := range plies {
		if legal == 0 {
			return l, false
		}
		l.moves[i] = board.Square(bitboard.Pick(legal, random.Uint64()))
		p, _ = p.Play(l.moves[i])
		legal = p.Moves()
	}
	l.end = p.Canonical()
	return l, p.Moves() != 0
}
