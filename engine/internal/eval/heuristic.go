package eval

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

const (
	edges      = 0xff818181818181ff &^ bitboard.Corners
	notColumnA = 0xfefefefefefefefe
	notColumnH = 0x7f7f7f7f7f7f7f7f
	xSquares   = 0x0042000000004200 // b2, g2, b7, g7
)

// MaxHeuristic is greater than the absolute value of any Heuristic score.
const MaxHeuristic = 4000

// Heuristic is an untrained evaluation of corners, edges, frontier and mobility.
// It is positive when the position favours mover.
func Heuristic(mover, other uint64) int {
	empty := ^(mover | other)
	lead := func(mask uint64) int {
		return bits.OnesCount64(mover&mask) - bits.OnesCount64(other&mask)
	}
	// A square beside a corner only hurts while that corner is open.
	risky := withNeighbours(bitboard.Corners & empty)
	mobility := bits.OnesCount64(board.Moves(mover, other)) - bits.OnesCount64(board.Moves(other, mover))
	return 90*lead(bitboard.Corners) - 45*lead(risky&xSquares) - 18*lead(risky&edges) +
		4*lead(edges&^risky) - 4*lead(withNeighbours(empty)) + 9*mobility
}

// withNeighbours returns the squares of b and all the squares beside them.
func withNeighbours(b uint64) uint64 {
	b |= b<<1&notColumnA | b>>1&notColumnH
	return b | b<<8 | b>>8
}
