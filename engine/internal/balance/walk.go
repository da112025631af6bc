package balance

import (
	"math/bits"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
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
		for skip, _ := bits.Mul64(random.Uint64(), uint64(bits.OnesCount64(legal))); skip > 0; skip-- {
			legal &= legal - 1
		}
		l.moves[i] = board.Square(bits.TrailingZeros64(legal))
		p, _ = p.Play(l.moves[i])
		legal = p.Moves()
	}
	l.end = p.Canonical()
	return l, p.Moves() != 0
}
