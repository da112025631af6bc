package eval

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// AntiHeuristic is Heuristic for anti-othello, and not its negative: discs that are
// hard to get rid of count against their owner, but mobility is as good as ever, since
// a side with few moves can be made to take a corner.
func AntiHeuristic(mover, other uint64) int {
	empty := ^(mover | other)
	lead := func(mask uint64) int {
		return bits.OnesCount64(mover&mask) - bits.OnesCount64(other&mask)
	}
	mobility := bits.OnesCount64(board.Moves(mover, other)) - bits.OnesCount64(board.Moves(other, mover))
	return 18*mobility - 280*lead(bitboard.Corners) - 16*lead(edges|xSquares) - 20*lead(withNeighbours(empty)) - 7*lead(^empty)
}
