package balance

import (
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// The four first moves are the same but for symmetry.
const f5 = board.Square(37)

// line is an opening and where it leads.
type line struct {
	moves [MaxPlies]board.Square
	end   board.Position // canonical
}

// walk plays random moves. It fails if they run out, or end in a pass.
func walk(random *rand.PCG, plies int) (l line, ok bool) {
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
